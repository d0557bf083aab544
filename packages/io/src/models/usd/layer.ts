// A layer as both of its encodings hold it, under the field names of OpenUSD's Sdf.

/** A prim, a variant or a property. Tuples and arrays of numbers are flat, and a quaternion ends with its real part. */
export class Spec {
  readonly fields = new Map<string, unknown>();
  // Most specs are properties, which have none of these.
  children?: Map<string, Spec>;
  properties?: Map<string, Spec>;
  /** By set, and then by name. */
  variants?: Map<string, Map<string, Spec>>;

  addChild(name: string, spec: Spec): void {
    (this.children ??= new Map()).set(name, spec);
  }

  addVariant(set: string, name: string, spec: Spec): void {
    this.variants ??= new Map();
    this.variants.set(set, (this.variants.get(set) ?? new Map<string, Spec>()).set(name, spec));
  }
}

export const SPECIFIERS = ['def', 'over', 'class'];

/** Takes a layer's time codes to those of the layer that uses it. */
export interface LayerOffset {
  readonly offset: number;
  readonly scale: number;
}

export const NO_OFFSET: LayerOffset = { offset: 0, scale: 1 };

/** With no asset it is within its own layers, and with no path it is to the default prim. */
export interface Reference extends LayerOffset {
  readonly asset: string;
  readonly path: string;
}

export interface TimeSamples {
  readonly times: ArrayLike<number>;
  readonly values: readonly unknown[];
}

export const LIST_EDITS = ['explicit', 'add', 'prepend', 'append', 'delete', 'reorder'] as const;

/** Edits the list that weaker layers give. */
export type ListOp<Item> = { [Edit in (typeof LIST_EDITS)[number]]?: readonly Item[] };

/** `convert` may drop an item, by giving nothing for it. */
export function mapListOp<From, To>(edit: ListOp<From> = {}, convert: (item: From) => To | undefined): ListOp<To> {
  return Object.fromEntries(
    Object.entries(edit).map(([key, items]) => [key, items.map(convert).filter((item) => item !== undefined)]),
  );
}

export function isNumbers(value: unknown): value is Float32Array | Float64Array | Int32Array {
  return ArrayBuffer.isView(value);
}
