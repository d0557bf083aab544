// Newell, Newell and Sancha, "A solution to the hidden surface problem", 1972.

import { defineMethod, distanceAt, type Counters, type Frame, type Method } from '@zb/geometry';
import type { Steps } from '@zb/geometry/internal';
import { Canvas } from '../canvas';
import { depthSort } from '../depth-sort';
import { ExtentTree } from './extent-tree';
import { PairTests } from './pair-tests';
import { PolygonList } from './polygon-list';
import { NONE, Polygons } from './polygons';

/**
 * The depth sort, put right by five tests, and by splitting polygons that pierce or overlap in a cycle. It counts
 * `polygons`, `comparisons`, `pairTests`, `moves`, `cycles`, `splits` and `writes`.
 */
export function newell(): Method {
  return defineMethod({ name: 'newell', space: 'object', solve });
}

function* solve(frame: Frame): Steps<Counters> {
  const canvas = yield* Canvas.create(frame);
  const { order, comparisons } = yield* depthSort(frame, canvas);
  const counters = yield* new Ordering(frame, canvas, yield* Polygons.of(frame, canvas, order)).paintAll();
  return { ...(yield* canvas.finish()), ...counters, comparisons: comparisons + counters.comparisons };
}

class Ordering {
  private readonly counters = { pairTests: 0, moves: 0, cycles: 0, splits: 0 };
  private readonly list: PolygonList;
  private readonly tree: ExtentTree;
  private readonly tests: PairTests;

  /** The front of the list, in reverse: each was moved ahead of the one before, and the last is P. These are marked. */
  private moved = new Int32Array(0);
  private movedCount = 0;
  private marked: Uint8Array;
  /** The nodes that those have yet to be tested against, and where each one's begin. None ever has to start over. */
  private untested = new Int32Array(0);
  private untestedCount = 0;
  private untestedFrom = new Int32Array(0);

  constructor(
    private readonly frame: Frame,
    private readonly canvas: Canvas,
    private readonly polygons: Polygons,
  ) {
    this.list = new PolygonList(this.polygons, frame.meter);
    this.tree = new ExtentTree(this.polygons, frame.meter);
    this.tests = new PairTests(this.polygons, canvas, frame.meter);
    this.marked = frame.meter.allocate(Uint8Array, polygons.count);
  }

  *paintAll(): Steps<Counters> {
    const { list, tree, polygons, frame } = this;
    yield* tree.sort();
    for (let head = list.take(); head !== NONE; head = list.take()) {
      if (!tree.holds(head)) continue;
      frame.trace?.({ kind: 'newell-head', p: head });
      this.moveToHead(head);
      while (this.movedCount > 0) {
        if (frame.meter.shouldYield()) yield;
        const p = this.moved[this.movedCount - 1];
        const q = this.findObstacle(p);
        if (q !== NONE) {
          this.resolve(p, q);
          continue;
        }
        polygons.paint(p);
        tree.remove(p);
        this.unmarkFrom(this.movedCount - 1);
      }
    }
    return { ...this.counters, comparisons: list.comparisons };
  }

  /** The next Q for which all five tests fail. It stays untested, so that any pieces it is cut into are met. */
  private findObstacle(p: number): number {
    const { tree, tests, counters } = this;
    const { meter, trace } = this.frame;
    const nearest = this.polygons.nearest[p];
    const from = this.untestedFrom[this.movedCount - 1];

    while (this.untestedCount > from) {
      const node = this.untested[--this.untestedCount];
      // P cannot hide what is wholly nearer than it is.
      if (tree.farthest(node) > nearest) continue;
      const q = tree.polygonAt(node);
      if (q === p) continue;

      const byExtents = tree.settle(p, node);
      if (q !== NONE) {
        if (++counters.pairTests % 4096 === 0) meter.checkTime();
        const settledBy = byExtents || tests.settle(p, q);
        trace?.({ kind: 'newell-test', p, q, settledBy });
        if (settledBy) continue;
        this.untestedCount++;
        return q;
      }
      if (byExtents) {
        trace?.({ kind: 'newell-group', p, box: tree.box(node), settledBy: byExtents });
        continue;
      }
      const farther = tree.farthest(tree.child(node, 0)) <= tree.farthest(tree.child(node, 1)) ? 0 : 1;
      this.addUntested(tree.child(node, 1 - farther));
      this.addUntested(tree.child(node, farther));
    }
    return NONE;
  }

