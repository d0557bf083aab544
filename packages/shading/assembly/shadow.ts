// Shadow maps: Williams, "Casting curved shadows on curved surfaces", 1978. A light with a size gets a penumbra that widens
// with the distance to what blocks it: Fernando, "Percentage-closer soft shadows", 2005.

import { SHADOW_TAPS } from '../src/layout';
import { Matrix } from './camera';
import { Lanes } from './lanes';
import { at, firsts, gather, pairs, seconds, sizeOf } from './memory';
import {
  add,
  all,
  atLeast,
  atMost,
  div,
  dot,
  first,
  fourth,
  mix,
  mul,
  root,
  saturate,
  scalar,
  second,
  sub,
  sumOfFour,
  third,
  toWhole,
} from './vector';

/** In texels: how far behind a blocker a point is wholly in shadow. */
const RAMP: f32 = 1;

/** A blocker must rise this share of the way to the cone from the point to the light. */
const CONE_SHARE: f32 = 0.3;

/** A surface that is nearly edge-on to the light is taken to be at this cosine. */
const MIN_COSINE: f32 = 0.15;

/** @shared */
@unmanaged
export class ShadowMap {
  /** To homogeneous texels, with the distance along the light's axis in z. */
  toMap: Matrix;
  /** That distance to the nearest surface, in f32. The outermost texels of a parallel map are empty. */
  depths: usize;
  width: i32;
  height: i32;
  /** The width of a texel: at unit distance, for a perspective map. */
  texel: f32;
  /** The tangent of the light's angular radius. */
  spread: f32;
  /** In texels: the least penumbra, and how far off its surface a point is tested. */
  minRadius: f32;
  bias: f32;
  /** 0 for the textbook's test of a parallel map. */
  isFiltered: i32;
  /** `Lanes` of four taps each in the unit disc, with their radii in z: dense in the middle, and then even. */
  searchTaps: usize;
  filterTaps: usize;

  /** From the Z-buffer's depths, in the world's units and with 0 for the background. */
  convertRows(from: usize, unit: f32, top: i32, bottom: i32): void {
    for (let offset = usize(top) * this.width * 4; offset < usize(bottom) * this.width * 4; offset += 16) {
      const depth = v128.load(from + offset);
      v128.store(this.depths + offset, v128.bitselect(mul(depth, all(unit)), all(1e9), f32x4.gt(depth, all(0))));
    }
  }

  @inline
  private offsetsOf(column: v128, row: v128): v128 {
    return i32x4.shl(i32x4.add(i32x4.mul(toWhole(row), i32x4.splat(this.width)), toWhole(column)), 2);
  }

  /** How blocked four places are, filtered bilinearly. `depth` is the receiver's there, and `slope` its change with a texel across and down. */
  @inline
  private blocked(x: v128, y: v128, depth: v128, slope: v128, ramp: v128): v128 {
    const across = atMost(atLeast(x, all(0)), all(f32(this.width) - 1.01));
    const down = atMost(atLeast(y, all(0)), all(f32(this.height) - 1.01));
    const column = f32x4.floor(across);
    const row = f32x4.floor(down);
    const offsets = this.offsetsOf(column, row);
    const a = this.depths + i32x4.extract_lane(offsets, 0);
    const b = this.depths + i32x4.extract_lane(offsets, 1);
    const c = this.depths + i32x4.extract_lane(offsets, 2);
    const d = this.depths + i32x4.extract_lane(offsets, 3);
    const rowBytes = this.width * 4;
    const right = sub(across, column);
    const lower = sub(down, row);
    const corner = sub(depth, add(mul(first(slope), right), mul(second(slope), lower)));
    const top = ShadowMap.blockedAlong(pairs(a, b), pairs(c, d), corner, first(slope), right, ramp);
    const below = add(corner, second(slope));
    const bottom = ShadowMap.blockedAlong(
      pairs(a + rowBytes, b + rowBytes),
      pairs(c + rowBytes, d + rowBytes),
      below,
      first(slope),
      right,
      ramp,
    );
    return mix(top, bottom, lower);
  }

