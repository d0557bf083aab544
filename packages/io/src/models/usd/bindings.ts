// Which material a prim has: one that is bound to it or to an ancestor, or to a collection that holds it.

import { eachInSteps, type Steps } from '@zb/geometry/internal';
import { addTo } from '../graph/multimap';
import type { Prim } from './prim';

const BINDINGS = ['material:binding:preview', 'material:binding', 'material:binding:full'];

interface Collection {
  /** The name of its binding. */
  readonly name: string;
  /** Of two that hold a prim, the earlier wins. */
  readonly order: number;
  readonly material?: Prim;
  readonly excludes: ReadonlySet<string>;
}

/** By the paths that they include. */
type Collections = ReadonlyMap<string, readonly Collection[]>;

const NONE: Collections = new Map();

export class Bindings {
  /** By the prim that binds them. */
  private readonly collections = new Map<Prim, Collections>();

  /** The nearest binding wins, unless one above it is marked as the stronger. */
  *materialOf(prim: Prim): Steps<Prim | undefined> {
    for (const binding of BINDINGS) {
      let found: Prim | undefined;
      for (let holder: Prim | undefined = prim; holder; holder = holder.parent) {
        if (found && holder.metadata('bindMaterialAs', binding) !== 'strongerThanDescendants') continue;
        const collections = this.collections.get(holder) ?? (yield* collectionsOf(holder));
        if (holder !== prim || collections.size > 0) this.collections.set(holder, collections);
        found = boundByCollection(collections, binding, prim) ?? holder.find(holder.targets(binding)[0]) ?? found;
      }
      if (found) return found;
    }
    return undefined;
  }
}

function* collectionsOf(holder: Prim): Steps<Collections> {
  const names = holder.propertyNames.filter((name) => name.startsWith('material:binding:collection:'));
  if (names.length === 0) return NONE;
  const collections = new Map<string, Collection[]>();
  for (const [order, name] of names.entries()) {
    const [path = '', material] = holder.targets(name);
    const listed = (list: string): string[] => holder.find(path)?.targets(`${path.split('.')[1]}:${list}`) ?? [];
    const collection = { name, order, material: holder.find(material), excludes: new Set<string>() };
    yield* eachInSteps(listed('excludes'), (each) => collection.excludes.add(each));
    yield* eachInSteps(listed('includes'), (each) => addTo(collections, each, collection));
    yield;
  }
  return collections;
}

function boundByCollection(collections: Collections, binding: string, prim: Prim): Prim | undefined {
  if (collections.size === 0) return undefined;
  const prefix = binding.replace(':binding', ':binding:collection') + ':';
  const paths = [''];
  for (const name of prim.path.split('/').slice(1)) paths.push(`${paths[paths.length - 1]}/${name}`);
  const holds = ({ name, excludes }: Collection): boolean =>
    name.startsWith(prefix) && !paths.some((path) => excludes.has(path));
  const found = paths.flatMap((path) => collections.get(path)?.find(holds) ?? []);
  return found.sort((a, b) => a.order - b.order)[0]?.material;
}
