// Rectangles of pixels, which may reach outside the picture.

import type { Camera, Instance, Mesh, View } from '@zb/geometry';
import { eachInPieces, inPieces, Sensor, type Steps } from '@zb/geometry/internal';
import { multiply, windowToViewport } from '@zb/math';

export interface Window {
  readonly left: number;
  readonly top: number;
  readonly width: number;
  readonly height: number;
}

/** Where an object can show, and the greatest depth that it can have there. */
export interface Footprint extends Window {
  readonly farthest: number;
}

/** Points along each side of a rectangle, whose straight sides a lens bends. */
const SIDE_SAMPLES = 32;

/** Along each axis of a mesh. */
const CELLS = 5;

const hulls = /* @__PURE__ */ new WeakMap<Mesh, Float32Array>();

/** A few points whose convex hull holds a mesh more tightly than its box does: the corners of boxes around its parts. */
function* findHull(mesh: Mesh): Steps {
  const { positions } = mesh;
  const [whole] = yield* boxesOf(positions, () => 0);
  const cellOf = (at: number, axis: number): number =>
    Math.min(
      Math.floor((CELLS * (positions[at + axis] - whole[axis])) / (whole[3 + axis] - whole[axis] || 1)),
      CELLS - 1,
    );
  const boxes = yield* boxesOf(positions, (at) => (cellOf(at, 0) * CELLS + cellOf(at, 1)) * CELLS + cellOf(at, 2));
  const cornersOf = (box: number[]): number[] =>
    [0, 1, 2, 3, 4, 5, 6, 7].flatMap((i) => [box[i & 1 ? 3 : 0], box[i & 2 ? 4 : 1], box[i & 4 ? 5 : 2]]);
  hulls.set(mesh, Float32Array.from(boxes.flatMap(cornersOf)));
  yield;
}

/** The least and then the greatest coordinates of each group of vertices. */
function* boxesOf(positions: Float32Array, groupOf: (at: number) => number): Steps<number[][]> {
  const boxes: number[][] = [];
  yield* inPieces(positions.length / 3, (start, end) => {
    for (let at = 3 * start; at < 3 * end; at += 3) {
      const box = (boxes[groupOf(at)] ??= [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity]);
      for (let axis = 0; axis < 3; axis++) {
        box[axis] = Math.min(box[axis], positions[at + axis]);
        box[3 + axis] = Math.max(box[3 + axis], positions[at + axis]);
      }
    }
  });
  return boxes;
}

/** The bounds of points' places in the picture. */
class Extent {
  x0 = Infinity;
  y0 = Infinity;
  x1 = -Infinity;
  y1 = -Infinity;
  farthest = 0;
  /** False once a point has had no place. */
  isBounded = true;

  constructor(private readonly sensor: Sensor) {}

  add(x: number, y: number, depth: number): void {
    const { sensor } = this;
    if (!sensor.project(x, y, depth)) this.isBounded = false;
    if (sensor.x < this.x0) this.x0 = sensor.x;
    if (sensor.x > this.x1) this.x1 = sensor.x;
    if (sensor.y < this.y0) this.y0 = sensor.y;
    if (sensor.y > this.y1) this.y1 = sensor.y;
    if (depth > this.farthest) this.farthest = depth;
  }
}

/** Around the instances, widened by `margin` pixels and cut to `canvas`. `lens` is the view's own sensor. */
export function* footprintOf(
  instances: readonly Instance[],
  view: View,
  lens: Sensor,
  canvas: Window,
  margin: number,
): Steps<Footprint> {
  const { camera } = view;
  const pinhole = new Sensor({ ...view, camera: { ...camera, distortion: undefined } });
  let extent = new Extent(pinhole);
  for (const { mesh } of instances)
    if (mesh.positions.length > 3 * 8 * CELLS ** 3 && !hulls.has(mesh)) yield* findHull(mesh);
  const hullOf = (mesh: Mesh): Float32Array => hulls.get(mesh) ?? mesh.positions;
  yield* eachInPieces(
    instances,
    ({ mesh }) => hullOf(mesh).length / 3,
    ({ mesh, transform }, start, end) => {
      const [hull, m] = [hullOf(mesh), multiply(camera.view, transform)];
      for (let i = 3 * start; i < 3 * end; i += 3) {
        const x = hull[i];
        const y = hull[i + 1];
        const z = hull[i + 2];
        extent.add(
          m[0] * x + m[4] * y + m[8] * z + m[12],
          m[1] * x + m[5] * y + m[9] * z + m[13],
          -(m[2] * x + m[6] * y + m[10] * z + m[14]),
        );
      }
    },
  );
  const { farthest } = extent;
  if (!farthest) return { left: 0, top: 0, width: 0, height: 0, farthest };
  if (camera.distortion && extent.isBounded) {
    const [left, top, width, height] = [extent.x0, extent.y0, extent.x1 - extent.x0, extent.y1 - extent.y0];
    extent = new Extent(lens);
    for (let i = 0; i <= SIDE_SAMPLES; i++) {
      const t = i / SIDE_SAMPLES;
      for (const side of [0, 1, 2, 3]) {
        pinhole.unproject(left + width * (side < 2 ? side : t), top + height * (side < 2 ? t : side - 2), 1);
        extent.add(pinhole.x, pinhole.y, 1);
      }
    }
    margin += 1 + Math.max(width, height) / SIDE_SAMPLES;
  }
  const { x0, y0, x1, y1, isBounded } = extent;
  if (!isBounded) return { ...canvas, farthest };
  const [left, top] = [Math.floor(x0 - margin), Math.floor(y0 - margin)];
  const around = { left, top, width: Math.ceil(x1 + margin) - left, height: Math.ceil(y1 + margin) - top };
  return { ...overlap(around, canvas), farthest };
}

export function overlap(a: Window, b: Window): Window {
  const [left, top] = [Math.max(a.left, b.left), Math.max(a.top, b.top)];
  const width = Math.min(a.left + a.width, b.left + b.width) - left;
  const height = Math.min(a.top + a.height, b.top + b.height) - top;
  return width > 0 && height > 0 ? { left, top, width, height } : { left: 0, top: 0, width: 0, height: 0 };
}

/** The camera whose whole picture is that window of the view's. */
export function cropCamera({ camera, width, height }: View, window: Window): Camera {
  const [left, top] = [(2 * window.left) / width - 1, 1 - (2 * window.top) / height];
  const crop = windowToViewport(
    { left, right: left + (2 * window.width) / width, bottom: top - (2 * window.height) / height, top },
    { left: -1, right: 1, bottom: -1, top: 1 },
  );
  return { view: camera.view, projection: multiply(crop, camera.projection) };
}
