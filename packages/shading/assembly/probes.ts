// Occlusion costs far more than the rest of shading, and mostly varies slowly. So it is measured on a lattice of the
// picture, and a point takes it from those of the four probes around it that lie on a like surface. Ward, Rubinstein and
// Clear, "A ray tracing solution for diffuse interreflection", 1988.

import { Camera } from './camera';
import { Lighting } from './lighting';
import { at, pairs } from './memory';
import { measureAmbient, measureShadows, Occlusion } from './occlusion';
import { Surface } from './surface';
import {
  add,
  all,
  atLeast,
  atMost,
  div,
  dot,
  first,
  fourth,
  mul,
  oneMinus,
  reflect,
  root,
  saturate,
  scalar,
  second,
  square,
  sub,
  sumOfFour,
  third,
  toWhole,
} from './vector';

/** Probes whose normals are further apart than this cosine tell nothing of each other. */
const MIN_COSINE: f32 = 0.7;

const BLUR_TAPS = 5;
const BLUR_STEP = 2;
const MAX_BEND: f32 = 0.12;

/** How far ambient occlusion looks within a room, as a share of the picture's size. */
const ROOM_REACH: f32 = 0.08;
const ROOM_TAPS = 48;

/** @shared */
@unmanaged
export class Probes {
  /** From pixels to the lattice: the scale across and down, and the offset. */
  toLattice: v128;
  columns: i32;
  rows: i32;
  /** Six zeroed planes of f32: x, y and z of the position, and of the normal, which is 0 where there is no surface. */
  planes: usize;
  planeBytes: i32;
  /** An array of `Occlusion`. Both have a border of one probe. */
  values: usize;

  @inline
  private get stride(): i32 {
    return this.columns + 2;
  }

  @inline
  private indexOf(column: i32, row: i32): i32 {
    return (row + 1) * this.stride + column + 1;
  }

  private setVector(plane: i32, index: i32, v: v128): void {
    const address = this.planes + plane * this.planeBytes + index * 4;
    v128.store32_lane(address, v, 0);
    v128.store32_lane(address + this.planeBytes, v, 1);
    v128.store32_lane(address + 2 * this.planeBytes, v, 2);
  }

  private vector(plane: i32, index: i32): v128 {
    const address = this.planes + plane * this.planeBytes + index * 4;
    return f32x4(load<f32>(address), load<f32>(address + this.planeBytes), load<f32>(address + 2 * this.planeBytes), 0);
  }

  /** Where a probe is, in pixels. */
  @inline
  placeOf(column: i32, row: i32): v128 {
    const toLattice = this.toLattice;
    return div(sub(f32x4(f32(column), f32(row), 0, 0), v128.shuffle<i64>(toLattice, toLattice, 1, 1)), toLattice);
  }

  measure(lighting: Lighting, camera: Camera, surface: Surface, column: i32, row: i32, scratch: usize): void {
    const index = this.indexOf(column, row);
    const out = at<Occlusion>(this.values, index);
    const origin = surface.rayOrigin;
    const normal = surface.planeNormal;
    this.setVector(0, index, surface.position);
    this.setVector(3, index, surface.normal);
    out.shadows = all(1);
    measureAmbient(lighting, origin, normal, reflect(camera.towardsEye(origin), surface.normal), scratch, out);
    measureShadows(lighting, origin, normal, out);
  }

  /** For four probes side by side: how alike they are to the four at another index, from 0 to 1. */
  @inline
  private likeness(index: i32, other: i32, perLength: v128): v128 {
    let cosine = all(0);
    let step = all(0);
    for (let axis = 0, own = this.planes + index * 4, theirs = this.planes + other * 4; axis < 3; axis++) {
      const normal = v128.load(own + (3 + axis) * this.planeBytes);
      const otherNormal = v128.load(theirs + (3 + axis) * this.planeBytes);
      const offset = sub(v128.load(theirs + axis * this.planeBytes), v128.load(own + axis * this.planeBytes));
      cosine = add(cosine, mul(normal, otherNormal));
      step = add(step, mul(offset, add(normal, otherNormal)));
    }
    return mul(saturate(mul(sub(cosine, all(0.9)), all(10))), saturate(oneMinus(mul(f32x4.abs(step), perLength))));
  }

