import { FULL_LIGHT, SRGB_ENCODED, SRGB_STEPS, SRGB_WHOLE } from './layout';

export function srgbToLinear(byte: number): number {
  const value = byte / 255;
  return value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;
}

export function linearToSrgb(linear: number): number {
  return 255 * (linear <= 0.0031308 ? 12.92 * linear : 1.055 * linear ** (1 / 2.4) - 0.055);
}

let tables: Uint8Array | undefined;

/** As layout.ts describes them. */
export function srgbTables(): Uint8Array {
  if (tables) return tables;
  const parts = [
    new Float32Array(512).map((_, i) => (i < 256 ? srgbToLinear(i) : (i - 256) / 255)),
    new Int16Array(256).map((_, byte) => Math.round(FULL_LIGHT * srgbToLinear(byte))),
    new Uint8ClampedArray(SRGB_STEPS + 1).map((_, step) => linearToSrgb(step / SRGB_STEPS)),
  ];
  const bytes = new Uint8Array(SRGB_ENCODED + SRGB_STEPS + 1);
  [0, SRGB_WHOLE, SRGB_ENCODED].forEach((at, i) => bytes.set(new Uint8Array(parts[i].buffer), at));
  return (tables = bytes);
}
