// Pictures of what the steps of shading have made, for people who want to see inside a frame.

import type { View } from '@zb/geometry';
import { transformHomogeneous } from '@zb/math';
import type { Heap } from '@zb/runtime';
import * as structs from './generated/structs';
import { colorIds } from './ids';
import { blankImage, type Image } from './image';
import { SKY_GROUP_LANES, SKY_HEIGHT_SCALE, SKY_SIZE_LANES } from './layout';
import type { Lighting } from './light/lighting';
import type { MeasuredProbes } from './light/probes';
import type { StoredShadow } from './light/shadow-maps';
import type { Sky } from './light/sky';
import { spaceToPicture, type ShadingSpace } from './space';
import { encodeByte } from './srgb';
import { readNumber } from './structs';

const SKY_MAPS_A_SIDE = 3;
const SURFEL_PICTURE = 96;

/** `colorAt` gives linear red, green and blue, or nothing for a clear pixel. */
function drawn(width: number, height: number, colorAt: (x: number, y: number) => ArrayLike<number> | undefined): Image {
  const image = blankImage(width, height);
  for (let pixel = 0; pixel < width * height; pixel++) {
    const color = colorAt(pixel % width, Math.floor(pixel / width));
    if (color) image.data.set([encodeByte(color[0]), encodeByte(color[1]), encodeByte(color[2]), 255], 4 * pixel);
  }
  return image;
}

/** Near is bright. `distance` is from 0 to 2, across the unit sphere. */
const depthColor = (distance: number): number[] | undefined =>
  distance < 8 ? Array(3).fill(Math.max(1 - distance / 2, 0.1) ** 2) : undefined;

const floatsOf = (heap: Heap): Float32Array => new Float32Array(heap.buffer);
const vectorAt = (floats: Float32Array, address: number): Float32Array => floats.subarray(address / 4, address / 4 + 4);

/** The sphere of directions, unfolded with up in the middle. */
export function previewEnvironment({
  environment: {
    nodes,
    sizes: [size],
  },
}: Lighting): Image {
  return drawn(size + 1, size + 1, (x, y) => vectorAt(nodes, 16 * (y * (size + 1) + x)));
}

export function previewShadow(heap: Heap, { address }: StoredShadow): Image {
  const [width, height, depths] = (['width', 'height', 'depths'] as const).map((name) =>
    readNumber(heap, structs.ShadowMap, address, name),
  );
  const floats = floatsOf(heap);
  return drawn(width, height, (x, y) => depthColor(floats[depths / 4 + y * width + x]));
}

/** Some of the maps, side by side. */
export function previewSky(heap: Heap, { maps }: Sky): Image {
  const [groups, heights, texels] = (['groups', 'heights', 'mapTexels'] as const).map((name) =>
    readNumber(heap, structs.SkyMaps, maps, name),
  );
  const floats = floatsOf(heap);
  const words = new Uint16Array(heap.buffer);
  const side = Math.ceil(Math.sqrt(texels));
  return drawn(SKY_MAPS_A_SIDE * side, SKY_MAPS_A_SIDE * side, (x, y) => {
    const axis = 3 * (Math.floor(y / side) * SKY_MAPS_A_SIDE + Math.floor(x / side));
    const size = groups / 4 + 16 * (SKY_GROUP_LANES * (axis >> 2) + SKY_SIZE_LANES) + (axis & 3);
    const [width, height] = [floats[size], floats[size + 4]];
    const [column, row] = [x, y].map((place) => Math.floor(((place % side) * Math.max(width, height)) / side));
    const stored = column < width && row < height ? words[heights / 2 + 2 * (axis * texels + row * width + column)] : 0;
    return stored ? depthColor(1 - (stored - 2 ** 15) / SKY_HEIGHT_SCALE) : undefined;
  });
}

/** The patches that pass light on, in the colour that they send. */
export function previewBounce(heap: Heap, { surfels, surfelCount }: Sky, view: View, space: ShadingSpace): Image {
  const scale = SURFEL_PICTURE / Math.max(view.width, view.height);
  const [width, height] = [view.width, view.height].map((side) => Math.ceil(side * scale));
  const toPicture = spaceToPicture({ ...view, width, height }, space);
  const { position, radiance } = structs.Surfel.fields;
  const floats = floatsOf(heap);
  const nearest = new Map<number, { z: number; color: Float32Array }>();
  for (let address = surfels; address < surfels + surfelCount * structs.Surfel.bytes; address += structs.Surfel.bytes) {
    const [px, py, pz] = vectorAt(floats, address + position[0]);
    const [x, y, z, w] = transformHomogeneous(toPicture, [px, py, pz, 1]);
    if (!(readNumber(heap, structs.Surfel, address, 'weight') > 0 && w > 0 && x >= 0 && x < width * w)) continue;
    const pixel = Math.floor(y / w) * width + Math.floor(x / w);
    if (z < (nearest.get(pixel)?.z ?? Infinity))
      nearest.set(pixel, { z, color: vectorAt(floats, address + radiance[0]) });
  }
  return drawn(width, height, (x, y) => nearest.get(y * width + x)?.color);
}

/** The face at the first sample of each pixel. */
export function previewSamples(heap: Heap, ids: number, width: number, height: number, count: number): Image {
  const samples = new Uint32Array(heap.buffer, ids, width * height * count);
  return colorIds({
    width,
    height,
    data: new Uint32Array(width * height).map((_, pixel) => samples[pixel * count] & 0xffffff),
  });
}

/** A pixel for each probe: half of it the share of the sky that is seen, with what bounces, and half the first key light's. */
export function previewProbes(heap: Heap, { fields }: MeasuredProbes): Image {
  const { columns = 0, rows = 0, values = 0 } = fields;
  const { diffuse, shadows } = structs.Occlusion.fields;
  const floats = floatsOf(heap);
  return drawn(columns, rows, (x, y) => {
    const address = values + ((y + 1) * (columns + 2) + x + 1) * structs.Occlusion.bytes;
    const [sky, lights] = [vectorAt(floats, address + diffuse[0]), vectorAt(floats, address + shadows[0])];
    return lights[3] > 0 ? sky.map((bounced) => (bounced + sky[3] + lights[0]) / 2) : undefined;
  });
}

export function previewBackdrop(heap: Heap, backdrop: number, view: Pick<View, 'width' | 'height'>): Image {
  const nodes = readNumber(heap, structs.Grid, readNumber(heap, structs.Backdrop, backdrop, 'levels'), 'nodes');
  const floats = floatsOf(heap);
  return drawn(view.width, view.height, (x, y) => {
    const color = vectorAt(floats, nodes + 16 * (y * view.width + x));
    return color[3] > 0 ? color : undefined;
  });
}
