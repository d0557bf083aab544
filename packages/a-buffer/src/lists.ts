import { ZbError, type Frame, type ScreenTriangles } from '@zb/geometry';
import { DepthOrder } from './depth-order';
import type { SampleDepths } from './depths';
import { NONE, type FragmentPool } from './pool';
import type { Sample } from './samples';

/** A pixel's colour is each fragment's times its share, plus the mean of what lies behind each sample times `transmitted`. */
export interface Resolved {
  readonly shares: Float32Array;
  /** A plane of the band's pixels for each sample. */
  readonly transmitted: Float32Array;
}

/** The fragments of some whole rows, in the order of their pixels. Its arrays are reused for the next band. */
export interface FragmentLists {
  readonly top: number;
  readonly rows: number;
  /** Of each fragment: its pixel, counted from the band's first; its face id; and a bit for each sample that it covers. */
  readonly pixels: Uint32Array;
  readonly ids: Uint32Array;
  readonly masks: Uint8Array;
  /** z along the camera axis. */
  depthOf(fragment: number, sample: number): number;
  /**
   * Blends each sample's fragments from near to far, so that surfaces may cross within a pixel. Of sheets in one plane,
   * the lower id is in front. `alphas` has a number
   * from 0 to 1 for each sample of each fragment; without it, all are opaque.
   */
  resolve(alphas?: ArrayLike<number>): Resolved;
}

export class Lists implements FragmentLists {
  top = 0;
  rows = 0;
  pixels = new Uint32Array(0);
  ids = this.pixels;
  masks = new Uint8Array(0);
  readonly order: DepthOrder;
  private readonly storage = {
    pixels: this.pixels,
    ids: this.pixels,
    masks: this.masks,
    triangles: this.pixels,
    shares: new Float32Array(0),
    transmitted: new Float32Array(0),
  };

  constructor(
    private readonly frame: Omit<Frame, 'visibility'>,
    private readonly screen: ScreenTriangles,
    private readonly samples: readonly Sample[],
    private readonly depths: SampleDepths,
    private readonly isExact: boolean,
  ) {
    this.order = new DepthOrder(frame.meter);
  }

  /** Lays the pool's lists end to end. Each was built from its head, so they are walked from the very last. */
  gather(pool: FragmentPool, top: number, rows: number): void {
    const { storage, frame, screen } = this;
    const { meter, view, trace } = frame;
    const { count, heads, next } = pool;
    this.top = top;
    this.rows = rows;
    const pixels = (this.pixels = (storage.pixels = meter.grow(storage.pixels, count)).subarray(0, count));
    const ids = (this.ids = (storage.ids = meter.grow(storage.ids, count)).subarray(0, count));
    const masks = (this.masks = (storage.masks = meter.grow(storage.masks, count)).subarray(0, count));
    const triangles = (storage.triangles = meter.grow(storage.triangles, count));
    for (let pixel = rows * view.width - 1, at = count; pixel >= 0; pixel--) {
      for (let fragment = heads[pixel]; fragment !== NONE; fragment = next[fragment]) {
        pixels[--at] = pixel;
        triangles[at] = pool.triangles[fragment];
        ids[at] = screen.ids[triangles[at]];
        masks[at] = pool.masks[fragment];
      }
    }
    if (trace) ids.forEach((id, at) => trace({ kind: 'fragment', id, ...this.placeOf(at), mask: masks[at] }));
  }

  depthOf(fragment: number, sample: number): number {
    const { width } = this.frame.view;
    const row = (this.pixels[fragment] / width) | 0;
    const column = this.pixels[fragment] - row * width;
    return this.depths.at(this.storage.triangles[fragment], column, this.top + row, this.samples[sample]);
  }

  resolve(alphas?: ArrayLike<number>): Resolved {
    const { storage, pixels, masks, order } = this;
    const { meter, view, trace } = this.frame;
    const [samples, plane] = [this.samples.length, this.rows * view.width];
    if (alphas && alphas.length !== pixels.length * samples) {
      throw new ZbError('invalid-option', `${pixels.length * samples} alphas are needed, not ${alphas.length}.`);
    }
    const shares = (storage.shares = meter.grow(storage.shares, pixels.length)).subarray(0, pixels.length).fill(0);
    const transmitted = (storage.transmitted = meter.grow(storage.transmitted, samples * plane))
      .subarray(0, samples * plane)
      .fill(1);

    for (let start = 0, end = 0; start < pixels.length; start = end) {
      while (end < pixels.length && pixels[end] === pixels[start]) end++;
      for (let sample = 0; sample < samples; sample++) {
        order.reset(end - start);
        for (let fragment = start; fragment < end; fragment++) {
          if (!((masks[fragment] >> sample) & 1) || alphas?.[fragment * samples + sample] === 0) continue;
          if (end - start === 1) order.add(fragment, 0, 0);
          else this.addInOrder(fragment, sample);
        }

        const seen: { id: number; z: number; alpha: number }[] | undefined = trace && [];
        let light = 1;
        while (light && !order.isEmpty) {
          const fragment = order.takeNearest();
          const alpha = alphas ? alphas[fragment * samples + sample] : 1;
          seen?.push({ id: this.ids[fragment], z: this.depthOf(fragment, sample), alpha });
          shares[fragment] += (light * alpha) / samples;
          light *= 1 - alpha;
        }
        transmitted[sample * plane + pixels[start]] = light;
        if (seen) trace?.({ kind: 'fragments-resolved', ...this.placeOf(start), sample, fragments: seen });
      }
    }
    return { shares, transmitted };
  }

  private addInOrder(fragment: number, sample: number): void {
    if (this.isExact) {
      const depth = this.depthOf(fragment, sample);
      return this.order.add(fragment, depth, depth);
    }
    const { x, y } = this.placeOf(fragment);
    const { near, far } = this.depths.intervalAt(this.storage.triangles[fragment], x, y, this.samples[sample]);
    this.order.add(fragment, near, far);
  }

  private placeOf(fragment: number): { x: number; y: number } {
    const { width } = this.frame.view;
    return { x: this.pixels[fragment] % width, y: this.top + Math.floor(this.pixels[fragment] / width) };
  }
}
