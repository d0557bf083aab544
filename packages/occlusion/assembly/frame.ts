// Occluders are not drawn at once. Their clusters wait in a queue until a question is asked, and are then drawn from
// near to far, so that most are found hidden and skipped.

import { EXCHANGE_END, MATRIX } from '../src/layout';
import { Canvas, CANVAS_BYTES } from './canvas';
import { Footprint } from './footprint';
import { HEXAGON_BYTES } from './hexagon';
import { determinant, isFiniteMatrix, MATRIX_BYTES, multiply, toScreen } from './matrix';
import { Pyramid } from './pyramid';
import { Seams } from './seams';
import {
  CLUSTER_BYTES,
  CLUSTER_MAX,
  CLUSTER_MIN,
  Draw,
  DRAW_BYTES,
  PLACEMENT_BYTES,
  PLACEMENT_CULLED,
  PLACEMENT_FIRST_ID,
  SORT_SCRATCH_BYTES,
  sortDraws,
} from '@zb/rasterizer/assembly';

/** A full queue is drawn, and starts again. */
const QUEUE = 16384;
/** Fewer draws are not worth the fixed cost of a radix sort. */
const FEWEST_SORTED = 8;

const BOX = 64;
const FOOTPRINT = 128;
export const WORLD_TO_SCREEN = EXCHANGE_END;
export const MODEL_TO_SCREEN = WORLD_TO_SCREEN + MATRIX_BYTES;
export const HEXAGON = MODEL_TO_SCREEN + MATRIX_BYTES;
const PLACEMENTS = HEXAGON + HEXAGON_BYTES;
const DRAWS = PLACEMENTS + QUEUE * PLACEMENT_BYTES;
const SPARE_DRAWS = DRAWS + QUEUE * DRAW_BYTES;
const SORT_SCRATCH = SPARE_DRAWS + QUEUE * DRAW_BYTES;
const CANVAS = (SORT_SCRATCH + SORT_SCRATCH_BYTES + 63) & -64;
const PYRAMID = CANVAS + CANVAS_BYTES;

/** Occluders have no ids, so that field is free. */
const PLACEMENT_IS_BOX = PLACEMENT_FIRST_ID;

/** The least and greatest of one coordinate, as f64. */
function extentOf(cluster: usize, axis: usize): v128 {
  const least = v128.load32_zero(cluster + axis * 4, CLUSTER_MIN);
  return f64x2.promote_low_f32x4(v128.load32_lane(cluster + axis * 4, least, 1, CLUSTER_MAX));
}

@unmanaged
export class FrameState {
  private width: i32;
  private height: i32;
  private cameraMirrors: bool;
  private placements: i32;
  private draws: i32;
  private seams: Seams;

  static bytes(width: i32, height: i32): f64 {
    return PYRAMID + Pyramid.bytes(width, height) + Seams.bytes(width, height);
  }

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
  private get canvas(): Canvas {
    return changetype<Canvas>(this.at(CANVAS));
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
    this.seams = changetype<Seams>(this.at(PYRAMID) + usize(Pyramid.bytes(width, height)));
    this.seams.create(width, height);
    this.canvas.create(width, height, this.pyramid, this.seams);
  }

  begin(zeroToOne: bool, reversed: bool): void {
    toScreen(this.at(MATRIX), this.width, this.height, zeroToOne, reversed, this.at(WORLD_TO_SCREEN));
    this.cameraMirrors = determinant(this.at(WORLD_TO_SCREEN)) > 0;
    this.placements = this.draws = 0;
    this.pyramid.clear();
    this.seams.clear();
  }

  /** `culledFaces` is 1 for back faces, −1 for front faces, 0 for none. So is `innerFaces`, of a closed mesh. */
  enqueue(cluster: usize, count: i32, culledFaces: i32, innerFaces: i32, isBox: bool): void {
    if (this.placements == QUEUE) this.flush();
    if (this.draws == 0) this.placements = 0;
    const placement = this.at(PLACEMENTS) + this.placements * PLACEMENT_BYTES;
    multiply(this.at(WORLD_TO_SCREEN), this.at(MATRIX), placement);
    if (!culledFaces && innerFaces && this.isSeenFromOutside(placement, cluster, count)) culledFaces = innerFaces;
    const mirrors = culledFaces != 0 && determinant(this.at(MATRIX)) < 0;
    store<i32>(placement, mirrors == this.cameraMirrors ? culledFaces : -culledFaces, PLACEMENT_CULLED);
    store<bool>(placement, isBox, PLACEMENT_IS_BOX);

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

  /** Whether the box around some clusters lies wholly beyond the near plane. */
  private isSeenFromOutside(placement: usize, cluster: usize, count: i32): bool {
    const box = this.at(BOX);
    let least = v128.load(cluster, CLUSTER_MIN);
    let greatest = v128.load(cluster, CLUSTER_MAX);
    for (; count > 0; count--, cluster += CLUSTER_BYTES) {
      least = f32x4.pmin(least, v128.load(cluster, CLUSTER_MIN));
      greatest = f32x4.pmax(greatest, v128.load(cluster, CLUSTER_MAX));
    }
    v128.store(box, least, CLUSTER_MIN);
    v128.store(box, greatest, CLUSTER_MAX);
    return (
      this.footprint.ofBox(placement, extentOf(box, 0), extentOf(box, 1), extentOf(box, 2)) &&
      this.footprint.nearest < 1
    );
  }

  flush(): void {
    const draws = this.at(DRAWS);
    const pyramid = this.pyramid;
    if (this.draws >= FEWEST_SORTED) sortDraws(draws, this.draws, this.at(SPARE_DRAWS), this.at(SORT_SCRATCH), true);
    for (let address = draws, end = draws + this.draws * DRAW_BYTES; address < end; address += DRAW_BYTES) {
      const draw = changetype<Draw>(address);
      if (pyramid.hides(draw.rectangle, draw.nearest)) continue;
      this.canvas.draw(draw, load<bool>(draw.placement, PLACEMENT_IS_BOX));
      pyramid.touch(draw.rectangle);
    }
    this.draws = 0;
  }
}
