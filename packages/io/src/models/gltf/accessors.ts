import type { GLTF } from '@gltf-transform/core';
import { copyInto, findInPieces, inPieces, type Steps } from '@zb/geometry/internal';
import { zeroNonFinite } from '../attributes';
import type { Buffers } from './buffers';
import { componentTypeOf, WIDTHS, type Components } from './components';
import type { GltfFile } from './file';
import { Unpacker } from './unpack';

/** Unpacked accessors, as the arrays that a mesh holds. Primitives that share an accessor share its array. */
export class Accessors {
  private readonly converted = new Map<number, Float32Array>();
  private readonly cleaned = new Set<Float32Array>();
  private readonly buffersCounted = new Set<ArrayBufferLike>();
  private readonly packedSize: number;
  private bytesCounted = 0;
  readonly unpacker: Unpacker;

  constructor(
    private readonly file: GltfFile,
    buffers: Buffers,
  ) {
    this.packedSize = buffers.size;
    this.unpacker = new Unpacker(file, buffers);
  }

  /** How many numbers an element has. */
  width(index: number, place: string): number {
    return WIDTHS.get(this.file.item('accessors', index, place).type) as number;
  }

  /** `count` elements, if given, of `width` numbers each. */
  *floats(index: number, width: number, count: number | undefined, place: string): Steps<Float32Array> {
    const accessor = this.accessor(index, place, width);
    const values = this.converted.get(index) ?? (yield* toFloats(yield* this.unpacker.array(index, place), accessor));
    this.converted.set(index, values);
    this.made({ values }, place);
    if (count !== undefined && values.length !== count * width) {
      this.file.fail(place, `accessors[${index}] has ${values.length / width} elements, where ${count} are needed`);
    }
    return values;
  }

  *indices(index: number, vertexCount: number, place: string): Steps<Uint32Array> {
    this.accessor(index, place, 1);
    const values = yield* this.unpacker.array(index, place);
    const indices = values instanceof Uint32Array ? values : yield* copyInto(new Uint32Array(values.length), values);
    const bad = yield* findInPieces(indices.length, (start, end) => {
      for (let i = start; i < end; i++) if (indices[i] >= vertexCount) return i;
      return -1;
    });
    if (bad < 0) return indices;
    this.file.fail(place, `index ${indices[bad]} is out of range: there are ${vertexCount} vertices, numbered from 0`);
  }

  /** Clears the elements that are not finite. */
  *finite(values: Float32Array, width: number): Steps<Float32Array> {
    if (!this.cleaned.has(values)) this.cleaned.add(yield* zeroNonFinite(values, width));
    return values;
  }

  /** One accessor can be copied for any number of primitives and poses, so the copies count as unpacked data. */
  made<Arrays extends object>(arrays: Arrays, place: string): Arrays {
    for (const array of Object.values(arrays)) {
      if (!ArrayBuffer.isView(array) || this.buffersCounted.has(array.buffer)) continue;
      this.buffersCounted.add(array.buffer);
      this.count(array.byteLength, place);
    }
    return arrays;
  }

  count(bytes: number, place: string): void {
    this.file.source.limitUnpacked(this.packedSize, (this.bytesCounted += bytes), place);
  }

  private accessor(index: number, place: string, width: number): GLTF.IAccessor {
    const accessor = this.file.item('accessors', index, place);
    if (WIDTHS.get(accessor.type) === width) return accessor;
    this.file.fail(place, `accessors[${index}] is a ${accessor.type}, where elements of ${width} numbers are needed`);
  }
}

function* toFloats(values: Components, accessor: GLTF.IAccessor): Steps<Float32Array> {
  if (values instanceof Float32Array) return values;
  const floats = yield* copyInto(new Float32Array(values.length), values);
  const { one } = componentTypeOf(accessor);
  if (!(accessor.normalized && one)) return floats;
  yield* inPieces(floats.length, (start, end) => {
    for (let i = start; i < end; i++) floats[i] = Math.max(floats[i] / one, -1);
  });
  return floats;
}
