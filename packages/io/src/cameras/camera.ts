// What the camera formats share.

import { type Distortion, type PinholeCamera } from '@zb/geometry';
import { checkImageSize, runStepsSync } from '@zb/geometry/internal';
import { determinant, multiply, scaling, transpose, type Mat4 } from '@zb/math';
import { textBytesOf } from '../json';
import { isCoordinate } from '../models/attributes';
import type { Source } from '../models/source';
import { decodeText } from '../text';

export interface NamedCamera extends PinholeCamera {
  /** The picture that it belongs to. In BOP, the image id. */
  readonly name: string;
  /** The picture's number, where the format has one. */
  readonly id?: number;
  /** What BOP's `scene_gt.json` lists for the picture, in its order. */
  readonly objects?: readonly ObjectPose[];
}

export interface ObjectPose {
  /** BOP's `obj_id`. */
  readonly model: number;
  /** Model to world. */
  readonly pose: Mat4;
}

export type Lens = Omit<PinholeCamera, 'view'>;

export interface CameraFrame extends NamedCamera {
  /** The file that holds its z along the camera axis. */
  readonly depthName?: string;
  /** That file's own scale, for BOP. */
  readonly depthScale?: number;
}

export interface CameraFile {
  readonly name: string;
  readonly bytes: Uint8Array;
}

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** Rotations that were saved with four decimals pass. */
const ROTATION_TOLERANCE = 1e-3;

/** From a world-to-camera matrix in zb's axes to one in OpenCV's (Y down, Z forward), or back. */
export function flipAxes(view: Mat4): Float64Array {
  return multiply(scaling([1, -1, -1]), view);
}

export function rowsOf(m: Mat4): number[][] {
  return [0, 1, 2, 3].map((row) => [m[row], m[4 + row], m[8 + row], m[12 + row]]);
}

export function textOf(source: Source): string {
  return decodeText(runStepsSync(textBytesOf(source)));
}

/** `model` is one of COLMAP's names. With no coefficient but 0, only a fisheye bends lines. */
export function distortionOf(model: string, coefficients: Record<string, number>): { distortion?: Distortion } {
  const terms = Object.fromEntries(Object.entries(coefficients).filter(([, value]) => value !== 0));
  if (model.endsWith('FISHEYE')) return { distortion: { model: 'fisheye', ...terms } };
  return Object.keys(terms).length ? { distortion: { model: 'opencv', ...terms } } : {};
}

/** The frames' own ids if each has another, or else their places in the list. */
export function idsOf(frames: readonly NamedCamera[], first: number): number[] {
  const own = new Set(frames.flatMap(({ id }) => id ?? []));
  return own.size === frames.length ? [...own] : frames.map((_, index) => first + index);
}

export function textFile(name: string, lines: readonly string[]): CameraFile {
  return { name, bytes: new TextEncoder().encode(`${lines.join('\n')}\n`) };
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Depth is float32, so nothing larger could be drawn. */
function isNumber(value: unknown): value is number {
  return typeof value === 'number' && isCoordinate(value);
}

/** A place in a camera file, and the checks whose faults are told with it. */
export class Place {
  constructor(
    private readonly source: Source,
    private readonly name: string,
  ) {}

  fail(problem: string): never {
    this.source.fail('malformed-file', this.name, problem);
  }

  /** For what is sound in its format, but is no camera that zb draws. */
  refuse(what: string): never {
    this.source.fail(
      'unknown-format',
      this.name,
      `zb draws pinhole, OpenCV and fisheye cameras, and this one has ${what}`,
    );
  }

  id(name: string, value: unknown): number {
    if (typeof value !== 'number' || value !== value >>> 0) this.fail(`${name} must be a whole number from 0`);
    return value;
  }

  number(name: string, value: unknown): number {
    if (!isNumber(value)) this.fail(`${name} must be a number`);
    return value;
  }

  text(name: string, value: unknown): string {
    return typeof value === 'object' ? this.fail(`${name} must be text`) : String(value);
  }

  /** A list, or a list of rows. */
  numbers(name: string, value: unknown, ...counts: number[]): number[] {
    const list: unknown[] = Array.isArray(value) ? value.flat() : [];
    if (!counts.includes(list.length) || !list.every(isNumber)) {
      this.fail(`${name} must hold ${counts[0]} numbers`);
    }
    return list as number[];
  }

  /** Three or four rows of four. */
  pose(name: string, value: unknown): Mat4 {
    const m = transpose([...this.numbers(name, value, 16, 12), 0, 0, 0, 1].slice(0, 16));
    this.checkRigid(name, m);
    return m;
  }

  checkLens({ fx, fy, cx, cy, width, height }: Lens): void {
    if (![fx, fy].every((focal) => focal >= 1e-3 && focal <= 1e9))
      this.fail('the focal lengths must be from 0.001 to 1e9 pixels');
    if (![cx, cy].every((centre) => Math.abs(centre) <= 1e9)) this.fail('cx and cy must be within ±1e9 pixels');
    try {
      checkImageSize(width, height);
    } catch (error) {
      this.fail((error as Error).message.replace(/^T(.*)\.$/, 't$1'));
    }
  }

  /** With a scale, depth would not be in the model's units. */
  checkRigid(name: string, m: Mat4, tolerance = ROTATION_TOLERANCE): void {
    const square = multiply(transpose(m), m);
    const turnsOnly = [0, 1, 2, 5, 6, 10].every((i) => Math.abs(square[i] - Number(i % 5 === 0)) < tolerance);
    if (m[3] || m[7] || m[11] || m[15] !== 1) this.fail(`the last row of ${name} must be 0, 0, 0, 1. Write it by rows`);
    if (!turnsOnly || determinant(m) < 0) this.fail(`${name} scales, shears or mirrors, which no camera does`);
  }
}
