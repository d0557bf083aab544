// Draws a job's views, and hands each to the writers.

import { amodalMasks, labelsOf } from '@zb/dataset';
import { ZbError, type Scene } from '@zb/geometry';
import { randomAt, Stage } from '@zb/geometry/internal';
import type { OutputFile } from '@zb/io/node';
import { createRenderer, type FrameOptions, type OutputName, type Renderer, type RendererOptions } from '@zb/render';
import { Device } from '@zb/runtime';
import type { Mask } from '@zb/stencil';
import { pathsOf, type Plan } from './names';
import type { RenderedView } from './outputs';
import { shotsOf } from './shots';
import { writersFor } from './writers';
import type { Writing } from './writing';

export interface Drawing extends Writing, RendererOptions {
  readonly source: string;
  readonly mask?: Mask;
  readonly environment: FrameOptions['environment'];
  readonly warn: (text: string) => void;
  /** Is given a description of each view, with `--json`. */
  readonly report: (view: object) => void;
}

function lookOf({ flags, subject, mask, environment }: Drawing, view: number): FrameOptions {
  const { cull, shading, color, background, wireframe, lineWidth, pointSize, aa: samples, section, hide, only } = flags;
  const { exposure, toneMap, shadows, occlusion, environmentRotation = 0 } = flags;
  return {
    ...{ cull, shading, color, background, wireframe, lineWidth, pointSize, samples, mask, section, hide, only },
    ...{ environment, exposure, toneMap, shadows, occlusion },
    environmentRotation: environmentRotation + (flags.randomLight ? 360 * randomAt(flags.seed ?? 0, view, 'light') : 0),
    // A matt face must keep its brightness from one view of a dataset to the next.
    studio: (flags.sphere ?? flags.random ?? flags.cameras) === undefined ? 'camera' : 'world',
    ground: flags.ground && (subject.clip?.ground ?? true),
  };
}

/** A view is drawn only when the last one's files have been taken, so memory does not grow with their number. */
export async function* drawFiles(drawing: Drawing): AsyncGenerator<OutputFile> {
  const { source, flags, plan, views, subject, metresPerUnit, method, warn, report } = drawing;
  const { clip, normalization } = subject;
  const writers = writersFor(drawing);
  const wantsAmodal = (flags.amodal ?? flags.bop) !== undefined;
  const needs = new Set<OutputName>(writers.flatMap((writer) => writer.needs));
  if (flags.json || wantsAmodal) needs.add('objects');
  if (wantsAmodal) needs.add('depth');

  const ownDevice = clip && !drawing.device ? new Device({ threads: method?.threads }) : undefined;
  const device = drawing.device ?? ownDevice;
  const stage = new Stage(subject.scene, clip, (pose) => rendererOf(source, pose, { method, device }));
  const viewsWarned = new Map<string, number[]>();
  let view = 0;
  try {
    for (const { name, cameraFor, posed, ...shot } of shotsOf(subject, flags, views, metresPerUnit)) {
      const { pose, renderer, transforms } = await stage.at(view);
      const { scene = pose, listed, ...placing } = posed ?? {};
      const options = { ...lookOf(drawing, view), ...shot, transforms, ...placing, camera: cameraFor(scene) };
      const drawn = { ...(await renderer.render({ ...options, outputs: [...needs] })), scene, listed, normalization };
      const amodal = wantsAmodal
        ? await amodalMasks(renderer, drawn, { ...options, beyond: Boolean(flags.bop) })
        : undefined;
      const frame: RenderedView = { ...drawn, amodal };
      // Its threads can end while the last files are being encoded.
      if (view === plan.views.length - 1) stage.dispose();
      for (const text of frame.warnings) {
        if (!viewsWarned.get(text)?.push(view)) viewsWarned.set(text, [view]);
      }
      if (flags.json) {
        const time = clip?.times[view % clip.times.length];
        report({ name, time, ...labelsOf(frame, amodal), outputs: outputsOf(plan, view) });
      }
      for (const writer of writers) yield* await writer.add(frame, view);
      view++;
    }
  } finally {
    stage.dispose();
    ownDevice?.dispose();
  }
  for (const [text, which] of viewsWarned) warn(which.length < view ? `${listViews(which)}: ${text}` : text);
  for (const writer of writers) yield* (await writer.finish?.()) ?? [];
}

function rendererOf(source: string, scene: Scene, options: RendererOptions): Renderer {
  try {
    return createRenderer(scene, options);
  } catch (error) {
    if (error instanceof ZbError && error.code === 'empty-scene') error.message = `${source}: ${error.message}`;
    throw error;
  }
}

/** By flag: the path, or a list where a flag has several for a view. */
function outputsOf({ views, shared }: Plan, view: number): object {
  const files = [...shared.filter(({ flag }) => ['output', 'points', 'coco'].includes(flag)), ...views[view]];
  return Object.fromEntries(
    [...new Set(files.map(({ flag }) => flag))].map((flag) => {
      const paths = pathsOf(files, flag);
      return [flag === 'output' ? 'color' : flag, flag === 'amodal' || flag === 'bop' ? paths : paths[0]];
    }),
  );
}

function listViews(views: readonly number[]): string {
  const rest = views.length > 8 ? ` and ${views.length - 8} more` : '';
  return `${views.length > 1 ? 'Views' : 'View'} ${views.slice(0, 8).join(', ')}${rest}`;
}