  /**
   * A few directions leave faint overlapping shadows, which this blurs along a row or a column. Probes count in opposite
   * pairs, so that an even gradient stays as it is, and a crease or an edge stops the blur on both sides.
   */
  smoothRow(camera: Camera, row: i32, isAcross: bool, from: usize, to: usize, scratch: usize): void {
    const step = (isAcross ? 1 : this.stride) * BLUR_STEP;
    for (let column = 0; column < this.columns; column += 4) {
      const room = isAcross ? min(column, this.columns - 4 - column) : min(row, this.rows - 1 - row);
      const taps = min(BLUR_TAPS, room / BLUR_STEP);
      const index = this.indexOf(column, row);
      const address = this.planes + index * 4;
      const bytes = this.planeBytes;
      const isEmpty = f32x4.eq(
        v128.or(
          v128.or(v128.load(address + 3 * bytes), v128.load(address + 4 * bytes)),
          v128.load(address + 5 * bytes),
        ),
        all(0),
      );
      if (i32x4.all_true(isEmpty)) continue;
      const size = camera.pixelSize;
      const pixel = add(
        add(mul(v128.load(address), first(size)), mul(v128.load(address + bytes), second(size))),
        add(mul(v128.load(address + 2 * bytes), third(size)), fourth(size)),
      );
      const perLength = div(first(this.toLattice), atLeast(mul(pixel, all(2)), all(1e-20)));
      let weight = all(1);
      for (let tap = 1; tap <= taps; tap++) {
        const alike = atMost(
          this.likeness(index, index - tap * step, perLength),
          this.likeness(index, index + tap * step, perLength),
        );
        weight = atMost(weight, mul(alike, all(1 - f32(tap * tap) / f32((BLUR_TAPS + 1) * (BLUR_TAPS + 1)))));
        v128.store(scratch + tap * 16, weight);
      }
      for (let lane = 0; lane < min(4, this.columns - column); lane++) {
        this.smooth(at<Occlusion>(from, index + lane), at<Occlusion>(to, index + lane), step, taps, scratch + lane * 4);
      }
    }
  }

  @inline
  private smooth(own: Occlusion, out: Occlusion, step: i32, taps: i32, weights: usize): void {
    let diffuse = all(0);
    let specular = all(0);
    let sum = all(1);
    for (let tap = 1; tap <= taps && load<f32>(weights + tap * 16) > 0; tap++) {
      const a = at<Occlusion>(changetype<usize>(own), -tap * step);
      const b = at<Occlusion>(changetype<usize>(own), tap * step);
      const bend = sub(add(a.diffuse, b.diffuse), add(own.diffuse, own.diffuse));
      // A sharper turn than two directions could make is a real one.
      const weight = mul(
        v128.load32_splat(weights + tap * 16),
        saturate(sub(all(2), mul(f32x4.abs(fourth(bend)), all(1 / MAX_BEND)))),
      );
      diffuse = add(diffuse, mul(bend, weight));
      specular = add(specular, mul(sub(add(a.specular, b.specular), add(own.specular, own.specular)), weight));
      sum = add(sum, add(weight, weight));
    }
    const scale = div(all(1), sum);
    out.diffuse = add(own.diffuse, mul(diffuse, scale));
    out.specular = add(own.specular, mul(specular, scale));
  }

  /** The mean share of the sky's light that the probes get. */
  openness(): f32 {
    let sum: f32 = 0;
    let count: f32 = 0;
    for (let index = 0; index < this.stride * (this.rows + 2); index++) {
      if (!v128.any_true(this.vector(3, index))) continue;
      sum += f32x4.extract_lane(at<Occlusion>(this.values, index).diffuse, 3);
      count++;
    }
    return count ? sum / count : 1;
  }

  /** The sky maps know only the outside of a room. Within it, the probes around one say how shut in it is (SSAO). */
  measureRoom(camera: Camera, column: i32, row: i32): void {
    const index = this.indexOf(column, row);
    const position = this.vector(0, index);
    const normal = this.vector(3, index);
    if (!v128.any_true(normal)) return;
    const reach = ROOM_REACH * sqrt(f32(this.columns * this.rows));
    const range: f32 = (3 * reach * scalar(camera.pixelSizeAt(position))) / scalar(this.toLattice);
    let sum: f32 = 0;
    let x: f32 = 1;
    let y: f32 = 0;
    for (let tap = 0; tap < ROOM_TAPS; tap++) {
      // Each tap is turned from the last by the golden angle.
      const turned: f32 = -0.7373689 * x - 0.6754903 * y;
      y = 0.6754903 * x - 0.7373689 * y;
      x = turned;
      const radius: f32 = 1 + (reach * f32(tap)) / f32(ROOM_TAPS);
      const other = this.indexOf(
        min(max(column + i32(nearest(x * radius)), 0), this.columns - 1),
        min(max(row + i32(nearest(y * radius)), 0), this.rows - 1),
      );
      const offset = sub(this.vector(0, other), position);
      const distance = scalar(root(dot(offset, offset)));
      if (!v128.any_true(this.vector(3, other)) || !(distance > 0)) continue;
      sum += max<f32>(scalar(dot(offset, normal)) / distance - 0.1, 0) * max<f32>(1 - distance / range, 0);
    }
    const out = at<Occlusion>(this.values, index);
    out.shadows = f32x4.replace_lane(out.shadows, 3, max<f32>(1 - (2.5 * sum) / f32(ROOM_TAPS), 0.3));
  }

