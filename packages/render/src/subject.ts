import type { View } from '@zb/geometry';
import { checkPlacing, checkSignal, extentsAlong, hiddenInSteps, runSteps, type Steps } from '@zb/geometry/internal';
import { normalize, type Vec3 } from '@zb/math';
import { type Look, lookOf, type ShadingSpace, spanning, type StoredScene } from '@zb/shading/internal';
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

export type LitSubject = Subject & { readonly stored: StoredScene; readonly space: ShadingSpace };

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
  const { signal, ground = false } = options;
  const framed = await runSteps(frame(prepared, options), signal);
  const { pose, section } = framed;
  await checkSignal(signal);
  const subject = { ...framed, prepared, sizes: options, signal, pass };
  if (!needs.picture && !needs.normals && !pose.shows(HAS_ALPHA)) return subject;

  const stored = await storedFor(prepared, lookOf(options), needs, signal);
  await runSteps(place(stored, pose, section, needs.picture && ground), signal);
  return { ...subject, stored };
}

function* frame(
  prepared: Prepared,
  options: FrameOptions,
): Steps<Pick<Subject, 'pose' | 'view' | 'section' | 'warnings'>> {
  const warnings: string[] = [];
  const { transforms } = options;
  checkPlacing(prepared.scene, options);
  const named = yield* hiddenInSteps(prepared.scene, options, (message) => warnings.push(message));
  const hidden = named?.map((isHidden, i) => isHidden | (options.hidden?.[i] ?? 0)) ?? options.hidden;
  const pose = yield* prepared.poseFor({ hidden, transforms });
  const section = options.section ? yield* pose.cut(options.section) : undefined;
  warnings.push(...(section?.warnings ?? []));
  const view = {
    ...(yield* viewOf(pose, options, prepared.limits, section?.plane)),
    ...(hidden && { hidden }),
    ...(transforms && { transforms }),
  };
  return { pose, view, section, warnings };
}

function* place(stored: StoredScene, pose: Pose, section: Section | undefined, ground: boolean | number): Steps {
  const caps = section && spanning(section.plane, (yield* pose.space()).bounds);
  const floor =
    ground === false
      ? undefined
      : spanning(yield* groundPlane(pose, ground), (yield* pose.space()).bounds, GROUND_REACH);
  yield* stored.place(pose.scene.instances, caps, floor);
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

function* groundPlane(pose: Pose, level: true | number): Steps<[...Vec3, number]> {
  const up = normalize(pose.scene.up ?? [0, 1, 0]);
  return [...up, -(level === true ? (yield* extentsAlong(pose.shown, [up]))[0].min : level)];
}
