// Takes the brightest regions out of an environment, as lights that can cast shadows. No light is lost or added.

import { ZbError, type EnvironmentMap, type PixelMap } from '@zb/geometry';
import type { Steps } from '@zb/geometry/internal';
import { length, normalize, radians, type Vec3 } from '@zb/math';

export interface KeyLight {
  readonly direction: Vec3;
  /** The irradiance that it gives head on. */
  readonly color: Vec3;
  /** Angular, of a disc that spreads as much. */
  readonly radius: number;
  /** It stays in the reflections, which show its shape. A sun is too small and bright for them. */
  readonly isBroad: boolean;
}

export interface SplitEnvironment {
  readonly lights: readonly KeyLight[];
  /** RGBA. The suns are gone from it, and alpha is the luminance that belongs to broad lights. */
  readonly rest: PixelMap<Float32Array>;
}

const MAX_WIDTH = 1024;
const CANDIDATES = 8;

/** A region holds what is brighter than both of these shares, of the mean and of its peak, within an angle of its middle. */
const OVER_MEAN = 1.5;
const OF_PEAK = 1 / 200;
const REGION_COSINE = Math.cos(radians(32));

/** With less than this share of all the light, its shadow would hardly show. */
const MIN_POWER = 0.04;
const MAX_SUN_RADIUS = radians(5);

interface BrightPixel {
  readonly at: number;
  readonly x: number;
  readonly y: number;
  readonly z: number;
  readonly luminance: number;
  readonly solidAngle: number;
}

const luminanceAt = (data: Float32Array, at: number): number =>
  0.2126 * data[at] + 0.7152 * data[at + 1] + 0.0722 * data[at + 2];

export function* splitEnvironment(map: EnvironmentMap, maxLights: number): Steps<SplitEnvironment> {
  const rest = yield* reduced(map);
  const { data, width, height } = rest;
  const solidAngle = (row: number): number =>
    (2 * Math.PI * (Math.cos((Math.PI * row) / height) - Math.cos((Math.PI * (row + 1)) / height))) / width;
  let power = 0;
  for (let row = 0; row < height; row++) {
    let sum = 0;
    for (let at = 4 * row * width; at < 4 * (row + 1) * width; at += 4) sum += luminanceAt(data, at);
    power += sum * solidAngle(row);
  }
  if (!Number.isFinite(power))
    throw new ZbError('invalid-option', 'The environment holds a number that is not finite.');

  const floor = (OVER_MEAN * power) / (4 * Math.PI);
  let bright: BrightPixel[] = [];
  for (let row = 0; row < height; row++) {
    const [y, radius, size] = [
      Math.cos((Math.PI * (row + 0.5)) / height),
      Math.sin((Math.PI * (row + 0.5)) / height),
      solidAngle(row),
    ];
    for (let column = 0, at = 4 * row * width; column < width; column++, at += 4) {
      const luminance = luminanceAt(data, at);
      if (!(luminance > floor)) continue;
      const round = 2 * Math.PI * ((column + 0.5) / width - 0.5);
      bright.push({ at, x: radius * Math.cos(round), y, z: radius * Math.sin(round), luminance, solidAngle: size });
    }
  }

  const lights: KeyLight[] = [];
  for (let tried = 0; tried < CANDIDATES && lights.length < maxLights && bright.length; tried++) {
    yield;
    const peak = bright.reduce((best, pixel) => (pixel.luminance > best.luminance ? pixel : best));
    const threshold = Math.max(floor, OF_PEAK * peak.luminance);
    const { region, sum, amount } = regionAround(peak, bright, threshold);
    const taken = new Set(region);
    bright = bright.filter((pixel) => !taken.has(pixel));
    if (amount < MIN_POWER * power) continue;

    const radius = Math.hypot(
      Math.acos(Math.min(Math.max((2 * length(sum)) / amount - 1, 0), 1)),
      (0.5 * Math.PI) / height,
    );
    const isBroad = radius > MAX_SUN_RADIUS;
    const color: [number, number, number] = [0, 0, 0];
    for (const { at, luminance, solidAngle: size } of region) {
      const share = 1 - threshold / luminance;
      for (let channel = 0; channel < 3; channel++) {
        color[channel] += (data[at + channel] * share * size * length(sum)) / amount;
        if (!isBroad) data[at + channel] *= 1 - share;
      }
      if (isBroad) data[at + 3] = share * luminance;
    }
    lights.push({ direction: normalize(sum), color, radius, isBroad });
  }
  return { lights, rest };
}

/** Moves from the peak to the middle of its region, since any corner of an even softbox may be the peak. */
function regionAround(
  peak: BrightPixel,
  bright: readonly BrightPixel[],
  threshold: number,
): { region: BrightPixel[]; sum: Vec3; amount: number } {
  let found = { region: [peak], sum: [peak.x, peak.y, peak.z] as Vec3, amount: 0 };
  for (let step = 0; step < 3; step++) {
    const [a, b, c] = normalize(found.sum);
    const region = bright.filter(
      ({ x, y, z, luminance }) => luminance > threshold && a * x + b * y + c * z > REGION_COSINE,
    );
    const sum: [number, number, number] = [0, 0, 0];
    let amount = 0;
    for (const { x, y, z, luminance, solidAngle } of region) {
      const weight = (luminance - threshold) * solidAngle;
      sum[0] += x * weight;
      sum[1] += y * weight;
      sum[2] += z * weight;
      amount += weight;
    }
    if (!region.length) break;
    found = { region, sum, amount };
  }
  return found;
}

/** As RGBA, at most `MAX_WIDTH` wide, and with nothing below zero. */
function* reduced({ width, height, data }: EnvironmentMap): Steps<PixelMap<Float32Array>> {
  const step = Math.ceil(Math.max(width, 2 * height) / MAX_WIDTH);
  const [columns, rows] = [Math.ceil(width / step), Math.ceil(height / step)];
  const out = new Float32Array(4 * columns * rows);
  const reduceRow = (row: number): void => {
    const top = Math.floor((row * height) / rows);
    const bottom = Math.floor(((row + 1) * height) / rows);
    for (let column = 0, to = 4 * row * columns; column < columns; column++, to += 4) {
      const left = Math.floor((column * width) / columns);
      const right = Math.floor(((column + 1) * width) / columns);
      const share = 1 / ((bottom - top) * (right - left));
      for (let y = top; y < bottom; y++) {
        for (let at = 3 * (y * width + left); at < 3 * (y * width + right); at += 3) {
          out[to] += Math.max(data[at], 0) * share;
          out[to + 1] += Math.max(data[at + 1], 0) * share;
          out[to + 2] += Math.max(data[at + 2], 0) * share;
        }
      }
    }
  };
  for (let row = 0; row < rows; row++) {
    reduceRow(row);
    yield;
  }
  return { width: columns, height: rows, data: out };
}