  /** Of the four probes from `index`: upper left, upper right, lower left and lower right. */
  @inline
  private corners(plane: i32, index: i32): v128 {
    const address = this.planes + plane * this.planeBytes + index * 4;
    return pairs(address, address + this.stride * 4);
  }

  /**
   * Returns −1 if no probe is like the point. Otherwise it fills in `out`, and returns a bit for each key light whose
   * shadow changes too fast there to be interpolated.
   */
  @inline
  interpolate(lighting: Lighting, camera: Camera, surface: Surface, out: Occlusion): i32 {
    const toLattice = this.toLattice;
    const pixel = v128.load64_zero(changetype<usize>(surface), offsetof<Surface>('x'));
    // The border makes every place positive.
    const place = add(mul(pixel, toLattice), add(v128.shuffle<i64>(toLattice, toLattice, 1, 1), all(1)));
    const corner = f32x4.floor(place);
    const whole = toWhole(corner);
    const index = i32x4.extract_lane(whole, 1) * this.stride + i32x4.extract_lane(whole, 0);
    const fraction = sub(place, corner);
    const both = v128.shuffle<f32>(oneMinus(fraction), fraction, 0, 4, 1, 5);
    const bilinear = mul(v128.shuffle<f32>(both, both, 0, 1, 0, 1), v128.shuffle<f32>(both, both, 2, 2, 3, 3));

    const position = surface.position;
    const normal = surface.normal;
    const nx = this.corners(3, index);
    const ny = this.corners(4, index);
    const nz = this.corners(5, index);
    const cosine = add(add(mul(nx, first(normal)), mul(ny, second(normal))), mul(nz, third(normal)));
    // Along the mean of the two normals, two points of one sphere or plane are level.
    const x = mul(sub(this.corners(0, index), first(position)), add(nx, first(normal)));
    const y = mul(sub(this.corners(1, index), second(position)), add(ny, second(normal)));
    const z = mul(sub(this.corners(2, index), third(position)), add(nz, third(normal)));
    const step = div(mul(f32x4.abs(add(add(x, y), z)), first(toLattice)), mul(camera.pixelSizeAt(position), all(1.5)));
    const likeness = mul(atLeast(sub(cosine, all(MIN_COSINE)), all(0)), saturate(oneMinus(step)));
    let weights = mul(add(bilinear, all(0.01)), likeness);
    const sum = sumOfFour(weights);
    if (!(scalar(sum) > 0.001)) return -1;
    weights = div(weights, sum);

    const a = at<Occlusion>(this.values, index);
    const b = at<Occlusion>(this.values, index + 1);
    const c = at<Occlusion>(this.values, index + this.stride);
    const d = at<Occlusion>(this.values, index + this.stride + 1);
    out.diffuse = Probes.weigh(a.diffuse, b.diffuse, c.diffuse, d.diffuse, weights);
    out.specular = Probes.weigh(a.specular, b.specular, c.specular, d.specular, weights);
    const mean = (out.shadows = Probes.weigh(a.shadows, b.shadows, c.shadows, d.shadows, weights));
    const variance = sub(
      Probes.weigh(square(a.shadows), square(b.shadows), square(c.shadows), square(d.shadows), weights),
      square(mean),
    );
    return i32x4.bitmask(f32x4.gt(variance, lighting.shadowTolerance));
  }

  @inline
  private static weigh(a: v128, b: v128, c: v128, d: v128, weights: v128): v128 {
    return add(
      add(mul(a, first(weights)), mul(b, second(weights))),
      add(mul(c, third(weights)), mul(d, fourth(weights))),
    );
  }
}
