// Parsers for the values of flags. Commander puts the flag and the value before each message.

import { checkImageSize } from '@zb/geometry/internal';
import type { Plane, Vec3 } from '@zb/math';
import type { Rgba } from '@zb/shading';
import colorString from 'color-string';
import { InvalidArgumentError, Option } from 'commander';

const toNumber = (text: string): number => (text.trim() === '' ? NaN : Number(text));

export function positiveNumber(text: string): number {
  const value = toNumber(text);
  if (!(value > 0 && value < Infinity)) throw new InvalidArgumentError('Give a number above 0.');
  return value;
}

export function positiveInteger(text: string): number {
  const value = toNumber(text);
  if (!(Number.isInteger(value) && value > 0)) throw new InvalidArgumentError('Give a whole number above 0.');
  return value;
}

export function percentage(text: string): number {
  const value = toNumber(text);
  if (!(value >= 1 && value <= 100)) throw new InvalidArgumentError('Give a number from 1 to 100.');
  return value;
}

export function finiteNumber(text: string): number {
  const value = toNumber(text);
  if (!Number.isFinite(value)) throw new InvalidArgumentError('Give a number.');
  return value;
}

export function elevation(text: string): number {
  const value = toNumber(text);
  if (!(Math.abs(value) <= 90)) throw new InvalidArgumentError('Give a number from -90 to 90.');
  return value;
}

export function padding(text: string): number {
  const value = text.endsWith('%') ? toNumber(text.slice(0, -1)) / 100 : toNumber(text);
  if (!(value >= 0 && value < 0.5))
    throw new InvalidArgumentError('Give a share from 0 to below 0.5, such as 0.1 or 10%.');
  return value;
}

export function vector(text: string): Vec3 {
  const values = text.split(',').map(toNumber);
  if (values.length !== 3 || !values.every(Number.isFinite)) {
    throw new InvalidArgumentError('Give three numbers with commas between them, such as 0,1.5,-4.');
  }
  return [values[0], values[1], values[2]];
}

export function plane(text: string): Plane {
  const values = text.split(',').map(toNumber);
  if (values.length !== 4 || !values.every(Number.isFinite) || !values.slice(0, 3).some(Boolean)) {
    throw new InvalidArgumentError(
      'Give A,B,C,D, with A, B and C not all 0: 0,0,1,-2 cuts away all that is past z = 2.',
    );
  }
  return [values[0], values[1], values[2], values[3]];
}

export interface Size {
  readonly width: number;
  readonly height: number;
}

export function size(text: string): Size {
  const match = /^\s*(\d+)\s*[x×]\s*(\d+)\s*$/i.exec(text);
  if (!match) throw new InvalidArgumentError('Give a width and a height, such as 1920x1080.');
  const [width, height] = [Number(match[1]), Number(match[2])];
  try {
    checkImageSize(width, height);
  } catch (error) {
    throw new InvalidArgumentError((error as Error).message);
  }
  return { width, height };
}

export function color(text: string): Rgba {
  const rgba = colorString.get.rgb(text.trim().toLowerCase());
  if (!rgba) throw new InvalidArgumentError("Give a CSS colour: a name, '#rrggbb', '#rrggbbaa' or 'rgb(r, g, b)'.");
  return [rgba[0], rgba[1], rgba[2], Math.round(255 * (rgba[3] ?? 1))];
}

/** A flag that takes one of some words, in any letter case. */
export function choice(flags: string, description: string, words: readonly (string | number)[]): Option {
  return new Option(flags, description).choices(words.map(String)).argParser((text) => {
    const word = words.find((each) => String(each) === text.toLowerCase());
    if (word === undefined) throw new InvalidArgumentError(`Use one of: ${words.join(', ')}.`);
    return word;
  });
}
