// Occluders are not drawn at once. Their clusters wait in a queue until a question is asked, and are then drawn from
// near to far, so that most are found hidden and skipped. That changes no pixel.

import { EXCHANGE_END, MATRIX } from '../src/layout';
import { Footprint } from './footprint';
import { determinant, isFiniteMatrix, MATRIX_BYTES, multiply, toScreen } from './matrix';
import { Pyramid } from './pyramid';
import {
  CLUSTER_BYTES,
  CLUSTER_MAX,
  CLUSTER_MIN,
  Draw,
  DRAW_BYTES,
  drawCluster,
  PLACEMENT_BYTES,
  PLACEMENT_CULLED,
  prepareScratch,
  SCRATCH_BYTES,
  SORT_SCRATCH_BYTES,
  sortDraws,
} from '@zb/rasterizer/assembly';

/** A full queue is drawn, and starts again. */
const QUEUE = 16384;
/** Fewer draws are not worth the fixed cost of a radix sort. */
const FEWEST_SORTED = 8;

const FOOTPRINT = 128;
export const WORLD_TO_SCREEN = EXCHANGE_END;
export const MODEL_TO_SCREEN = WORLD_TO_SCREEN + MATRIX_BYTES;
const PLACEMENTS = MODEL_TO_SCREEN + MATRIX_BYTES;
const DRAWS = PLACEMENTS + QUEUE * PLACEMENT_BYTES;
const SPARE_DRAWS = DRAWS + QUEUE * DRAW_BYTES;
const SORT_SCRATCH = SPARE_DRAWS + QUEUE * DRAW_BYTES;
const SCRATCH = SORT_SCRATCH + SORT_SCRATCH_BYTES;
export const PYRAMID = (SCRATCH + SCRATCH_BYTES + 63) & -64;

/** The least and greatest of one coordinate, as f64. */
function extentOf(cluster: usize, axis: usize): v128 {
  const least = v128.load32_zero(cluster + axis * 4, CLUSTER_MIN);
  return f64x2.promote_low_f32x4(v128.load32_lane(cluster + axis * 4, least, 1, CLUSTER_MAX));
}

@unmanaged
export class Frame {
  private width: i32;
  private height: i32;
  private cameraMirrors: bool;
  private placements: i32;
  private draws: i32;

  @inline
  at(offset: usize): usize {
    return changetype<usize>(this) + offset;
  }

  @inline
  get footprint(): Footprint {
    return changetype<Footprint>(this.at(FOOTPRINT));
  }

  @inline
  get pyramid(): Pyramid {
    return changetype<Pyramid>(this.at(PYRAMID));
  }

  @inline
  get matrixIsFinite(): bool {
    return isFiniteMatrix(this.at(MATRIX));
  }

  /** The memory must be zeros, which give every placement a clip plane that cuts nothing. */
  create(width: i32, height: i32): void {
    this.width = width;
    this.height = height;
    this.footprint.create(width, height);
    this.pyramid.create(width, height);
    prepareScratch(this.at(SCRATCH));
  }

  begin(zeroToOne: bool, reversed: bool): void {
    toScreen(this.at(MATRIX), this.width, this.height, zeroToOne, reversed, this.at(WORLD_TO_SCREEN));
    this.cameraMirrors = determinant(this.at(WORLD_TO_SCREEN)) > 0;
    this.placements = this.draws = 0;
    this.pyramid.clear();
  }

  /** `culledFaces` is 1 for back faces, −1 for front faces, 0 for none. */
  enqueue(cluster: usize, count: i32, culledFaces: i32): void {
    if (this.placements == QUEUE) this.flush();
    if (this.draws == 0) this.placements = 0;
    const placement = this.at(PLACEMENTS) + this.placements * PLACEMENT_BYTES;
    multiply(this.at(WORLD_TO_SCREEN), this.at(MATRIX), placement);
    const mirrors = culledFaces != 0 && determinant(this.at(MATRIX)) < 0;
    store<i32>(placement, mirrors == this.cameraMirrors ? culledFaces : -culledFaces, PLACEMENT_CULLED);

    const footprint = this.footprint;
    let isQueued = false;
    for (; count > 0; count--, cluster += CLUSTER_BYTES) {
      if (!footprint.ofBox(placement, extentOf(cluster, 0), extentOf(cluster, 1), extentOf(cluster, 2))) continue;
      if (this.draws == QUEUE) this.flush();
      const draw = changetype<Draw>(this.at(DRAWS) + this.draws++ * DRAW_BYTES);
      draw.rectangle = footprint.rectangle;
      draw.nearest = footprint.nearest;
      draw.mayClip = footprint.mayClip;
      draw.placement = placement;
      draw.cluster = cluster;
      isQueued = true;
    }
    if (isQueued) this.placements++;
  }

  flush(): void {
    const draws = this.at(DRAWS);
    const pyramid = this.pyramid;
    if (this.draws >= FEWEST_SORTED) sortDraws(draws, this.draws, this.at(SPARE_DRAWS), this.at(SORT_SCRATCH), true);
    for (let address = draws, end = draws + this.draws * DRAW_BYTES; address < end; address += DRAW_BYTES) {
      const draw = changetype<Draw>(address);
      if (pyramid.hides(draw.rectangle, draw.nearest)) continue;
      pyramid.touch(draw.rectangle);
      drawCluster<Pyramid>(pyramid, this.at(SCRATCH), draw.placement, draw.cluster, draw.rectangle, draw.mayClip);
    }
    this.draws = 0;
  }
}
