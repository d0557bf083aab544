// What is seen through glass that bends or blurs: a picture of the opaque scene, and past its edges the environment.

import { MIN_BLURRING_ROUGHNESS } from '../src/layout';
import { f0OfIor, schlick } from './brdf';
import { Camera, Matrix } from './camera';
import { Grid, placeOf } from './grid';
import { prefilteredAt } from './light-indirect';
import { Lighting } from './lighting';
import { at } from './memory';
import { SurfacePoint } from './point';
import { Material } from './scene';
import {
  add,
  all,
  atLeast,
  atMost,
  div,
  dot,
  exp2,
  fourth,
  logarithm,
  mix,
  mul,
  oneMinus,
  root,
  saturate,
  scalar,
  smoothstep,
  square,
  sub,
  third,
  toWhole,
  unit,
  withFourth,
} from './vector';

const DILATION = 2;
const STEPS = 24;
const REFINEMENTS = 6;

/** In shading space: the longest ray, and how far behind rough glass things are taken to be. */
const REACH: f32 = 2.2;
const BLUR_DISTANCE: f32 = 0.4;

/** @shared */
@unmanaged
export class Backdrop {
  /** Shading space to its homogeneous unit square, with the distance along the camera's axis in z. */
  toSquare: Matrix;
  /** An array of `Grid`, each half the size of the last: radiance and alpha, premultiplied. */
  levels: usize;
  levelCount: i32;
  /** For each node of the first level. They reach a little past each outline, whose colour fades there. */
  depths: usize;

  /** Takes a row of the Z-buffer's depths. */
  dilateRow(from: usize, row: i32): void {
    const size = toWhole(at<Grid>(this.levels, 0).size);
    const last = i32x4.extract_lane(size, 0);
    for (let column = 0; column <= last; column++) {
      let depth = load<f32>(from + (row * (last + 1) + column) * 4);
      for (let i = 0; i < 4 && !depth; i++) {
        const x = min(max(column + (i & 1 ? DILATION : -DILATION), 0), last);
        const y = min(max(row + (i & 2 ? DILATION : -DILATION), 0), i32x4.extract_lane(size, 1));
        depth = load<f32>(from + (y * (last + 1) + x) * 4);
      }
      store<f32>(this.depths + (row * (last + 1) + column) * 4, depth);
    }
  }

  /** Makes a row of a level from the level before. */
  blurRow(level: i32, row: i32): void {
    const from = at<Grid>(this.levels, level - 1);
    const to = at<Grid>(this.levels, level);
    const step = div(all(0.75), atLeast(from.size, all(1)));
    for (let column = 0; column <= i32(scalar(to.size)); column++) {
      const place = div(f32x4(f32(column), f32(row), 0, 0), atLeast(to.size, all(1)));
      let sum = all(0);
      for (let i = 0; i < 4; i++)
        sum = add(sum, from.sample(saturate(add(place, mul(step, f32x4(i & 1 ? 1 : -1, i & 2 ? 1 : -1, 0, 0))))));
      v128.store(to.node(column, row), mul(sum, all(0.25)));
    }
  }

  /** x and y on the square, and the distance in z. */
  @inline
  placeOf(position: v128): v128 {
    const point = this.toSquare.point(position);
    return v128.shuffle<f32>(saturate(div(point, atLeast(fourth(point), all(1e-9)))), point, 0, 1, 6, 7);
  }

  /** How far a point lies behind the surface that is seen where it is. */
  private behind(position: v128, unit: f32): f32 {
    const place = this.placeOf(position);
    const size = at<Grid>(this.levels, 0).size;
    const node = toWhole(mul(place, size));
    const depth = load<f32>(
      this.depths + (i32x4.extract_lane(node, 1) * (i32(scalar(size)) + 1) + i32x4.extract_lane(node, 0)) * 4,
    );
    return depth ? scalar(third(place)) - depth * unit : -1;
  }

  /** How far along a ray a surface is met, or −1. */
  trace(origin: v128, direction: v128, unit: f32): f32 {
    let last: f32 = 0;
    let wasBehind = false;
    for (let step = 0; step <= STEPS; step++) {
      const distance = (REACH * f32(step * step)) / f32(STEPS * STEPS);
      const isBehind = this.behind(add(origin, mul(direction, all(distance))), unit) > 0;
      if (isBehind && !wasBehind) {
        let far = distance;
        for (let i = 0, near = last; i < REFINEMENTS; i++) {
          const middle = (near + far) / 2;
          if (this.behind(add(origin, mul(direction, all(middle))), unit) > 0) far = middle;
          else near = middle;
        }
        // Otherwise the ray has only passed behind something nearer.
        if (this.behind(add(origin, mul(direction, all(far))), unit) < (step ? 0.1 : 0.25)) return far;
      }
      wasBehind = isBehind;
      last = distance;
    }
    return -1;
  }

