// Where two triangles cross, by the overlap of their intervals on the line that their planes share:
// Möller, "A fast triangle-triangle intersection test", 1997.

import { cornerAfter } from '../model/half-edges';
import type { Placement } from '../model/model';
import { place, placePlane, type Shape } from '../model/shape';

const NONE = -1;
const ACROSS = 3;

/** One triangle of a shape, in the shape's own space or in the world. */
export class Face {
  /** Its three corners, and room for a fourth point. */
  readonly points = new Float64Array(12);
  readonly plane = new Float64Array(4);
  private face = -1;

  constructor(
    private shape: Shape,
    private placement?: Placement,
  ) {}

  moveTo(placement: Placement): void {
    this.shape = placement.shape;
    this.placement = placement;
    this.face = -1;
  }

  load(face: number): void {
    if (face === this.face) return;
    this.face = face;
    const { shape, placement } = this;
    for (let i = 0; i < 3; i++) this.loadPoint(shape.corners[face * 3 + i], i * 3);
    if (placement) placePlane(placement.inverse, shape.planes, face * 4, this.plane, 0);
    else for (let i = 0; i < 4; i++) this.plane[i] = shape.planes[face * 4 + i];
  }

  /** How its surface passes through a plane: `NONE`, `ACROSS` the face, or along the side from the corner given. */
  passage(plane: Float64Array, tolerance: number): number {
    const a = this.distance(plane, 0);
    const b = this.distance(plane, 3);
    const c = this.distance(plane, 6);
    const above = +(a > tolerance) | (+(b > tolerance) << 1) | (+(c > tolerance) << 2);
    const below = +(a < -tolerance) | (+(b < -tolerance) << 1) | (+(c < -tolerance) << 2);
    if (above && below) return ACROSS;
    const off = above | below;
    if (off !== 1 && off !== 2 && off !== 4) return NONE;

    // An edge lies in the plane. The surface goes through only if the face beyond that edge is on the other side.
    const corner = ((off >> 1) + 1) % 3;
    const { corners, rings } = this.shape;
    this.loadPoint(corners[cornerAfter(rings[this.face * 3 + corner], 2)], 9);
    const beyond = this.distance(plane, 9);
    return (above ? -beyond : beyond) > tolerance ? corner : NONE;
  }

  /** Writes the ends of the interval in which a plane meets it. */
  cut(plane: Float64Array, passage: number, out: Float64Array, at: number): void {
    if (passage !== ACROSS) {
      this.write(passage * 3, 0, out, at);
      this.write(((passage + 1) % 3) * 3, 0, out, at + 3);
      return;
    }
    for (let from = 0; from < 9; from += 3) {
      const start = this.distance(plane, from);
      const end = this.distance(plane, (from + 3) % 9);
      if (start < 0 === end < 0) continue;
      this.write(from, start / (start - end), out, at);
      at += 3;
    }
  }

  private write(from: number, t: number, out: Float64Array, at: number): void {
    const { points } = this;
    const to = (from + 3) % 9;
    for (let i = 0; i < 3; i++) out[at + i] = points[from + i] + (points[to + i] - points[from + i]) * t;
  }

  private distance(plane: Float64Array, at: number): number {
    const { points } = this;
    return plane[0] * points[at] + plane[1] * points[at + 1] + plane[2] * points[at + 2] + plane[3];
  }

  private loadPoint(vertex: number, at: number): void {
    const { shape, placement, points } = this;
    if (placement) place(placement.transform, shape.points, vertex * 3, points, at);
    else for (let i = 0; i < 3; i++) points[at + i] = shape.points[vertex * 3 + i];
  }
}

/** False if one face of a shape cannot pass through the plane of another. That settles most pairs, and loads neither. */
export function mayPass(
  { corners, points, planes, rings }: Shape,
  face: number,
  other: number,
  tolerance: number,
): boolean {
  let above = 0;
  let below = 0;
  for (let i = 0; i < 3; i++) {
    const vertex = corners[face * 3 + i];
    if (((rings[face * 3 + i] / 3) | 0) === other) return false;
    if (vertex === corners[other * 3] || vertex === corners[other * 3 + 1] || vertex === corners[other * 3 + 2])
      continue;
    const distance =
      planes[other * 4] * points[vertex * 3] +
      planes[other * 4 + 1] * points[vertex * 3 + 1] +
      planes[other * 4 + 2] * points[vertex * 3 + 2] +
      planes[other * 4 + 3];
    if (distance > tolerance) above++;
    else if (distance < -tolerance) below++;
  }
  return above + below === 1 || (above > 0 && below > 0);
}

/** Four points on the line that two planes share: the ends of one face's interval, then those of the other's. */
const ends = /* @__PURE__ */ new Float64Array(12);

/** Writes the two ends of the line where two faces pass through each other. Those that only touch, or lie in one plane, do not. */
export function pierce(a: Face, b: Face, tolerance: number, out: Float64Array): boolean {
  const first = a.passage(b.plane, tolerance);
  if (first === NONE) return false;
  const second = b.passage(a.plane, tolerance);
  if (second === NONE) return false;
  a.cut(b.plane, first, ends, 0);
  b.cut(a.plane, second, ends, 6);
  const squared = along(3);
  const enter = Math.max(0, Math.min(along(6), along(9)) / squared);
  const leave = Math.min(1, Math.max(along(6), along(9)) / squared);
  if (!((leave - enter) * Math.sqrt(squared) > tolerance)) return false;
  for (let i = 0; i < 3; i++) {
    out[i] = ends[i] + (ends[i + 3] - ends[i]) * enter;
    out[i + 3] = ends[i] + (ends[i + 3] - ends[i]) * leave;
  }
  return true;
}

/** The dot product of the first interval with the way from its start to one of the `ends`. */
function along(at: number): number {
  let sum = 0;
  for (let axis = 0; axis < 3; axis++) sum += (ends[at + axis] - ends[axis]) * (ends[3 + axis] - ends[axis]);
  return sum;
}
