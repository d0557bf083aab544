// A triangle by itself covers no cell that one of its edges crosses. This finds the pixels that several cover whole
// between them, however small they are, and never one with a gap.
//
// Take the triangles whose edges touch a pixel. On a straight way from its centre to any other point in it, the number
// that lie over the way falls only where it leaves one through an edge, and not even there if another begins at that
// very edge. So each pixel keeps a count: the triangles over its centre, less the edges that touch it, have the centre
// on their inner side and have no such partner. While that is 1 or more, the pixel is covered whole, at the farthest
// of their depths.
//
// Partners are found on the screen, in a table of the edges that still lack one. So a mesh needs no shared indices, and
// the pieces of clipped triangles are joined too. All tests are exact, so that both partners see an edge alike.

import { lowHalves, STAMP, SUBPIXEL_BITS, SUBPIXELS } from '@zb/rasterizer/assembly';
import { MARGIN } from './cells';
import { EDGE_TABLE_BYTES, pairEdge } from './edge-table';
import { Outline, Vertex } from './outline';
import { Pyramid } from './pyramid';

/** Triangles whose depths in a pixel differ by more than this share, besides their slope, are not of one surface. */
const SURFACE_GAP: f32 = 0.02;

/** An edge's function is cut off here, which is out of its reach even a short run further on. */
const FAR_FROM_EDGE: i64 = 1 << 29;

const LAST_TIME = 1 << 30;

/**
 * One edge of the triangle in hand. Its function is that of the rasterizer, in whole pixels: negative outside, and with
 * every bit inverted for its partner.
 */
@unmanaged
class Edge {
  /** Its change from a stamp's first pixel to each of them. */
  overStamp: v128;
  /** In the outline's first pixel. */
  value: i64;
  perColumn: i32;
  perRow: i32;
  /** It touches the pixels of its own box in which its function, or its partner's, is from 0 to less than this. */
  reach: i32;
  left: i32;
  top: i32;
  right: i32;
  bottom: i32;
  /** When its partner was drawn, or 0. */
  partner: i32;

  @inline
  private spread(field: usize): v128 {
    return v128.load32_splat(changetype<usize>(this) + field);
  }

  /** Over a stamp, which is counted from the outline's first pixel. */
  @inline
  valuesAt(column: i32, row: i32): v128 {
    const value = this.value + i64(this.perColumn) * column + i64(this.perRow) * row;
    return i32x4.add(i32x4.splat(i32(min(max(value, -FAR_FROM_EDGE), FAR_FROM_EDGE))), this.overStamp);
  }

  @inline
  touches(values: v128, xs: v128, ys: v128): v128 {
    const isNear = i32x4.gt_s(this.spread(offsetof<Edge>('reach')), v128.xor(values, i32x4.shr_s(values, 31)));
    const isBeside = v128.or(
      i32x4.gt_s(this.spread(offsetof<Edge>('left')), xs),
      i32x4.gt_s(xs, this.spread(offsetof<Edge>('right'))),
    );
    const isPast = v128.or(
      i32x4.gt_s(this.spread(offsetof<Edge>('top')), ys),
      i32x4.gt_s(ys, this.spread(offsetof<Edge>('bottom'))),
    );
    return v128.andnot(isNear, v128.or(isBeside, isPast));
  }

  /** All ones where it touches, and its partner has been counted. */
  @inline
  joins(touches: v128, since: v128): v128 {
    return v128.andnot(touches, i32x4.gt_s(since, this.spread(offsetof<Edge>('partner'))));
  }
}

/** Of a stamp. */
@unmanaged
class Tally {
  /** It counts the triangles from this time on. */
  since: v128;
  count: v128;
  farthest: v128;
}

const EDGES = 32;
const EDGE_BYTES = 64;
const EDGE_TABLE = EDGES + 3 * EDGE_BYTES;
const TALLIES = EDGE_TABLE + EDGE_TABLE_BYTES;

@unmanaged
export class Seams {
  /** Counts triangles. What is older than the frame is as good as cleared. */
  time: i32;
  private frameStart: i32;
  private width: i32;
  private height: i32;
  private surfaceGap: f32;
  /** Twice the change of the triangle's depth over a pixel. */
  private slopeGap: f32;

  static bytes(width: i32, height: i32): f64 {
    return f64(TALLIES) + f64((width + STAMP - 1) / STAMP) * f64(height) * f64(offsetof<Tally>());
  }

