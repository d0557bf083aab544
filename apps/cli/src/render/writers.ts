// A writer turns views into files: some as each view is drawn, and some when all are.

import { dirname, relative, sep } from 'node:path';
import { bopModels, BopScene, CocoAnnotations, encodeFlo, fullMask, opticalFlow, PointCloud } from '@zb/dataset';
import { pinholeOf, type PinholeCamera } from '@zb/geometry';
import { encodeGreyPng, encodeNpy } from '@zb/io';
import type { OutputFile } from '@zb/io/node';
import type { OutputName } from '@zb/render';
import { animationEncoderFor } from './motion';
import { pathsOf, type PlannedFile } from './names';
import { asTyped, encoderOf, type RenderedView } from './outputs';
import { cameraFiles } from './save-cameras';
import type { Writing } from './writing';

type Files = OutputFile[] | Promise<OutputFile[]>;

export interface Writer {
  readonly needs: readonly OutputName[];
  add(frame: RenderedView, view: number): Files;
  finish?(): Files;
}

/** Gives each of a flag's planned files its contents. */
function filled(
  files: readonly PlannedFile[],
  flag: PlannedFile['flag'],
  contents: readonly Uint8Array[],
): OutputFile[] {
  return pathsOf(files, flag).map((path, i) => ({ path, bytes: contents[i] }));
}

const bytesOf = (files: readonly { bytes: Uint8Array }[]): Uint8Array[] => files.map(({ bytes }) => bytes);

/** In the order of the plan's files. */
export function writersFor(writing: Writing): Writer[] {
  const { flags } = writing;
  const flow = flags.flow ?? flags.flowOcclusion;
  return [
    stills(writing),
    animation(writing),
    flags.amodal && amodal(writing),
    flow && flows(writing),
    flags.points && points(writing),
    flags.coco && coco(writing),
    flags.bop && bop(writing),
    flags.bopModels && models(writing),
    flags.saveCameras !== undefined && cameras(writing),
  ].filter((writer) => typeof writer === 'object');
}

/** The pictures and maps that one view alone makes. */
function stills({ flags, plan }: Pick<Writing, 'flags' | 'plan'>): Writer {
  return {
    needs: plan.views[0].flatMap(({ flag, path }) => encoderOf(flag, path)?.needs ?? []),
    add: (frame, view) =>
      Promise.all(
        plan.views[view].flatMap(({ flag, path }) => {
          const encoder = encoderOf(flag, path);
          if (!encoder) return [];
          return (async () => ({ path, bytes: await encoder.encode(frame, flags) }))().catch((error: Error) => {
            error.message = `${asTyped(flag)} ${path}: ${error.message}`;
            throw error;
          });
        }),
      ),
  };
}

function animation({ flags, plan }: Writing): Writer | undefined {
  const [path] = pathsOf(plan.shared, 'output');
  if (path === undefined) return undefined;
  const encoder = animationEncoderFor(flags, plan.views.length);
  if (!encoder) return stills({ flags, plan: { ...plan, views: [[{ flag: 'output', path }]] } });
  return {
    needs: ['color'],
    add: async ({ color }) => (await encoder.add(color), []),
    finish: async () => [{ path, bytes: await encoder.finish() }],
  };
}

function amodal({ plan }: Writing): Writer {
  return {
    needs: [],
    async add(frame, view) {
      const masks = [];
      for (const mask of frame.amodal ?? []) masks.push(await encodeGreyPng(fullMask(mask, frame.view)));
      return filled(plan.views[view], 'amodal', masks);
    },
  };
}

function flows({ flags, plan }: Writing): Writer {
  let last: RenderedView | undefined;
  return {
    needs: ['depth', 'faces'],
    async add(frame, view) {
      const from = last;
      last = frame;
      if (!from) return [];
      const { flow, occluded } = opticalFlow(from, frame);
      const files = plan.views[view - 1];
      return [
        ...filled(files, 'flow', [/\.flo$/i.test(flags.flow ?? '') ? encodeFlo(flow) : encodeNpy(flow, 2)]),
        ...filled(files, 'flowOcclusion', [await encodeGreyPng(occluded)]),
      ];
    },
  };
}

function points({ plan }: Writing): Writer {
  const needs = ['color', 'depth', 'normals'] as const;
  if (!pathsOf(plan.shared, 'points').length) {
    return { needs, add: (frame, view) => filled(plan.views[view], 'points', [new PointCloud().add(frame).encode()]) };
  }
  const cloud = new PointCloud();
  return {
    needs,
    add: (frame) => (cloud.add(frame), []),
    finish: () => filled(plan.shared, 'points', [cloud.encode()]),
  };
}

function coco({ plan, views }: Writing): Writer {
  const annotations = new CocoAnnotations();
  const [path] = pathsOf(plan.shared, 'coco');
  return {
    needs: ['objects'],
    add(frame, view) {
      const [picture] = [...pathsOf(plan.views[view], 'output'), ...pathsOf(plan.views[view], 'bop')];
      // With no picture of zb's, they annotate those of the capture.
      const fileName = picture ? relative(dirname(path), picture).replaceAll(sep, '/') : views.file?.cameras[view].name;
      annotations.add(frame, { id: views.ids?.[view] ?? view, fileName: fileName ?? String(view) });
      return [];
    },
    finish: () => [{ path, bytes: annotations.encode() }],
  };
}

function bop({ plan, views, subject, metresPerUnit }: Writing): Writer {
  const scene = new BopScene(subject.scene, { metresPerUnit, normalization: subject.normalization });
  return {
    needs: ['color', 'depth', 'objects'],
    add: async (frame, view) =>
      filled(plan.views[view], 'bop', bytesOf(await scene.add(frame, frame.amodal ?? [], views.ids?.[view] ?? view))),
    finish: () => filled(plan.shared, 'bop', bytesOf(scene.finish())),
  };
}

function models({ plan, subject, metresPerUnit }: Writing): Writer {
  return {
    needs: [],
    add: () => [],
    finish: async () => filled(plan.shared, 'bopModels', bytesOf(await bopModels(subject.scene, { metresPerUnit }))),
  };
}

function cameras(writing: Writing): Writer {
  const used: PinholeCamera[] = [];
  return { needs: [], add: ({ view }) => (used.push(pinholeOf(view)), []), finish: () => cameraFiles(used, writing) };
}
