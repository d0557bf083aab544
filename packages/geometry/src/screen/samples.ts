import { SUBPIXELS } from './coverage';

export const SAMPLE_COUNTS = [1, 4, 8] as const;
export type SampleCount = (typeof SAMPLE_COUNTS)[number];

/** From 0 to 1, across and down a pixel. */
export interface SamplePlace {
  readonly x: number;
  readonly y: number;
}

/** Given each sample's row in a grid of as many rows and columns as samples. No two share a row or a column. */
function places(...rows: number[]): readonly SamplePlace[] {
  return rows.map((row, column) => ({ x: (column + 0.5) / rows.length, y: (row + 0.5) / rows.length }));
}

export const SAMPLE_PLACES: Readonly<Record<SampleCount, readonly SamplePlace[]>> = {
  1: /* @__PURE__ */ places(0),
  4: /* @__PURE__ */ places(1, 3, 0, 2),
  8: /* @__PURE__ */ places(3, 6, 1, 4, 7, 2, 5, 0),
};

/** Whole subpixels from the centre of a pixel to each of its samples. */
export function sampleOffsets(count: SampleCount): (readonly [x: number, y: number])[] {
  return SAMPLE_PLACES[count].map(({ x, y }) => [(x - 0.5) * SUBPIXELS, (y - 0.5) * SUBPIXELS]);
}
