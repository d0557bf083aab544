// The first stage. The rasterizer's vertex stage and clipper put each triangle on the screen, and it is filed in one bin
// by the rows that it reaches.

import {
  CLUSTER_MAX,
  CLUSTER_MIN,
  clipTriangle,
  Draw,
  DRAW_BYTES,
  NEEDS_CLIPPING,
  OUT_OF_SIGHT,
  PIECE_VERTICES,
  PLACEMENT_BYTES,
  PLACEMENT_CLUSTERS,
  PLACEMENT_CULLED,
  PLACEMENT_FIRST_ID,
  POLYGONS,
  POSITION_BYTES,
  projectWithOutcodes,
  SCRATCH_BYTES,
  setCorner,
  SUBPIXEL_BITS,
  SUBPIXELS,
  VERTEX_BYTES,
  VERTICES,
} from '@zb/rasterizer/assembly';
import {
  CHUNK_BYTES,
  CHUNK_TRIANGLES,
  JOB_BINS,
  JOB_CHUNK_COUNT,
  JOB_NEXT_CHUNK,
  JOB_PLACEMENT_COUNT,
  JOB_PLACEMENTS,
  JOB_SAMPLE_BOX,
  JOB_SCRATCH,
  JOB_TRIANGLE_CAPACITY,
  JOB_TRIANGLE_COUNT,
  JOB_TRIANGLES,
  JOB_WIDTH,
  JOB_WINDOW_END,
  JOB_WINDOW_TOP,
  MESH_BYTES,
  MESH_FIRST_CHUNK,
  MESH_INDICES,
  MESH_POSITIONS,
  MESH_ROUNDING,
  MESH_TRIANGLES,
  TRIANGLE_BYTES,
} from '../src/tuned/layout';

const CHUNKS_IN_A_CALL = 256;
const CHUNK_IS_MEASURED = 24;
const OUTCODE = 12;

// A thread's scratch memory is the rasterizer's, then a draw and the corners of a chunk's triangles.
const DRAW = (SCRATCH_BYTES + 15) & -16;
const POSITIONS = DRAW + DRAW_BYTES;
export const THREAD_SCRATCH_BYTES = (POSITIONS + 3 * CHUNK_TRIANGLES * POSITION_BYTES + 16 + 63) & -64;

/** Subpixels and reversed Z. */
@unmanaged
export class Corner {
  x: i32;
  y: i32;
  z: f32;
}

/** Three corners, clockwise, and then these fields. */
@unmanaged
export class Triangle {
  private cornersA: v128;
  private cornersB: v128;
  private cornersC: i32;
  id: u32;
  /** Tells apart the pieces of a clipped face. */
  piece: u32;
  /** How far rounding may have moved its positions. */
  rounding: f32;
  firstRow: u16;
  lastRow: u16;
  next: usize;

  @inline
  corner(i: i32): Corner {
    return changetype<Corner>(changetype<usize>(this) + i * offsetof<Corner>());
  }
}

/** The address of the list of triangles that start in the 2^level rows numbered `cell`. */
export function binAt(job: usize, level: i32, cell: i32): usize {
  const rows = load<i32>(job, JOB_WINDOW_END) - load<i32>(job, JOB_WINDOW_TOP);
  return load<usize>(job, JOB_BINS) + (level * rows + cell) * 4;
}

/** Every thread calls this, until it returns false. It stops early if there is no room for the triangles. */
export function binTriangles(thread: usize, job: usize): bool {
  const scratch = load<usize>(job, JOB_SCRATCH) + thread * THREAD_SCRATCH_BYTES;
  for (let i = 0; i < CHUNKS_IN_A_CALL; i++) {
    if (atomic.load<i32>(job + JOB_TRIANGLE_COUNT) > load<i32>(job, JOB_TRIANGLE_CAPACITY)) return false;
    const chunk = atomic.add<i32>(job + JOB_NEXT_CHUNK, 1);
    if (chunk >= load<i32>(job, JOB_CHUNK_COUNT)) return false;
    const placement = placementOf(job, chunk);
    binChunk(job, scratch, placement, chunk - load<i32>(placement + PLACEMENT_BYTES, MESH_FIRST_CHUNK));
  }
  return true;
}

function placementOf(job: usize, chunk: i32): usize {
  const stride = PLACEMENT_BYTES + MESH_BYTES;
  let placement = load<usize>(job, JOB_PLACEMENTS);
  for (let count = load<i32>(job, JOB_PLACEMENT_COUNT); count > 1; count -= count >> 1) {
    const middle = placement + (count >> 1) * stride;
    if (load<i32>(middle + PLACEMENT_BYTES, MESH_FIRST_CHUNK) <= chunk) placement = middle;
  }
  return placement;
}

