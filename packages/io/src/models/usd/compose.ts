// Composition. A prim's opinions come from its own layers, and then through its arcs: inherits, variants, references,
// payloads and specializes, in that order of strength. Each of those has arcs of its own, so they make a tree.

import { checkSignal } from '@zb/geometry/internal';
import { quotePath } from '../../quote';
import type { SceneBuilder } from '../graph/builder';
import { mapListOp, NO_OFFSET, type LayerOffset, type ListOp, type Reference, type Spec } from './layer';
import { chained, offsetBetween, type Layer, type Layers, type LayerStack } from './layers';
import { editedList, Prim, type Opinion } from './prim';

/** By the fields that list them. */
const ARCS = ['inheritPaths', 'variantSelection', 'references', 'payload', 'specializes'] as const;

const NODE_BYTES = 256;

/** A prim of one stack of layers. */
interface Site {
  readonly stack: LayerStack;
  readonly path: string;
  readonly specs: readonly (LayerStack[number] & { readonly spec: Spec })[];
  /** The strongest first. */
  readonly arcs: Arc[];
  /** The variant sets that have been looked at. */
  readonly settled: Set<string>;
}

interface Arc {
  readonly kind: (typeof ARCS)[number];
  readonly site: Site;
  /** From the site's time codes and paths to those of the site that has the arc. */
  readonly time: LayerOffset;
  readonly map: Opinion['toStage'];
}

export class Composer {
  constructor(
    private readonly builder: SceneBuilder,
    private readonly layers: Layers,
  ) {}

  async compose(layer: Layer): Promise<Prim> {
    const site = rootOf(await this.layers.stackOf(layer));
    const root = new Prim('', undefined, opinionsOf(site));
    await this.addChildren(root, site, 1);
    return root;
  }

  private async addChildren(prim: Prim, site: Site, depth: number): Promise<void> {
    const { source } = this.builder;
    const seen = new Set<string>();
    for (const name of childNames(prim.opinions.toReversed().map(({ spec }) => spec))) {
      if (seen.has(name)) continue;
      seen.add(name);
      source.limit('nesting', depth, 'prims');
      await checkSignal(source.signal);
      const below = this.descend(site, name);
      await this.addArcs(below, []);
      await this.selectVariants(below, []);
      const child = new Prim(name, prim, opinionsOf(below));
      if (child.metadata('active') === 0 || child.specifier === 2) continue;
      prim.children.set(name, child);
      await this.addChildren(child, below, depth + 1);
    }
  }

  /** A child has the arcs of its ancestors. */
  private descend({ stack, path, specs, arcs }: Site, name: string): Site {
    this.builder.spend(NODE_BYTES + 16 * specs.length, 'prims');
    return {
      stack,
      path: `${path}/${name}`,
      specs: specs.flatMap((each) => {
        const spec = each.spec.children?.get(name);
        return spec ? { ...each, spec } : [];
      }),
      arcs: arcs.map((arc) => ({ ...arc, site: this.descend(arc.site, name) })).filter(({ site }) => !isEmpty(site)),
      settled: new Set(),
    };
  }

  /** `chain` has the sites whose arcs led here. */
  private async addArcs(site: Site, chain: readonly Site[]): Promise<void> {
    const { source } = this.builder;
    source.limit('nesting', chain.length, 'references');
    await checkSignal(source.signal);
    const longer = [...chain, site];
    for (const arc of site.arcs) await this.addArcs(arc.site, longer);
    const own: Arc[] = [];
    for (const kind of ARCS) {
      for (const { layer, time, ...reference } of kind === 'variantSelection' ? [] : listed(site, kind)) {
        const place = (): string => `prim ${quotePath(site.path)}`;
        if (/\.mtlx$/i.test(reference.asset)) {
          source.warn(place, 'MaterialX files are not read');
          continue;
        }
        const used = reference.asset ? await this.layers.find(layer, reference.asset) : undefined;
        const stack = used ? await this.layers.stackOf(used) : site.stack;
        const path = reference.path || defaultPath(stack[0].layer);
        if (
          longer.some(
            (each) =>
              each.stack === stack && (isWithin(each.path, path) || (each === site && isWithin(path, each.path))),
          )
        ) {
          source.fail('malformed-file', place(), 'its references lead back to it');
        }
        const target = await this.siteAt(stack, path, longer);
        if (isEmpty(target) && (kind === 'references' || kind === 'payload'))
          source.warn(place, `it refers to ${quotePath(reference.asset + path)}, which is not there`, 'no such prim');
        const map: Arc['map'] = (inner) =>
          isWithin(inner, path) ? site.path + inner.slice(path.length) : used ? undefined : inner;
        own.push({
          kind,
          site: target,
          map,
          time: used ? chained(time, offsetBetween(layer, used, reference)) : reference,
        });
      }
    }
    insertArcs(site, own);
  }

