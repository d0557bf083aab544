// Occlusion costs far more than the rest of shading, and mostly varies slowly. So it is measured on a lattice of the
// picture, and a point takes it from those of the four probes around it that lie on a like surface. Ward, Rubinstein and
// Clear, "A ray tracing solution for diffuse interreflection", 1988.

import { Camera } from './camera';
import { Lighting } from './lighting';
import { at, pairs } from './memory';
import { measureAmbient, measureShadows, Occlusion } from './occlusion';
import { SurfacePoint } from './point';
import { Surface } from './surface';
import {
  add,
  all,
  atLeast,
  div,
  first,
  fourth,
  mul,
  oneMinus,
  reflect,
  scalar,
  second,
  square,
  sub,
  sumOfFour,
  third,
  toWhole,
} from './vector';

export const NO_PROBE = -1;

const MIN_WEIGHT: f32 = 0.001;

/** How far a sun's shadow may vary between neighbouring probes, and still be interpolated. */
const SHADOW_TOLERANCE: f32 = 0.015;

/** Probes whose normals are further apart than this cosine tell nothing of each other. */
const MIN_COSINE: f32 = 0.7;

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
  get stride(): i32 {
    return this.columns + 2;
  }

  @inline
  indexOf(column: i32, row: i32): i32 {
    return (row + 1) * this.stride + column + 1;
  }

  private setVector(plane: i32, index: i32, v: v128): void {
    const address = this.planes + plane * this.planeBytes + index * 4;
    v128.store32_lane(address, v, 0);
    v128.store32_lane(address + this.planeBytes, v, 1);
    v128.store32_lane(address + 2 * this.planeBytes, v, 2);
  }

  vector(plane: i32, index: i32): v128 {
    const address = this.planes + plane * this.planeBytes + index * 4;
    return f32x4(load<f32>(address), load<f32>(address + this.planeBytes), load<f32>(address + 2 * this.planeBytes), 0);
  }

  /** One of the planes, for four probes side by side. */
  @inline
  lanes(plane: i32, index: i32): v128 {
    return v128.load(this.planes + plane * this.planeBytes + index * 4);
  }

  /** Where a probe is, in pixels. */
  @inline
  placeOf(column: i32, row: i32): v128 {
    const toLattice = this.toLattice;
    return div(sub(f32x4(f32(column), f32(row), 0, 0), v128.shuffle<i64>(toLattice, toLattice, 1, 1)), toLattice);
  }

  measure(lighting: Lighting, camera: Camera, point: SurfacePoint, column: i32, row: i32, scratch: usize): void {
    const index = this.indexOf(column, row);
    const out = at<Occlusion>(this.values, index);
    const origin = point.rayOrigin;
    const normal = point.planeNormal;
    this.setVector(0, index, point.position);
    this.setVector(3, index, point.normal);
    out.shadows = all(1);
    measureAmbient(lighting, origin, normal, reflect(camera.towardsEye(origin), point.normal), scratch, out);
    measureShadows(lighting, origin, normal, out);
  }

  /** The mean share of the sky's light that the probes get. */
  skyView(): f32 {
    let sum: f32 = 0;
    let count: f32 = 0;
    for (let index = 0; index < this.stride * (this.rows + 2); index++) {
      if (!v128.any_true(this.vector(3, index))) continue;
      sum += f32x4.extract_lane(at<Occlusion>(this.values, index).diffuse, 3);
      count++;
    }
    return count ? sum / count : 1;
  }

  /** Of the four probes from `index`: upper left, upper right, lower left and lower right. */
  @inline
  private corners(plane: i32, index: i32): v128 {
    const address = this.planes + plane * this.planeBytes + index * 4;
    return pairs(address, address + this.stride * 4);
  }

  /**
   * For one of the surface's points, at a place in the picture. Returns `NO_PROBE` if none is like it. Otherwise it fills in
   * `out`, and returns a bit for each key light whose shadow changes too fast there to be interpolated.
   */
  interpolate(lighting: Lighting, surface: Surface, lane: i32, x: f32, y: f32, pixelSize: f32, out: Occlusion): i32 {
    const toLattice = this.toLattice;
    // The border makes every place positive.
    const place = add(
      mul(f32x4.replace_lane(all(x), 1, y), toLattice),
      add(v128.shuffle<i64>(toLattice, toLattice, 1, 1), all(1)),
    );
    const corner = f32x4.floor(place);
    const whole = toWhole(corner);
    const stride = this.stride;
    const index = i32x4.extract_lane(whole, 1) * stride + i32x4.extract_lane(whole, 0);
    const fraction = sub(place, corner);
    const both = v128.shuffle<f32>(oneMinus(fraction), fraction, 0, 4, 1, 5);
    const bilinear = mul(v128.shuffle<f32>(both, both, 0, 1, 0, 1), v128.shuffle<f32>(both, both, 2, 2, 3, 3));

    // A lane for each probe. Along the mean of two normals, two points of one sphere or plane are level.
    let cosine = all(0);
    let step = all(0);
    for (let axis = 0; axis < 3; axis++) {
      const normal = surface.normal.splat(axis, lane);
      const theirs = this.corners(3 + axis, index);
      cosine = add(cosine, mul(theirs, normal));
      step = add(step, mul(sub(this.corners(axis, index), surface.position.splat(axis, lane)), add(theirs, normal)));
    }
    const level = atLeast(oneMinus(mul(f32x4.abs(step), all(scalar(toLattice) / (1.5 * pixelSize)))), all(0));
    let weights = mul(add(bilinear, all(0.01)), mul(atLeast(sub(cosine, all(MIN_COSINE)), all(0)), level));
    const sum = sumOfFour(weights);
    if (!(scalar(sum) > MIN_WEIGHT)) return NO_PROBE;
    weights = div(weights, sum);

    const a = at<Occlusion>(this.values, index);
    const b = at<Occlusion>(changetype<usize>(a), 1);
    const c = at<Occlusion>(changetype<usize>(a), stride);
    const d = at<Occlusion>(changetype<usize>(c), 1);
    out.diffuse = Probes.weigh(a.diffuse, b.diffuse, c.diffuse, d.diffuse, weights);
    out.specular = Probes.weigh(a.specular, b.specular, c.specular, d.specular, weights);
    const mean = (out.shadows = Probes.weigh(a.shadows, b.shadows, c.shadows, d.shadows, weights));
    if (!lighting.sharpShadows) return 0;
    const squares = Probes.weigh(square(a.shadows), square(b.shadows), square(c.shadows), square(d.shadows), weights);
    return (
      i32x4.bitmask(f32x4.gt(sub(squares, square(mean)), all(SHADOW_TOLERANCE * SHADOW_TOLERANCE))) &
      lighting.sharpShadows
    );
  }

  @inline
  private static weigh(a: v128, b: v128, c: v128, d: v128, weights: v128): v128 {
    return add(
      add(mul(a, first(weights)), mul(b, second(weights))),
      add(mul(c, third(weights)), mul(d, fourth(weights))),
    );
  }
}
