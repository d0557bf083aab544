import { clipPolygon } from '@zb/geometry';
import { BoxTree, sectionWarnings, type Steps } from '@zb/geometry/internal';
import { add, cross, dot, normalize, scaleVector, subtract, type Plane, type Vec3, type Vec4 } from '@zb/math';
import type { Point } from '../paths/path';
import type { Sight } from '../sight';
import { clipEnds } from '../visibility/lines';
import { facesEye, type Cover } from '../visibility/roberts';
import type { Survey } from '../visibility/survey';
import { MAX, refuse, type Work } from '../work';
import { closeOutline, type Outline, type Side } from './outline';
import { trapezoidsOf, xAt, type Trapezoid } from './trapezoids';

/** How neighbours are told apart: rising or falling to the right, and the spacing as a share of the usual. */
const STYLES = [1, 0.6, 1.5, 0.4].flatMap((spacing) => [-1, 1].map((fall) => ({ fall, spacing })));

/** The share of a cap's size that is put down to rounding. */
const ROUNDING = 1e-9;

export interface Caps {
  /** What they hide; nothing if they face away. */
  readonly cover?: Cover;
  /** In the picture. */
  readonly hatching: readonly { readonly points: readonly Point[]; readonly instance: number }[];
  readonly areas: readonly { readonly object: number; readonly area: number }[];
  readonly warnings: readonly string[];
}

/** Coordinates in a plane. */
interface Basis {
  readonly origin: Vec3;
  readonly x: Vec3;
  readonly y: Vec3;
}

/** Fills the outlines in a unit plane. `spacing` is that of the hatching, in pixels; without it there is none. */
export function* capsOf(outlines: readonly Outline[], plane: Plane, survey: Survey, spacing?: number): Steps<Caps> {
  const { sight, work, model } = survey;
  const isShown = facesEye(plane, sight.eye);
  const styles = yield* chooseStyles(outlines, sight, work);
  const polygons: Vec4[][] = [];
  const hatching: Caps['hatching'][number][] = [];
  const areas: Caps['areas'][number][] = [];
  const open: string[] = [];
  const ends = new Float64Array(6);

  for (const [i, outline] of outlines.entries()) {
    const { sides, isOriented, hadHoles } = yield* closeOutline(outline, work);
    // The sweep runs across the hatching, so that each stroke lies in one trapezoid.
    const { pixelsAcross, ...basis } = basisOf(plane, middleOf(sides, plane, sight), sight, styles[i].fall);
    const flat = sides.map(({ from, to }) => [toPlane(basis, from), toPlane(basis, to)] as const);
    const size = flat.reduce((most, [[x, y]]) => Math.max(most, Math.abs(x), Math.abs(y)), 0);
    const trapezoids = yield* trapezoidsOf(flat, isOriented, ROUNDING * size, work);
    const area = trapezoids.reduce((sum, each) => sum + areaOf(each), 0);
    areas.push({ object: outline.object, area });
    if (hadHoles || area < ROUNDING * size ** 2) open.push(model.scene.objects[outline.object - 1].name);
    if (!isShown) continue;

    const step = ((spacing ?? Infinity) * styles[i].spacing) / pixelsAcross;
    for (const { left, right, start, end } of trapezoids) {
      const span = (y: number): Vec3[] => [left, right].map((edge) => toWorld(basis, xAt(edge, y), y));
      const polygon = [...span(start), ...span(end).reverse()].map((point): Vec4 => [...point, 1]);
      polygons.push(polygon);
      const inView = clipPolygon(polygon, sight.frustum).map(([x, y, z]) => toPlane(basis, [x, y, z])[1]);
      const last = Math.min(end, Math.max(...inView));
      for (let k = Math.ceil(Math.max(start, Math.min(...inView)) / step - 0.5); (k + 0.5) * step < last; k++) {
        ends.set(span((k + 0.5) * step).flat());
        if (!clipEnds(ends, sight.frustum)) continue;
        hatching.push({
          points: [sight.toPicture(ends), sight.toPicture(ends, 3)],
          instance: outline.sides[0].instance,
        });
        if (hatching.length > MAX.lines)
          refuse(`The section is past the limit of ${MAX.lines} strokes.`, 'Leave parts out.');
        work.tests += 128;
      }
      if (work.spend(512)) yield;
    }
  }
  return {
    cover: isShown ? { plane, polygons } : undefined,
    hatching,
    areas,
    warnings: sectionWarnings(outlines.length, open),
  };
}

