import { linearToSrgb, srgbToLinear } from '@zb/math';
import { FULL_LIGHT, SRGB_ENCODED, SRGB_STEPS, SRGB_WHOLE } from './layout';

export const decodeByte = (byte: number): number => srgbToLinear(byte / 255);

export const encodeByte = (linear: number): number => 255 * linearToSrgb(linear);

let tables: Uint8Array | undefined;

/** As layout.ts describes them. */
export function srgbTables(): Uint8Array {
  if (tables) return tables;
  const parts = [
    new Float32Array(512).map((_, i) => (i < 256 ? decodeByte(i) : (i - 256) / 255)),
    new Int16Array(256).map((_, byte) => Math.round(FULL_LIGHT * decodeByte(byte))),
    new Uint8ClampedArray(SRGB_STEPS + 1).map((_, step) => encodeByte(step / SRGB_STEPS)),
  ];
  const bytes = new Uint8Array(SRGB_ENCODED + SRGB_STEPS + 1);
  [0, SRGB_WHOLE, SRGB_ENCODED].forEach((at, i) => bytes.set(new Uint8Array(parts[i].buffer), at));
  return (tables = bytes);
}
