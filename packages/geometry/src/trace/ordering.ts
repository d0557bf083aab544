// The steps of the methods that paint in order. A `polygon` is a number for a triangle or a piece of one, which holds
// for one solve.

import type { Plane } from '@zb/math';
import type { Outline } from './outline';

/** A place in the list of a depth sort. Its depths are z along the camera axis. */
interface ListedPolygon {
  readonly polygon: number;
  readonly id: number;
  readonly outline: Outline;
  readonly farthest: number;
  readonly nearest: number;
}

/** Back-face culling leaves a triangle out. */
interface BackFaceStep {
  readonly kind: 'back-face';
  readonly id: number;
  readonly outline: Outline;
}

/** The list has been sorted by each polygon's farthest corner, from back to front. */
interface DepthSortStep {
  readonly kind: 'depth-sort';
  readonly list: readonly ListedPolygon[];
}

/** A polygon is painted over all that is there, and leaves the list. Its `write` steps follow. */
interface PaintStep {
  readonly kind: 'paint';
  readonly polygon: number;
  readonly id: number;
  readonly outline: Outline;
}

/** P, the head of the sorted list, is to be tested against each polygon Q that reaches as far back as P's nearest corner. */
interface NewellHeadStep {
  readonly kind: 'newell-head';
  readonly p: number;
}

/** Test 1 or 2 clears P of a whole group of polygons, whose pixels all lie in `box`. */
interface NewellGroupStep {
  readonly kind: 'newell-group';
  readonly p: number;
  readonly box: Outline;
  readonly settledBy: 1 | 2;
}

/**
 * The first test to show that P may be painted before Q, or 0 when all fail. 1: they are apart in x. 2: they are apart
 * in y. 3: P is behind Q's plane. 4: Q is in front of P's plane. 5: their outlines do not overlap.
 */
interface NewellTestStep {
  readonly kind: 'newell-test';
  readonly p: number;
  readonly q: number;
  readonly settledBy: 0 | 1 | 2 | 3 | 4 | 5;
}

/** Q is behind P, so it is marked and moves to the head. P's tests go on once Q has been painted or split. */
interface NewellMoveStep {
  readonly kind: 'newell-move';
  readonly p: number;
  readonly q: number;
}

/** Each of these waits for the next, and the last for the first. A split follows, unless their depths are a tie. */
interface NewellCycleStep {
  readonly kind: 'newell-cycle';
  readonly polygons: readonly number[];
}

/** A polygon gives way to its pieces. They, and all that was moved ahead of it, take their sorted places, unmarked. */
interface NewellSplitStep {
  readonly kind: 'newell-split';
  readonly polygon: number;
  readonly by: number;
  readonly along: 'plane' | 'edge';
  /** A piece that is too small to hold a pixel centre is left out. */
  readonly pieces: readonly ListedPolygon[];
}

/** A node of the BSP tree. All are told before the walk, parents first; the root is node 0. */
interface BspNodeStep {
  readonly kind: 'bsp-node';
  readonly node: number;
  /** In world space. Its positive side is the front. */
  readonly plane: Plane;
  /** Whether the plane was made only to divide the set, and was not taken from a face. */
  readonly auxiliary: boolean;
  readonly front: number | null;
  readonly back: number | null;
  /** What lies in the plane. Each is its face, cut down to one side of the planes of the nodes in `cuts`. */
  readonly polygons: readonly {
    readonly polygon: number;
    readonly id: number;
    readonly cuts: readonly { readonly node: number; readonly side: 'front' | 'back' }[];
  }[];
}

/** The walk takes a node's `far` subtree, then its `own` polygons, then its `near` subtree, where the eye is. */
interface BspWalkStep {
  readonly kind: 'bsp-walk';
  readonly node: number;
  readonly eye: 'front' | 'back';
  readonly stage: 'far' | 'own' | 'near';
}

export type OrderingStep =
  | BackFaceStep
  | DepthSortStep
  | PaintStep
  | NewellHeadStep
  | NewellGroupStep
  | NewellTestStep
  | NewellMoveStep
  | NewellCycleStep
  | NewellSplitStep
  | BspNodeStep
  | BspWalkStep;
