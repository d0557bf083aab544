// The loop over triangles: set up a batch, then clip or draw each of its triangles in order.
//
// Fragments go to a `Target`, a type parameter, so each kind of target gets its own copy of the loops with its own
// tests inlined. `Tile` of @zb/depth-buffer shows what a target provides.

import {
  CLUSTER_CORNERS,
  CLUSTER_NUMBERS,
  CLUSTER_POSITIONS,
  CLUSTER_TRIANGLE_COUNT,
  CLUSTER_VERTEX_COUNT,
  PLACEMENT_CULLED,
  PLACEMENT_FIRST_ID,
  VERTEX_BYTES,
} from '../src/layout';
import { Batch, BATCH_TRIANGLES, IS_NARROW, IS_SMALL, TO_CLIP, TO_DRAW } from './batch';
import { clipTriangle, setCorner } from './clip';
import { drawLarge } from './large';
import { isMultisampled } from './samples';
import {
  BATCH,
  PIECE_BATCH,
  PIECE_CORNERS,
  PIECE_NUMBERS,
  PIECE_VERTICES,
  POLYGONS,
  RECTANGLE,
  SAMPLE_REACH,
  VERTICES,
} from './scratch';
import { drawNarrow, drawSmall } from './small';
import { POSITION_BYTES, projectInside, projectWithOutcodes } from './vertices';

const TRIANGLE_CORNER_BYTES = 6;

/** Draws the part of a cluster that lies in a rectangle. */
export function drawCluster<Target>(
  target: Target,
  scratch: usize,
  placement: usize,
  cluster: usize,
  rectangle: v128,
  mayClip: bool,
): void {
  const positions = load<usize>(cluster, CLUSTER_POSITIONS);
  const vertexCount = load<i32>(cluster, CLUSTER_VERTEX_COUNT);
  if (mayClip) projectWithOutcodes(placement, positions, vertexCount, scratch + VERTICES, rectangle);
  else projectInside(placement, positions, vertexCount, scratch + VERTICES);

  v128.store(scratch, rectangle, RECTANGLE);
  const corners = load<usize>(cluster, CLUSTER_CORNERS);
  const numbers = load<usize>(cluster, CLUSTER_NUMBERS);
  const count = load<i32>(cluster, CLUSTER_TRIANGLE_COUNT);
  drawTriangles<Target>(
    target,
    scratch,
    placement,
    scratch + BATCH,
    scratch + VERTICES,
    corners,
    numbers,
    count,
    mayClip ? positions : 0,
  );
}

/**
 * `positions` is 0 when no triangle needs clipping. The last batch reads up to three triangles past the end of
 * `corners` and ignores them.
 */
export function drawTriangles<Target>(
  target: Target,
  scratch: usize,
  placement: usize,
  batch: usize,
  vertices: usize,
  corners: usize,
  numbers: usize,
  count: i32,
  positions: usize,
): void {
  const culled = load<i32>(placement, PLACEMENT_CULLED);
  const firstId = load<i32>(placement, PLACEMENT_FIRST_ID);
  while (count > 0) {
    const size = min(count, BATCH_TRIANGLES);
    // A bit for each triangle of the batch.
    let toDraw = 0;
    let toClip = 0;
    let areSmall = 0;
    let areNarrow = 0;
    for (let lane = 0; lane < size; lane += 4) {
      const work = changetype<Batch>(batch + lane * 4).setUp(
        vertices,
        corners + lane * TRIANGLE_CORNER_BYTES,
        scratch + RECTANGLE,
        culled,
        positions != 0,
        isMultisampled(target) ? 1 : target.stampAlignment,
        isMultisampled(target),
        isMultisampled(target) ? v128.load32_splat(scratch, SAMPLE_REACH) : i32x4.splat(0),
      );
      toDraw |= ((work >> TO_DRAW) & 15) << lane;
      toClip |= ((work >> TO_CLIP) & 15) << lane;
      areNarrow |= ((work >> IS_NARROW) & 15) << lane;
      areSmall |= ((work >> IS_SMALL) & 15) << lane;
    }
    areSmall &= toDraw;
    let lanes = (toDraw | toClip) & (-1 >>> (32 - size));
    if (isDefined(target.takesAnyOrder) && !isMultisampled(target)) {
      // Triangles of one kind are drawn together, so that the branches are easy to predict.
      areNarrow &= areSmall & lanes;
      if (areNarrow) drawNarrow<Target>(target, scratch, batch, numbers, firstId, areNarrow);
      lanes ^= areNarrow;
    }
    while (lanes) {
      // The small ones before the next that is not.
      const others = lanes & ~areSmall;
      const run = lanes & (others - 1) & ~others;
      if (run) drawSmall<Target>(target, scratch, batch, numbers, firstId, run);
      if (!others) break;
      const lane = ctz(others);
      lanes ^= run | (1 << lane);
      const number = load<i32>(numbers + lane * 4);
      if ((toClip >> lane) & 1) {
        drawClipped<Target>(target, scratch, placement, positions, corners + lane * TRIANGLE_CORNER_BYTES, number);
      } else {
        drawLarge<Target>(target, scratch, batch + lane * 4, firstId + number);
      }
    }
    count -= size;
    corners += size * TRIANGLE_CORNER_BYTES;
    numbers += size * 4;
  }
}

function drawClipped<Target>(
  target: Target,
  scratch: usize,
  placement: usize,
  positions: usize,
  corners: usize,
  number: i32,
): void {
  for (let i = 0; i < 3; i++) {
    const vertex = load<u16>(corners + i * 2) / VERTEX_BYTES;
    setCorner(scratch + POLYGONS, i, placement, positions + usize(vertex) * POSITION_BYTES);
  }
  const pieces = clipTriangle(scratch + POLYGONS, scratch + PIECE_VERTICES) - 2;
  for (let i = 0; i < pieces; i++) {
    const piece = scratch + PIECE_CORNERS + i * TRIANGLE_CORNER_BYTES;
    store<u16>(piece, 0);
    store<u16>(piece, (i + 1) * VERTEX_BYTES, 2);
    store<u16>(piece, (i + 2) * VERTEX_BYTES, 4);
    store<i32>(scratch + PIECE_NUMBERS + i * 4, number);
  }
  drawTriangles<Target>(
    target,
    scratch,
    placement,
    scratch + PIECE_BATCH,
    scratch + PIECE_VERTICES,
    scratch + PIECE_CORNERS,
    scratch + PIECE_NUMBERS,
    pieces,
    0,
  );
}
