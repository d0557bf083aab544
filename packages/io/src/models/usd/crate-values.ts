// A crate's values. Each is named by eight bytes: six of an offset or of the value itself, a type, and flags.

import { copyInto, fillInSteps, mapInSteps, type Steps } from '@zb/geometry/internal';
import type { CrateBytes } from './crate-bytes';
import { LIST_EDITS, NO_OFFSET, type LayerOffset, type ListOp, type Reference, type TimeSamples } from './layer';

enum Type {
  String = 10,
  Token = 11,
  AssetPath = 12,
  Matrix2d = 13,
  Matrix4d = 15,
  Vec2h = 21,
  PathListOp = 34,
  ReferenceListOp = 35,
  TokenVector = 41,
  Specifier = 42,
  VariantSelectionMap = 45,
  TimeSamples = 46,
  Payload = 47,
  DoubleVector = 48,
  LayerOffsetVector = 49,
  StringVector = 50,
  ValueBlock = 51,
  PayloadListOp = 55,
}

const IS_ARRAY = 0x80;
const IS_INLINED = 0x40;
const IS_COMPRESSED = 0x20;

/** Of a list's header, in the order of `LIST_EDITS`. */
const EDIT_BITS = [2, 4, 32, 64, 8, 16];
const IS_EXPLICIT = 1;
const SHORTEST_COMPRESSED = 16;

type Scalar = 'byte' | 'int' | 'long' | 'half' | 'float' | 'double';

const SIZES: Record<Scalar, number> = { byte: 1, int: 4, long: 8, half: 2, float: 4, double: 8 };

/** What each type of numbers is made of, and of how many. */
const NUMERIC = new Map<number, readonly [Scalar, number]>([
  ...(['byte', 'byte', 'int', 'int', 'long', 'long', 'half', 'float', 'double'] as const).map(
    (scalar, i) => [1 + i, [scalar, 1]] as const,
  ),
  ...[4, 9, 16].map((count, i) => [Type.Matrix2d + i, ['double', count]] as const),
  ...(['double', 'float', 'half'] as const).map((scalar, i) => [16 + i, [scalar, 4]] as const),
  ...[2, 3, 4].flatMap((count) =>
    (['double', 'float', 'half', 'int'] as const).map((scalar, i) => [11 + 4 * count + i, [scalar, count]] as const),
  ),
  [56, ['double', 1]],
]);

export interface Tables {
  /** The second of the version's three numbers. */
  readonly version: number;
  readonly tokens: readonly string[];
  readonly strings: readonly string[];
  readonly paths: readonly (string | undefined)[];
}

export class CrateValues {
  /** The writer stores equal values once, and so they are shared here too. */
  private readonly known = new Map<string, unknown>();

  constructor(
    private readonly bytes: CrateBytes,
    private readonly tables: Tables,
  ) {}

  /** Gives nothing for a type that drawing has no use for. */
  *read(rep: Uint8Array, isSample = false): Steps<unknown> {
    const [type, flags] = [rep[6], rep[7]];
    if (type === Type.TimeSamples && isSample) return undefined;
    if (flags & IS_INLINED && !(flags & IS_ARRAY)) return this.inlined(type, rep);
    const key = rep.join();
    if (!this.known.has(key)) {
      const resume = this.bytes.at;
      this.bytes.at = rep.subarray(0, 6).reduceRight((sum, byte) => 256 * sum + byte, 0);
      this.known.set(
        key,
        yield* flags & IS_ARRAY ? this.array(type, (flags & IS_COMPRESSED) !== 0) : this.single(type),
      );
      this.bytes.at = resume;
    }
    return this.known.get(key);
  }

  private inlined(type: Type, rep: Uint8Array): unknown {
    const [scalar, count] = NUMERIC.get(type) ?? ['int', 1];
    if (type === Type.ValueBlock) return null;
    if (type === Type.Vec2h) return Float32Array.of(inlinedScalar('half', rep), inlinedScalar('half', rep.subarray(2)));
    // Vectors and diagonal matrices of small whole numbers have a byte for each.
    const small = new Int8Array(rep.subarray(0, 4));
    if (type >= Type.Matrix2d && type <= Type.Matrix4d) {
      const stride = Math.sqrt(count) + 1;
      return Float64Array.from({ length: count }, (_, i) => (i % stride === 0 ? small[i / stride] : 0));
    }
    if (count > 1) return Float64Array.from(small.subarray(0, count));
    const value = inlinedScalar(scalar, rep);
    if (type === Type.String) return this.tables.strings[value];
    if (type === Type.Token || type === Type.AssetPath) return this.tables.tokens[value];
    return NUMERIC.has(type) || type === Type.Specifier ? value : undefined;
  }

