import { slerp, type Quat } from '@zb/math';
import { keyBefore } from '../graph/clip';
import { isNumbers, mapListOp, type LayerOffset, type ListOp, type Spec, type TimeSamples } from './layer';
import type { Layer } from './layers';

/** What one layer says of a prim. */
export interface Opinion {
  readonly layer: Layer;
  readonly spec: Spec;
  /** From the layer's time codes and paths to the stage's. */
  readonly time: LayerOffset;
  readonly toStage: (path: string) => string | undefined;
}

/** The times of an attribute's samples in its layer, and what makes the stage's time codes of them. */
export interface Keys {
  readonly times: ArrayLike<number>;
  readonly time: LayerOffset;
}

type Numbers = Float32Array | Float64Array | Int32Array;

/** Applies the edits that layers make to a list, from the weakest to the strongest. Those of one key are one item. */
export function editedList<Item>(edits: readonly ListOp<Item>[], keyOf: (item: Item) => string): Item[] {
  return edits.reduceRight(
    (weaker: Item[], { explicit, add = [], prepend = [], append = [], delete: removed = [] }) => {
      if (explicit) return [...explicit];
      const moved = new Set([...add, ...prepend, ...append, ...removed].map(keyOf));
      return [...prepend, ...weaker.filter((item) => !moved.has(keyOf(item))), ...add, ...append];
    },
    [],
  );
}

/** A prim of the composed stage. */
export class Prim {
  readonly children = new Map<string, Prim>();

  constructor(
    readonly name: string,
    readonly parent: Prim | undefined,
    /** The strongest first. */
    readonly opinions: readonly Opinion[],
  ) {}

  get path(): string {
    return this.parent ? `${this.parent.path}/${this.name}` : '';
  }

  get type(): string {
    return String(this.opinions.map(({ spec }) => spec.fields.get('typeName')).find(Boolean) ?? '');
  }

  /** Its place in `SPECIFIERS`. An `over` gives way to any other. */
  get specifier(): unknown {
    return this.opinions.map(({ spec }) => spec.fields.get('specifier')).find((each) => each === 0 || each === 2) ?? 1;
  }

  get propertyNames(): string[] {
    return [...new Set(this.opinions.flatMap(({ spec }) => [...(spec.properties?.keys() ?? [])]))];
  }

  /** Of the prim, or of one of its properties. */
  metadata(field: string, property?: string): unknown {
    for (const { spec } of this.opinions) {
      const value = (property ? spec.properties?.get(property) : spec)?.fields.get(field);
      if (value !== undefined) return value;
    }
    return undefined;
  }

  /** The prim at a path of the stage, which may end in a property. */
  find(path: string | undefined): Prim | undefined {
    if (this.parent) return this.parent.find(path);
    return path
      ?.split('.')[0]
      .split('/')
      .slice(1)
      .reduce((prim: Prim | undefined, name) => prim?.children.get(name), this);
  }

  /** The nearest of itself and its ancestors that has a property. */
  holderOf(name: string): Prim | undefined {
    return this.opinions.some(({ spec }) => spec.properties?.has(name)) ? this : this.parent?.holderOf(name);
  }

  /** The paths that a relationship or a connection leads to. */
  targets(name: string): string[] {
    const edits = this.opinions.map(({ spec, toStage }) => {
      const fields = spec.properties?.get(name)?.fields;
      return mapListOp(
        (fields?.get('targetPaths') ?? fields?.get('connectionPaths')) as ListOp<string> | undefined,
        toStage,
      );
    });
    return editedList(edits, (path) => path);
  }

  /** The strongest opinion that gives an attribute a value. */
  authored(name: string): (Opinion & { readonly fixed: unknown; readonly samples?: TimeSamples }) | undefined {
    for (const opinion of this.opinions) {
      const fields = opinion.spec.properties?.get(name)?.fields;
      const [fixed, samples] = [fields?.get('default'), fields?.get('timeSamples') as TimeSamples | undefined];
      if (samples?.values.length) return { ...opinion, fixed, samples };
      if (fixed !== undefined) return { ...opinion, fixed };
    }
    return undefined;
  }

  /** When an attribute changes. */
  keys(name: string): Keys[] {
    const { samples, time } = this.authored(name) ?? {};
    return samples && time ? [{ times: samples.times, time }] : [];
  }

  /** With no time code, an attribute's default value, or else its first. */
  value(name: string, timeCode?: number): unknown {
    const { fixed, samples, time } = this.authored(name) ?? {};
    if (!samples || !time || timeCode === undefined) return fixed ?? samples?.values[0] ?? undefined;
    const { times, values } = samples;
    const own = (timeCode - time.offset) / time.scale;
    const key = keyBefore(times, own);
    if (key < 0 || key === values.length - 1 || times[key] === own) return values[Math.max(key, 0)] ?? undefined;
    const isQuaternion = String(this.metadata('typeName', name)).startsWith('quat');
    return (
      between(values[key], values[key + 1], (own - times[key]) / (times[key + 1] - times[key]), isQuaternion) ??
      undefined
    );
  }

  numbers(name: string, timeCode?: number): Numbers | undefined {
    const value = this.value(name, timeCode);
    return isNumbers(value) ? value : typeof value === 'number' ? Float64Array.of(value) : undefined;
  }

  text(name: string): string | undefined {
    const value = this.value(name);
    return typeof value === 'string' ? value : undefined;
  }

  texts(name: string): string[] | undefined {
    const value = this.value(name);
    return Array.isArray(value) ? value.map(String) : undefined;
  }
}

export function* secondsOf(keys: readonly Keys[], rate: number): Generator<number> {
  for (const { times, time } of keys)
    for (let i = 0; i < times.length; i++) yield (time.offset + time.scale * times[i]) / rate;
}

export function quatAt(values: ArrayLike<number>, index: number): Quat {
  const [x, y, z, w] = [0, 1, 2, 3].map((k) => values[4 * index + k]);
  const size = Math.hypot(x, y, z, w);
  return size > 0 && size < Infinity ? [x / size, y / size, z / size, w / size] : [0, 0, 0, 1];
}

function between(from: unknown, to: unknown, t: number, isQuaternion: boolean): unknown {
  if (typeof from === 'number' && typeof to === 'number') return from + t * (to - from);
  if (!isNumbers(from) || !isNumbers(to) || from.length !== to.length) return from;
  const values = new Float64Array(from);
  if (!isQuaternion) return values.map((value, i) => value + t * (to[i] - value));
  for (let i = 0; 4 * i + 4 <= values.length; i++) values.set(slerp(quatAt(from, i), quatAt(to, i), t), 4 * i);
  return values;
}
