import type { Mat4 } from '@zb/math';
import type { Arena, Heap } from '@zb/runtime';
import { Matrix } from './generated/structs';

interface Kinds {
  v128: ArrayLike<number>;
  f32: number;
  f64: number;
  i32: number;
  u32: number;
  usize: number;
  bool: boolean;
}

/** One of the kernel's `@shared` classes, as the build describes it in generated/structs.ts. */
interface Struct {
  readonly bytes: number;
  readonly fields: Readonly<Record<string, readonly [offset: number, kind: keyof Kinds]>>;
}

export type Values<S extends Struct> = { readonly [Key in keyof S['fields']]?: Kinds[S['fields'][Key][1]] };

/** Sets the fields that are given. A vector of fewer than four numbers ends in zeros. */
export function writeStruct<S extends Struct>(heap: Heap, struct: S, address: number, values: Values<S>): void {
  const memory = new DataView(heap.buffer, address, struct.bytes);
  for (const [name, value] of Object.entries(values) as [string, Kinds[keyof Kinds] | undefined][]) {
    if (value === undefined) continue;
    const [offset, kind] = struct.fields[name];
    if (typeof value === 'object') for (let i = 0; i < 4; i++) memory.setFloat32(offset + 4 * i, value[i] ?? 0, true);
    else if (kind === 'bool') memory.setUint8(offset, Number(value));
    else if (kind === 'f32') memory.setFloat32(offset, value as number, true);
    else if (kind === 'f64') memory.setFloat64(offset, value as number, true);
    else memory.setUint32(offset, value as number, true);
  }
}

export function readNumber<S extends Struct>(
  heap: Heap,
  struct: S,
  address: number,
  name: keyof S['fields'] & string,
): number {
  const [offset, kind] = struct.fields[name];
  const memory = new DataView(heap.buffer, address, struct.bytes);
  if (kind === 'f64') return memory.getFloat64(offset, true);
  return kind === 'f32' ? memory.getFloat32(offset, true) : memory.getUint32(offset, true);
}

/** Returns the address of an array of structs. Fields that are not given are zero. */
export function storeStructs<S extends Struct>(arena: Arena, struct: S, ...list: readonly Values<S>[]): number {
  const address = arena.allocate(struct.bytes * list.length);
  list.forEach((values, i) => writeStruct(arena.heap, struct, address + i * struct.bytes, values));
  return address;
}

export function storeMatrix(arena: Arena, m: Mat4): number {
  const [x, y, z, w] = [0, 4, 8, 12].map((at) => [m[at], m[at + 1], m[at + 2], m[at + 3]]);
  return storeStructs(arena, Matrix, { x, y, z, w });
}