function areaOf({ left, right, start, end }: Trapezoid): number {
  return (xAt(right, (start + end) / 2) - xAt(left, (start + end) / 2)) * (end - start);
}

/** The middle of what is in view of a square about an outline. A perspective is taken to be as it is there. */
function middleOf(sides: readonly Side[], plane: Plane, sight: Sight): Vec3 {
  const mean = (points: readonly Vec3[]): Vec3 =>
    points.reduce((sum, point) => add(sum, scaleVector(point, 1 / points.length)), [0, 0, 0]);
  const origin = mean(sides.map(({ from }) => from));
  const reach = sides.reduce((most, { from }) => Math.max(most, Math.hypot(...subtract(from, origin))), 0);
  const normal: Vec3 = [plane[0], plane[1], plane[2]];
  const x = perpendicularTo(normal);
  const basis = { origin, x, y: cross(normal, x) };
  const square = [0, 1, 2, 3].map((i) => [...toWorld(basis, i % 3 ? reach : -reach, i < 2 ? -reach : reach), 1]);
  const inView = clipPolygon(square, sight.frustum);
  return inView.length ? mean(inView.map((point): Vec3 => [point[0], point[1], point[2]])) : origin;
}

function perpendicularTo(normal: Vec3): Vec3 {
  return normalize(cross(normal, Math.abs(normal[0]) < 0.5 ? [1, 0, 0] : [0, 1, 0]));
}

function toPlane({ origin, x, y }: Basis, point: Vec3): Point {
  const offset = subtract(point, origin);
  return [dot(offset, x), dot(offset, y)];
}

function toWorld({ origin, x, y }: Basis, across: number, along: number): Vec3 {
  return add(origin, add(scaleVector(x, across), scaleVector(y, along)));
}

/** Its x runs at 45° in the picture, near the origin. A unit of its y is `pixelsAcross` that direction. */
function basisOf([a, b, c]: Plane, origin: Vec3, sight: Sight, fall: number): Basis & { pixelsAcross: number } {
  const m = sight.toPixels;
  const w = sight.w(...origin);
  const place = sight.toPicture(origin);
  const gradient = (row: number): Vec3 => [
    (m[row] - place[row] * m[3]) / w,
    (m[row + 4] - place[row] * m[7]) / w,
    (m[row + 8] - place[row] * m[11]) / w,
  ];
  const across = scaleVector(subtract(gradient(1), scaleVector(gradient(0), fall)), Math.SQRT1_2);
  const normal: Vec3 = [a, b, c];
  const level = cross(normal, across);
  const isUsable = dot(level, level) > ROUNDING * dot(across, across);
  const x = isUsable ? normalize(level) : perpendicularTo(normal);
  const y = cross(normal, x);
  return { origin, x, y, pixelsAcross: isUsable ? Math.abs(dot(across, y)) : 0 };
}

/** Greedy graph colouring: the longest outlines choose first, each the style that fewest of its neighbours have. */
function* chooseStyles(outlines: readonly Outline[], sight: Sight, work: Work): Steps<typeof STYLES> {
  const sides = outlines.flatMap((outline, owner) => outline.sides.map(({ from, to }) => ({ from, to, owner })));
  const lengths = outlines.map(() => 0);
  const boxes = new Float32Array(sides.length * 6);
  sides.forEach(({ from, to, owner }, i) => {
    const reach = sight.pixel * Math.abs(sight.w(...from));
    lengths[owner] += Math.hypot(...subtract(to, from));
    for (let axis = 0; axis < 3; axis++) {
      boxes[i * 6 + axis] = Math.min(from[axis], to[axis]) - sides[0].from[axis] - reach;
      boxes[i * 6 + axis + 3] = Math.max(from[axis], to[axis]) - sides[0].from[axis] + reach;
    }
  });
  const neighbours = outlines.map(() => new Set<number>());
  const meet = (i: number, j: number): void => {
    neighbours[sides[i].owner].add(sides[j].owner);
    neighbours[sides[j].owner].add(sides[i].owner);
  };
  if (outlines.length > 1) yield* work.pairs((yield* BoxTree.build(boxes)).forEachPair(undefined, meet));

  const chosen: typeof STYLES = [];
  for (const i of [...outlines.keys()].sort((a, b) => lengths[b] - lengths[a])) {
    const uses = STYLES.map((style) => [...neighbours[i]].filter((other) => chosen[other] === style).length);
    chosen[i] = STYLES[uses.indexOf(Math.min(...uses))];
  }
  return chosen;
}