  /** The memory must be zeros. */
  create(width: i32, height: i32): void {
    this.width = width;
    this.height = height;
    this.surfaceGap = SURFACE_GAP;
  }

  clear(): void {
    if (this.time > LAST_TIME) {
      memory.fill(changetype<usize>(this) + EDGE_TABLE, 0, usize(Seams.bytes(this.width, this.height)) - EDGE_TABLE);
      this.time = 0;
    }
    this.frameStart = this.time + 1;
  }

  @inline
  private edge(index: i32): Edge {
    return changetype<Edge>(changetype<usize>(this) + EDGES + index * EDGE_BYTES);
  }

  @inline
  private spread(field: usize): v128 {
    return v128.load32_splat(changetype<usize>(this) + field);
  }

  /**
   * Counts a clockwise triangle, whose box and plane are in `outline`. If it is small, this also covers the pixels that
   * lie wholly within it; if not, it passes over them.
   */
  add(pyramid: Pyramid, outline: Outline, a: Vertex, b: Vertex, c: Vertex, isSmall: bool): void {
    this.time++;
    this.slopeGap = 2 * (abs(outline.plane(0).perColumn) + abs(outline.plane(0).perRow));
    this.setEdge(this.edge(0), a, b, outline, pyramid);
    this.setEdge(this.edge(1), b, c, outline, pyramid);
    this.setEdge(this.edge(2), c, a, outline, pyramid);
    if (!isSmall) for (let y = outline.top; y <= outline.bottom; y++) this.addEnds(pyramid, outline, y);
    else
      for (let x = outline.left & -STAMP; x <= outline.right; x += STAMP)
        this.addRun(pyramid, outline, x, outline.top, outline.bottom);
  }

  @inline
  private setEdge(edge: Edge, from: Vertex, to: Vertex, outline: Outline, pyramid: Pyramid): void {
    const right = to.x - from.x;
    const down = to.y - from.y;
    const x = (outline.left << SUBPIXEL_BITS) + SUBPIXELS / 2 - from.x;
    const y = (outline.top << SUBPIXEL_BITS) + SUBPIXELS / 2 - from.y;
    // Of two partners, just one has a centre that lies on their edge.
    const insideFrom = i32(down > 0) | (i32(down == 0) & i32(right <= 0));
    edge.value = (i64(right) * y - i64(down) * x - insideFrom) >> SUBPIXEL_BITS;
    edge.perColumn = -down;
    edge.perRow = right;
    edge.overStamp = i32x4.mul(i32x4.splat(-down), pyramid.cells.counts);
    edge.reach = i32((i64(abs(right) + abs(down)) * (SUBPIXELS / 2 + MARGIN)) >> SUBPIXEL_BITS) + 2;
    const start = v128.load64_zero(changetype<usize>(from));
    const end = v128.load64_zero(changetype<usize>(to));
    const least = i32x4.sub(i32x4.min_s(start, end), i32x4.splat(MARGIN));
    const greatest = i32x4.add(i32x4.max_s(start, end), i32x4.splat(MARGIN));
    v128.store(
      changetype<usize>(edge) + offsetof<Edge>('left'),
      i32x4.shr_s(lowHalves(least, greatest), SUBPIXEL_BITS),
    );
    const table = changetype<usize>(this) + EDGE_TABLE;
    edge.partner = pairEdge(
      table,
      i64x2.extract_lane(start, 0),
      i64x2.extract_lane(end, 0),
      this.time,
      this.frameStart,
    );
  }

  /** Passes over the pixels of a row that are well outside an edge, or well inside all three. */
  private addEnds(pyramid: Pyramid, outline: Outline, y: i32): void {
    let from: f64 = 0;
    let to = f64(outline.right - outline.left);
    let innerFrom: f64 = -1;
    let innerTo = to + 1;
    for (let i = 0; i < 3; i++) {
      const edge = this.edge(i);
      const value = f64(edge.value + i64(edge.perRow) * (y - outline.top));
      // With room to spare, since a short edge's reach is rounded up past its neighbours'.
      const reach = 1.5 * f64(edge.reach);
      if (edge.perColumn == 0) {
        if (value <= reach) innerTo = -1;
        continue;
      }
      const columns = f64x2.div(f64x2(-reach - value, reach - value), f64x2.splat(f64(edge.perColumn)));
      const outer = f64x2.extract_lane(columns, 0);
      const inner = f64x2.extract_lane(columns, 1);
      if (edge.perColumn > 0) {
        if (outer > from) from = outer;
        if (inner > innerFrom) innerFrom = inner;
      } else {
        if (outer < to) to = outer;
        if (inner < innerTo) innerTo = inner;
      }
    }
    if (from > to) return;
    const hasInner = innerFrom < innerTo;
    const firstInner = hasInner ? outline.left + i32(floor(innerFrom)) + 1 : i32.MAX_VALUE;
    const lastEnd = hasInner ? (outline.left + i32(ceil(innerTo))) & -STAMP : 0;
    for (let x = (outline.left + i32(ceil(from))) & -STAMP, last = outline.left + i32(to); x <= last; x += STAMP) {
      if (x >= firstInner && x < lastEnd) x = lastEnd - STAMP;
      else this.addRun(pyramid, outline, x, y, y);
    }
  }

