import {
  BATCH,
  drawTriangles,
  intersect,
  isEmpty,
  lowHalves,
  NEEDS_CLIPPING,
  OUT_OF_SIGHT,
  PLACEMENT_FIRST_ID,
  POSITION_BYTES,
  projectWithOutcodes,
  RECTANGLE,
  SUBPIXEL_BITS,
  VERTEX_BYTES,
  VERTICES,
} from '@zb/rasterizer/assembly';
import { SKIPS_HIDDEN, WRITES_DEPTH } from '../../src/tuned/layout';
import { setBarriers } from './blocks';
import { emptyQueue, Fragments } from './fragments';
import { CHUNK, CHUNK_CORNERS, CHUNK_NUMBERS, CHUNK_POSITIONS, SCRATCH, Unit } from './unit';

/** Barriers are raised again when this share of the draw's pixels has been written, which bounds what they cost. */
const REFRESH_SHARE = 4;

/** The indexed triangles of a draw. */
@unmanaged
export class Mesh {
  placement: usize;
  positions: usize;
  vertexCount: i32;
  indices: usize;
  triangles: i32;
  /** Room for the projected vertices. */
  vertices: usize;
}

/** Draws the triangles in order. */
export function drawMesh<Word, Mode>(unit: Unit, mesh: Mesh): void {
  const placement = mesh.placement;
  const positions = mesh.positions;
  const vertices = mesh.vertices;
  const base = changetype<usize>(unit);
  const scratch = base + SCRATCH;
  if (isEmpty(unit.box)) return;
  projectWithOutcodes(placement, positions, mesh.vertexCount, vertices, unit.box);
  const rectangle = reachOf(vertices, mesh.vertexCount, unit.box);
  if (isEmpty(rectangle)) return;
  v128.store(scratch, rectangle, RECTANGLE);

  const size = i32x4.sub(v128.shuffle<i64>(rectangle, rectangle, 1, 0), rectangle);
  const refreshEvery = ((i32x4.extract_lane(size, 0) + 1) * (i32x4.extract_lane(size, 1) + 1)) / REFRESH_SHARE;
  const barriersRise = (unit.flags & SKIPS_HIDDEN) != 0 && (unit.flags & WRITES_DEPTH) != 0;
  let refreshAt = unit.passed;

  for (let first = 0, indices = mesh.indices; first < mesh.triangles; first += CHUNK, indices += CHUNK * 12) {
    if (unit.passed >= refreshAt) {
      setBarriers<Word>(unit, rectangle);
      refreshAt = barriersRise ? unit.passed + refreshEvery + 1 : i64.MAX_VALUE;
    }
    const count = min(mesh.triangles - first, CHUNK);
    let inAll = i32x4.splat(-1);
    let inSome = i32x4.splat(0);
    for (let corner = 0; corner < 3 * count; corner++) {
      const vertex = v128.load(vertices + load<usize>(indices + corner * 4) * VERTEX_BYTES);
      v128.store(scratch + corner * VERTEX_BYTES, vertex, VERTICES);
      inAll = v128.and(inAll, vertex);
      inSome = v128.or(inSome, vertex);
    }
    if (i32x4.extract_lane(inAll, 3) & OUT_OF_SIGHT) continue;

    const mayClip = (i32x4.extract_lane(inSome, 3) & NEEDS_CLIPPING) != 0;
    for (let corner = 0; mayClip && corner < 3 * count; corner++) {
      const position = v128.load(positions + load<usize>(indices + corner * 4) * POSITION_BYTES);
      v128.store(base + corner * POSITION_BYTES, position, CHUNK_POSITIONS);
    }
    store<i32>(placement, first, PLACEMENT_FIRST_ID);
    drawTriangles<Fragments<Word, Mode>>(
      changetype<Fragments<Word, Mode>>(unit),
      scratch,
      placement,
      scratch + BATCH,
      scratch + VERTICES,
      base + CHUNK_CORNERS,
      base + CHUNK_NUMBERS,
      count,
      mayClip ? base + CHUNK_POSITIONS : 0,
    );
  }
  emptyQueue(unit);
}

/** The part of `box` that triangles between these vertices can reach. */
function reachOf(vertices: usize, count: i32, box: v128): v128 {
  let least = i32x4.splat(i32.MAX_VALUE);
  let greatest = i32x4.splat(i32.MIN_VALUE);
  let inAll = i32x4.splat(-1);
  let inSome = i32x4.splat(0);
  for (const end = vertices + count * VERTEX_BYTES; vertices < end; vertices += VERTEX_BYTES) {
    const vertex = v128.load(vertices);
    least = i32x4.min_s(least, vertex);
    greatest = i32x4.max_s(greatest, vertex);
    inAll = v128.and(inAll, vertex);
    inSome = v128.or(inSome, vertex);
  }
  if (i32x4.extract_lane(inAll, 3) & OUT_OF_SIGHT) return i32x4(0, 0, -1, -1);
  if (i32x4.extract_lane(inSome, 3) & NEEDS_CLIPPING) return box;
  return intersect(box, i32x4.shr_s(lowHalves(least, greatest), SUBPIXEL_BITS));
}
