// The bytes of a crate file, and the two ways in which it packs them.

import { inPieces, type Steps } from '@zb/geometry/internal';
import type { SceneBuilder } from '../graph/builder';
import { unpackLz4 } from './lz4';

export class CrateBytes {
  at = 0;
  private readonly view: DataView;

  constructor(
    private readonly builder: SceneBuilder,
    private readonly bytes: Uint8Array,
    private readonly within: string,
  ) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  get place(): string {
    return `${this.within}byte ${this.at}`;
  }

  u8(): number {
    return this.view.getUint8(this.advance(1));
  }

  u32(): number {
    return this.view.getUint32(this.advance(4), true);
  }

  i64(): number {
    return Number(this.view.getBigInt64(this.advance(8), true));
  }

  f64(): number {
    return this.view.getFloat64(this.advance(8), true);
  }

  take(size: number): Uint8Array {
    return this.bytes.subarray(this.advance(size), this.at);
  }

  /** Checks a count of things that will each take so many bytes of memory. */
  count(count: number, bytesEach: number): number {
    if (count < 0) this.fail('a count is negative');
    this.builder.spend(count * bytesEach, this.place);
    return count;
  }

  /** The count that leads a list. */
  listLength(): number {
    const count = this.i64();
    if (count > this.bytes.length) this.fail('a list is longer than the file');
    return this.count(count, 32);
  }

  /** A count, and so many of what `read` gives. */
  *list<Item>(read: () => Item): Steps<Item[]> {
    const items: Item[] = [];
    yield* inPieces(this.listLength(), (start, end) => {
      for (let i = start; i < end; i++) items.push(read());
    });
    return items;
  }

  /** Likewise, where one item may be long. */
  *listOfLong<Item>(read: () => Steps<Item>): Steps<Item[]> {
    const items: Item[] = [];
    for (let left = this.listLength(); left > 0; left--, yield) items.push(yield* read());
    return items;
  }

  /** A block of LZ4, after its size. It gives at most `size` bytes. */
  *unpack(size: number): Steps<Uint8Array> {
    const packed = this.take(this.i64());
    // LZ4 expands at most so many times. The first byte counts further blocks, which only 2 GB would need.
    const out = new Uint8Array(this.count(Math.min(size, 255 * packed.length), 1));
    const length = packed[0] === 0 ? yield* unpackLz4(packed.subarray(1), out) : -1;
    return length < 0 ? this.fail('compressed data is damaged') : out.subarray(0, length);
  }

  /** Differences from the last integer: the commonest, then two bits for each that say how wide it is, then the rest. */
  *integers(count: number, width = 4): Steps<Int32Array> {
    const codeBytes = Math.ceil(this.count(count, 4) / 4);
    const data = yield* this.unpack(width + codeBytes + width * count);
    if (count > 0 && data.length < width + codeBytes) this.fail('compressed integers are damaged');
    const view = new DataView(data.buffer, 0, data.length);
    const read = (at: number, size: number): number =>
      size === 1 ? view.getInt8(at) : size === 2 ? view.getInt16(at, true) : view.getInt32(at, true);
    const values = new Int32Array(count);
    let next = width + codeBytes;
    yield* inPieces(count, (start, end) => {
      let at = next;
      for (let i = start, value = i > 0 ? values[i - 1] : 0; i < end; i++) {
        const code = (data[width + (i >> 2)] >> (2 * (i & 3))) & 3;
        const size = code === 0 ? 0 : width >> (3 - code);
        values[i] = value = (value + (size === 0 ? read(0, width) : read(at, size))) | 0;
        at += size;
      }
      next = at;
    });
    return values;
  }

  fail(problem: string): never {
    this.builder.source.fail('malformed-file', this.place, problem);
  }

  private advance(size: number): number {
    if (!(this.at >= 0 && size >= 0)) this.fail('an offset or a size is negative');
    if (this.at + size > this.bytes.length) this.builder.source.truncated(this.place, 'its data lies past the end');
    return (this.at += size) - size;
  }
}
