// Each object's mask as if nothing hid it. What shows of it is known, so it is drawn again only where something may hide it.

import { DEFAULT_LIMITS, type PixelMap } from '@zb/geometry';
import { Sensor } from '@zb/geometry/internal';
import type { FrameOptions, Renderer } from '@zb/render';
import type { VisibleObject } from '@zb/shading';
import { listedIn, type SceneRendering } from './rendering';
import { cropCamera, footprintOf, overlap, type Footprint, type Window } from './windows';

/** 255 where the object is, in a window of the picture. `pixels` and `box` count what is inside the picture. */
export interface AmodalMask extends PixelMap<Uint8Array>, VisibleObject, Window {
  readonly id: number;
  /** With what lies outside the picture too, if `beyond` was asked for. */
  readonly whole: VisibleObject;
}

/** Give the options that the view was drawn with. */
export interface AmodalOptions extends FrameOptions {
  /** Also measures what lies up to one picture's size outside each edge, as BOP does. Not with a distorted lens. */
  readonly beyond?: boolean;
}

/** The diameter of a point, unless the options say. */
const MARK_SIZE = 4;

/** One mask for each object that the rendering lists. */
export async function amodalMasks(
  renderer: Renderer,
  rendering: SceneRendering<'objects' | 'depth'>,
  { beyond, ...options }: AmodalOptions = {},
): Promise<AmodalMask[]> {
  const { scene, view } = rendering;
  const picture = { left: 0, top: 0, width: view.width, height: view.height };
  const canvas = beyond && !view.camera.distortion ? around(picture) : picture;
  const parts = scene.objects.map((): number[] => []);
  scene.instances.forEach(({ object }, i) => view.hidden?.[i] || parts[object - 1].push(i));
  const sensor = new Sensor(view);

  const masks: AmodalMask[] = [];
  for (const id of listedIn(rendering)) {
    const instances = parts[id - 1].map((i) => scene.instances[i]);
    const hasMarks = instances.some(({ mesh }) => mesh.lines?.length || mesh.points?.length);
    const margin = 1 + (hasMarks ? Math.max(options.pointSize ?? MARK_SIZE, options.lineWidth ?? 0) : 0);
    const footprint = footprintOf(instances, view, sensor, canvas, margin);
    const { left, top, width, height } = footprint;
    const mask = { left, top, width, height, data: new Uint8Array(width * height) };
    const inside = overlap(mask, picture);
    const isCut = inside.width * inside.height < width * height;
    const doubtful = markVisible(mask, inside, id, rendering, footprint);
    const window = isCut ? mask : doubtful;
    if (window.width > 0) {
      const hidden = new Uint8Array(scene.instances.length).fill(1);
      for (const i of parts[id - 1]) hidden[i] = 0;
      await addAlone(mask, window, renderer, rendering, { ...options, hidden, hide: undefined, only: undefined });
    }
    const seen = measure(mask, inside);
    masks.push({ id, ...mask, ...seen, whole: isCut ? measure(mask, mask) : seen });
  }
  return masks;
}

type Mask = Window & PixelMap<Uint8Array>;

/** The mask at the size of the picture. */
export function fullMask(mask: AmodalMask, { width, height }: { width: number; height: number }): PixelMap<Uint8Array> {
  const data = new Uint8Array(width * height);
  const inside = overlap(mask, { left: 0, top: 0, width, height });
  for (let y = inside.top; y < inside.top + inside.height; y++) {
    const from = (y - mask.top) * mask.width + inside.left - mask.left;
    data.set(mask.data.subarray(from, from + inside.width), y * width + inside.left);
  }
  return { width, height, data };
}

function around({ width, height }: Window): Window {
  const [x, y] = [width, height].map((side) => Math.min(side, (DEFAULT_LIMITS.imageSide - side) >> 1));
  return { left: -x, top: -y, width: width + 2 * x, height: height + 2 * y };
}

/** Marks what shows of the object. Returns the window around the pixels where another may be in front of it. */
function markVisible(
  mask: Mask,
  inside: Window,
  id: number,
  { objects, depth }: SceneRendering<'objects' | 'depth'>,
  { farthest }: Footprint,
): Window {
  const [ids, depths, { data }] = [objects.data, depth.data, mask];
  // Depth is rounded, and that of a line is biased.
  const behind = 1.01 * farthest;
  const { left, top } = inside;
  const [right, bottom] = [left + inside.width, top + inside.height];
  let [x0, y0, x1, y1] = [right, bottom, left, top];
  for (let y = top; y < bottom; y++) {
    const row = y * objects.width;
    const to = (y - mask.top) * mask.width - mask.left;
    for (let x = left; x < right; x++) {
      const seen = ids[row + x];
      if (seen === id) data[to + x] = 255;
      else if (seen !== 0 && depths[row + x] <= behind) {
        if (x < x0) x0 = x;
        if (x >= x1) x1 = x + 1;
        if (y < y0) y0 = y;
        y1 = y + 1;
      }
    }
  }
  return { left: x0, top: y0, width: x1 - x0, height: y1 - y0 };
}

async function addAlone(
  mask: Mask,
  window: Window,
  renderer: Renderer,
  { view, objects }: SceneRendering<'objects'>,
  options: FrameOptions,
): Promise<void> {
  const { left, top, width, height } = window;
  // A lens is sampled on a grid of the whole picture's, so it is told the window by a mask.
  const isBent = Boolean(view.camera.distortion);
  const part = isBent
    ? { width: view.width, height: view.height, camera: view.camera, mask: filled(window, view) }
    : { width, height, camera: cropCamera(view, window), mask: undefined };
  const { faces } = await renderer.render({ ...options, ...part, outputs: ['faces'] });
  const [alone, ids, { data }] = [faces.data, objects.data, mask];
  for (let y = top; y < top + height; y++) {
    const from = isBent ? y * view.width : (y - top) * width - left;
    const to = (y - mask.top) * mask.width - mask.left;
    const isInside = y >= 0 && y < view.height;
    for (let x = left; x < left + width; x++) {
      // Where the picture shows nothing, as outside its mask, there is nothing.
      if (alone[from + x] && (!isInside || x < 0 || x >= view.width || ids[y * view.width + x])) data[to + x] = 255;
    }
  }
}

function filled(window: Window, { width, height }: { width: number; height: number }): PixelMap<Uint8Array> {
  const data = new Uint8Array(width * height);
  for (let y = window.top; y < window.top + window.height; y++) {
    data.fill(1, y * width + window.left, y * width + window.left + window.width);
  }
  return { width, height, data };
}

function measure(mask: Mask, { left, top, width, height }: Window): VisibleObject {
  const { data } = mask;
  let [pixels, x0, y0, x1, y1] = [0, left + width, top + height, left, top];
  for (let y = top; y < top + height; y++) {
    const row = (y - mask.top) * mask.width - mask.left;
    let first = left;
    let end = left + width;
    while (first < end && !data[row + first]) first++;
    if (first === end) continue;
    while (!data[row + end - 1]) end--;
    for (let x = first; x < end; x++) pixels += data[row + x] & 1;
    x0 = Math.min(x0, first);
    x1 = Math.max(x1, end);
    y0 = Math.min(y0, y);
    y1 = y + 1;
  }
  return { pixels, box: pixels ? [x0, y0, x1 - x0, y1 - y0] : null };
}
