// Finds and parses the layers that a model is made of.

import { ZbError } from '@zb/geometry';
import { runSteps } from '@zb/geometry/internal';
import { quotePath } from '../../quote';
import type { SceneBuilder } from '../graph/builder';
import { ImageLinks } from '../graph/surface';
import { pathsFor, SideFiles } from '../side-files';
import { Source } from '../source';
import type { ImageLink } from '../textures/loader';
import { parseCrate } from './crate';
import { NO_OFFSET, type LayerOffset, type Spec } from './layer';
import { TextLayerParser } from './text';

/** The model's folder, or a .usdz. */
interface Package {
  readonly files: SideFiles;
  readonly layers: Map<string, Layer>;
  readonly links: ImageLinks;
  readonly isArchive: boolean;
}

export interface Layer {
  readonly root: Spec;
  /** In its package. */
  readonly path: string;
  readonly home: Package;
}

/** A layer and its sublayers, the strongest first. */
export type LayerStack = readonly { readonly layer: Layer; readonly time: LayerOffset }[];

export function timeCodesPerSecond({ root: { fields } }: Layer): number {
  const rate = Number(fields.get('timeCodesPerSecond') ?? fields.get('framesPerSecond'));
  return rate > 0 && rate < Infinity ? rate : 24;
}

/** `inner` applies first. */
export function chained(outer: LayerOffset, inner: LayerOffset): LayerOffset {
  return { offset: outer.offset + outer.scale * inner.offset, scale: outer.scale * inner.scale };
}

export function offsetBetween(user: Layer, used: Layer, stated: LayerOffset = NO_OFFSET): LayerOffset {
  return chained(stated, { offset: 0, scale: timeCodesPerSecond(user) / timeCodesPerSecond(used) });
}

export function imageLink({ path, home }: Layer, asset: string): ImageLink {
  const paths = pathsFor(asset, path);
  return home.links.get(paths[0] ?? asset, home.isArchive ? async () => (await home.files.read(paths)).bytes : paths);
}

export class Layers {
  private readonly stacks = new Map<Layer, LayerStack>();

  constructor(private readonly builder: SceneBuilder) {}

  openModel(files: SideFiles): Promise<Layer> {
    return this.open(
      this.builder.source.bytes,
      '',
      { files, layers: new Map(), links: new ImageLinks(), isArchive: false },
      1,
    );
  }

  async find(from: Layer, asset: string): Promise<Layer> {
    const { home } = from;
    const paths = pathsFor(asset, from.path).map(withoutDetours);
    const known = home.layers.get(paths[0]);
    if (known) return known;
    const { bytes, path } = await home.files.read(paths).catch((cause: unknown) => {
      if (!(cause instanceof ZbError && cause.code === 'file-access')) throw cause;
      this.builder.source.fail(
        'file-access',
        `layer ${quotePath(asset)}`,
        `it cannot be read, because ${cause.message}`,
      );
    });
    const layer = home.layers.get(path) ?? (await this.open(bytes, path, home, 1));
    home.layers.set(paths[0], layer).set(path, layer);
    return layer;
  }

  async stackOf(layer: Layer, above: readonly Layer[] = []): Promise<LayerStack> {
    const { source } = this.builder;
    if (above.includes(layer))
      source.fail('malformed-file', `layer ${quotePath(layer.path)}`, 'it is its own sublayer');
    source.limit('nesting', above.length, 'layers');
    const known = this.stacks.get(layer);
    if (known) return known;
    const { fields } = layer.root;
    const offsets = fields.get('subLayerOffsets') as LayerOffset[] | undefined;
    const stack = [{ layer, time: NO_OFFSET }];
    for (const [i, asset] of Array.from((fields.get('subLayers') ?? []) as string[]).entries()) {
      const below = await this.find(layer, asset);
      const offset = offsetBetween(layer, below, offsets?.[i]);
      const members = await this.stackOf(below, [...above, layer]);
      this.builder.spend(1024 * members.length, 'layers');
      for (const each of members) stack.push({ layer: each.layer, time: chained(offset, each.time) });
    }
    this.stacks.set(layer, stack);
    return stack;
  }

  private async open(bytes: Uint8Array, path: string, home: Package, depth: number): Promise<Layer> {
    const { builder } = this;
    const start = String.fromCharCode(...bytes.subarray(0, 8));
    if (start.startsWith('PK')) return this.openArchive(bytes, path, depth);
    const within = path && `${quotePath(path)}, `;
    const parsing =
      start && 'PXR-USDC'.startsWith(start)
        ? parseCrate(builder, bytes, within)
        : new TextLayerParser(builder, bytes, within).parse();
    return { root: await runSteps(parsing, builder.source.signal), path, home };
  }

  /** Its first layer is the model, and it gives the rest. Nothing that it names comes from outside it. */
  private async openArchive(bytes: Uint8Array, path: string, depth: number): Promise<Layer> {
    const { builder } = this;
    const { label, limits, signal } = builder.source;
    const source = path ? new Source(bytes, `${label}, ${quotePath(path)}`, limits, signal) : builder.source;
    source.limit('nesting', depth, 'archive');
    const [{ ZipArchive }, { finderIn }] = await Promise.all([import('../zip'), import('../archive')]);
    const archive = await ZipArchive.open(source);
    const names = archive.names.filter((name) => !/(^|\/)(__MACOSX\/|\._)/.test(name));
    const first =
      names.find((name) => /\.usd[acz]?$/i.test(name)) ??
      source.fail('malformed-file', 'directory', 'a USDZ must hold a USD layer');
    builder.spend(
      names.reduce((sum, name) => sum + (archive.sizeOf(name) ?? 0), 0),
      'archive',
    );
    const home = {
      files: new SideFiles(new Source(new Uint8Array(), source.label, limits, signal), finderIn(archive, names, '')),
      layers: new Map(),
      links: new ImageLinks(),
      isArchive: true,
    };
    const layer = await this.open(await archive.read(first), first, home, depth + 1);
    home.layers.set(first, layer);
    return layer;
  }
}

/** So that a layer has one path, by whichever folder it is reached. */
function withoutDetours(path: string): string {
  const steps: string[] = [];
  for (const step of path.split('/')) {
    if (step === '..' && steps.length > 0 && steps[steps.length - 1] !== '..') steps.pop();
    else steps.push(step);
  }
  return steps.join('/');
}