  /** Its own variants are left open, since the prim that refers to it may select them. */
  private async siteAt(stack: LayerStack, path: string, chain: readonly Site[]): Promise<Site> {
    let site = rootOf(stack);
    for (const name of path.split('/').slice(1)) {
      await this.selectVariants(site, chain);
      site = this.descend(site, name);
      await this.addArcs(site, chain);
    }
    return site;
  }

  private async selectVariants(root: Site, chain: readonly Site[]): Promise<void> {
    for (let open; (open = firstOpenSet(root));) {
      const { site, set } = open;
      site.settled.add(set);
      const opinions = opinionsOf(root);
      this.builder.spend(NODE_BYTES * opinions.length, 'variants');
      const chosen = opinions
        .map(({ spec }) => (spec.fields.get('variantSelection') as Map<string, string> | undefined)?.get(set))
        .find((name) => name !== undefined);
      const specs = site.specs.flatMap((each) => {
        const spec = each.spec.variants?.get(set)?.get(chosen ?? '');
        return spec ? { ...each, spec } : [];
      });
      const variant: Site = { stack: site.stack, path: site.path, specs, arcs: [], settled: new Set() };
      await this.addArcs(variant, chain);
      // Of two sets, the earlier is the stronger.
      const at = site.arcs.findIndex(({ kind }) => ARCS.indexOf(kind) > ARCS.indexOf('variantSelection'));
      site.arcs.splice(at < 0 ? site.arcs.length : at, 0, {
        kind: 'variantSelection',
        site: variant,
        time: NO_OFFSET,
        map: (path) => path,
      });
    }
  }
}

function rootOf(stack: LayerStack): Site {
  return {
    stack,
    path: '',
    specs: stack.map((each) => ({ ...each, spec: each.layer.root })),
    arcs: [],
    settled: new Set(),
  };
}

function isEmpty({ specs, arcs }: Site): boolean {
  return specs.length === 0 && arcs.length === 0;
}

function isWithin(path: string, prim: string): boolean {
  return path.startsWith(prim) && '/.'.includes(path.charAt(prim.length));
}

/** A name may come more than once. */
function* childNames(specs: readonly Spec[]): Generator<string> {
  for (const { fields, children } of specs) {
    if (!children) continue;
    const order = fields.get('primChildren');
    for (const name of Array.isArray(order) ? (order as string[]) : []) if (children.has(name)) yield name;
    yield* children.keys();
  }
}

/** Exporters forget to name one, and then mean the first. */
function defaultPath({ root }: Layer): string {
  return `/${String(root.fields.get('defaultPrim') ?? childNames([root]).next().value).replace(/^\//, '')}`;
}

function listed({ specs }: Site, field: string): (Reference & LayerStack[number])[] {
  const edits = specs.map(({ spec, layer, time }) =>
    mapListOp(spec.fields.get(field) as ListOp<Reference | string> | undefined, (item) => ({
      ...(typeof item === 'string' ? { asset: '', path: item, ...NO_OFFSET } : item),
      layer,
      time,
    })),
  );
  return editedList(edits, ({ asset, path }) => `${asset}@${path}`);
}

/** A prim's own arcs are stronger than those of the same kind that it has from its ancestors. */
function insertArcs({ arcs }: Site, own: readonly Arc[]): void {
  const sorted = [...own, ...arcs].sort((a, b) => ARCS.indexOf(a.kind) - ARCS.indexOf(b.kind));
  sorted.forEach((arc, i) => (arcs[i] = arc));
}

function firstOpenSet(site: Site): { site: Site; set: string } | undefined {
  for (const { spec } of site.specs)
    for (const set of spec.variants?.keys() ?? []) if (!site.settled.has(set)) return { site, set };
  for (const arc of site.arcs) {
    const open = firstOpenSet(arc.site);
    if (open) return open;
  }
  return undefined;
}

function opinionsOf({ specs, arcs }: Site, time = NO_OFFSET, toStage: Opinion['toStage'] = (path) => path): Opinion[] {
  const through =
    ({ map }: Arc): Opinion['toStage'] =>
    (path) => {
      const outer = map(path);
      return outer === undefined ? outer : toStage(outer);
    };
  return [
    ...specs.map(({ layer, spec, time: own }) => ({ layer, spec, time: chained(time, own), toStage })),
    ...arcs.flatMap((arc) => opinionsOf(arc.site, chained(time, arc.time), through(arc))),
  ];
}
