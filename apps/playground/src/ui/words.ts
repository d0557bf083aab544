// Names and numbers, as the pages write them.

import type { DepthFormat } from '@zb/depth-buffer';
import type { MethodName } from '@zb/hsr-compare';

export const METHOD_LABELS: Readonly<Record<MethodName, string>> = {
  zbuffer: 'Z-buffer, tuned',
  'zbuffer-reference': 'Z-buffer, plain',
  scanline: 'Scan line',
  spanning: 'Spanning scan line',
  backface: 'Back faces only',
  painter: 'Painter’s',
  newell: 'Newell’s',
  bsp: 'BSP tree',
  warnock: 'Warnock’s',
  abuffer: 'A-buffer',
  raycast: 'Ray casting',
};

export const FORMAT_LABELS: Readonly<Record<DepthFormat, string>> = {
  unorm16: '16-bit integer',
  unorm24: '24-bit integer',
  float32: '32-bit float',
  'float32-reversed': 'Reversed float',
};

const UNKNOWN = '–';

export function count(value: number | undefined): string {
  return value?.toLocaleString('en-US') ?? UNKNOWN;
}

export function digits(value: number, significant = 3): string {
  const size = Math.abs(value);
  const text =
    size && (size < 1e-4 || size >= 1e9)
      ? value.toExponential(significant - 1)
      : `${Number(value.toPrecision(significant))}`;
  return text.replaceAll('-', '−');
}

/** With `least` significant digits, or as many more as it takes for numbers that differ to look different. */
export function toldApart(values: readonly number[], least: number): string[] {
  for (let significant = least; ; significant++) {
    const texts = values.map((value) => digits(value, significant));
    if (significant >= 17 || new Set(texts).size === new Set(values).size) return texts;
  }
}

/** With every digit down to that of `step`. */
export function downTo(value: number, step: number): string {
  const rounded = step > 0 ? Number(value.toFixed(Math.min(100, Math.max(0, -Math.floor(Math.log10(step)))))) : value;
  return `${rounded}`.replaceAll('-', '−');
}

export function time(milliseconds: number | undefined): string {
  return milliseconds === undefined ? UNKNOWN : `${count(Number(milliseconds.toFixed(milliseconds < 100 ? 1 : 0)))} ms`;
}

export function memory(bytes: number | undefined): string {
  if (bytes === undefined) return UNKNOWN;
  const power = Math.min(3, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return `${digits(bytes / 1024 ** power)} ${['B', 'KiB', 'MiB', 'GiB'][power]}`;
}

export function percent(share: number | undefined): string {
  return share === undefined ? UNKNOWN : `${digits(100 * share, share < 0.1 ? 2 : 3)}%`;
}
