// Each object's mask as if nothing hid it. What shows of it is known, so it is drawn again only where something may hide it.

import { DEFAULT_LIMITS, type PixelMap, type View } from '@zb/geometry';
import { awaited, checkSignal, eachInSteps, mapInSteps, runSteps, Sensor, type Steps } from '@zb/geometry/internal';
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

const ROWS_IN_A_STEP = 128;

/** One mask for each object that the rendering lists. */
export async function amodalMasks(
  renderer: Renderer,
  rendering: SceneRendering<'objects' | 'depth'>,
  options: AmodalOptions = {},
): Promise<AmodalMask[]> {
  await checkSignal(options.signal);
  return runSteps(masksOf(renderer, rendering, options), options.signal);
}

function* masksOf(
  renderer: Renderer,
  rendering: SceneRendering<'objects' | 'depth'>,
  { beyond, ...options }: AmodalOptions,
): Steps<AmodalMask[]> {
  const { scene, view } = rendering;
  const picture = { left: 0, top: 0, width: view.width, height: view.height };
  const canvas = beyond && !view.camera.distortion ? around(picture) : picture;
  const parts = yield* mapInSteps(scene.objects, (): number[] => []);
  yield* eachInSteps(scene.instances, ({ object }, i) => view.hidden?.[i] || parts[object - 1].push(i));
  const sensor = new Sensor(view);

  const masks: AmodalMask[] = [];
  for (const id of listedIn(rendering)) {
    const instances = parts[id - 1].map((i) => scene.instances[i]);
    const hasMarks = instances.some(({ mesh }) => mesh.lines?.length || mesh.points?.length);
    const margin = 1 + (hasMarks ? Math.max(options.pointSize ?? MARK_SIZE, options.lineWidth ?? 0) : 0);
    const footprint = yield* footprintOf(instances, view, sensor, canvas, margin);
    const { left, top, width, height } = footprint;
    const mask = { left, top, width, height, data: new Uint8Array(width * height) };
    const inside = overlap(mask, picture);
    const isCut = inside.width * inside.height < width * height;
    const doubtful = { ...mask, data: new Uint8Array(width * height).fill(Number(isCut)) };
    if ((yield* sortPixels(mask, doubtful.data, inside, id, rendering, footprint)) || isCut) {
      const hidden = new Uint8Array(scene.instances.length).fill(1);
      for (const i of parts[id - 1]) hidden[i] = 0;
      yield* addAlone(mask, doubtful, renderer, view, { ...options, hidden, hide: undefined, only: undefined });
    }
    const seen = yield* measure(mask, inside);
    masks.push({ id, ...mask, ...seen, whole: isCut ? yield* measure(mask, mask) : seen });
    yield;
  }
  return masks;
}

type Mask = Window & PixelMap<Uint8Array>;

/** The mask at the size of the picture. */
export function fullMask(
  mask: Window & PixelMap<Uint8Array>,
  { width, height }: { width: number; height: number },
): PixelMap<Uint8Array> {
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

/** Marks what shows of the object, and in `doubtful` where another may be in front of it. Returns whether one may be. */
function* sortPixels(
  mask: Mask,
  doubtful: Uint8Array,
  inside: Window,
  id: number,
  { objects, depth }: SceneRendering<'objects' | 'depth'>,
  { farthest }: Footprint,
): Steps<boolean> {
  const [ids, depths, { data }] = [objects.data, depth.data, mask];
  // Depth is rounded, and that of a line is biased.
  const behind = 1.01 * farthest;
  let any = 0;
  yield* eachRow(inside.top, inside.height, (y) => {
    let doubt = 0;
    let to = (y - mask.top) * mask.width + inside.left - mask.left;
    for (let from = y * objects.width + inside.left, end = from + inside.width; from < end; from++, to++) {
      const seen = ids[from];
      if (seen === id) data[to] = 255;
      doubt |= doubtful[to] = seen !== 0 && seen !== id && depths[from] <= behind ? 1 : 0;
    }
    any |= doubt;
  });
  return any > 0;
}

/** The Z-buffer skips the clusters of triangles that fall outside a mask, which is about half of them. */
function* addAlone(mask: Mask, doubtful: Mask, renderer: Renderer, view: View, options: FrameOptions): Steps {
  const { left, top, width, height, data } = mask;
  // A lens is sampled on a grid of the whole picture's, so that cannot be cropped.
  const isBent = Boolean(view.camera.distortion);
  const part = isBent
    ? { width: view.width, height: view.height, camera: view.camera, mask: fullMask(doubtful, view) }
    : { width, height, camera: cropCamera(view, mask), mask: doubtful };
  const alone = (yield* awaited(renderer.render({ ...options, ...part, outputs: ['faces'] }))).faces.data;
  yield* eachRow(0, height, (y) => {
    let to = y * width;
    for (let from = isBent ? (top + y) * view.width + left : to, end = from + width; from < end; from++, to++) {
      if (alone[from]) data[to] = 255;
    }
  });
}

function* measure(mask: Mask, { left, top, width, height }: Window): Steps<VisibleObject> {
  const { data } = mask;
  let [pixels, x0, y0, x1, y1] = [0, left + width, top + height, left, top];
  yield* eachRow(top, height, (y) => {
    const row = (y - mask.top) * mask.width - mask.left;
    let first = left;
    let end = left + width;
    while (first < end && !data[row + first]) first++;
    if (first === end) return;
    while (!data[row + end - 1]) end--;
    let count = 0;
    for (let x = first; x < end; x++) count += data[row + x] & 1;
    pixels += count;
    x0 = Math.min(x0, first);
    x1 = Math.max(x1, end);
    y0 = Math.min(y0, y);
    y1 = y + 1;
  });
  return { pixels, box: pixels ? [x0, y0, x1 - x0, y1 - y0] : null };
}

function* eachRow(top: number, rows: number, visit: (y: number) => void): Steps {
  for (let row = 0; row < rows; row++) {
    if (row % ROWS_IN_A_STEP === ROWS_IN_A_STEP - 1) yield;
    visit(top + row);
  }
}
