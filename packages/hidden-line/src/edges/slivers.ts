// The boxes of a fan's triangles all overlap, and so do those of any slanted strip of slivers. Such groups are told
// apart by separating planes, as in Gottschalk, Lin and Manocha, "OBBTree", 1996, with the planes found on demand.

import { girth, NODE_SIZE, type BoxTree } from '@zb/geometry/internal';
import { add, cross, dot, length, normalize, scaleVector, subtract, type Vec3 } from '@zb/math';
import { cornerAfter } from '../model/half-edges';
import type { Shape } from '../model/shape';
import type { Work } from '../work';

/** A node is a bundle if its faces' girths add up to this many times its own... */
const CROWDING = 12;
/** ...and each is on average this share of it. */
const SHARE = 0.2;

interface Bundle {
  readonly faces: readonly number[];
  readonly centre: Vec3;
  /** The way in which its faces are long. */
  readonly direction: Vec3;
  readonly normal: Vec3;
}

/** Gives a test of whether no face under one node of a shape's tree can pierce any under another; none if no node needs one. */
export function bundleTest(
  shape: Shape,
  tree: BoxTree,
  faces: readonly number[],
  tolerances: Float32Array,
  work: Work,
): ((a: number, b: number) => boolean) | undefined {
  const isBundle = findBundles(tree);
  if (!isBundle.includes(1)) return undefined;
  const bundles = new Map<number, Bundle & { tolerance: number }>();
  const bundleAt = (node: number): Bundle & { tolerance: number } => {
    let bundle = bundles.get(node);
    if (bundle) return bundle;
    const items: number[] = [];
    tree.search(
      () => true,
      (item) => items.push(item),
      node,
    );
    const tolerance = items.reduce((least, item) => Math.min(least, tolerances[item]), Infinity);
    bundle = {
      ...bundleOf(
        shape,
        items.map((item) => faces[item]),
      ),
      tolerance,
    };
    bundles.set(node, bundle);
    return bundle;
  };

  return (first, second) => {
    if (!(isBundle[first] & isBundle[second])) return false;
    const [a, b] = [bundleAt(first), bundleAt(second)];
    work.tests += a.faces.length + b.faces.length;
    const between = subtract(b.centre, a.centre);
    const along = add(a.direction, scaleVector(b.direction, dot(a.direction, b.direction) < 0 ? -1 : 1));
    return [cross(along, cross(between, along)), a.normal, b.normal].some((axis) => {
      if (!(length(axis) > 0)) return false;
      const unit = normalize(scaleVector(axis, dot(axis, between) < 0 ? -1 : 1));
      return separates(shape, unit, a.faces, b.faces, Math.min(a.tolerance, b.tolerance) / 2);
    });
  };
}

function findBundles(tree: BoxTree): Uint8Array {
  const isBundle = new Uint8Array(tree.nodeCount);
  const [girths, counts] = [new Float32Array(tree.nodeCount), new Uint32Array(tree.nodeCount)];
  for (let node = tree.nodeCount - 1; node >= 0; node--) {
    const child = tree.childOf(node);
    const own = girth(tree.boxes, node * NODE_SIZE);
    girths[node] = child ? girths[child] + girths[child + 1] : own;
    counts[node] = child ? counts[child] + counts[child + 1] : 1;
    if (girths[node] > own * Math.max(CROWDING, SHARE * counts[node])) isBundle[node] = 1;
  }
  return isBundle;
}

function bundleOf({ points, corners, planes }: Shape, faces: readonly number[]): Bundle {
  const point = (corner: number): Vec3 => {
    const at = corners[corner] * 3;
    return [points[at], points[at + 1], points[at + 2]];
  };
  let centre: Vec3 = [0, 0, 0];
  let direction: Vec3 = [0, 0, 0];
  // A few faces, spread evenly, say enough: a poor plane only fails to separate.
  const samples = 4;
  for (let i = 0.5; i < samples; i++) {
    const face = faces[Math.floor((i * faces.length) / samples)];
    const [a, b, c] = [point(face * 3), point(face * 3 + 1), point(face * 3 + 2)];
    const [from, to] = [
      [a, b],
      [b, c],
      [c, a],
    ].reduce((one, other) => (length(subtract(one[0], one[1])) > length(subtract(other[0], other[1])) ? one : other));
    const side = subtract(to, from);
    centre = add(centre, scaleVector(add(from, to), 0.5 / samples));
    direction = add(direction, scaleVector(side, dot(side, direction) < 0 ? -1 : 1));
  }
  const at = faces[faces.length >> 1] * 4;
  return { faces, centre, direction: normalize(direction), normal: [planes[at], planes[at + 1], planes[at + 2]] };
}

/** Whether one group ends, along an axis, where the other begins or before. */
function separates(
  shape: Shape,
  axis: Vec3,
  low: readonly number[],
  high: readonly number[],
  tolerance: number,
): boolean {
  const { points, corners, rings } = shape;
  const [x, y, z] = axis;
  const height = (corner: number): number =>
    x * points[corners[corner] * 3] + y * points[corners[corner] * 3 + 1] + z * points[corners[corner] * 3 + 2];
  let top = -Infinity;
  for (const face of low) top = Math.max(top, height(face * 3), height(face * 3 + 1), height(face * 3 + 2));
  let bottom = Infinity;
  for (const face of high) {
    bottom = Math.min(bottom, height(face * 3), height(face * 3 + 1), height(face * 3 + 2));
    if (bottom < top - tolerance) return false;
  }
  if (bottom > top + 4 * tolerance) return true;

  // They touch. A surface may still go through the plane, along an edge that lies in it.
  const goesThrough = (faces: readonly number[], sign: number): boolean =>
    faces.some((face) => {
      for (let half = face * 3; half < face * 3 + 3; half++) {
        if (Math.abs(height(half) - top) > 4 * tolerance) continue;
        if (Math.abs(height(cornerAfter(half, 1)) - top) > 4 * tolerance) continue;
        if (Math.abs(height(cornerAfter(half, 2)) - top) <= 4 * tolerance) continue;
        if (sign * (height(cornerAfter(rings[half], 2)) - top) > tolerance) return true;
      }
      return false;
    });
  return !goesThrough(low, 1) && !goesThrough(high, -1);
}
