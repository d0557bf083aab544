// FBX's binary records. Babylon's parser would unpack any amount, and cannot be stopped.

import { fillInSteps, inPieces, type Steps } from '@zb/geometry/internal';
import type { FBXDocument, FBXNode, FBXProperty } from '@zb/vendor/fbx';
import { Unzlib } from 'fflate';
import { decodeText } from '../../text';
import type { SceneBuilder } from '../graph/builder';
import type { Source } from '../source';

const HEADER_SIZE = 27;
/** From this version, offsets have 64 bits. */
const WIDE_VERSION = 7500;
/** Deflate expands at most about a thousandfold. */
const PIECE_SIZE = 16384;
/** What the objects that stand for a record or a property take. */
const OBJECT_BYTES = 64;

const SCALARS: Partial<
  Record<
    string,
    readonly [FBXProperty['type'], number, 'getUint8' | 'getInt16' | 'getInt32' | 'getFloat32' | 'getFloat64']
  >
> = {
  B: ['int32', 1, 'getUint8'],
  C: ['int32', 1, 'getUint8'],
  Z: ['int32', 1, 'getUint8'],
  Y: ['int16', 2, 'getInt16'],
  I: ['int32', 4, 'getInt32'],
  F: ['float32', 4, 'getFloat32'],
  D: ['float64', 8, 'getFloat64'],
};

const ARRAYS: Partial<
  Record<
    string,
    readonly [FBXProperty['type'], number, new (buffer: ArrayBuffer) => FBXProperty['value'] | BigInt64Array]
  >
> = {
  b: ['boolean[]', 1, Uint8Array],
  c: ['boolean[]', 1, Uint8Array],
  i: ['int32[]', 4, Int32Array],
  f: ['float32[]', 4, Float32Array],
  d: ['float64[]', 8, Float64Array],
  l: ['int64[]', 8, BigInt64Array],
};

export class BinaryParser {
  private readonly source: Source;
  private readonly view: DataView;
  private readonly littleEndian: boolean;
  private isWide = false;
  private at = HEADER_SIZE - 4;
  private records = 0;

  constructor(private readonly builder: SceneBuilder) {
    const { bytes } = (this.source = builder.source);
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.littleEndian = bytes[22] !== 1;
  }

  *parse(): Steps<FBXDocument> {
    const version = this.u32();
    this.isWide = version >= WIDE_VERSION;
    return { version, nodes: yield* this.list(Infinity, 1) };
  }

  /** An empty record ends a list. */
  private *list(end: number, depth: number): Steps<FBXNode[]> {
    const { source } = this;
    const nodes: FBXNode[] = [];
    while (this.at < end) {
      const place = `byte ${this.at}`;
      const [recordEnd, count] = [this.offset(), this.offset(), this.offset()];
      const name = this.text(this.view.getUint8(this.advance(1)));
      if (recordEnd === 0) break;
      source.limit('nesting', depth, place);
      if (depth === 1 && recordEnd > source.bytes.length) source.truncated(place, `a record ends at byte ${recordEnd}`);
      this.builder.spend(OBJECT_BYTES * (Math.min(count, source.bytes.length) + 1), place);
      const properties: FBXProperty[] = [];
      while (properties.length < count && this.at < recordEnd) {
        const code = String.fromCharCode(this.view.getUint8(this.advance(1)));
        properties.push(ARRAYS[code] ? yield* this.array(code) : this.scalar(code));
        if (++this.records % 4096 === 0) yield;
      }
      if (properties.length < count || this.at > recordEnd || recordEnd > end)
        source.fail('malformed-file', place, 'a record does not fit its stated size');
      nodes.push({ name, properties, children: yield* this.list(recordEnd, depth + 1) });
      this.at = recordEnd;
      if (++this.records % 4096 === 0) yield;
    }
    return nodes;
  }

  private scalar(code: string): FBXProperty {
    if (code === 'S') return { type: 'string', value: this.text(this.u32()) };
    if (code === 'R') return { type: 'raw', value: this.take(this.u32()) };
    if (code === 'L') {
      const exact = this.view.getBigInt64(this.advance(8), this.littleEndian);
      return {
        type: 'int64',
        value: Number(exact),
        raw: Number.isSafeInteger(Number(exact)) ? undefined : String(exact),
      };
    }
    const [type, size, getter] =
      SCALARS[code] ?? this.source.fail('malformed-file', `byte ${this.at - 1}`, 'a property is of no known type');
    return { type, value: this.view[getter](this.advance(size), this.littleEndian) };
  }

  private *array(code: string): Steps<FBXProperty> {
    const [type, width, Values] = ARRAYS[code] as NonNullable<(typeof ARRAYS)[string]>;
    const place = `byte ${this.at}`;
    const [size, isPacked, stored] = [width * this.u32(), this.u32(), this.take(this.u32())];
    const damaged = (): never =>
      this.source.fail('malformed-file', place, `an array does not hold the ${size} bytes that it states`);
    if (!isPacked && stored.length !== size) damaged();
    this.builder.spend(size, place);
    const bytes = new Uint8Array(size);
    let length = 0;
    const keep = (piece: Uint8Array): void => bytes.set(piece, (length += piece.length) - piece.length);
    const inflater = isPacked ? new Unzlib(keep) : { push: keep };
    for (let at = 0; at < stored.length; at += PIECE_SIZE) {
      try {
        inflater.push(stored.subarray(at, at + PIECE_SIZE), at + PIECE_SIZE >= stored.length);
      } catch {
        damaged();
      }
      yield;
    }
    if (length !== size) damaged();
    yield* inPieces(this.littleEndian ? 0 : size / width, (start, end) => {
      for (let at = width * start; at < width * end; at += width) bytes.subarray(at, at + width).reverse();
    });
    const value = new Values(bytes.buffer);
    if (!(value instanceof BigInt64Array)) return { type, value };
    return { type, value: yield* fillInSteps(new Float64Array(bytes.buffer), (i) => Number(value[i])) };
  }

  private offset(): number {
    return this.isWide ? Number(this.view.getBigUint64(this.advance(8), this.littleEndian)) : this.u32();
  }

  private u32(): number {
    return this.view.getUint32(this.advance(4), this.littleEndian);
  }

  private text(size: number): string {
    return size === 0 ? '' : decodeText(this.take(size));
  }

  private take(size: number): Uint8Array {
    return this.source.bytes.subarray(this.advance(size), this.at);
  }

  private advance(size: number): number {
    if (this.at + size > this.view.byteLength) this.source.truncated(`byte ${this.at}`, 'a record is incomplete');
    return (this.at += size) - size;
  }
}