  @inline
  private static blockedAlong(ab: v128, cd: v128, depth: v128, slope: v128, right: v128, ramp: v128): v128 {
    const left = saturate(mul(sub(depth, firsts(ab, cd)), ramp));
    return mix(left, saturate(mul(sub(add(depth, slope), seconds(ab, cd)), ramp)), right);
  }

  @inline
  private placeOf(origin: v128, normal: v128): v128 {
    return this.toMap.point(add(origin, mul(normal, all(this.bias * this.texel))));
  }

  /** The receiver's plane, as the change in depth with a texel across and down. */
  @inline
  private slopeOf(normal: v128): v128 {
    const turned = this.toMap.direction(normal);
    return div(mul(turned, all(this.texel * this.texel)), atLeast(f32x4.neg(third(turned)), all(MIN_COSINE)));
  }

  @inline
  private nearestDepth(place: v128): f32 {
    const texel = toWhole(atMost(atLeast(place, all(0)), f32x4(f32(this.width - 1), f32(this.height - 1), 0, 0)));
    const index = i32x4.extract_lane(texel, 1) * this.width + i32x4.extract_lane(texel, 0);
    return load<f32>(this.depths + index * 4);
  }

  /** Williams's test (1978): the point's depth, less the bias, against the nearest texel. */
  private plainVisibility(origin: v128): f32 {
    const place = this.toMap.point(origin);
    return this.nearestDepth(place) < f32x4.extract_lane(place, 2) - this.bias * this.texel ? 0 : 1;
  }

  /** For a parallel map: a mask of the points that one texel puts in shadow. It errs at edges and where light grazes. */
  seemsBlocked(position: Lanes, normal: Lanes, scratch: Lanes): v128 {
    scratch.blend(position, all(1), normal, all(1.5 * this.texel));
    this.toMap.turn(scratch, scratch);
    const origin = this.toMap.w;
    const column = atMost(atLeast(f32x4.nearest(add(scratch.x, first(origin))), all(0)), all(f32(this.width - 1)));
    const row = atMost(atLeast(f32x4.nearest(add(scratch.y, second(origin))), all(0)), all(f32(this.height - 1)));
    return f32x4.lt(gather(this.depths, this.offsetsOf(column, row)), add(scratch.z, third(origin)));
  }

  /** For a parallel map: 1 where the light's centre is seen. */
  sharpVisibility(origin: v128, normal: v128): f32 {
    if (!this.isFiltered) return this.plainVisibility(origin);
    const place = this.placeOf(origin, normal);
    const slope = this.slopeOf(normal);
    const x = f32x4(-0.35, 0.35, -0.35, 0.35);
    const y = f32x4(-0.35, -0.35, 0.35, 0.35);
    const depth = add(third(place), add(mul(first(slope), x), mul(second(slope), y)));
    const ramp = all(1 / (RAMP * this.texel));
    return 1 - 0.25 * scalar(sumOfFour(this.blocked(add(first(place), x), add(second(place), y), depth, slope, ramp)));
  }

  /** For a parallel map: the share of the light's disc that is seen. */
  visibility(origin: v128, normal: v128): f32 {
    if (!this.isFiltered) return this.plainVisibility(origin);
    const place = this.placeOf(origin, normal);
    const slope = this.slopeOf(normal);
    const penumbra = this.penumbra(place, slope);
    if (penumbra == 0) return 1;
    const radius = max(penumbra, this.minRadius);
    const sharp = radius < 1.5 ? this.sharpVisibility(origin, normal) : 0;
    if (radius <= 0.5) return sharp;

    let covered = all(0);
    let blocked = all(0);
    for (let i = 0; i < SHADOW_TAPS / 4; i++) {
      const taps = at<Lanes>(this.filterTaps, i);
      const offsetX = mul(taps.x, all(radius));
      const offsetY = mul(taps.y, all(radius));
      const x = add(first(place), offsetX);
      const y = add(second(place), offsetY);
      const depth = add(third(place), add(mul(first(slope), offsetX), mul(second(slope), offsetY)));
      const isCovered = this.blocked(x, y, depth, slope, all(1 / (RAMP * this.texel)));
      if (!v128.any_true(isCovered)) continue;
      // What lies far to the side and hardly above the plane is not in front of the light, and hides what might be.
      const clearance = mul(taps.z, all((CONE_SHARE * radius * this.texel) / this.spread));
      covered = add(covered, isCovered);
      blocked = add(
        blocked,
        this.blocked(x, y, sub(depth, clearance), slope, div(all(1), add(clearance, all(RAMP * this.texel)))),
      );
    }
    const lit = f32(SHADOW_TAPS) - scalar(sumOfFour(covered));
    const soft = (lit + 1e-3) / (lit + 1e-3 + scalar(sumOfFour(blocked)));
    return radius < 1.5 ? sharp + (soft - sharp) * (radius - 0.5) : soft;
  }

