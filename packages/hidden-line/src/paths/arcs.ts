// A mesh made from a circle has its vertices on it, to within rounding, and that of a freeform curve does not.

import { radians } from '@zb/math';
import { distance, distanceToSegment, type Arc, type Path, type Point } from './path';

/** In pixels: how far a vertex may be from its circle. */
const TOLERANCE = 0.02;

/** A polygon whose sides each take more of its circle than this is meant as one. So twelve sides make a circle. */
const MAX_STEP = radians(30);

/** For what rounding does to the angle of a short side. */
const STEP_SLACK = radians(0.25);

/** Any curve is near to a circle for a while. An arc of less than this must start and end where its curve does. */
const SURE_SWEEP = radians(59);
const MIN_SWEEP = radians(5);

interface Circle {
  readonly centre: Point;
  readonly radius: number;
}

/** Finds the runs of a path's points that lie on circles. A side that turns by more than `crease` degrees is a corner. */
export function withArcs(path: Path, crease: number): Path {
  const maxStep = Math.min(MAX_STEP, radians(crease)) + STEP_SLACK;
  if (path.points.length < 4) return path;
  const points = fromCorner(path.points);
  const arcs: Arc[] = [];
  for (let first = 0; first + 3 < points.length;) {
    const arc = longestArc(points, first, maxStep);
    if (!arc) {
      first++;
    } else {
      if (isWhole(points, arc, maxStep)) arcs.push(withCutEnds(points, arc, arcs.at(-1)?.last ?? 0));
      first = Math.max(arc.last, arcs.at(-1)?.last ?? 0);
    }
  }
  return arcs.length ? { ...path, points, arcs } : path;
}

/** Starts a closed path at a point that cannot be within an arc, if it has one: the end of its longest side, or a corner. */
function fromCorner(points: readonly Point[]): readonly Point[] {
  if (distance(points[0], points[points.length - 1]) > 0) return points;
  const isOnSide = distanceToSegment(points[0], points[1], points[points.length - 2]) < TOLERANCE / 2;
  const loop = points.slice(isOnSide && points.length > 4 ? 1 : 0, -1);
  const at = (i: number): Point => loop[(i + loop.length) % loop.length];
  const scores = loop.map((point, i) => {
    const [before, after] = [distance(at(i - 1), point), distance(point, at(i + 1))];
    return Math.abs(turnAt(at(i - 1), point, at(i + 1))) + Math.abs(Math.log(before / after));
  });
  const start = scores.reduce((best, score, i) => (score > scores[best] ? i : best), 0);
  return [...loop.slice(start), ...loop.slice(0, start + 1)];
}

/** Doubles the run while it fits, then halves the step. */
function longestArc(points: readonly Point[], first: number, maxStep: number): Arc | undefined {
  let best = arcThrough(points, first, first + 3, maxStep);
  for (let step = 1, isGrowing = true; best && step >= 1; step = isGrowing ? 2 * step : step >> 1) {
    const longer: Arc | undefined =
      best.last + step < points.length ? arcThrough(points, first, best.last + step, maxStep) : undefined;
    isGrowing &&= longer !== undefined;
    best = longer ?? best;
  }
  return best;
}

function arcThrough(points: readonly Point[], first: number, last: number, maxStep: number): Arc | undefined {
  if (Math.abs(turnAt(points[first], points[first + 1], points[first + 2])) > maxStep) return undefined;
  const third = (last - first) / 3;
  const isClosed = distance(points[first], points[last]) < distance(points[first], points[first + Math.round(third)]);
  const circle = isClosed
    ? circleThrough(points[first], points[first + Math.round(third)], points[last - Math.round(third)])
    : circleThrough(points[first], points[(first + last) >> 1], points[last]);
  if (!circle) return undefined;
  let sweep = 0;
  for (let i = first + 1; i <= last; i++) {
    const step = angleBetween(circle.centre, points[i - 1], points[i]);
    const isOn = Math.abs(distance(circle.centre, points[i]) - circle.radius) <= TOLERANCE;
    if (!isOn || Math.abs(step) > maxStep || step * sweep < 0) return undefined;
    sweep += step;
  }
  return Math.abs(sweep) <= 2 * Math.PI + 1e-9 ? { first, last, ...circle, sweep } : undefined;
}

