import type { Accessor } from '@gltf-transform/core';
import { zeroNonFinite } from '../attributes';
import type { GltfFile } from './file';

/** The integer that stands for 1 in a normalized accessor, by component type. */
const ONE: Partial<Record<number, number>> = { 5120: 127, 5121: 255, 5122: 32767, 5123: 65535, 5125: 2 ** 32 - 1 };

/** Unpacked accessors, as the arrays that a mesh holds. Primitives that share an accessor share its array. */
export class Accessors {
  private readonly converted = new Map<number, Float32Array>();
  private readonly cleaned = new Set<Float32Array>();
  private readonly buffersCounted = new Set<ArrayBufferLike>();
  private bytesCounted = 0;

  constructor(
    private readonly file: GltfFile,
    private readonly unpacked: readonly Accessor[],
    private readonly packedSize: number,
  ) {}

  /** How many numbers an element has. */
  width(index: number, place: string): number {
    return this.accessor(index, place).getElementSize();
  }

  /** `count` elements, if given, of `width` numbers each. */
  floats(index: number, width: number, count: number | undefined, place: string): Float32Array {
    const accessor = this.accessor(index, place, width);
    const values = this.converted.get(index) ?? toFloats(accessor);
    this.converted.set(index, values);
    this.made({ values }, place);
    if (count !== undefined && values.length !== count * width) {
      this.file.fail(place, `accessors[${index}] has ${values.length / width} elements, where ${count} are needed`);
    }
    return values;
  }

  indices(index: number, vertexCount: number, place: string): Uint32Array {
    const values = this.accessor(index, place, 1).getArray() ?? [];
    const indices = values instanceof Uint32Array ? values : new Uint32Array(values);
    for (let i = 0; i < indices.length; i++) {
      if (indices[i] < vertexCount) continue;
      this.file.fail(place, `index ${indices[i]} is out of range: there are ${vertexCount} vertices, numbered from 0`);
    }
    return indices;
  }

  /** Clears the elements that are not finite. */
  finite(values: Float32Array, width: number): Float32Array {
    if (!this.cleaned.has(values)) this.cleaned.add(zeroNonFinite(values, width));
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

  private accessor(index: number, place: string, width?: number): Accessor {
    const { type } = this.file.item('accessors', index, place);
    const accessor = this.unpacked[index];
    if (width !== undefined && accessor.getElementSize() !== width) {
      this.file.fail(place, `accessors[${index}] is a ${type}, where elements of ${width} numbers are needed`);
    }
    return accessor;
  }
}

function toFloats(accessor: Accessor): Float32Array {
  const values = accessor.getArray() ?? [];
  if (values instanceof Float32Array) return values;
  const floats = new Float32Array(values);
  const one = accessor.getNormalized() ? ONE[accessor.getComponentType()] : undefined;
  if (one) for (let i = 0; i < floats.length; i++) floats[i] = Math.max(floats[i] / one, -1);
  return floats;
}