  private *single(type: Type): Steps<unknown> {
    const { bytes, tables } = this;
    const numeric = NUMERIC.get(type);
    if (numeric) {
      const values = yield* this.numbers(...numeric);
      return values.length === 1 ? values[0] : values;
    }
    switch (type) {
      case Type.PathListOp:
        return yield* this.listOp(() => bytes.list(() => this.path()));
      case Type.ReferenceListOp:
        return yield* this.listOp(() => bytes.listOfLong(() => this.reference(true)));
      case Type.PayloadListOp:
        return yield* this.listOp(() => bytes.listOfLong(() => this.reference(false)));
      case Type.Payload:
        return { explicit: [yield* this.reference(false)].filter(({ asset, path }) => asset || path) };
      case Type.TokenVector:
        return yield* bytes.list(() => tables.tokens[bytes.u32()]);
      case Type.StringVector:
        return yield* bytes.list(() => this.string());
      case Type.DoubleVector:
        return yield* this.numbers('double', bytes.i64());
      case Type.LayerOffsetVector:
        return yield* bytes.list(() => this.layerOffset());
      case Type.VariantSelectionMap:
        return new Map(yield* bytes.list(() => [this.string(), this.string()] as const));
      case Type.TimeSamples:
        return yield* this.timeSamples();
      default:
        return undefined;
    }
  }

  private *array(type: Type, isCompressed: boolean): Steps<unknown> {
    const { bytes, tables } = this;
    if (bytes.at === 0) return new Float32Array();
    if (tables.version < 5) bytes.u32();
    const length = tables.version < 7 ? bytes.u32() : bytes.i64();
    if (type === Type.Token)
      return yield* mapInSteps(yield* this.numbers('int', length), (index) => tables.tokens[index]);
    const [scalar, count] = NUMERIC.get(type) ?? [];
    if (!scalar || !count) return undefined;
    if (!isCompressed || length < SHORTEST_COMPRESSED) return yield* this.numbers(scalar, count * length);
    if (scalar === 'int' || scalar === 'long') return yield* bytes.integers(length, SIZES[scalar]);
    // Fractions are packed as whole numbers, `i`, or as places in a table, `t`.
    const table = String.fromCharCode(bytes.u8()) === 't' ? yield* this.numbers(scalar, bytes.u32()) : undefined;
    const integers = yield* bytes.integers(length);
    return table ? yield* fillInSteps(new Float64Array(length), (i) => table[integers[i]]) : integers;
  }

  private numbers(scalar: Scalar, count: number): Steps<Float32Array | Float64Array | Int32Array> {
    const data = this.bytes.take(SIZES[scalar] * count);
    this.bytes.count(data.length, 2);
    return numbersOf(scalar, data);
  }

  private *timeSamples(): Steps<TimeSamples> {
    const { bytes } = this;
    const times = (yield* this.read(this.jump().take(8), true)) as ArrayLike<number> | undefined;
    const values = yield* this.jump().listOfLong(() => this.read(bytes.take(8), true));
    return times?.length === values.length
      ? { times, values }
      : bytes.fail('an attribute does not have a value for each of its times');
  }

  /** Follows an offset from where it stands. */
  private jump(): CrateBytes {
    const { bytes } = this;
    const [from, offset] = [bytes.at, bytes.i64()];
    bytes.at = from + offset;
    return bytes;
  }

  private *listOp<Item>(readList: () => Steps<Item[]>): Steps<ListOp<Item>> {
    const header = this.bytes.u8();
    const lists: ListOp<Item> = header & IS_EXPLICIT ? { explicit: [] } : {};
    for (const [i, edit] of LIST_EDITS.entries()) if (header & EDIT_BITS[i]) lists[edit] = yield* readList();
    return lists;
  }

  private *reference(hasData: boolean): Steps<Reference> {
    const reference = {
      asset: this.string(),
      path: this.path(),
      ...(hasData || this.tables.version >= 8 ? this.layerOffset() : NO_OFFSET),
    };
    if (hasData) yield* this.bytes.list(() => [this.string(), this.jump().take(8)]);
    return reference;
  }

  private layerOffset(): LayerOffset {
    return { offset: this.bytes.f64(), scale: this.bytes.f64() };
  }

  private string(): string {
    return this.tables.strings[this.bytes.u32()] ?? '';
  }

  private path(): string {
    return this.tables.paths[this.bytes.u32()] ?? '';
  }
}

function* numbersOf(scalar: Scalar, data: Uint8Array): Steps<Float32Array | Float64Array | Int32Array> {
  if (scalar === 'byte') return yield* copyInto(new Int32Array(data.length), data);
  const { buffer } = yield* copyInto(new Uint8Array(data.length), data);
  if (scalar === 'half') {
    const halves = new Uint16Array(buffer);
    return yield* fillInSteps(new Float32Array(halves.length), (i) => fromHalf(halves[i]));
  }
  if (scalar !== 'long') return new { int: Int32Array, float: Float32Array, double: Float64Array }[scalar](buffer);
  const longs = new BigInt64Array(buffer);
  return yield* fillInSteps(new Float64Array(buffer), (i) => Number(longs[i]));
}

/** It has at most four bytes. */
function inlinedScalar(scalar: Scalar, rep: Uint8Array): number {
  const view = new DataView(rep.buffer, rep.byteOffset, 4);
  if (scalar === 'byte') return rep[0];
  if (scalar === 'half') return fromHalf(view.getUint16(0, true));
  return scalar === 'int' || scalar === 'long' ? view.getInt32(0, true) : view.getFloat32(0, true);
}

function fromHalf(bits: number): number {
  const [exponent, fraction] = [(bits >> 10) & 31, (bits & 1023) / 1024];
  const size = exponent === 31 ? NaN : exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15);
  return bits & 0x8000 ? -size : size;
}
