// What each output flag needs from a rendering, and how it becomes a file.

import { extname } from 'node:path';
import { depthRange, type Scene } from '@zb/geometry';
import {
  createAnimationEncoder,
  encodeDepthPng,
  encodeJpeg,
  encodeNpy,
  encodePfm,
  encodePng,
  encodeWebp,
} from '@zb/io';
import type { OutputName, Outputs, Rendering } from '@zb/render';
import {
  colorDepth,
  colorIds,
  colorNormals,
  controlNetDepth,
  controlNetNormals,
  rayDistances,
  visibleObjects,
  worldNormals,
} from '@zb/shading';
import { UsageError } from '../terminal';
import type { OutputFlag, RenderFlags } from './flags';

/** It holds only the outputs that were asked for. */
export type Frame = Rendering<OutputName> & { readonly scene: Scene };

type Encoder = (frame: Frame, flags: RenderFlags) => Uint8Array | Promise<Uint8Array>;

interface Kind {
  readonly needs: OutputName;
  readonly encoders: Partial<Record<string, Encoder>>;
}

const LABELS_VERSION = 1;

const depthOf = ({ depth, view }: Frame, { depthKind }: RenderFlags): Outputs['depth'] =>
  depthKind === 'distance' ? rayDistances(depth, view) : depth;

const normalsOf = ({ normals, view }: Frame, { normalSpace }: RenderFlags): Outputs['normals'] =>
  normalSpace === 'world' ? worldNormals(normals, view) : normals;

async function encodeStillGif(color: Outputs['color']): Promise<Uint8Array> {
  const encoder = createAnimationEncoder('gif');
  await encoder.add(color);
  return encoder.finish();
}

const ids = (needs: 'objects' | 'faces'): Kind => ({
  needs,
  encoders: { '.npy': (frame) => encodeNpy(frame[needs]), '.png': (frame) => encodePng(colorIds(frame[needs])) },
});

export const KINDS: Readonly<Record<OutputFlag, Kind>> = {
  output: {
    needs: 'color',
    encoders: {
      '.png': ({ color }) => encodePng(color),
      '.jpg': ({ color }, flags) => encodeJpeg(color, flags),
      '.jpeg': ({ color }, flags) => encodeJpeg(color, flags),
      '.webp': ({ color }, flags) => encodeWebp(color, flags),
      '.gif': ({ color }) => encodeStillGif(color),
    },
  },
  depth: {
    needs: 'depth',
    encoders: {
      '.npy': (frame, flags) => encodeNpy(depthOf(frame, flags)),
      '.pfm': (frame, flags) => encodePfm(depthOf(frame, flags)),
      '.png': (frame, flags) => encodeDepthPng(depthOf(frame, flags), flags.depthScale),
    },
  },
  depthPreview: {
    needs: 'depth',
    encoders: { '.png': (frame, flags) => encodePng(colorDepth(depthOf(frame, flags))) },
  },
  normals: {
    needs: 'normals',
    encoders: {
      '.npy': (frame, flags) => encodeNpy(normalsOf(frame, flags), 3),
      '.pfm': (frame, flags) => encodePfm(normalsOf(frame, flags), 3),
      '.png': (frame, flags) => encodePng(colorNormals(normalsOf(frame, flags))),
    },
  },
  controlDepth: { needs: 'depth', encoders: { '.png': ({ depth }) => encodePng(controlNetDepth(depth)) } },
  controlNormals: { needs: 'normals', encoders: { '.png': ({ normals }) => encodePng(controlNetNormals(normals)) } },
  objects: ids('objects'),
  faces: ids('faces'),
  labels: {
    needs: 'objects',
    encoders: {
      '.json': (frame) => Buffer.from(`${JSON.stringify({ version: LABELS_VERSION, ...labelsOf(frame) })}\n`),
    },
  },
};

export const OUTPUT_FLAGS = Object.keys(KINDS) as OutputFlag[];

/** `--depth-preview` for `depthPreview`. */
export function asTyped(flag: string): string {
  return `--${flag.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

export function encoderFor(flag: OutputFlag, path: string): Encoder {
  const { encoders } = KINDS[flag];
  const encoder = encoders[extname(path).toLowerCase()];
  if (encoder) return encoder;
  throw new UsageError(`${asTyped(flag)} ${path}: the name must end in ${Object.keys(encoders).join(' or ')}.`);
}

export function labelsOf({ scene, view: { camera, width, height }, objects }: Frame): object {
  return {
    width,
    height,
    camera: {
      view: Array.from(camera.view),
      projection: Array.from(camera.projection),
      ...depthRange(camera.projection),
    },
    objects: visibleObjects(objects, scene.objects.length).map((seen, index) => ({
      id: index + 1,
      name: scene.objects[index].name,
      ...seen,
    })),
  };
}
