// How much of the environment a point sees, from small depth maps along many axes. One drawing of the occluders gives
// the maps of both ends of an axis. They belong to the scene, so they serve for every view and every environment.

import { SKY_AXES, SKY_GROUP_LANES, SKY_HEIGHT_SCALE, SKY_SIZE_LANES } from '../src/layout';
import { Lanes } from './lanes';
import { at, firsts, pairs, seconds } from './memory';
import { Occluder, Occluders } from './occluders';
import { drawOccluder } from './sky-raster';
import {
  add,
  all,
  atLeast,
  atMost,
  choose,
  combine,
  cross,
  div,
  mix,
  mul,
  oneMinus,
  saturate,
  scalar,
  second,
  square,
  sub,
  sumOfFour,
  timesSign,
  toWhole,
  unit,
} from './vector';

/** In texels: how far off its surface a point is tested. */
const NORMAL_OFFSET: f32 = 0.5;
const MIN_COSINE: f32 = 0.15;
const MIN_TEXEL: f32 = 1e-3;

/** A stored height of this is the middle of the scene, and 0 is below all of it. */
const MIDDLE: f32 = 32767.5;

// Four axes are tested at once. Each of these is one `Lanes` of their group.
/** The unit vector along the axis, with the width of a texel in w. */
const ALONG = 0;
/** Planes whose values are a point's place in the map. */
const ACROSS = 1;
const DOWN = 2;
/** The map's width, its height, and its offset in texels. */
const SIZE = SKY_SIZE_LANES;
/** The radiance of the environment at the axis's end, and at its start. */
const AHEAD = 4;
const BEHIND = 5;

const SUMS_BYTES = 4 * 64;
export const LOOK_BYTES = SUMS_BYTES + SKY_AXES * 8;

/** What a point sees of the environment. */
@unmanaged
export class SkyView {
  /** Cosine-weighted radiance: of the directions that are open, and of all. */
  open: v128;
  whole: v128;
  /** The cosine-weighted share of directions that is blocked, split among +X, +Y and +Z, and among their opposites. */
  blockedAhead: v128;
  blockedBehind: v128;
  /** The share of a lobe about the reflected direction that is open. */
  lobe: f32;
}

/** @shared */
@unmanaged
export class SkyMaps {
  groups: usize;
  /** For each axis, two u16 in each texel: the greatest height along it, and the greatest against it. */
  heights: usize;
  /** The room that one map has. A multiple of 4. */
  mapTexels: i32;
  /** A vector for each axis. */
  axes: usize;

  static groupBytes(): usize {
    return (SKY_AXES / 4) * SKY_GROUP_LANES * offsetof<Lanes>();
  }

  @inline
  private lanes(group: i32, which: i32): Lanes {
    return at<Lanes>(this.groups, group * SKY_GROUP_LANES + which);
  }

  private set(axis: i32, which: i32, value: v128): void {
    this.lanes(axis >> 2, which).setLane(axis & 3, value);
  }

  @inline
  axis(index: i32): v128 {
    return v128.load(this.axes + index * 16);
  }

  setRadiance(axis: i32, ahead: v128, behind: v128): void {
    this.set(axis, AHEAD, ahead);
    this.set(axis, BEHIND, behind);
  }

