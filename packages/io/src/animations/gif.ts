// One palette serves every frame, since a palette for each would make the colours flicker.

import { ZbError, type TextureImage } from '@zb/geometry';
import { checkSignal, inPieces, runSteps } from '@zb/geometry/internal';
import { GIFEncoder } from '@zb/vendor/gif-encoder';
import { deflateSync, inflateSync } from 'fflate';
import { bytesOf } from '../images/pixel-map';
import { CLEAR, Ditherer } from './dither';
import { Histogram, type Color } from './histogram';
import { durationOf, FileParts, type FrameWriter } from './writer';

/** The encoder takes a frame in one call, which no signal can stop. */
const MAX_PIXELS = 2 ** 24;
const MAX_SIDE = 65535;
const MAX_HELD_BYTES = 2 ** 26;
/** Frames are held in pieces of this many bytes. */
const PIECE = 2 ** 20;
const RESTORE_BACKGROUND = 2;

/** An even spread of colours, for frames that the palette has not seen. */
const SPARE_COLORS = Array.from({ length: 64 }, (_, i) => [85 * (i >> 4), 85 * ((i >> 2) & 3), 85 * (i & 3)]);

/** Holds the frames, compressed, until the last has been seen or they fill `heldLimit`. The palette is then fixed. */
export class GifWriter implements FrameWriter {
  private readonly file = new FileParts();
  private readonly encoder = GIFEncoder({ auto: false });
  private readonly histogram = new Histogram();
  private readonly held: Uint8Array[][] = [];
  private heldBytes = 0;
  private palette: Color[] = [];
  private ditherer?: Ditherer;
  private count = 0;

  constructor(
    private readonly width: number,
    private readonly height: number,
    private readonly fps: number,
    private readonly signal?: AbortSignal,
    private readonly heldLimit = MAX_HELD_BYTES,
  ) {
    if (width * height > MAX_PIXELS || Math.max(width, height) > MAX_SIDE) {
      throw new ZbError('out-of-range', `${width}x${height} is too large for a GIF, which takes up to 4096x4096.`);
    }
    this.encoder.writeHeader();
  }

  async add({ data }: TextureImage): Promise<void> {
    const rgba = bytesOf(data);
    if (this.ditherer) return this.write(rgba, this.ditherer);
    await this.overPixels((start, end) => this.histogram.add(rgba, start, end));
    const pieces = [];
    for (let at = 0; at < rgba.length; at += PIECE) {
      await checkSignal(this.signal);
      pieces.push(deflateSync(rgba.subarray(at, at + PIECE), { level: 1 }));
    }
    this.held.push(pieces);
    this.heldBytes += pieces.reduce((sum, { length }) => sum + length, 0);
    if (this.heldBytes > this.heldLimit) await this.writeHeld(SPARE_COLORS);
  }

  async finish(): Promise<Uint8Array> {
    if (!this.ditherer) await this.writeHeld([]);
    this.encoder.finish();
    this.file.push(this.encoder.bytes());
    return this.file.join();
  }

  private async writeHeld(spare: readonly Color[]): Promise<void> {
    this.palette = [...this.histogram.palette(CLEAR - spare.length), ...spare];
    this.ditherer = new Ditherer(this.palette, this.width);
    const rgba = new Uint8Array(4 * this.width * this.height);
    for (let pieces; (pieces = this.held.shift());) {
      pieces.forEach((piece, i) => rgba.set(inflateSync(piece), i * PIECE));
      await this.write(rgba, this.ditherer);
    }
  }

  private async write(rgba: Uint8Array, ditherer: Ditherer): Promise<void> {
    const { width, height, encoder } = this;
    const indices = new Uint8Array(width * height);
    await this.overPixels((start, end) => ditherer.map(rgba, indices, start, end));
    const first = this.count === 0;
    encoder.writeFrame(indices, width, height, {
      first,
      palette: first ? Array.from({ length: CLEAR + 1 }, (_, i) => this.palette[i] ?? [255, 255, 255]) : undefined,
      delay: 10 * durationOf(this.count++, this.fps, 100),
      transparent: true,
      transparentIndex: CLEAR,
      dispose: RESTORE_BACKGROUND,
    });
    this.file.push(encoder.bytes());
    encoder.reset();
  }

  private async overPixels(work: (start: number, end: number) => void): Promise<void> {
    await checkSignal(this.signal);
    await runSteps(inPieces(this.width * this.height, work), this.signal);
  }
}
