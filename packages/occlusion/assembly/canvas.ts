// Draws clusters. The rasterizer's vertex stage and clipper put them on the screen; coverage is this kernel's own.

import {
  clipTriangle,
  CLUSTER_CORNERS,
  CLUSTER_POSITIONS,
  CLUSTER_TRIANGLE_COUNT,
  CLUSTER_VERTEX_COUNT,
  Draw,
  NEEDS_CLIPPING,
  OUT_OF_SIGHT,
  PIECE_VERTICES,
  PLACEMENT_CULLED,
  POLYGONS,
  POSITION_BYTES,
  projectWithOutcodes,
  SCRATCH_BYTES,
  setCorner,
  STAMP,
  VERTEX_BYTES,
  VERTICES,
} from '@zb/rasterizer/assembly';
import { drawBox } from './box';
import { determinant } from './matrix';
import { areaOf, Outline, OUTLINE_BYTES, Vertex } from './outline';
import { Pyramid } from './pyramid';
import { Seams } from './seams';

const OUTLINE = 32;
const SCRATCH = OUTLINE + OUTLINE_BYTES;
export const CANVAS_BYTES = (SCRATCH + SCRATCH_BYTES + 63) & -64;

/** A triangle that reaches no more pixels across or down is left to the seams, since its own cells would add little. */
const SMALL_SIZE = 12;

@unmanaged
export class Canvas {
  private picture: v128;
  private pyramid: Pyramid;
  private seams: Seams;

  create(width: i32, height: i32, pyramid: Pyramid, seams: Seams): void {
    this.picture = i32x4(0, 0, width - 1, height - 1);
    this.pyramid = pyramid;
    this.seams = seams;
  }

  @inline
  private get outline(): Outline {
    return changetype<Outline>(changetype<usize>(this) + OUTLINE);
  }

  draw(draw: Draw, isBox: bool): void {
    const scratch = changetype<usize>(this) + SCRATCH;
    const placement = draw.placement;
    const cluster = draw.cluster;
    const culled = load<i32>(placement, PLACEMENT_CULLED);
    const frontSign = determinant(placement) < 0 ? -1 : 1;
    if (!isBox || culled == frontSign) return this.drawTriangles(placement, cluster, culled, frontSign);
    if (!draw.mayClip) return drawBox(this.pyramid, this.outline, scratch, placement, cluster, frontSign, this.picture);
    // A box's back faces matter only from inside it.
    const before = this.seams.time;
    this.drawTriangles(placement, cluster, -frontSign, frontSign);
    if (!culled && this.seams.time == before) this.drawTriangles(placement, cluster, frontSign, frontSign);
  }

  private drawTriangles(placement: usize, cluster: usize, culled: i32, frontSign: i32): void {
    const scratch = changetype<usize>(this) + SCRATCH;
    const positions = load<usize>(cluster, CLUSTER_POSITIONS);
    const vertices = scratch + VERTICES;
    projectWithOutcodes(placement, positions, load<i32>(cluster, CLUSTER_VERTEX_COUNT), vertices, this.picture);
    const flatSign = culled ? -culled : frontSign;
    let corners = load<usize>(cluster, CLUSTER_CORNERS);
    for (let count = load<i32>(cluster, CLUSTER_TRIANGLE_COUNT); count > 0; count--, corners += 6) {
      const a = changetype<Vertex>(vertices + load<u16>(corners));
      const b = changetype<Vertex>(vertices + load<u16>(corners, 2));
      const c = changetype<Vertex>(vertices + load<u16>(corners, 4));
      if (a.outcode & b.outcode & c.outcode & OUT_OF_SIGHT) continue;
      if (!((a.outcode | b.outcode | c.outcode) & NEEDS_CLIPPING)) {
        this.drawTriangle(a, b, c, culled, flatSign);
        continue;
      }
      for (let i = 0; i < 3; i++) {
        const vertex = load<u16>(corners + i * 2) / VERTEX_BYTES;
        setCorner(scratch + POLYGONS, i, placement, positions + usize(vertex) * POSITION_BYTES);
      }
      const fan = scratch + PIECE_VERTICES;
      const end = fan + clipTriangle(scratch + POLYGONS, fan) * VERTEX_BYTES;
      for (let last = fan + 2 * VERTEX_BYTES; last < end; last += VERTEX_BYTES)
        this.drawTriangle(
          changetype<Vertex>(fan),
          changetype<Vertex>(last - VERTEX_BYTES),
          changetype<Vertex>(last),
          culled,
          flatSign,
        );
    }
  }

  /** One that snapping has flattened still joins its neighbours, as if its area had the sign `flatSign`. */
  private drawTriangle(a: Vertex, second: Vertex, third: Vertex, culled: i32, flatSign: i32): void {
    const area = areaOf(a, second, third);
    const sign = area ? (area > 0 ? 1 : -1) : flatSign;
    if (sign == culled || (!area && (isSamePlace(a, second) || isSamePlace(second, third) || isSamePlace(third, a))))
      return;
    const b = sign > 0 ? second : third;
    const c = sign > 0 ? third : second;
    const outline = this.outline;
    const least = i32x4.min_s(i32x4.min_s(lanesOf(a), lanesOf(b)), lanesOf(c));
    const greatest = i32x4.max_s(i32x4.max_s(lanesOf(a), lanesOf(b)), lanesOf(c));
    if (!outline.begin(least, greatest, this.picture)) return;
    const isSmall = max(outline.right - outline.left, outline.bottom - outline.top) < SMALL_SIZE;
    const nearest = f32x4.extract_lane(greatest, 2);
    if (isSmall ? this.isBehindStamps(nearest) : this.pyramid.hides(outline.rectangle, nearest)) return;
    outline.addPlane(a, b, c, abs(area));
    this.seams.add(this.pyramid, outline, a, b, c, isSmall);
    if (isSmall || !area) return;
    outline.addSide(a, b);
    outline.addSide(b, c);
    outline.addSide(c, a);
    outline.fill(this.pyramid);
  }

  /** For a small outline, this is quicker than the pyramid. */
  @inline
  private isBehindStamps(nearest: f32): bool {
    const outline = this.outline;
    const depths = f32x4.splat(nearest);
    for (let x = outline.left & -STAMP; x <= outline.right; x += STAMP) {
      for (let y = outline.top; y <= outline.bottom; y++)
        if (v128.any_true(i32x4.gt_s(depths, v128.load(this.pyramid.pixelAt(x, y))))) return false;
    }
    return true;
  }
}

function lanesOf(vertex: Vertex): v128 {
  return v128.load(changetype<usize>(vertex));
}

function isSamePlace(a: Vertex, b: Vertex): bool {
  return a.x == b.x && a.y == b.y;
}
