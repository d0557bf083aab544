export type Components = Int8Array | Uint8Array | Int16Array | Uint16Array | Uint32Array | Float32Array;

interface ComponentType {
  readonly array: { new (lengthOrBuffer: number | ArrayBuffer): Components; readonly BYTES_PER_ELEMENT: number };
  /** The integer that stands for 1 in a normalized accessor. */
  readonly one?: number;
}

export const COMPONENT_TYPES: ReadonlyMap<string, ComponentType> = new Map(
  Object.entries({
    5120: { array: Int8Array, one: 127 },
    5121: { array: Uint8Array, one: 255 },
    5122: { array: Int16Array, one: 32767 },
    5123: { array: Uint16Array, one: 65535 },
    5125: { array: Uint32Array, one: 2 ** 32 - 1 },
    5126: { array: Float32Array },
  } as Record<number, ComponentType>),
);

/** How many numbers an element has. */
export const WIDTHS: ReadonlyMap<string, number> = new Map(
  Object.entries({ SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT2: 4, MAT3: 9, MAT4: 16 }),
);

/** Of an accessor whose layout has been checked. */
export function componentTypeOf({ componentType }: { componentType: number }): ComponentType {
  return COMPONENT_TYPES.get(String(componentType)) as ComponentType;
}
