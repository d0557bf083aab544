import type { Plane } from '@zb/math';
import { isFiniteList } from '../camera/view';
import { ZbError } from '../error';
import { eachInPieces, type Steps } from '../steps';
import type { Instance, Mesh, Scene } from './scene';

/** Four roundings of a float32. */
const ROUNDING = 2 ** -22;

/** A place far from the origin was given in double precision, or the mesh could not be told from a point. */
const FAR_AWAY = 256;

const NAMES_IN_A_WARNING = 3;

/** With a unit normal. */
export function checkSection(plane: Plane): Plane {
  const size = isFiniteList(plane, 4) ? Math.hypot(plane[0], plane[1], plane[2]) : 0;
  if (!size) {
    throw new ZbError('invalid-option', 'A section must be four finite numbers A, B, C, D, with A, B and C not all 0.');
  }
  return [plane[0] / size, plane[1] / size, plane[2] / size, plane[3] / size];
}

/**
 * Returns a function that moves a unit plane into the side that it keeps, by what rounding may have done to the scene's
 * vertices. A face that was meant to lie in the plane is then cut away whole, and the cap is that of what is kept.
 */
export function* sectionInset({ instances }: Scene): Steps<(plane: Plane) => Plane> {
  const reaches = new Map<Mesh, number[]>();
  const alongAxes = [0, 0, 0];
  const unseenCorners = ({ mesh }: Instance): number => (reaches.has(mesh) ? 0 : mesh.indices.length);
  yield* eachInPieces(instances, unseenCorners, ({ mesh, transform: m }, start, end) => {
    const reach = reachOf(mesh, start, end, reaches.get(mesh) ?? [0, 0, 0]);
    reaches.set(mesh, reach);
    for (let row = 0; row < 3; row++) {
      const own = Math.abs(m[row]) * reach[0] + Math.abs(m[row + 4]) * reach[1] + Math.abs(m[row + 8]) * reach[2];
      alongAxes[row] = Math.max(alongAxes[row], own + Math.min(Math.abs(m[row + 12]), FAR_AWAY * own));
    }
  });
  return ([a, b, c, d]) => [a, b, c, d + ROUNDING * Math.hypot(a * alongAxes[0], b * alongAxes[1], c * alongAxes[2])];
}

function reachOf({ positions, indices }: Mesh, start: number, end: number, [x, y, z]: number[]): number[] {
  for (let i = start; i < end; i++) {
    x = Math.max(x, Math.abs(positions[3 * indices[i]]));
    y = Math.max(y, Math.abs(positions[3 * indices[i] + 1]));
    z = Math.max(z, Math.abs(positions[3 * indices[i] + 2]));
  }
  return [x, y, z];
}

/** From how many objects a section cuts, and the names of those that are not closed. */
export function sectionWarnings(cutCount: number, open: readonly string[]): string[] {
  if (!cutCount) return ['The section plane passes through no object. Check it against the bounds of the model.'];
  if (!open.length) return [];
  const listed = open.slice(0, NAMES_IN_A_WARNING).map((name) => JSON.stringify(name));
  const others = open.length > listed.length ? ` and ${open.length - listed.length} more` : '';
  return [
    `The section cuts an open mesh: ${listed.join(', ')}${others}. It has holes, or no inside, so its cap may be wrong or missing.`,
  ];
}
