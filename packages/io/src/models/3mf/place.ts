import { eachInSteps, mapInSteps, type Steps } from '@zb/geometry/internal';
import { multiply, scale, type Mat4 } from '@zb/math';
import type { NamedParts } from '../objects';
import type { Source } from '../source';
import type { MeshMaker, Volume } from './meshes';
import type { ObjectResource } from './model-part';
import { filamentOf, isPrinted, type Entry, type Project } from './project';

/** An object, with its components resolved. */
export interface Assembly {
  readonly id: number;
  readonly object: ObjectResource;
  readonly metresPerUnit: number;
  readonly children: readonly { readonly assembly: Assembly; readonly transform: Mat4 }[];
  /** How many objects it places, itself included. */
  readonly size: number;
  readonly triangles: number;
  readonly height: number;
}

/** What an object passes on to its components. */
interface Placement {
  readonly world: Mat4;
  readonly name?: string;
  readonly filament: number;
}

/** An object for each placed mesh or volume that is printed. */
export function* placeAll(
  source: Source,
  build: Assembly['children'],
  project: Project,
  maker: MeshMaker,
  metresPerUnit: number,
): Steps<NamedParts[]> {
  const objects: NamedParts[] = [];
  let instances = 0;
  function* draw(
    assembly: Assembly,
    { world, name, filament }: Placement,
    range: Pick<Volume, 'start' | 'end'>,
  ): Steps {
    const transform = scale(world, assembly.metresPerUnit / metresPerUnit);
    const parts = yield* maker.partsOf({ object: assembly.object, ...range, filament });
    source.limit('instances', (instances += parts.length), 'build');
    objects.push({
      name: name ?? `object ${assembly.id}`,
      parts: yield* mapInSteps(parts, (part) => ({ ...part, transform })),
    });
    yield;
  }

  /** `entries` are the volumes or parts into which a slicer divides it. */
  function* place(assembly: Assembly, placement: Placement, entries: readonly Entry[] = []): Steps {
    const volumes: Entry[] = [];
    const byId = new Map<number, Entry>();
    let printed = 0;
    yield* eachInSteps(entries, (entry) => {
      if (isPrinted(entry)) printed++;
      if (entry.values.has('firstid')) volumes.push(entry);
      byId.set(Number(entry.values.get('id')), entry);
    });
    const isDivided = printed > 1;
    const within = (entry: Entry | undefined, ownName?: string): Placement => {
      const name = entry?.values.get('name');
      const longName = [placement.name, isDivided || !placement.name ? name : ''].filter(Boolean).join('/');
      return {
        ...placement,
        name: entry ? longName || ownName : (ownName ?? placement.name),
        filament: filamentOf(entry) ?? placement.filament,
      };
    };
    const count = assembly.object.corners.length / 3;
    if (volumes.length === 0)
      yield* draw(assembly, within(count > 0 ? entries[0] : undefined), { start: 0, end: count });
    let done = 0;
    for (const volume of volumes) {
      const start = Math.max(Math.floor(Number(volume.values.get('firstid'))) || 0, done);
      done = Math.max(Math.min(Math.floor(Number(volume.values.get('lastid'))) + 1 || count, count), done);
      if (isPrinted(volume)) yield* draw(assembly, within(volume), { start, end: done });
      else yield;
    }

    for (const [i, { assembly: child, transform }] of assembly.children.entries()) {
      // Parts that share a mesh have one id, and then their order tells.
      const part = Number(entries[i]?.values.get('id')) === child.id ? entries[i] : byId.get(child.id);
      if (part ? !isPrinted(part) : child.object.isOther) yield;
      else yield* place(child, { ...within(part, child.object.name), world: multiply(placement.world, transform) });
    }
  }

  for (const { assembly, transform: world } of build) {
    if (assembly.object.isOther) continue;
    const entry = project.objects.get(assembly.id);
    const name = entry?.values.get('name') || assembly.object.name;
    yield* place(assembly, { world, name, filament: filamentOf(entry) ?? 1 }, entry?.children);
  }
  return objects;
}