  /** Stamps one below the other: few enough that a function which was cut off stays out of reach. */
  private addRun(pyramid: Pyramid, outline: Outline, x: i32, top: i32, bottom: i32): void {
    const edge0 = this.edge(0);
    const edge1 = this.edge(1);
    const edge2 = this.edge(2);
    let values0 = edge0.valuesAt(x - outline.left, top - outline.top);
    let values1 = edge1.valuesAt(x - outline.left, top - outline.top);
    let values2 = edge2.valuesAt(x - outline.left, top - outline.top);
    const xs = i32x4.add(i32x4.splat(x), pyramid.cells.counts);
    for (let y = top; y <= bottom; y++) {
      const ys = i32x4.splat(y);
      const touches0 = edge0.touches(values0, xs, ys);
      const touches1 = edge1.touches(values1, xs, ys);
      const touches2 = edge2.touches(values2, xs, ys);
      const isTouched = v128.or(v128.or(touches0, touches1), touches2);
      // All ones count as −1.
      const zero = i32x4.splat(0);
      const coversCentre = i32x4.ge_s(v128.or(v128.or(values0, values1), values2), zero);
      const exits = i32x4.add(
        i32x4.add(v128.andnot(touches0, i32x4.gt_s(zero, values0)), v128.andnot(touches1, i32x4.gt_s(zero, values1))),
        v128.andnot(touches2, i32x4.gt_s(zero, values2)),
      );
      const own = i32x4.sub(exits, coversCentre);
      values0 = i32x4.add(values0, i32x4.splat(edge0.perRow));
      values1 = i32x4.add(values1, i32x4.splat(edge1.perRow));
      values2 = i32x4.add(values2, i32x4.splat(edge2.perRow));

      const tally = changetype<Tally>(
        changetype<usize>(this) + TALLIES + usize((x >> 2) * this.height + y) * offsetof<Tally>(),
      );
      const since = tally.since;
      // A partner's edge and this one made one exit between them, which is now no exit.
      const joins = i32x4.add(
        i32x4.add(edge0.joins(touches0, since), edge1.joins(touches1, since)),
        edge2.joins(touches2, since),
      );
      const depth = outline.depthsAt(xs, ys);
      const gap = f32x4.add(
        f32x4.mul(depth, this.spread(offsetof<Seams>('surfaceGap'))),
        this.spread(offsetof<Seams>('slopeGap')),
      );
      // Another surface's count could only spoil this one's.
      const isApart = v128.and(i32x4.eq(joins, zero), f32x4.gt(f32x4.abs(f32x4.sub(depth, tally.farthest)), gap));
      const restarts = v128.and(
        isTouched,
        v128.or(isApart, i32x4.gt_s(this.spread(offsetof<Seams>('frameStart')), since)),
      );
      const count = i32x4.add(v128.and(own, isTouched), v128.andnot(i32x4.sub(tally.count, joins), restarts));
      const farthest = v128.bitselect(i32x4.min_u(v128.or(tally.farthest, restarts), depth), tally.farthest, isTouched);
      tally.since = v128.bitselect(this.spread(offsetof<Seams>('time')), since, restarts);
      tally.count = count;
      tally.farthest = farthest;

      const covered = v128.bitselect(
        v128.and(farthest, i32x4.gt_s(count, zero)),
        v128.and(depth, coversCentre),
        isTouched,
      );
      const stamp = pyramid.pixelAt(x, y);
      v128.store(stamp, i32x4.max_s(v128.load(stamp), covered));
    }
  }
}