/** Whether an arc is a feature in itself, and not a stretch of an ellipse or a chance in a freeform curve. */
function isWhole(points: readonly Point[], { first, last, sweep }: Arc, maxStep: number): boolean {
  const sides = points.slice(first + 1, last + 1).map((point, i) => distance(points[first + i], point));
  // Four points are on a circle as soon as they are symmetric.
  const isEven = sides.slice(0, 4).every((side) => Math.abs(side - sides[0]) <= TOLERANCE + 0.01 * side);
  if (Math.abs(sweep) < MIN_SWEEP || (sides.length < 5 && !isEven)) return false;
  const goesOn = (end: number, way: number): boolean => {
    const [inner, outer] = [points[end - way], points[end + way]];
    if (!points[end + 2 * way]) return false;
    const turn = way * Math.sign(sweep) * turnAt(inner, points[end], outer);
    const nextTurn = way * Math.sign(sweep) * turnAt(points[end], outer, points[end + 2 * way]);
    const ratio = distance(points[end], outer) / distance(points[end], inner);
    return turn > 0 && turn <= maxStep && nextTurn > 0 && nextTurn <= maxStep && ratio > 0.4 && ratio < 2.5;
  };
  return Math.abs(sweep) >= SURE_SWEEP || !(goesOn(first, -1) || goesOn(last, 1));
}

/** A path that passes out of sight ends part of the way along a side, a little inside the circle. The arc takes that in. */
function withCutEnds(points: readonly Point[], arc: Arc, free: number): Arc {
  const { centre, radius } = arc;
  const stepTo = (end: number, way: number): number => {
    const whole = angleBetween(centre, points[end - way], points[end]);
    const step = angleBetween(centre, points[end], points[end + way]);
    const sag = radius - distance(centre, points[end + way]);
    const sagOfSide = radius * (1 - Math.cos(whole / 2) / Math.cos(step - whole / 2));
    return step / whole > 0 && step / whole < 1 && Math.abs(sag - sagOfSide) <= 2 * TOLERANCE ? way * step : 0;
  };
  const before = arc.first === 1 && !free ? stepTo(1, -1) : 0;
  const after = arc.last === points.length - 2 ? stepTo(arc.last, 1) : 0;
  return {
    ...arc,
    first: arc.first - (before ? 1 : 0),
    last: arc.last + (after ? 1 : 0),
    sweep: arc.sweep + before + after,
  };
}

function circleThrough(a: Point, b: Point, c: Point): Circle | undefined {
  const [ux, uy, vx, vy] = [b[0] - a[0], b[1] - a[1], c[0] - a[0], c[1] - a[1]];
  const twice = 2 * (ux * vy - uy * vx);
  if (Math.abs(twice) < 1e-12) return undefined;
  const [uu, vv] = [ux * ux + uy * uy, vx * vx + vy * vy];
  const centre: Point = [a[0] + (vy * uu - uy * vv) / twice, a[1] + (ux * vv - vx * uu) / twice];
  return { centre, radius: distance(centre, a) };
}

function angleBetween(centre: Point, a: Point, b: Point): number {
  return angleOf(a[0] - centre[0], a[1] - centre[1], b[0] - centre[0], b[1] - centre[1]);
}

function turnAt(before: Point, point: Point, after: Point): number {
  return angleOf(point[0] - before[0], point[1] - before[1], after[0] - point[0], after[1] - point[1]);
}

function angleOf(ux: number, uy: number, vx: number, vy: number): number {
  return Math.atan2(ux * vy - uy * vx, ux * vx + uy * vy);
}