  /** P may hide part of Q. Either Q can go first, or each passes through the other's plane. */
  private resolve(p: number, q: number): void {
    const { polygons, tests } = this;
    const isBehind = polygons.nearest[q] < polygons.farthest[p] || tests.settleByPlanes(q, p) !== 0;
    if (!isBehind) {
      // Splitting P would do as well, but would lose the tests that it has passed.
      this.trySplit(q, p, 'plane');
    } else if (this.marked[q]) {
      this.breakCycle(this.moved.lastIndexOf(q, this.movedCount - 1));
    } else {
      this.counters.moves++;
      this.frame.trace?.({ kind: 'newell-move', p, q });
      this.moveToHead(q);
    }
  }

  /** The polygons from `moved[first]` to P wait for each other in a ring. */
  private breakCycle(first: number): void {
    const { moved } = this;
    const last = this.movedCount - 1;
    this.counters.cycles++;
    this.frame.trace?.({ kind: 'newell-cycle', polygons: Array.from(moved.subarray(first, last + 1)) });

    // The ring leads from behind P's plane to in front of it, so one of its polygons passes through that plane,
    for (let i = first; i < last; i++) if (this.trySplit(moved[i], moved[last], 'plane')) return;
    // unless it crosses within the tolerance. Then the polygons are trimmed to each other's outlines,
    for (let i = first, before = last; i <= last; before = i++) {
      if (this.trySplit(moved[i], moved[before], 'edge') || this.trySplit(moved[before], moved[i], 'edge')) return;
    }
    // and a ring of polygons with one outline can only be a tie in depth, where any order will do.
    this.untestedCount--;
  }

  private trySplit(polygon: number, by: number, along: 'plane' | 'edge'): boolean {
    const { polygons, tree, tests, frame } = this;
    if (!(along === 'plane' ? tests.splitByPlane(polygon, by) : tests.splitByEdge(polygon, by))) return false;
    const piece = polygons.count - 2;
    this.counters.splits++;
    if (this.marked[polygon]) this.unmarkFrom(this.moved.lastIndexOf(polygon, this.movedCount - 1));
    this.marked = frame.meter.grow(this.marked, polygons.count);
    tree.split(polygon, piece);
    for (let i = piece; i < polygons.count; i++) if (tree.holds(i)) this.list.insert(i);

    frame.trace?.({
      kind: 'newell-split',
      polygon,
      by,
      along,
      pieces: [piece, piece + 1]
        .filter((kept) => tree.holds(kept))
        .map((kept) => ({
          polygon: kept,
          id: this.canvas.triangles.ids[polygons.triangles[kept]],
          outline: polygons.outline(kept),
          farthest: distanceAt(frame.view.camera.projection, polygons.farthest[kept]),
          nearest: distanceAt(frame.view.camera.projection, polygons.nearest[kept]),
        })),
    });
    return true;
  }

  private moveToHead(polygon: number): void {
    this.moved = this.frame.meter.grow(this.moved, this.movedCount + 1);
    this.untestedFrom = this.frame.meter.grow(this.untestedFrom, this.movedCount + 1);
    this.untestedFrom[this.movedCount] = this.untestedCount;
    this.moved[this.movedCount++] = polygon;
    this.marked[polygon] = 1;
    this.addUntested(this.tree.root);
  }

  private unmarkFrom(place: number): void {
    while (this.movedCount > place) this.marked[this.moved[--this.movedCount]] = 0;
    this.untestedCount = this.untestedFrom[place];
  }

  private addUntested(node: number): void {
    if (this.untestedCount === this.untested.length) {
      this.untested = this.frame.meter.grow(this.untested, this.untestedCount + 1);
    }
    this.untested[this.untestedCount++] = node;
  }
}
