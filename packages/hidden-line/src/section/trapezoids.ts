// A plane sweep, as a scanline fill with the scanlines at the corners. It takes any outline: with holes, in pieces that
// overlap, or crossing itself.

import type { Steps } from '@zb/geometry/internal';
import type { Point } from '../paths/path';
import type { Work } from '../work';

/** From its lower y to its higher. */
export interface Edge {
  readonly id: number;
  readonly from: Point;
  readonly to: Point;
  readonly winding: number;
}

export interface Trapezoid {
  readonly left: Edge;
  readonly right: Edge;
  readonly start: number;
  end: number;
}

export function xAt({ from, to }: Edge, y: number): number {
  return y === to[1] ? to[0] : from[0] + ((to[0] - from[0]) * (y - from[1])) / (to[1] - from[1]);
}

/** The inside of closed loops, by the nonzero winding rule or else by parity. Edges within `rounding` do not cross. */
export function* trapezoidsOf(
  sides: readonly (readonly [Point, Point])[],
  isOriented: boolean,
  rounding: number,
  work: Work,
): Steps<Trapezoid[]> {
  const edges = sides
    .filter(([a, b]) => a[1] !== b[1])
    .map(([a, b], id): Edge => (a[1] < b[1] ? { id, from: a, to: b, winding: 1 } : { id, from: b, to: a, winding: -1 }))
    .sort((a, b) => a.from[1] - b.from[1]);
  const trapezoids: Trapezoid[] = [];
  /** By the id of its left edge. */
  const latest = new Array<Trapezoid | undefined>(sides.length).fill(undefined);
  let active: Edge[] = [];

  for (let next = 0, y = 0; next < edges.length || active.length;) {
    if (!active.length) y = edges[next].from[1];
    while (next < edges.length && edges[next].from[1] <= y) active.push(edges[next++]);
    let end = active.reduce((least, { to }) => Math.min(least, to[1]), edges[next]?.from[1] ?? Infinity);
    for (let before = NaN; end !== before;) {
      const middle = (y + (before = end)) / 2;
      active.sort((a, b) => xAt(a, middle) - xAt(b, middle));
      end = firstCrossing(active, y, end, rounding);
    }

    let winding = 0;
    let left = active[0];
    for (const edge of active) {
      if (!winding) left = edge;
      winding = isOriented ? winding + edge.winding : winding ^ 1;
      if (winding) continue;
      const above = latest[left.id];
      if (above?.right === edge && above.end === y) above.end = end;
      else trapezoids.push((latest[left.id] = { left, right: edge, start: y, end }));
    }
    y = end;
    active = active.filter(({ to }) => to[1] > end);
    if (work.spend(4 * active.length + 16)) yield;
  }
  return trapezoids;
}

/** The first y between two at which neighbours change places; `end` if none do. */
function firstCrossing(active: readonly Edge[], start: number, end: number, rounding: number): number {
  let first = end;
  for (let i = 1; i < active.length; i++) {
    const before = xAt(active[i], start) - xAt(active[i - 1], start);
    const after = xAt(active[i], end) - xAt(active[i - 1], end);
    if (Math.min(before, after) >= -rounding || Math.max(before, after) <= rounding) continue;
    const y = start + ((end - start) * before) / (before - after);
    if (y > start && y < first) first = y;
  }
  return first;
}
