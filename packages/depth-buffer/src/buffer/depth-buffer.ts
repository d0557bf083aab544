import { ZbError } from '@zb/geometry';
import { checkChoice, checkObject, checkRows } from '@zb/geometry/internal';
import { checkMask, type Mask } from '@zb/stencil';
import { fromStored } from '../format';
import { ReferenceUnit } from '../reference/unit';
import { TunedUnit } from '../tuned/unit';
import { clearCommand, drawCommand, needColor, needStencil } from './commands';
import type { ClearOptions, DepthBufferOptions, DrawState, FragmentCounters, Triangles } from './options';
import { planesOf, type Planes } from './planes';
import type { Unit } from './unit';

/**
 * What a graphics card does after rasterizing: the scissor, stencil and depth tests, and the writes that follow.
 * It is synchronous, and applies triangles in the order given. Every read returns a copy, with row 0 at the top.
 */
export class DepthBuffer {
  readonly width: number;
  readonly height: number;
  private readonly planes: Planes;
  private readonly hasOverdraw: boolean;
  private readonly unit: Unit;
  private isDrawing = false;

  /** It starts as `clear()` leaves it. */
  constructor(options: DepthBufferOptions) {
    checkObject('The options, with a width and a height,', options);
    const { implementation = 'tuned', overdraw = false } = options;
    checkChoice('implementation', implementation, ['tuned', 'reference']);
    this.planes = planesOf(options);
    this.width = options.width;
    this.height = options.height;
    this.hasOverdraw = overdraw;
    this.unit = new (implementation === 'tuned' ? TunedUnit : ReferenceUnit)(this.planes, overdraw);
    this.clear({ depth: this.farDepth });
  }

  /** Since the buffer was made, or `resetCounters` was called. */
  get counters(): FragmentCounters {
    return { ...this.idleUnit.counters };
  }

  /** Also zeroes the overdraw map. */
  resetCounters(): void {
    this.idleUnit.resetCounters();
  }

  /** With no options it clears all: depth to the far plane, the stencil to 0, and colour to transparent black. */
  clear(options?: ClearOptions): void {
    const { stencilBits, color } = this.planes;
    const all: ClearOptions = {
      depth: this.farDepth,
      stencil: stencilBits ? 0 : undefined,
      color: color ? [0, 0, 0, 0] : undefined,
    };
    this.idleUnit.clear(clearCommand(this.planes, options ?? all));
  }

  /** Sets the stencil of the pixels that the mask marks, and leaves the others. */
  tag(mask: Mask, value = 1): void {
    checkMask(mask, this);
    this.idleUnit.clear({ ...clearCommand(this.planes, { stencil: value }), mask: mask.data });
  }

  /** If a colour function throws, the draw stops part-way. */
  draw(triangles: Triangles, state: DrawState = {}): void {
    const [unit, command] = [this.idleUnit, drawCommand(this.planes, triangles, state)];
    this.isDrawing = true;
    try {
      unit.draw(command);
    } finally {
      this.isDrawing = false;
    }
  }

  /** The stored depths, from 0 to 1. */
  readDepth(): Float32Array {
    const { encoding } = this.planes;
    const words = this.idleUnit.read('words');
    const depths = new Float32Array(words.buffer);
    for (let i = 0; i < words.length; i++) depths[i] = fromStored(encoding, words[i] >>> encoding.packedStencilBits);
    return depths;
  }

  /** The depth words as they are in memory: a whole number or a float's bits, above any packed stencil bits. */
  readWords(): Uint16Array | Uint32Array {
    const words = this.idleUnit.read('words');
    return this.planes.encoding.wordBytes === 2 ? new Uint16Array(words) : words;
  }

  readStencil(): Uint8Array {
    needStencil(this.planes);
    return new Uint8Array(this.idleUnit.read('stencil'));
  }

  /** RGBA, ready for `new ImageData(data, width, height)`. It may be of only some rows. */
  readColor(top = 0, rows = this.height - top): Uint8ClampedArray<ArrayBuffer> {
    needColor(this.planes);
    checkRows(this, top, rows);
    return new Uint8ClampedArray(this.idleUnit.read('color', top, rows).buffer);
  }

  /** How many fragments have passed at each pixel. */
  readOverdraw(): Uint32Array {
    if (!this.hasOverdraw)
      throw new ZbError('invalid-option', 'This buffer keeps no overdraw map. Create it with overdraw: true.');
    return this.idleUnit.read('overdraw');
  }

  private get farDepth(): number {
    return this.planes.encoding.direction === 'reversed' ? 0 : 1;
  }

  private get idleUnit(): Unit {
    if (this.isDrawing)
      throw new ZbError('invalid-option', 'A colour function cannot use the buffer that it is colouring.');
    return this.unit;
  }
}
