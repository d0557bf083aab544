import { ZbError } from '@zb/geometry';

/** A sheet, in millimetres. */
export interface Paper {
  readonly width: number;
  readonly height: number;
  /** What is left blank on each side. Default: 10. */
  readonly margin?: number;
}

/** Upright. */
export const PAPER_SIZES = {
  a0: { width: 841, height: 1189 },
  a1: { width: 594, height: 841 },
  a2: { width: 420, height: 594 },
  a3: { width: 297, height: 420 },
  a4: { width: 210, height: 297 },
  a5: { width: 148, height: 210 },
  a6: { width: 105, height: 148 },
  letter: { width: 215.9, height: 279.4 },
  legal: { width: 215.9, height: 355.6 },
  tabloid: { width: 279.4, height: 431.8 },
} as const satisfies Record<string, Paper>;

/** What lies within the margins, in millimetres; or as much of that as a picture of a given shape can fill. */
export function printableArea(
  { width, height, margin = 10 }: Paper,
  aspect?: number,
): { width: number; height: number } {
  const [across, down] = [width - 2 * margin, height - 2 * margin];
  if (!(margin >= 0 && across > 0 && down > 0 && across + down < Infinity)) {
    throw new ZbError('invalid-option', `A margin of ${margin} mm does not fit on paper of ${width}×${height} mm.`);
  }
  if (aspect === undefined) return { width: across, height: down };
  return { width: Math.min(across, down * aspect), height: Math.min(down, across / aspect) };
}

/** A pixel on paper is then finer than a pen, and the half pixel that tidying may move a line is not seen. */
const PIXELS_PER_MM = 5;
const MAX_PIXELS = 16384;

/** Pixels to the millimetre, for a picture of a given size in millimetres. */
export function densityFor({ width, height }: Paper): number {
  return Math.min(PIXELS_PER_MM, MAX_PIXELS / Math.max(width, height));
}

/** The size of the view that fills what lies within a sheet's margins, in pixels. */
export function pictureSize(paper: Paper): { width: number; height: number } {
  const area = printableArea(paper);
  const [width, height] = [area.width, area.height].map((side) => Math.max(1, Math.round(side * densityFor(area))));
  return { width, height };
}
