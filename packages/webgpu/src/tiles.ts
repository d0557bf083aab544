import { ENTRIES_IN_A_GROUP } from './shaders';

/** A rectangle of a view's pixels that is drawn and read back in one trip. */
export interface Tile {
  readonly left: number;
  readonly top: number;
  readonly width: number;
  readonly height: number;
}

/** An id and a depth. */
export const MAX_ENTRY_BYTES = 8;

/** Cuts an area into as few tiles as the limits allow, row by row. The first is the largest. */
export function tilesOf(area: Tile, samples: number, limits: GPUSupportedLimits): Tile[] {
  const bytes = Math.min(limits.maxBufferSize, limits.maxStorageBufferBindingSize);
  // One entry is kept spare, since ids are packed in pairs.
  const entries = Math.min(bytes / MAX_ENTRY_BYTES - 1, limits.maxComputeWorkgroupsPerDimension * ENTRIES_IN_A_GROUP);
  const pixels = Math.floor(entries / samples);
  const width = evenShare(area.width, Math.min(limits.maxTextureDimension2D, pixels));
  const height = evenShare(area.height, Math.min(limits.maxTextureDimension2D, Math.floor(pixels / width)));

  const tiles: Tile[] = [];
  for (let y = 0; y < area.height; y += height) {
    for (let x = 0; x < area.width; x += width) {
      const size = { width: Math.min(width, area.width - x), height: Math.min(height, area.height - y) };
      tiles.push({ left: area.left + x, top: area.top + y, ...size });
    }
  }
  return tiles;
}

function evenShare(length: number, most: number): number {
  return Math.ceil(length / Math.ceil(length / most));
}
