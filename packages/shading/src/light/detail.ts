import type { FaceIndex, View } from '@zb/geometry';

/** How finely occlusion is worked out. */
export interface Detail {
  /** The texels along a side of a sky map. */
  readonly mapSide: number;
  readonly surfelPairs: number;
  /** The pixels from one probe to the next. It is even, so that 2×2 pixels lie between the same probes. */
  readonly probeStep: number;
}

/** A large picture has about so many probes a side. */
const PROBES = 180;

/** With fewer triangles, a model has few fine crevices, and the light would be most of a small picture's time. */
const INTRICATE = 2 ** 13;

export function detailFor({ width, height }: View, { firstLineId }: FaceIndex): Detail {
  const side = Math.sqrt(width * height);
  if (side <= 64) return { mapSide: 64, surfelPairs: 128, probeStep: 2 };
  if (side <= 512 && firstLineId < INTRICATE) return { mapSide: 96, surfelPairs: 512, probeStep: side < 240 ? 2 : 4 };
  return { mapSide: 128, surfelPairs: 1024, probeStep: 2 * Math.max(Math.round(side / PROBES / 2), 1) };
}