  /** `scratch` has room for a vector for each vertex. */
  draw(axis: i32, occluders: Occluders, scratch: usize): void {
    const along = this.axis(axis);
    const across = unit(cross(along, f32x4(0, 1, 0, 0)));
    const down = cross(along, across);
    const turn = changetype<Lanes>(scratch);
    turn.transpose(across, down, along, all(0));
    const x = turn.x;
    const y = turn.y;
    const z = turn.z;
    let least = all(Infinity);
    let greatest = all(-Infinity);
    for (let i = 0; i < occluders.vertexCount; i++) {
      const place = combine(x, y, z, occluders.vertex(i));
      least = atMost(least, place);
      greatest = atLeast(greatest, place);
      v128.store(scratch + i * 16, place);
    }

    // The finest texel at which the map fits, with a border of empty ones.
    const extent = sub(greatest, least);
    const wide = scalar(extent);
    const high = scalar(second(extent));
    const room = f32(this.mapTexels - 40);
    const border: f32 = 5 * wide + 8 * high;
    const texel = max<f32>((border + sqrt<f32>(border * border + 4 * room * wide * high)) / (2 * room), MIN_TEXEL);
    const width = (i32(wide / texel) + 8) & -4;
    const height = i32(high / texel) + 5;
    const scale = f32x4(1 / texel, 1 / texel, f32(SKY_HEIGHT_SCALE), 0);
    const shift = sub(f32x4(2, 2, MIDDLE, 0), mul(least, f32x4(1 / texel, 1 / texel, 0, 0)));
    this.set(axis, ALONG, f32x4.replace_lane(along, 3, texel));
    this.set(axis, ACROSS, f32x4.replace_lane(mul(across, all(1 / texel)), 3, scalar(shift)));
    this.set(axis, DOWN, f32x4.replace_lane(mul(down, all(1 / texel)), 3, scalar(second(shift))));
    this.set(axis, SIZE, f32x4(f32(width), f32(height), f32(axis * this.mapTexels), 0));

    const map = this.heights + usize(axis * this.mapTexels) * 4;
    memory.fill(map, 0, this.mapTexels * 4);
    for (let i = 0; i < occluders.vertexCount; i++)
      v128.store(scratch + i * 16, add(mul(v128.load(scratch + i * 16), scale), shift));
    for (let i = 0; i < occluders.triangleCount; i++) {
      const triangle = at<Occluder>(occluders.triangles, i);
      drawOccluder(
        map,
        width,
        v128.load(scratch + triangle.a * 16),
        v128.load(scratch + triangle.b * 16),
        v128.load(scratch + triangle.c * 16),
      );
    }
  }

  /** For four axes: how blocked the end is that `cosine` says the normal leans to. */
  @inline
  private blocked(group: i32, origin: v128, normal: v128, cosine: v128): v128 {
    const along = this.lanes(group, ALONG);
    const across = this.lanes(group, ACROSS);
    const down = this.lanes(group, DOWN);
    const size = this.lanes(group, SIZE);
    const texel = along.w;
    const offset = mul(texel, all(NORMAL_OFFSET));
    const leanAcross = across.dotAll(normal);
    const leanDown = down.dotAll(normal);
    const x = atMost(
      atLeast(add(add(across.dotAll(origin), across.w), mul(leanAcross, offset)), all(0)),
      sub(size.x, all(1.01)),
    );
    const y = atMost(
      atLeast(add(add(down.dotAll(origin), down.w), mul(leanDown, offset)), all(0)),
      sub(size.y, all(1.01)),
    );
    const column = f32x4.floor(x);
    const row = f32x4.floor(y);
    const right = sub(x, column);
    const lower = sub(y, row);

    // The height of the point's own plane at each of the four texels, in texels.
    const steepness = div(f32x4.neg(texel), atLeast(f32x4.abs(cosine), all(MIN_COSINE)));
    const slopeAcross = mul(leanAcross, steepness);
    const slopeDown = mul(leanDown, steepness);
    const perStep = div(all(1 / f32(SKY_HEIGHT_SCALE)), texel);
    const stored = add(mul(timesSign(along.dotAll(origin), cosine), all(f32(SKY_HEIGHT_SCALE))), all(MIDDLE));
    const height = add(mul(stored, perStep), mul(f32x4.abs(cosine), all(NORMAL_OFFSET)));
    const corner = sub(height, add(mul(slopeAcross, right), mul(slopeDown, lower)));

    // Two bytes on for the other end, so that the low half of each word is the height wanted.
    const texels = i32x4.shl(toWhole(add(add(mul(row, size.x), column), size.z)), 2);
    const offsets = i32x4.add(texels, i32x4.shl(i32x4.shr_u(cosine, 31), 1));
    const top = this.blockedAlong(offsets, perStep, corner, slopeAcross, right);
    const below = i32x4.add(offsets, i32x4.shl(toWhole(size.x), 2));
    return mix(top, this.blockedAlong(below, perStep, add(corner, slopeDown), slopeAcross, right), lower);
  }

  @inline
  private blockedAlong(offsets: v128, perStep: v128, height: v128, slope: v128, right: v128): v128 {
    const heights = this.heights;
    const ab = pairs(heights + i32x4.extract_lane(offsets, 0), heights + i32x4.extract_lane(offsets, 1));
    const cd = pairs(heights + i32x4.extract_lane(offsets, 2), heights + i32x4.extract_lane(offsets, 3));
    const left = blockedBy(firsts(ab, cd), perStep, height);
    return mix(left, blockedBy(seconds(ab, cd), perStep, add(height, slope)), right);
  }