function binChunk(job: usize, scratch: usize, placement: usize, chunk: i32): void {
  const mesh = placement + PLACEMENT_BYTES;
  const first = chunk * CHUNK_TRIANGLES;
  const count = min(load<i32>(mesh, MESH_TRIANGLES) - first, CHUNK_TRIANGLES);
  const window = i32x4(
    0,
    load<i32>(job, JOB_WINDOW_TOP),
    load<i32>(job, JOB_WIDTH) - 1,
    load<i32>(job, JOB_WINDOW_END) - 1,
  );
  const box = load<usize>(placement, PLACEMENT_CLUSTERS) + chunk * CHUNK_BYTES;
  const draw = changetype<Draw>(scratch + DRAW);
  draw.placement = placement;
  draw.cluster = box;
  const isMeasured = atomic.load<i32>(box + CHUNK_IS_MEASURED);
  if (isMeasured && !draw.canShowIn(window)) return;

  const indices = load<usize>(mesh, MESH_INDICES) + usize(first) * 12;
  const positions = load<usize>(mesh, MESH_POSITIONS);
  for (let i = 0; i < 3 * count; i++) {
    const position = v128.load(positions + load<u32>(indices + i * 4) * POSITION_BYTES);
    v128.store(scratch + i * POSITION_BYTES, position, POSITIONS);
  }
  if (!isMeasured) measure(scratch + POSITIONS, 3 * count, box);
  projectWithOutcodes(placement, scratch + POSITIONS, 3 * count, scratch + VERTICES, window);

  const firstId = load<u32>(placement, PLACEMENT_FIRST_ID) + first;
  for (let i = 0; i < count; i++) {
    const corners = scratch + POSITIONS + 3 * i * POSITION_BYTES;
    let vertices = scratch + VERTICES + 3 * i * VERTEX_BYTES;
    const a = load<i32>(vertices, OUTCODE);
    const b = load<i32>(vertices, VERTEX_BYTES + OUTCODE);
    const c = load<i32>(vertices, 2 * VERTEX_BYTES + OUTCODE);
    if (a & b & c & OUT_OF_SIGHT) continue;
    let pieces = 1;
    if ((a | b | c) & NEEDS_CLIPPING) {
      for (let k = 0; k < 3; k++) setCorner(scratch + POLYGONS, k, placement, corners + k * POSITION_BYTES);
      vertices = scratch + PIECE_VERTICES;
      pieces = clipTriangle(scratch + POLYGONS, vertices) - 2;
    }
    for (let piece = 0; piece < pieces; piece++) binPiece(job, placement, corners, vertices, firstId + i, piece);
  }
}

/** Two threads may do this at once, and write the same. */
function measure(positions: usize, count: i32, box: usize): void {
  for (let axis = 0; axis < 12; axis += 4) {
    let least = load<f32>(positions + axis);
    let greatest = least;
    for (let i = 1; i < count; i++) {
      const value = load<f32>(positions + axis + i * POSITION_BYTES);
      if (value < least) least = value;
      if (value > greatest) greatest = value;
    }
    store<f32>(box + axis, least, CLUSTER_MIN);
    store<f32>(box + axis, greatest, CLUSTER_MAX);
  }
  atomic.store<i32>(box + CHUNK_IS_MEASURED, 1);
}

/** One triangle of a fan of projected vertices. `positions` are the three of its face. */
function binPiece(job: usize, placement: usize, positions: usize, fan: usize, id: u32, piece: i32): void {
  const a = v128.load(fan);
  const b = v128.load(fan + (piece + 1) * VERTEX_BYTES);
  const c = v128.load(fan + (piece + 2) * VERTEX_BYTES);

  // The pixels that have a sample within its box.
  const least = i32x4.sub(i32x4.min_s(i32x4.min_s(a, b), c), v128.load64_zero(job, JOB_SAMPLE_BOX + 8));
  const greatest = i32x4.sub(i32x4.max_s(i32x4.max_s(a, b), c), v128.load64_zero(job, JOB_SAMPLE_BOX));
  const first = i32x4.shr_s(i32x4.add(least, i32x4.splat(SUBPIXELS - 1)), SUBPIXEL_BITS);
  const last = i32x4.shr_s(greatest, SUBPIXEL_BITS);
  const top = load<i32>(job, JOB_WINDOW_TOP);
  const firstRow = max(i32x4.extract_lane(first, 1), top) - top;
  const lastRow = min(i32x4.extract_lane(last, 1), load<i32>(job, JOB_WINDOW_END) - 1) - top;
  if (firstRow > lastRow || i32x4.extract_lane(first, 0) > i32x4.extract_lane(last, 0)) return;

  const toB = i32x4.sub(b, a);
  const toC = i32x4.sub(c, a);
  const area =
    i64(i32x4.extract_lane(toB, 0)) * i32x4.extract_lane(toC, 1) -
    i64(i32x4.extract_lane(toB, 1)) * i32x4.extract_lane(toC, 0);
  if (area == 0 || (area > 0 ? 1 : -1) == load<i32>(placement, PLACEMENT_CULLED)) return;

  const index = atomic.add<i32>(job + JOB_TRIANGLE_COUNT, 1);
  if (index >= load<i32>(job, JOB_TRIANGLE_CAPACITY)) return;
  const address = load<usize>(job, JOB_TRIANGLES) + usize(index) * TRIANGLE_BYTES;
  // Each store spills into what is written next.
  v128.store(address, a);
  v128.store(address + offsetof<Corner>(), area > 0 ? b : c);
  v128.store(address + 2 * offsetof<Corner>(), area > 0 ? c : b);
  const triangle = changetype<Triangle>(address);
  triangle.id = id;
  triangle.piece = piece;
  // Floats that are not negative compare as integers.
  let magnitude = 0;
  for (let i = 0; i < 3 * POSITION_BYTES; i += 4) magnitude = max(magnitude, load<i32>(positions + i) & i32.MAX_VALUE);
  triangle.rounding = reinterpret<f32>(magnitude) * load<f32>(placement + PLACEMENT_BYTES, MESH_ROUNDING);
  triangle.firstRow = u16(firstRow);
  triangle.lastRow = u16(lastRow);
  const level = 32 - clz(lastRow - firstRow);
  triangle.next = atomic.xchg<u32>(binAt(job, level, firstRow >> level), u32(address));
}
