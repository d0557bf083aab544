import type { View } from '@zb/geometry';
import type { SampleOptions, Samples } from '@zb/geometry/internal';
import { unlessAborted } from './gpu';
import type { Readback } from './target';
import type { Tile } from './tiles';

/** One picture's tiles on their way through the card. While one is copied out, the next is being drawn. */
export class Drawing {
  bytesRead = 0;
  /** Those that have been sent and not yet read. */
  private readonly trips: Promise<Readback>[] = [];
  private sent = 0;

  /** Sends the first tile at once. */
  constructor(
    private readonly view: View,
    private readonly band: SampleOptions,
    readonly tiles: readonly Tile[],
    private readonly send: (tile: Tile) => Promise<Readback>,
  ) {
    this.sendNext();
  }

  /** `onAllSent` is called as soon as the card can take another picture. `check` may throw, to stop. */
  async read(to: Samples, onAllSent: () => void, check: () => void): Promise<void> {
    for (const tile of this.tiles) {
      if (this.sent < this.tiles.length) this.sendNext();
      else onAllSent();
      const readback = await unlessAborted(this.trips[0], this.band.signal);
      check();
      this.copy(tile, readback.ids, to.ids);
      if (readback.depth && to.depth) this.copy(tile, readback.depth, to.depth);
      this.bytesRead += readback.bytes;
      void this.trips.shift();
      readback.release();
    }
    if (this.view.mask) this.applyMask(this.view.mask, to);
  }

  /** Gives up the tiles that have not been read. */
  abandon(): void {
    for (const trip of this.trips.splice(0)) trip.then(({ release }) => release(), ignore);
  }

  private sendNext(): void {
    const trip = this.send(this.tiles[this.sent++]);
    // It may fail before its turn to be awaited.
    trip.catch(ignore);
    this.trips.push(trip);
  }

  private copy(tile: Tile, from: Uint16Array | Uint32Array | Float32Array, to: Uint32Array | Float32Array): void {
    const { count, top } = this.band;
    const [length, stride] = [tile.width * count, this.view.width * count];
    const first = (tile.top - top) * stride + tile.left * count;
    if (length === stride) return to.set(from, first);
    for (let y = 0; y < tile.height; y++) to.set(from.subarray(y * length, (y + 1) * length), first + y * stride);
  }

  private applyMask(mask: Uint8Array, { ids, depth }: Samples): void {
    const { count, top } = this.band;
    for (let entry = 0, pixel = top * this.view.width; entry < ids.length; entry += count, pixel++) {
      if (mask[pixel]) continue;
      for (let i = entry; i < entry + count; i++) ids[i] = 0;
      if (depth) for (let i = entry; i < entry + count; i++) depth[i] = 0;
    }
  }
}

function ignore(): void {}
