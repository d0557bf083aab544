import { clipPolygon, type Scene } from '@zb/geometry';
import { culledFaces } from '@zb/geometry/internal';
import { multiply, transformHomogeneous, transpose, type Mat4, type Plane } from '@zb/math';
import type { Placement } from '../model/model';
import { place } from '../model/shape';
import type { Sight } from '../sight';

// What a view makes of a face, as bits. One that is edge-on is neither FRONT nor BACK.
export const FRONT = 1;
export const BACK = 2;
export const CULLED = 4;
export const IN_VIEW = 8;
/** It crosses the near, far or clip plane. */
export const CLIPPED = 16;
/** The Z-buffer cannot show that it is hidden. */
export const MAY_SHOW = 32;

/** 1 for the front, −1 for the back, and 0 for edge-on. */
export function facingOf(state: number): number {
  return (state & FRONT) - ((state & BACK) >> 1);
}

/** A face is edge-on when the cosine between its normal and the line of sight is less than this. */
const EDGE_ON = 1e-9;

/** The bits of the near, far and clip planes in an outcode. */
const CUTTING = 0b1000011;

/** A convex polygon of four corners gains at most one from each plane. */
const MAX_CORNERS = 11;

/** Holds one placement at a time in the picture, so that memory does not grow with how often a shape is placed. */
export class Projector {
  /** x, y and depth for each vertex. */
  readonly points: Float64Array;
  /** x, y and depth for each corner of the polygon that was last loaded. */
  readonly polygon = new Float64Array(3 * MAX_CORNERS);
  placement: Placement;
  private isProjected = false;

  constructor(
    readonly sight: Sight,
    placements: readonly Placement[],
  ) {
    this.points = new Float64Array(placements.reduce((most, { shape }) => Math.max(most, shape.points.length), 0));
    this.placement = placements[0];
  }

  project(placement: Placement): void {
    if (this.isProjected && placement === this.placement) return;
    this.placement = placement;
    this.isProjected = true;
    projectPoints(multiply(this.sight.toPixels, placement.transform), placement.shape.points, this.points);
  }

  /** The state of each of a placement's faces. `crossed` has a bit for each of the sight's bounds that may cut it. */
  classify({ shape, transform, inverse, instances }: Placement, scene: Scene, crossed: number): Uint8Array {
    const { sight } = this;
    const { points, corners, planes, members, box } = shape;
    const outcodes = new Uint8Array(crossed ? points.length / 3 : 0);
    sight.bounds.forEach((plane, bit) => {
      if ((crossed >> bit) & 1) markOutside(transformHomogeneous(transpose(transform), plane), points, outcodes, bit);
    });
    const [x, y, z, w] = transformHomogeneous(inverse, sight.eye);
    const edgeOn = EDGE_ON * Math.hypot(x - w * box[0], y - w * box[1], z - w * box[2]);
    const culledSides = instances.map(
      (i) => ({ none: 0, front: FRONT, back: BACK })[culledFaces(sight.view.cull, scene.instances[i])],
    );

    const states = new Uint8Array(shape.faceCount);
    for (let face = 0; face < states.length; face++) {
      const side =
        planes[face * 4] * x + planes[face * 4 + 1] * y + planes[face * 4 + 2] * z + planes[face * 4 + 3] * w;
      let state = side > edgeOn ? FRONT : side < -edgeOn ? BACK : 0;
      state |= state & culledSides[members[face]] ? CULLED | IN_VIEW : IN_VIEW;
      if (crossed) {
        const a = outcodes[corners[face * 3]];
        const b = outcodes[corners[face * 3 + 1]];
        const c = outcodes[corners[face * 3 + 2]];
        if (a & b & c) state ^= IN_VIEW;
        if ((a | b | c) & CUTTING) state |= CLIPPED;
      }
      states[face] = state;
    }
    return states;
  }

  /** Loads a face of the placement that was last projected, and returns how many corners are left of it. */
  loadFace(face: number, state: number): number {
    if (state & CLIPPED) return this.loadClipped(face);
    const { points, polygon } = this;
    const { corners } = this.placement.shape;
    for (let i = 0; i < 3; i++) {
      const at = corners[face * 3 + i] * 3;
      polygon[i * 3] = points[at];
      polygon[i * 3 + 1] = points[at + 1];
      polygon[i * 3 + 2] = points[at + 2];
    }
    return 3;
  }

  /** Loads what some planes leave of a polygon of homogeneous points in world space. */
  loadPolygon(corners: readonly (readonly number[])[], planes: readonly Plane[]): number {
    const left = clipPolygon(corners, planes).slice(0, MAX_CORNERS);
    left.forEach(([x, y, z], i) => this.sight.project(x, y, z, this.polygon, i * 3));
    return left.length < 3 ? 0 : left.length;
  }

  private loadClipped(face: number): number {
    const { shape, transform } = this.placement;
    const { polygon } = this;
    const corners = [0, 1, 2].map((i) => {
      place(transform, shape.points, shape.corners[face * 3 + i] * 3, polygon, 0);
      return [polygon[0], polygon[1], polygon[2], 1];
    });
    return this.loadPolygon(corners, this.sight.bounds);
  }
}

export function projectPoints(m: Mat4, points: Float64Array, out: Float64Array): void {
  for (let at = 0; at < points.length; at += 3) {
    const x = points[at];
    const y = points[at + 1];
    const z = points[at + 2];
    const scale = 1 / (m[3] * x + m[7] * y + m[11] * z + m[15]);
    out[at] = (m[0] * x + m[4] * y + m[8] * z + m[12]) * scale;
    out[at + 1] = (m[1] * x + m[5] * y + m[9] * z + m[13]) * scale;
    out[at + 2] = (m[2] * x + m[6] * y + m[10] * z + m[14]) * scale;
  }
}

/** Sets a bit for each point that is on the negative side of a plane. */
export function markOutside([a, b, c, d]: Plane, points: Float64Array, outcodes: Uint8Array, bit: number): void {
  for (let vertex = 0, at = 0; vertex < outcodes.length; vertex++, at += 3) {
    if (a * points[at] + b * points[at + 1] + c * points[at + 2] + d < 0) outcodes[vertex] |= 1 << bit;
  }
}
