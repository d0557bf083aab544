import {
  cross,
  dot,
  length,
  multiply,
  subtract,
  transformHomogeneous,
  type DepthRange,
  type Mat4,
  type Vec3,
  type Vec4,
} from '@zb/math';
import { extentsAlong } from '../scene/extent';
import { faceCount, type Instance, type Scene } from '../scene/scene';
import { clipPolygon } from '../screen/clip';
import { clipLine } from '../screen/clip-line';
import { eachInPieces, type Steps } from '../steps';

/** Float64 clipping is still accurate at this far/near ratio. */
const MAX_RATIO = 1e9;

/** A camera nearer to the scene's nearest vertex than this share of `far` is in among the geometry. */
const INSIDE = 1e-3;

/** x and y within ±w. */
const SIDE_PLANES: readonly Vec4[] = [
  [1, 0, 0, 1],
  [-1, 0, 0, 1],
  [0, 1, 0, 1],
  [0, -1, 0, 1],
];

/**
 * Near and far planes that cut off nothing in sight, and are otherwise as close together as can be, for the sake of
 * depth precision. `perspective` is the camera's projection with any planes, or undefined for a parallel camera.
 */
export function* fitClipPlanes(
  scene: Scene,
  view: Mat4,
  perspective: Mat4 | undefined,
  given: Partial<DepthRange>,
): Steps<DepthRange> {
  if (given.near !== undefined && given.far !== undefined) return { near: given.near, far: given.far };

  const [{ min, max }] = yield* extentsAlong(scene, [[-view[2], -view[6], -view[10]]]);
  const [nearest, farthest] = [min - view[14], max - view[14]];
  const far = given.far ?? Math.max(farthest > 0 ? 1.01 * farthest : 1, 1.01 * (given.near ?? 0));
  if (given.near !== undefined) return { near: given.near, far };

  const near =
    perspective && nearest < INSIDE * far
      ? 0.5 * (yield* nearestInSight(scene, multiply(perspective, view)))
      : 0.99 * nearest;
  return { near: Math.min(Math.max(near, Math.min(far, farthest > 0 ? farthest : far) / MAX_RATIO), 0.99 * far), far };
}

/** The least depth of anything that can be seen inside a perspective's four side planes. */
function* nearestInSight(scene: Scene, viewProjection: Mat4): Steps<number> {
  let nearest = Infinity;
  const toClip = new Float64Array(16);
  const mostVertices = scene.instances.reduce((most, { mesh }) => Math.max(most, mesh.positions.length / 3), 0);
  const [depths, outside] = [new Float64Array(mostVertices), new Uint8Array(mostVertices)];
  // A range runs through a mesh's vertices, then its points, its lines and its triangles.
  const look = ({ mesh, transform }: Instance, start: number, end: number): void => {
    const { positions, indices, lines = [], points = [] } = mesh;
    const firstPoint = positions.length / 3;
    const firstLine = firstPoint + points.length;
    const firstTriangle = firstLine + lines.length / 2;
    classify(positions, multiply(viewProjection, transform, toClip), depths, outside, start, Math.min(end, firstPoint));
    const corner = (vertex: number): Vec4 =>
      transformHomogeneous(toClip, [positions[vertex * 3], positions[vertex * 3 + 1], positions[vertex * 3 + 2], 1]);

    for (let i = Math.max(start - firstPoint, 0); i < Math.min(end - firstPoint, points.length); i++) {
      if (!outside[points[i]]) nearest = Math.min(nearest, depths[points[i]]);
    }
    for (let i = 2 * Math.max(start - firstLine, 0); i < Math.min(2 * (end - firstLine), lines.length); i += 2) {
      const a = lines[i];
      const b = lines[i + 1];
      if (outside[a] & outside[b] || Math.min(depths[a], depths[b]) >= nearest) continue;
      for (const point of clipLine(corner(a), corner(b), SIDE_PLANES) ?? []) nearest = Math.min(nearest, point[3]);
    }
    for (let i = 3 * Math.max(start - firstTriangle, 0); i < 3 * (end - firstTriangle); i += 3) {
      const a = indices[i];
      const b = indices[i + 1];
      const c = indices[i + 2];
      if (outside[a] & outside[b] & outside[c] || Math.min(depths[a], depths[b], depths[c]) >= nearest) continue;
      const corners = [corner(a), corner(b), corner(c)];
      if (isEdgeOn(corners)) continue;
      for (const point of clipPolygon(corners, SIDE_PLANES)) nearest = Math.min(nearest, point[3]);
    }
  };
  yield* eachInPieces(scene.instances, ({ mesh }) => mesh.positions.length / 3 + faceCount(mesh), look);
  return nearest;
}

/** Each vertex's w, and its outcode for the side planes. */
function classify(
  positions: Float32Array,
  m: Mat4,
  depths: Float64Array,
  outcodes: Uint8Array,
  start: number,
  end: number,
): void {
  for (let vertex = start, i = 3 * start; vertex < end; vertex++, i += 3) {
    const x = m[0] * positions[i] + m[4] * positions[i + 1] + m[8] * positions[i + 2] + m[12];
    const y = m[1] * positions[i] + m[5] * positions[i + 1] + m[9] * positions[i + 2] + m[13];
    const w = m[3] * positions[i] + m[7] * positions[i + 1] + m[11] * positions[i + 2] + m[15];
    depths[vertex] = w;
    outcodes[vertex] = (x < -w ? 1 : 0) | (x > w ? 2 : 0) | (y < -w ? 4 : 0) | (y > w ? 8 : 0);
  }
}

/** A triangle whose plane holds the eye covers no pixel, though it may reach the eye itself. */
function isEdgeOn(corners: readonly Vec4[]): boolean {
  const [a, b, c] = corners.map(([x, y, , w]): Vec3 => [x, y, w]);
  const normal = cross(subtract(b, a), subtract(c, a));
  return Math.abs(dot(normal, a)) <= 1e-12 * length(normal) * length(a);
}
