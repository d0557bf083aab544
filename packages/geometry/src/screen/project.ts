import { multiply, windowToViewport, type Mat4, type Plane } from '@zb/math';
import type { View } from '../camera/view';
import { FaceIndex } from '../scene/faces';
import type { Mesh, Scene } from '../scene/scene';
import { runStepsSync, type Steps } from '../steps';
import { clipPolygon, outcode } from './clip';
import { edgeFunction, roundToEven, SUBPIXELS, type ScreenTriangle, type ScreenVertex } from './coverage';
import { culledWinding } from './culling';

/** `forward` depth runs from 0 at the near plane to 1 at the far plane; `reversed` runs from 1 to 0. */
export type DepthDirection = 'forward' | 'reversed';

/** How a mesh reaches the screen. */
export interface Placement {
  /** Mesh space to homogeneous subpixels and depth. */
  readonly toScreen: Mat4;
  /** In mesh space. Its positive side is cut away. */
  readonly clipPlane: Plane;
  /** As `culledWinding` gives it. */
  readonly culled: number;
}

/** Triangles are not clipped at the sides of the picture, only this many subpixels out, where integers would overflow. */
const GUARD_BAND = 2 ** 23;

/** Over x, y, z, w and the distance from the clip plane. */
const CLIP_VOLUME = [
  [0, 0, 1, 0, 0],
  [0, 0, -1, 1, 0],
  [1, 0, 0, GUARD_BAND, 0],
  [-1, 0, 0, GUARD_BAND, 0],
  [0, 1, 0, GUARD_BAND, 0],
  [0, -1, 0, GUARD_BAND, 0],
  [0, 0, 0, 0, -1],
];

const CUTS_NOTHING: Plane = [0, 0, 0, 0];

const CACHED_VERTICES = 512;

/** A step of projection is as many triangles as could cover so many pixels. */
const PIXELS_IN_A_STEP = 2 ** 24;
const MAX_TRIANGLES_IN_A_STEP = 2 ** 10;

type Visit = (triangle: ScreenTriangle, index: number, clockwise: boolean) => void;

interface CachedVertex {
  readonly vertex: number;
  readonly point: readonly number[];
  readonly code: number;
  readonly snapped: ScreenVertex;
}

/** WebGL clip space to homogeneous subpixels and depth. */
export function clipToScreen(width: number, height: number, direction: DepthDirection): Float64Array {
  const matrix = windowToViewport(
    { left: -1, right: 1, bottom: -1, top: 1 },
    { left: 0, right: width * SUBPIXELS, bottom: height * SUBPIXELS, top: 0 },
  );
  matrix[10] = direction === 'forward' ? 0.5 : -0.5;
  matrix[14] = 0.5;
  return matrix;
}

export function worldToScreen({ width, height, camera }: View, direction: DepthDirection): Float64Array {
  // The projection goes in first, while the small difference that is reversed depth can still be taken exactly.
  return multiply(multiply(clipToScreen(width, height, direction), camera.projection), camera.view);
}

/** Visits the instances that a view shows, with their placements. A placement is valid only during its visit. */
export function forEachPlacement(
  scene: Scene,
  view: View,
  direction: DepthDirection,
  visit: (placement: Placement, index: number) => void,
): void {
  for (const [placement, index] of placements(scene, view, direction)) visit(placement, index);
}

export function* placements(
  scene: Scene,
  view: View,
  direction: DepthDirection,
): Generator<[Placement, index: number]> {
  const fromWorld = worldToScreen(view, direction);
  const toScreen = new Float64Array(16);
  for (const [index, own] of scene.instances.entries()) {
    if (view.hidden?.[index]) continue;
    const instance = view.transforms ? { ...own, transform: view.transforms[index] } : own;
    multiply(fromWorld, instance.transform, toScreen);
    const clipPlane = view.clipPlane ? inMeshSpace(view.clipPlane, instance.transform) : CUTS_NOTHING;
    yield [{ toScreen, clipPlane, culled: culledWinding(view, instance) }, index];
  }
}

function inMeshSpace([a, b, c, d]: Plane, m: Mat4): Plane {
  const along = (column: number): number => a * m[column] + b * m[column + 1] + c * m[column + 2];
  return [along(0), along(4), along(8), along(12) + d];
}

/**
 * Transforms, clips, snaps and culls a mesh, and visits what is left in order. A clipped triangle arrives as several
 * pieces with its one `index`. `clockwise` is how it ran on the screen before it was put in order.
 */