  /** The radius of the penumbra in texels, or 0 if nothing blocks the light. */
  @inline
  private penumbra(place: v128, slope: v128): f32 {
    const perDepth = this.spread / this.texel;
    const reach = all(max<f32>(scalar(third(place)) * perDepth, this.minRadius + 2));
    let weights = all(0);
    let radii = all(0);
    for (let i = 0; i < SHADOW_TAPS / 4; i++) {
      const taps = at<Lanes>(this.searchTaps, i);
      const column = f32x4.nearest(add(first(place), mul(taps.x, reach)));
      const row = f32x4.nearest(add(second(place), mul(taps.y, reach)));
      const across = atMost(atLeast(column, all(0)), all(f32(this.width - 1)));
      const down = atMost(atLeast(row, all(0)), all(f32(this.height - 1)));
      const nearest = gather(this.depths, this.offsetsOf(across, down));
      const plane = add(mul(first(slope), sub(column, first(place))), mul(second(slope), sub(row, second(place))));
      const isAbove = saturate(mul(sub(add(third(place), plane), nearest), all(1 / (RAMP * this.texel))));
      const radius = mul(atLeast(sub(third(place), nearest), all(0)), all(perDepth));
      // A blocker counts if it is within the cone from the point to the light, and fades in at the cone's edge.
      const within = saturate(
        sub(div(add(mul(radius, all(2)), all(5 + 2 * this.minRadius)), add(mul(taps.z, reach), all(0.5))), all(1.5)),
      );
      const weight = mul(within, isAbove);
      weights = add(weights, weight);
      radii = add(radii, mul(weight, radius));
    }
    const total = scalar(sumOfFour(weights));
    return total > 0 ? max<f32>(scalar(sumOfFour(radii)) / total, 0.1) : 0;
  }

  /** For a perspective map. Returns −1 for a point outside it. */
  lampVisibility(origin: v128, normal: v128, toLight: v128): f32 {
    const distance = scalar(third(this.toMap.point(origin)));
    if (!(distance > 0)) return -1;
    // No plane is fitted here, so the point stands as far off as the filter reaches, times the sine.
    const sine = scalar(root(saturate(sub(all(1), mul(dot(normal, toLight), dot(normal, toLight))))));
    const texel = this.texel * distance;
    const point = this.toMap.point(add(origin, mul(normal, all(texel * (this.bias + 2 * sine)))));
    const place = div(point, fourth(point));
    const across = scalar(place);
    const down = scalar(second(place));
    if (!(across >= 1 && down >= 1 && across <= f32(this.width - 2) && down <= f32(this.height - 2))) return -1;
    const x = add(first(place), f32x4(-0.35, 0.35, -0.35, 0.35));
    const y = add(second(place), f32x4(-0.35, -0.35, 0.35, 0.35));
    return 1 - 0.25 * scalar(sumOfFour(this.blocked(x, y, third(point), all(0), all(1 / (RAMP * texel)))));
  }
}

/** A lamp inside the scene has a map for each side of a cube. What lies in none of its maps is lit. */
export function lampVisibility(maps: usize, count: i32, origin: v128, normal: v128, toLight: v128): f32 {
  for (let map = maps; map < maps + count * sizeOf<ShadowMap>(); map += sizeOf<ShadowMap>()) {
    const visibility = changetype<ShadowMap>(map).lampVisibility(origin, normal, toLight);
    if (visibility >= 0) return visibility;
  }
  return 1;
}
