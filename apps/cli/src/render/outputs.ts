// What each output flag needs from a rendering, and how it becomes a file.

import { extname } from 'node:path';
import { classMap, labelsOf, type AmodalMask, type SceneRendering } from '@zb/dataset';
import {
  createAnimationEncoder,
  encodeDepthPng,
  encodeExr,
  encodeGreyPng,
  encodeJpeg,
  encodeNpy,
  encodePfm,
  encodePng,
  encodeWebp,
} from '@zb/io';
import type { OutputName, Outputs } from '@zb/render';
import {
  colorDepth,
  colorIds,
  colorNormals,
  controlNetDepth,
  controlNetNormals,
  rayDistances,
  worldNormals,
} from '@zb/shading';
import { UsageError } from '../terminal';
import type { OutputFlag, RenderFlags } from './flags';

/** It holds only the outputs that were asked for. */
export type RenderedView = SceneRendering<OutputName> & { readonly amodal?: readonly AmodalMask[] };

type Encode = (frame: RenderedView, flags: RenderFlags) => Uint8Array | Promise<Uint8Array>;

export interface Encoder {
  readonly needs: OutputName;
  readonly encode: Encode;
}

const LABELS_VERSION = 1;

const from = (needs: OutputName, byExtension: Record<string, Encode>): Partial<Record<string, Encoder>> =>
  Object.fromEntries(Object.entries(byExtension).map(([extension, encode]) => [extension, { needs, encode }]));

const depthOf = ({ depth, view }: RenderedView, { depthKind }: RenderFlags): Outputs['depth'] =>
  depthKind === 'distance' ? rayDistances(depth, view) : depth;

const normalsOf = ({ normals, view }: RenderedView, { normalSpace }: RenderFlags): Outputs['normals'] =>
  normalSpace === 'world' ? worldNormals(normals, view) : normals;

async function encodeStillGif(color: Outputs['color']): Promise<Uint8Array> {
  const encoder = createAnimationEncoder('gif');
  await encoder.add(color);
  return encoder.finish();
}

/** The depth of its samples is the same for every view of a scene. */
function encodeClassPng(frame: RenderedView): Promise<Uint8Array> {
  const highest = frame.scene.objects.reduce((most, object, index) => Math.max(most, object.class ?? index + 1), 0);
  if (highest > 0xffff) throw new Error(`The class ${highest} is past the 65535 that a grey PNG holds. Use .npy.`);
  const { data, ...size } = classMap(frame);
  return encodeGreyPng({ ...size, data: highest > 0xff ? new Uint16Array(data) : new Uint8Array(data) });
}

const ids = (needs: 'objects' | 'faces'): Partial<Record<string, Encoder>> =>
  from(needs, { '.npy': (frame) => encodeNpy(frame[needs]), '.png': (frame) => encodePng(colorIds(frame[needs])) });

/** The flags that make one file from one view. */
const ENCODERS = {
  output: {
    ...from('color', {
      '.png': ({ color }) => encodePng(color),
      '.jpg': ({ color }, flags) => encodeJpeg(color, flags),
      '.jpeg': ({ color }, flags) => encodeJpeg(color, flags),
      '.webp': ({ color }, flags) => encodeWebp(color, flags),
      '.gif': ({ color }) => encodeStillGif(color),
    }),
    ...from('radiance', { '.exr': ({ radiance }) => encodeExr(radiance, 4) }),
  },
  depth: from('depth', {
    '.npy': (frame, flags) => encodeNpy(depthOf(frame, flags)),
    '.pfm': (frame, flags) => encodePfm(depthOf(frame, flags)),
    '.png': (frame, flags) => encodeDepthPng(depthOf(frame, flags), flags.depthScale),
    '.exr': (frame, flags) => encodeExr(depthOf(frame, flags)),
  }),
  depthPreview: from('depth', { '.png': (frame, flags) => encodePng(colorDepth(depthOf(frame, flags))) }),
  normals: from('normals', {
    '.npy': (frame, flags) => encodeNpy(normalsOf(frame, flags), 3),
    '.pfm': (frame, flags) => encodePfm(normalsOf(frame, flags), 3),
    '.png': (frame, flags) => encodePng(colorNormals(normalsOf(frame, flags))),
    '.exr': (frame, flags) => encodeExr(normalsOf(frame, flags), 3),
  }),
  controlDepth: from('depth', { '.png': ({ depth }) => encodePng(controlNetDepth(depth)) }),
  controlNormals: from('normals', { '.png': ({ normals }) => encodePng(controlNetNormals(normals)) }),
  objects: ids('objects'),
  faces: ids('faces'),
  classes: from('objects', { '.npy': (frame) => encodeNpy(classMap(frame)), '.png': encodeClassPng }),
  labels: from('objects', {
    '.json': (frame) =>
      Buffer.from(`${JSON.stringify({ version: LABELS_VERSION, ...labelsOf(frame, frame.amodal) })}\n`),
  }),
};

/** The flags that have a writer of their own. Those with no extension name a folder. */
const EXTENSIONS = {
  amodal: ['.png'],
  flow: ['.npy', '.flo'],
  flowOcclusion: ['.png'],
  points: ['.ply'],
  coco: ['.json'],
  bop: [],
  bopModels: [],
};

export const OUTPUT_FLAGS = Object.keys({ ...ENCODERS, ...EXTENSIONS }) as OutputFlag[];

/** `--depth-preview` for `depthPreview`. */
export function asTyped(flag: string): string {
  return `--${flag.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

const isStill = (flag: string): flag is keyof typeof ENCODERS => flag in ENCODERS;

export function encoderOf(flag: string, path: string): Encoder | undefined {
  return isStill(flag) ? ENCODERS[flag][extname(path).toLowerCase()] : undefined;
}

export function checkExtension(flag: OutputFlag, path: string): void {
  const extensions: string[] = isStill(flag) ? Object.keys(ENCODERS[flag]) : EXTENSIONS[flag];
  if (extensions.length ? extensions.includes(extname(path).toLowerCase()) : path) return;
  const problem = extensions.length ? `the name must end in ${extensions.join(' or ')}` : 'name a folder';
  throw new UsageError(`${asTyped(flag)} ${path}: ${problem}.`);
}
