// What a method tells a trace. Steps are plain data, and the caller's to keep. Places are in pixels, from the top-left
// corner of the picture, and an `id` is a face id.

import type { FragmentStep } from './fragments';
import type { OrderingStep } from './ordering';
import type { Outline } from './outline';
import type { ScanlineStep } from './scanline';
import type { SubdivisionStep } from './subdivision';

/** A triangle, or a piece of a clipped one, has reached the screen. */
interface PolygonStep {
  readonly kind: 'polygon';
  readonly id: number;
  readonly outline: Outline;
}

/** The pixels of row `y` from `start` up to `end` are given to a face. Replaying these alone rebuilds the ids. */
interface WriteStep {
  readonly kind: 'write';
  readonly id: number;
  readonly y: number;
  readonly start: number;
  readonly end: number;
}

/** A fragment meets a depth buffer. The depths are from 0 to 1, as that buffer holds them. */
interface DepthTestStep {
  readonly kind: 'depth-test';
  readonly id: number;
  readonly x: number;
  readonly y: number;
  readonly depth: number;
  readonly stored: number;
  readonly passed: boolean;
}

/** A ray through a pixel's centre, with what it met first and that face's z; both are 0 for a miss. */
interface RayStep {
  readonly kind: 'ray';
  readonly x: number;
  readonly y: number;
  readonly id: number;
  readonly z: number;
}

export type Step =
  PolygonStep | WriteStep | DepthTestStep | RayStep | ScanlineStep | OrderingStep | SubdivisionStep | FragmentStep;

export type Trace = (step: Step) => void;
