// Pictures of what is not colour.

import { DepthBuffer, type DepthFormat } from '@zb/depth-buffer';
import { mirrors, type Scene, type View } from '@zb/geometry';
import { culledFaces } from '@zb/geometry/internal';
import { multiply } from '@zb/math';
import type { PixelMap } from '@zb/render';
import { colorIds, type Image } from '@zb/shading';
import { keepLast } from '../../jobs/keep';
import type { Size } from '../../stage/shot';
import { toldApart } from '../../ui/words';

type Rgb = readonly [number, number, number];

export interface Legend {
  readonly caption: string;
  readonly scale?: { readonly from: string; readonly to: string; readonly colors: readonly Rgb[] };
}

export interface Shown {
  readonly image: Image;
  readonly legend?: Legend;
  /** The numbers that the colours stand for. */
  values?(): PixelMap<Float32Array | Uint32Array>;
}

// prettier-ignore
const NEAR_TO_FAR: readonly Rgb[] = [[253, 231, 37], [94, 201, 98], [33, 145, 140], [59, 82, 139], [68, 1, 84]];
// prettier-ignore
const FEW_TO_MANY: readonly Rgb[] = [[62, 74, 168], [140, 52, 160], [214, 72, 108], [248, 142, 50], [250, 230, 90]];
const SHADES = 256;

/** Spreads the colours from the least value to the greatest. 0 stays transparent. The others are told less `offset`. */
function scaled(
  { width, height }: Size,
  values: ArrayLike<number>,
  colors: readonly Rgb[],
  caption: string,
  offset = 0,
): Shown {
  let [least, greatest] = [Infinity, 0];
  for (let i = 0; i < values.length; i++) {
    if (values[i] && values[i] < least) least = values[i];
    if (values[i] > greatest) greatest = values[i];
  }
  const shades = Uint8ClampedArray.from({ length: 4 * SHADES }, (_, i) => {
    const place = ((i >> 2) / (SHADES - 1)) * (colors.length - 1);
    const [below, above] = [Math.floor(place), Math.ceil(place)].map((stop) => colors[stop][i % 4] ?? 255);
    return below + (above - below) * (place % 1);
  });
  const [palette, pixels] = [new Uint32Array(shades.buffer), new Uint32Array(values.length)];
  const scale = (SHADES - 1) / (greatest - least || 1);
  for (let i = 0; i < values.length; i++) if (values[i]) pixels[i] = palette[Math.round((values[i] - least) * scale)];
  const [from, to] = toldApart([least - offset, greatest - offset], 4);
  return {
    values: () => ({ width, height, data: Float32Array.from(values, (value) => value && value - offset) }),
    image: { width, height, data: new Uint8ClampedArray(pixels.buffer) },
    legend: { caption, scale: greatest ? { from, to, colors } : undefined },
  };
}

export function showDepth(depth: PixelMap<Float32Array>, behind: number): Shown {
  return scaled(depth, depth.data, NEAR_TO_FAR, 'Depth along the camera axis, in model units', behind);
}

export function showNormals({ width, height, data: normals }: PixelMap<Float32Array>): Shown {
  const data = new Uint8ClampedArray(4 * width * height);
  for (let from = 0, to = 0; to < data.length; from += 3, to += 4) {
    if (!normals[from] && !normals[from + 1] && !normals[from + 2]) continue;
    for (let axis = 0; axis < 3; axis++) data[to + axis] = 127.5 * (normals[from + axis] + 1);
    data[to + 3] = 255;
  }
  return {
    image: { width, height, data },
    legend: { caption: 'Red faces right, green up, and blue the camera' },
    values: () => ({ width, height, data: normals }),
  };
}

export function showIds(faces: PixelMap<Uint32Array>): Shown {
  const image = colorIds(faces);
  for (let pixel = 0; pixel < faces.data.length; pixel++) if (!faces.data[pixel]) image.data[4 * pixel + 3] = 0;
  return {
    image,
    legend: { caption: 'A colour for each face id: all that a method has to decide' },
    values: () => faces,
  };
}

const bufferFor = keepLast(
  (width: number, height: number, format: DepthFormat) =>
    new DepthBuffer({ width, height, format, stencil: 8, overdraw: true }),
);

/** Draws the scene in its own order, as a graphics card would, with each fragment adding one to the stencil. */
export function showCounts(scene: Scene, view: View, format: DepthFormat, output: 'stencil' | 'overdraw'): Shown {
  const buffer = bufferFor(view.width, view.height, format);
  const toClip = multiply(view.camera.projection, view.camera.view);
  buffer.clear();
  buffer.resetCounters();
  for (const instance of scene.instances) {
    buffer.draw(instance.mesh, {
      transform: multiply(toClip, instance.transform),
      cull: culledFaces(view.cull, instance),
      frontFace: mirrors(instance.transform) ? 'cw' : 'ccw',
      stencil: output === 'stencil' ? { pass: 'increment-clamp', depthFail: 'increment-clamp' } : undefined,
    });
  }
  return output === 'stencil'
    ? scaled(view, buffer.readStencil(), FEW_TO_MANY, 'Surfaces under each pixel, counted in an 8-bit stencil')
    : scaled(view, buffer.readOverdraw(), FEW_TO_MANY, 'Times that a Z-buffer writes each pixel, in the scene’s order');
}