  /** `radius` is on the square. */
  sample(place: v128, radius: f32): v128 {
    const nodes = atLeast(all(radius * scalar(at<Grid>(this.levels, 0).size)), all(1));
    const level = atMost(logarithm(nodes), all(f32(this.levelCount) - 1.001));
    const index = i32(scalar(level));
    const sharper = at<Grid>(this.levels, index).sample(place);
    return mix(sharper, at<Grid>(this.levels, index + 1).sample(place), sub(level, all(f32(index))));
  }
}

/** Snell's law, for a ray that meets the side that the normal is on. Past the critical angle it grazes the surface. */
function refract(direction: v128, normal: v128, ratio: f32): v128 {
  const along = dot(normal, direction);
  const beyond = root(atLeast(oneMinus(mul(oneMinus(square(along)), all(ratio * ratio))), all(0)));
  return unit(sub(mul(direction, all(ratio)), mul(normal, add(mul(along, all(ratio)), beyond))));
}

/** A ray's way through a transmissive surface. */
@unmanaged
export class Passage {
  exit: v128;
  direction: v128;
  /** The share of light that survives the volume, and its far side. */
  transmittance: v128;
  /** 0 for a sheet or a slab, and 1 for a ball. */
  roundness: f32;

  /** The volume is taken to be a slab where the face is flat, and a ball where it curves as one of its thickness would. */
  cross(camera: Camera, point: SurfacePoint, normal: v128, toEye: v128, thickness: f32): void {
    const material = point.face.batch.material;
    this.exit = point.position;
    this.direction = f32x4.neg(toEye);
    this.transmittance = all(1);
    this.roundness = 0;
    if (!(thickness > 0)) return;

    const ior = max<f32>(material.ior, 1);
    const inside = refract(this.direction, normal, 1 / ior);
    const cosine = atLeast(f32x4.neg(dot(normal, inside)), all(0.1));
    const roundness = saturate(all(0.5 * point.face.curvature * thickness));
    this.roundness = scalar(roundness);
    const length = mul(all(thickness), mix(div(all(1), cosine), cosine, roundness));
    const farNormal = unit(mix(normal, sub(f32x4.neg(normal), mul(inside, add(cosine, cosine))), roundness));
    this.exit = add(this.exit, mul(inside, length));
    this.direction = refract(inside, farNormal, ior);
    const reflected = mix(f0OfIor(all(ior), all(1)), all(1), schlick(saturate(dot(normal, toEye))));
    this.transmittance = mul(
      attenuation(material, scalar(length) / camera.unit),
      oneMinus(mul(reflected, saturate(all(material.specular)))),
    );
  }

  /** The radiance from behind, with the share that the page shows through in the fourth lane. */
  look(backdrop: Backdrop, lighting: Lighting, camera: Camera, toEye: v128, roughness: f32): v128 {
    const isRough = roughness > MIN_BLURRING_ROUGHNESS;
    const distance = isRough ? BLUR_DISTANCE : backdrop.trace(this.exit, this.direction, camera.unit);
    let seen = all(0);
    if (distance >= 0) {
      const hit = add(this.exit, mul(this.direction, all(distance)));
      const pixels: f32 = (0.5 * roughness * roughness * distance) / scalar(camera.pixelSizeAt(this.exit));
      seen = backdrop.sample(backdrop.placeOf(hit), (pixels + this.roundness) / f32(camera.width));
    }
    // A ray that goes on nearly straight meets the page, as its neighbours do. A lens shows a real environment instead.
    const straightness = smoothstep(0.4, 1, f32x4.neg(dot(this.direction, toEye)));
    const page = mul(straightness, all(lighting.standsForPage ? 1 : 1 - this.roundness));
    const sky = prefilteredAt(lighting, placeOf(lighting.turned(this.direction)), all(roughness));
    const rest = oneMinus(fourth(seen));
    return withFourth(add(seen, mul(sky, mul(rest, oneMinus(page)))), mul(rest, page));
  }
}

/** Beer's law. `distance` is in the world's units. */
function attenuation(material: Material, distance: f32): v128 {
  if (!(material.attenuationDistance > 0)) return all(1);
  const color = atMost(atLeast(material.attenuationColor, all(1e-9)), all(1));
  return exp2(mul(logarithm(color), all(distance / material.attenuationDistance)));
}
