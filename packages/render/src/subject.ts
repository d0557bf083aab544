import type { View } from '@zb/geometry';
import { checkPlacing, checkSignal, extentsAlong, hiddenInstances, runSteps } from '@zb/geometry/internal';
import { normalize, type Vec3 } from '@zb/math';
import { lookOf, spanning, type Look, type StoredScene } from '@zb/shading/internal';
import type { MarkSizes } from './marks/marks';
import { HAS_ALPHA } from './opacity';
import type { FrameOptions } from './options';
import type { Pose } from './pose';
import type { Prepared } from './prepared';
import { passRunner, type RunPass } from './report';
import type { Section } from './section/section';
import { viewOf } from './view';

/** The ground reaches past where its shadow has faded. */
const GROUND_REACH = 2;

/** What one frame draws, and from where. */
export interface Subject {
  readonly prepared: Prepared;
  readonly pose: Pose;
  readonly view: View;
  readonly section?: Section;
  /** The scene in the shading kernel, if any pass needs it there. */
  readonly stored?: StoredScene;
  readonly sizes: MarkSizes;
  readonly signal?: AbortSignal;
  /** Runs a pass, and reports it to whoever asked. */
  readonly pass: RunPass;
  readonly warnings: string[];
}

export type LitSubject = Subject & { readonly stored: StoredScene };

interface Needs {
  readonly picture: boolean;
  readonly normals: boolean;
}

/** A picture of so many pixels repays the workers, which can start while the scene is being prepared. */
const LARGE_PICTURE = 2 ** 19;

export function prepareSubject(prepared: Prepared, options: FrameOptions, needs: Needs): Promise<Subject> {
  const { width = 1024, height = 1024, signal, onPass } = options;
  const pass = passRunner(onPass);
  if (needs.picture && width * height > LARGE_PICTURE) prepared.device.startWorkers();
  return pass('prepare', async () => {
    const subject = await subjectOf(prepared, options, needs, pass);
    // After shading has the meshes, so that the solver finds them in the heap.
    await prepared.solver(signal);
    return subject;
  });
}

async function subjectOf(prepared: Prepared, options: FrameOptions, needs: Needs, pass: RunPass): Promise<Subject> {
  const warnings: string[] = [];
  const { signal, transforms, ground = false } = options;
  checkPlacing(prepared.scene, options);
  const named = hiddenInstances(prepared.scene, options, (message) => warnings.push(message));
  const hidden = named?.map((isHidden, i) => isHidden | (options.hidden?.[i] ?? 0)) ?? options.hidden;
  const pose = prepared.poseFor({ hidden, transforms });
  await checkSignal(signal);
  const section = options.section ? await runSteps(pose.cut(options.section), signal) : undefined;
  warnings.push(...(section?.warnings ?? []));
  const view = {
    ...viewOf(pose, options, prepared.limits, section?.plane),
    ...(hidden && { hidden }),
    ...(transforms && { transforms }),
  };
  await checkSignal(signal);
  const subject = { prepared, pose, view, section, sizes: options, signal, pass, warnings };
  if (!needs.picture && !needs.normals && !pose.shows(HAS_ALPHA)) return subject;

  const stored = await storedFor(prepared, lookOf(options), needs, signal);
  const floor =
    needs.picture && ground !== false
      ? spanning(groundPlane(pose, ground), pose.space.bounds, GROUND_REACH)
      : undefined;
  stored.place(pose.scene.instances, section && spanning(section.plane, pose.space.bounds), floor);
  return { ...subject, stored };
}

function storedFor(
  prepared: Prepared,
  wanted: Look,
  { picture, normals }: Needs,
  signal?: AbortSignal,
): Promise<StoredScene> {
  const isFlat = wanted.shading === 'flat';
  const hasNormals = (look: Look): boolean =>
    !normals || (look.keepNormals === true && (look.shading === 'flat') === isFlat);
  const hasColors = (look: Look): boolean =>
    !picture || (look.shading === wanted.shading && String(look.plainColor) === String(wanted.plainColor));
  // Without a picture, only alpha and normals are needed, and the unlit mode has those at the least cost.
  const look: Look = { ...wanted, shading: picture || isFlat ? wanted.shading : 'unlit', keepNormals: normals };
  return prepared.storedAs(look, (other) => hasNormals(other) && hasColors(other), signal);
}

function groundPlane(pose: Pose, level: true | number): [...Vec3, number] {
  const up = normalize(pose.scene.up ?? [0, 1, 0]);
  return [...up, -(level === true ? extentsAlong(pose.shown, [up])[0].min : level)];
}