  /** The share of all directions in which a point in free space sees the environment. */
  skyView(position: v128): f32 {
    let sum = all(0);
    for (let group = 0; group < SKY_AXES / 4; group++) {
      for (let sign: f32 = -1; sign <= 1; sign += 2) sum = add(sum, this.blocked(group, position, all(0), all(sign)));
    }
    return 1 - scalar(sumOfFour(sum)) / f32(SKY_AXES * 2);
  }

  /** `scratch` is `LOOK_BYTES` long. Returns whether anything is in the way. If not, `view` is filled in only when `always` is set. */
  look(origin: v128, normal: v128, reflected: v128, always: bool, scratch: usize, view: SkyView): bool {
    let isBlocked = all(0);
    for (let group = 0; group < SKY_AXES / 4; group++) {
      const cosine = this.lanes(group, ALONG).dotAll(normal);
      const blocked = this.blocked(group, origin, normal, cosine);
      v128.store(scratch + group * 32, cosine, SUMS_BYTES);
      v128.store(scratch + group * 32, blocked, SUMS_BYTES + 16);
      isBlocked = v128.or(isBlocked, blocked);
    }
    if (always || v128.any_true(isBlocked)) this.sum(reflected, scratch, view);
    return v128.any_true(isBlocked);
  }

  private sum(reflected: v128, sums: usize, view: SkyView): void {
    for (let offset = 0; offset < SUMS_BYTES; offset += 16) v128.store(sums + offset, all(0));
    const open = at<Lanes>(sums, 0);
    const whole = at<Lanes>(sums, 1);
    const blockedEven = at<Lanes>(sums, 2);
    const blockedOdd = at<Lanes>(sums, 3);
    for (let group = 0; group < SKY_AXES / 4; group++) {
      const along = this.lanes(group, ALONG);
      const cosine = v128.load(sums + group * 32, SUMS_BYTES);
      const blocked = v128.load(sums + group * 32, SUMS_BYTES + 16);
      const weight = f32x4.abs(cosine);
      const lost = mul(weight, blocked);
      const kept = sub(weight, lost);

      const isAhead = f32x4.gt(cosine, all(0));
      const ahead = this.lanes(group, AHEAD);
      const behind = this.lanes(group, BEHIND);
      const red = choose(isAhead, ahead.x, behind.x);
      const green = choose(isAhead, ahead.y, behind.y);
      const blue = choose(isAhead, ahead.z, behind.z);
      open.set(add(open.x, mul(red, kept)), add(open.y, mul(green, kept)), add(open.z, mul(blue, kept)));
      whole.set(add(whole.x, mul(red, weight)), add(whole.y, mul(green, weight)), add(whole.z, mul(blue, weight)));
      whole.w = add(whole.w, weight);

      const x = mul(square(along.x), lost);
      const y = mul(square(along.y), lost);
      const z = mul(square(along.z), lost);
      blockedEven.set(add(blockedEven.x, x), add(blockedEven.y, y), add(blockedEven.z, z));
      blockedOdd.set(
        add(blockedOdd.x, timesSign(x, mul(along.x, cosine))),
        add(blockedOdd.y, timesSign(y, mul(along.y, cosine))),
        add(blockedOdd.z, timesSign(z, mul(along.z, cosine))),
      );

      // It fades towards the horizon, where an axis changes ends.
      const near = atLeast(timesSign(along.dotAll(reflected), cosine), all(0));
      const lobe = mul(square(square(square(near))), atMost(weight, all(0.2)));
      blockedEven.w = add(blockedEven.w, lobe);
      blockedOdd.w = add(blockedOdd.w, mul(lobe, oneMinus(blocked)));
    }
    const totals = whole.total();
    const scale = div(all(1), v128.shuffle<f32>(totals, totals, 3, 3, 3, 3));
    const even = blockedEven.total();
    const odd = blockedOdd.total();
    view.open = mul(open.total(), scale);
    view.whole = mul(totals, scale);
    view.blockedAhead = mul(add(even, odd), mul(scale, all(0.5)));
    view.blockedBehind = mul(sub(even, odd), mul(scale, all(0.5)));
    view.lobe = (f32x4.extract_lane(odd, 3) + 1e-9) / (f32x4.extract_lane(even, 3) + 1e-9);
  }
}

/** A point of the ground may lie below even an empty texel. */
function blockedBy(words: v128, perStep: v128, height: v128): v128 {
  const stored = mul(f32x4.convert_i32x4_s(v128.and(words, i32x4.splat(0xffff))), perStep);
  return saturate(atMost(sub(stored, height), stored));
}
