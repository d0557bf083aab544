import { srgbToLinear, type Vec3 } from '@zb/math';
import { blendLayers, type Layer, type TextureResource } from './layers';
import type { Attributes, XmlReader } from './xml';

const TILE_STYLES = new Map<string | undefined, TextureResource['tileStyles'][0]>([
  ['mirror', 'mirror'],
  ['clamp', 'clamp'],
  ['none', 'none'],
]);
/** Each is sampled for every texel that is baked. */
const MAX_LAYERS = 16;

export type Uv = readonly [number, number];

/** What a triangle's corner looks like. */
export interface Property {
  /** Where a layer has a texture, this is for when its image is missing. */
  readonly color: Vec3;
  readonly opacity: number;
  /** Corners that differ only in their `uvs` share the list. */
  readonly layers: readonly Layer[];
  /** For each layer that has a texture. Left out if none has. */
  readonly uvs?: readonly (Uv | undefined)[];
}

const WHITE: Layer = { color: [1, 1, 1], alpha: 1 };

export function plainProperty(layer: Layer): Property {
  // The alpha of a mere colour says how it mixes with the layers below; the object stays opaque.
  return { color: layer.color, opacity: layer.isMaterial ? layer.alpha : 1, layers: [layer] };
}

/** From #RRGGBB or #RRGGBBAA. */
export function parseColor(text: string | undefined): Layer | undefined {
  const digits = /^#([\da-f]{6}([\da-f]{2})?)$/i.exec(text?.trim() ?? '')?.[1];
  if (!digits) return undefined;
  const [red, green, blue, alpha] = [0, 2, 4, 6].map((at) => parseInt(`${digits}ff`.slice(at, at + 2), 16) / 255);
  return { color: [srgbToLinear(red), srgbToLinear(green), srgbToLinear(blue)], alpha };
}

/** The property groups of one model part: base materials, colours, texture coordinates, and mixtures of those. */
export class PropertyGroups {
  /** Those of all groups, by number. 0 stands for none. */
  readonly entries: (Property | undefined)[] = [undefined];
  /** Each is a range of the entries. */
  private readonly groups = new Map<number, { readonly start: number; end: number }>();
  private readonly textures = new Map<number, TextureResource>();
  private range = { start: 1, end: 1 };
  /** The attributes of the group that is being read. */
  private group: Attributes = {};
  /** That group's lists of layers, by the indices of their colours. */
  private readonly stacks = new Map<string, readonly Layer[]>();

  constructor(private readonly xml: XmlReader) {}

  numberOf(group: number, index: number): number {
    const range = this.groups.get(group);
    return range && index >>> 0 === index && range.start + index < range.end ? range.start + index : 0;
  }

  open(name: string, attributes: Attributes): void {
    const { xml, entries, group } = this;
    switch (name) {
      case 'basematerials':
      case 'colorgroup':
      case 'texture2dgroup':
      case 'compositematerials':
      case 'multiproperties':
        this.groups.set(xml.index(attributes.id, 'id'), (this.range = { start: entries.length, end: entries.length }));
        this.group = attributes;
        this.stacks.clear();
        break;
      case 'texture2d': {
        const [u, v] = [attributes.tilestyleu, attributes.tilestylev].map(
          (style) => TILE_STYLES.get(style) ?? 'repeat',
        );
        const texture = {
          path: attributes.path ?? '',
          tileStyles: [u, v],
          pixelated: attributes.filter === 'nearest',
        } as const;
        this.textures.set(xml.index(attributes.id, 'id'), texture);
        break;
      }
      case 'base': {
        const { color, alpha } = this.color(attributes.displaycolor ?? '#FFFFFF');
        // Some exporters write 00 where they mean no transparency.
        entries.push(plainProperty({ color, alpha: alpha || 1, isMaterial: true }));
        break;
      }
      case 'color':
        entries.push(plainProperty(this.color(attributes.color)));
        break;
      case 'tex2coord': {
        const uv = [xml.number(attributes.u, 'u'), 1 - xml.number(attributes.v, 'v')] as const;
        const layers = this.stack('', () => [{ ...WHITE, texture: this.textures.get(Number(group.texid)) }]);
        entries.push({ color: WHITE.color, opacity: 1, layers, uvs: layers[0].texture && [uv] });
        break;
      }
      case 'composite':
        entries.push(this.mixture(xml.numbers(attributes.values, 'values')));
        break;
      case 'multi':
        entries.push(this.layered(xml.numbers(attributes.pindices, 'pindices')));
    }
    this.range.end = entries.length;
  }

  private get(group: number, index: number): Property | undefined {
    return this.entries[this.numberOf(group, index)];
  }

  private color(text: string | undefined): Layer {
    return parseColor(text) ?? this.xml.expected('#RRGGBB or #RRGGBBAA', 'a colour', text);
  }

  private stack(key: string, make: () => readonly Layer[]): readonly Layer[] {
    const layers = this.stacks.get(key) ?? make();
    this.stacks.set(key, layers);
    return layers;
  }

  private mixture(values: readonly number[]): Property {
    const bases = this.xml
      .numbers(this.group.matindices, 'matindices')
      .map((index) => this.get(Number(this.group.matid), index) ?? WHITE);
    const weights = bases.map((_, i) => Math.max(values[i] ?? 0, 0));
    const total = weights.reduce((sum, weight) => sum + weight, 0);
    const mix = (channel: number): number =>
      bases.reduce((sum, { color }, i) => sum + color[channel] * (total ? weights[i] / total : 1 / bases.length), 0);
    return plainProperty({ color: [mix(0), mix(1), mix(2)], alpha: 1, isMaterial: true });
  }

  private layered(indices: readonly number[]): Property {
    const groups = this.xml.numbers(this.group.pids, 'pids');
    if (groups.length > MAX_LAYERS) this.xml.expected(`at most ${MAX_LAYERS} groups`, 'pids', this.group.pids);
    const below = groups.map((group, i) => this.get(group, indices[i] ?? 0) ?? plainProperty(WHITE));
    const layers = this.stack(below.map(({ uvs }, i) => (uvs ? 'texture' : (indices[i] ?? 0))).join(), () => {
      const methods = this.group.blendmethods?.trim().split(/\s+/) ?? [];
      return below.map(({ layers }, i) => ({ ...layers[0], multiplies: methods[i - 1] === 'multiply' }));
    });
    const values = Float64Array.from(layers.flatMap(({ color, alpha }) => [...color, alpha]));
    blendLayers(layers, values);
    const [red, green, blue, coat] = values;
    const uvs = below.some(({ uvs }) => uvs) ? below.map(({ uvs }) => uvs?.[0]) : undefined;
    return { color: [red, green, blue], opacity: uvs ? 1 : 1 - (1 - coat) * (1 - layers[0].alpha), layers, uvs };
  }
}
