import { TILE_HEIGHT, TILE_WIDTH } from './layout';

/** Tiles start and end on the kernel's blocks, but for where the band does. */
const BLOCK = 8;
const MIN_WIDTH = 128;
const MIN_HEIGHT = 32;

/** With so many each, threads end at about the same time though tiles differ in cost. */
const TILES_FOR_A_THREAD = 4;

export interface Band {
  readonly width: number;
  readonly top: number;
  readonly rows: number;
  /** Samples in each pixel. */
  readonly count: number;
}

/**
 * Cuts a band into rectangles: left, top, right and bottom of each, all included. A cluster is set up again in each tile
 * that it reaches, so tiles are as large as the threads allow; but the last are low, to share out evenly.
 */
export function planTiles({ width, top, rows, count }: Band, threads: number): Int32Array {
  const bottom = top + rows;
  const forThreads = threads > 1 ? Math.ceil((TILES_FOR_A_THREAD * threads) / Math.ceil(rows / TILE_HEIGHT)) : 1;
  const columns = Math.max(
    Math.ceil((width * count) / TILE_WIDTH),
    Math.min(forThreads, Math.floor(width / MIN_WIDTH)),
  );
  const tileWidth = Math.ceil(width / columns / BLOCK) * BLOCK;
  const tiles: number[] = [];
  for (let y = top - (top % BLOCK), height = TILE_HEIGHT; y < bottom; y += height) {
    while (threads > 1 && height > MIN_HEIGHT && (bottom - y) * columns < height * threads * 2) height /= 2;
    for (let x = 0; x < width; x += tileWidth) {
      tiles.push(x, Math.max(y, top), Math.min(x + tileWidth, width) - 1, Math.min(y + height, bottom) - 1);
    }
  }
  return Int32Array.from(tiles);
}