export function projectMesh(mesh: Pick<Mesh, 'positions' | 'indices'>, placement: Placement, visit: Visit): void {
  projector(mesh, placement, visit)(0, mesh.indices.length / 3);
}

/** Returns a function that does so for a range of the mesh's triangles. */
function projector(
  { positions, indices }: Pick<Mesh, 'positions' | 'indices'>,
  { toScreen: m, clipPlane: cut, culled }: Placement,
  visit: Visit,
): (start: number, end: number) => void {
  const transform = (vertex: number): number[] => {
    const x = positions[vertex * 3];
    const y = positions[vertex * 3 + 1];
    const z = positions[vertex * 3 + 2];
    return [
      m[0] * x + m[4] * y + m[8] * z + m[12],
      m[1] * x + m[5] * y + m[9] * z + m[13],
      m[2] * x + m[6] * y + m[10] * z + m[14],
      m[3] * x + m[7] * y + m[11] * z + m[15],
      cut[0] * x + cut[1] * y + cut[2] * z + cut[3],
    ];
  };

  const visitPiece = (a: ScreenVertex, b: ScreenVertex, c: ScreenVertex, index: number): void => {
    const winding = Math.sign(edgeFunction(a, b, c[0], c[1]));
    if (winding !== 0 && winding !== culled) visit(winding > 0 ? [a, b, c] : [a, c, b], index, winding > 0);
  };

  // Neighbouring triangles share vertices, so the latest few are kept, as a graphics card keeps them.
  const cached: CachedVertex[] = [];
  const project = (vertex: number): CachedVertex => {
    const slot = vertex % CACHED_VERTICES;
    if (cached[slot]?.vertex === vertex) return cached[slot];
    const point = transform(vertex);
    return (cached[slot] = { vertex, point, code: outcode(point, CLIP_VOLUME), snapped: snap(point) });
  };

  return (start, end) => {
    for (let i = 3 * start; i < 3 * end; i += 3) {
      const a = project(indices[i]);
      const b = project(indices[i + 1]);
      const c = project(indices[i + 2]);
      if (a.code & b.code & c.code) continue;
      if (!(a.code | b.code | c.code)) {
        if (a.point[3] > 0 && b.point[3] > 0 && c.point[3] > 0) visitPiece(a.snapped, b.snapped, c.snapped, i / 3);
        continue;
      }

      const polygon = clipPolygon([a.point, b.point, c.point], CLIP_VOLUME);
      // Only rounding, in a triangle many orders larger than the near distance, can leave a vertex at the eye.
      if (!polygon.every((vertex) => vertex[3] > 0)) continue;
      const fan = polygon.map(snap);
      for (let last = 2; last < fan.length; last++) visitPiece(fan[0], fan[last - 1], fan[last], i / 3);
    }
  };
}

/** The perspective division. Rounding may have left a clipped vertex just outside its plane. */
function snap(vertex: readonly number[]): ScreenVertex {
  const scale = 1 / vertex[3];
  const onGrid = (value: number): number => roundToEven(Math.min(Math.max(value * scale, -GUARD_BAND), GUARD_BAND));
  return [onGrid(vertex[0]), onGrid(vertex[1]), Math.fround(Math.min(Math.max(vertex[2] * scale, 0), 1))];
}

/** `projectMesh` for every instance, in the order of the face ids. */
export function projectScene(
  scene: Scene,
  view: View,
  direction: DepthDirection,
  visit: (triangle: ScreenTriangle, id: number) => void,
): void {
  runStepsSync(projectInSteps(scene, view, direction, visit));
}

export function* projectInSteps(
  scene: Scene,
  view: View,
  direction: DepthDirection,
  visit: (triangle: ScreenTriangle, id: number) => void,
): Steps {
  const { firstIds } = new FaceIndex(scene);
  const step = Math.min(Math.ceil(PIXELS_IN_A_STEP / (view.width * view.height)), MAX_TRIANGLES_IN_A_STEP);
  for (const [placement, instance] of placements(scene, view, direction)) {
    const { mesh } = scene.instances[instance];
    const [firstId, count] = [firstIds[instance], mesh.indices.length / 3];
    const project = projector(mesh, placement, (triangle, index) => visit(triangle, firstId + index));
    for (let start = 0; start < count; start += step) {
      project(start, Math.min(start + step, count));
      yield;
    }
  }
}
