// Sutherland–Hodgman clipping, which repeats `clipPolygon` of @zb/geometry operation for operation.

import { VERTEX_BYTES } from '../src/layout';
import { CORNER_BYTES, MAX_CORNERS } from './scratch';
import { clipPlaneDistance, coordinate, GUARD_BAND, reciprocalW, snap, transform, XY, ZW } from './vertices';

const PLANES = 7;

@unmanaged
class Corner {
  xy: v128;
  zw: v128;
  clipPlaneDistance: f64;
}

const POLYGON_BYTES = MAX_CORNERS * CORNER_BYTES;

function cornerAt(polygon: usize, index: i32): Corner {
  return changetype<Corner>(polygon + index * CORNER_BYTES);
}

export function setCorner(clipper: usize, index: i32, placement: usize, position: usize): void {
  const x = coordinate(position, 0);
  const y = coordinate(position, 1);
  const z = coordinate(position, 2);
  const corner = cornerAt(clipper, index);
  corner.xy = transform(placement + XY, x, y, z);
  corner.zw = transform(placement + ZW, x, y, z);
  corner.clipPlaneDistance = clipPlaneDistance(placement, x, y, z);
}

/** Zero or more inside. */
function distance(plane: i32, corner: Corner): f64 {
  const z = f64x2.extract_lane(corner.zw, 0);
  const w = f64x2.extract_lane(corner.zw, 1);
  if (plane == 0) return z;
  if (plane == 1) return w - z;
  if (plane == 6) return -corner.clipPlaneDistance;
  const side = plane < 4 ? f64x2.extract_lane(corner.xy, 0) : f64x2.extract_lane(corner.xy, 1);
  return GUARD_BAND * w + (plane & 1 ? -side : side);
}

function mix(from: v128, to: v128, t: f64): v128 {
  return f64x2.add(from, f64x2.mul(f64x2.splat(t), f64x2.sub(to, from)));
}

function cross(plane: i32, inside: Corner, outside: Corner, out: Corner): void {
  const t = distance(plane, inside) / (distance(plane, inside) - distance(plane, outside));
  out.xy = mix(inside.xy, outside.xy, t);
  out.zw = mix(inside.zw, outside.zw, t);
  out.clipPlaneDistance = inside.clipPlaneDistance + t * (outside.clipPlaneDistance - inside.clipPlaneDistance);
}

function clipToPlane(plane: i32, polygon: usize, count: i32, out: usize): i32 {
  let kept = 0;
  for (let i = 0; i < count; i++) {
    const start = cornerAt(polygon, i);
    const end = cornerAt(polygon, i + 1 == count ? 0 : i + 1);
    const startInside = distance(plane, start) >= 0;
    const endInside = distance(plane, end) >= 0;
    if (startInside) {
      const copy = cornerAt(out, kept++);
      copy.xy = start.xy;
      copy.zw = start.zw;
      copy.clipPlaneDistance = start.clipPlaneDistance;
    }
    if (startInside != endInside)
      cross(plane, startInside ? start : end, startInside ? end : start, cornerAt(out, kept++));
  }
  return kept;
}

function clamp(values: v128, low: f64, high: f64): v128 {
  return f64x2.pmin(f64x2.pmax(values, f64x2.splat(low)), f64x2.splat(high));
}

/** Clips the triangle that `setCorner` gave, writes the projected vertices of what is left, and returns their number. */
export function clipTriangle(clipper: usize, out: usize): i32 {
  let polygon = clipper;
  let count = 3;
  for (let plane = 0; plane < PLANES; plane++) {
    const other = polygon == clipper ? clipper + POLYGON_BYTES : clipper;
    count = clipToPlane(plane, polygon, count, other);
    polygon = other;
  }
  for (let i = 0; i < count; i++) {
    const corner = cornerAt(polygon, i);
    if (!(f64x2.extract_lane(corner.zw, 1) > 0)) return 0;
    const scale = reciprocalW(corner.zw);
    const xy = clamp(f64x2.mul(corner.xy, scale), -GUARD_BAND, GUARD_BAND);
    v128.store(out + i * VERTEX_BYTES, snap(xy, clamp(f64x2.mul(corner.zw, scale), 0, 1)));
  }
  return count;
}
