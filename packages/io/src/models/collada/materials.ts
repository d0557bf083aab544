// The common profile, with the extras that Maya, 3ds Max, Blender and SketchUp add to it.

import type { Material, WrapMode } from '@zb/geometry';
import { inPieces, runSteps, type Steps } from '@zb/geometry/internal';
import { clamp } from '../attributes';
import {
  ImageLinks,
  INVERTED,
  linearColor,
  roughnessOfExponent,
  uvTransform,
  type ImageUse,
  type Surface,
} from '../graph/surface';
import { pathsFor } from '../side-files';
import type { ImageLink } from '../textures/loader';
import { descendants, findBelow, first, unescaped, type Document, type Element } from './document';

const MODELS = ['phong', 'blinn', 'lambert', 'constant'];
const WRAPS = new Map<string | undefined, WrapMode>([
  ['MIRROR', 'mirror'],
  ['CLAMP', 'clamp'],
  ['BORDER', 'clamp'],
]);

export class ColladaMaterials {
  private readonly surfaces = new Map<Element, Surface>();
  private readonly links = new ImageLinks();

  constructor(
    private readonly document: Document,
    private readonly srgb: boolean,
    /** SketchUp gives each side of a face triangles of its own, unless it says otherwise. */
    private readonly isOneSided: boolean,
  ) {}

  of(material: Element | undefined): Surface | undefined {
    const effect = this.document.find(first(material, 'instance_effect')?.attributes.url, 'effect');
    if (effect && !this.surfaces.has(effect)) this.surfaces.set(effect, this.convert(effect));
    return effect && this.surfaces.get(effect);
  }

  private convert(effect: Element): Surface {
    const model = first(effect, 'profile_COMMON', 'technique')?.children.find(({ name }) => MODELS.includes(name));
    if (!model) this.document.warn(effect, 'a material that has only a shader is drawn grey');
    const parameters = new Map(
      [...descendants(effect)].filter(({ name }) => name === 'newparam').map((each) => [each.attributes.sid, each]),
    );
    const numbersOf = (name: string): number[] | undefined => {
      const slot = first(model, name);
      const holder = parameters.get(first(slot, 'param')?.attributes.ref ?? '') ?? slot;
      const values = this.document.fewNumbers(holder?.children.find((each) => /^(color|float\d?)$/.test(each.name)));
      return values.length > 0 ? values : undefined;
    };
    const mapOf = (slot: Element | undefined): ImageUse | undefined => this.use(first(slot, 'texture'), parameters);
    const isConstant = model?.name === 'constant';
    const base = isConstant && !first(model, 'diffuse') ? 'emission' : 'diffuse';
    // SketchUp's lines have their colour nowhere else.
    const color = numbersOf(base) ?? (isConstant ? numbersOf('transparent') : undefined);
    const emission = isConstant ? undefined : numbersOf('emission');
    const [exponent] = numbersOf('shininess') ?? [];
    const isMatt =
      model?.name === 'lambert' ||
      numbersOf('specular')
        ?.slice(0, 3)
        .every((value) => value === 0);
    const mode = first(model, 'transparent')?.attributes.opaque ?? 'A_ONE';
    const plain: Material = {
      color: color && linearColor(color, this.srgb),
      emissive: emission && linearColor(emission, this.srgb),
      // Maya's Blinn has an eccentricity, below 1, in the exponent's place.
      roughness: isMatt ? 1 : exponent > 1 ? roughnessOfExponent(exponent) : undefined,
      alpha:
        first(model, 'transparent') || first(model, 'transparency')
          ? opacityOf(mode, numbersOf('transparent'), numbersOf('transparency')?.[0])
          : clamp(color?.[3] ?? 1) || 1,
      unlit: isConstant || undefined,
      doubleSided: !this.isOneSided || findBelow(effect, 'double_sided')?.text.trim() === '1',
    };
    const colorMap = mapOf(first(model, base));
    const opacity = mapOf(first(model, 'transparent'));
    // Exporters name the colour map itself in any mode, and always mean its alpha.
    const isOwnAlpha = opacity?.link === colorMap?.link;
    const maps = {
      color: colorMap,
      opacity: opacity && { ...opacity, ...(isOwnAlpha ? { channel: 'm' } : mode.endsWith('ZERO') && INVERTED) },
      emissive: isConstant ? undefined : mapOf(first(model, 'emission')),
      normal: mapOf(findBelow(effect, 'bump')),
    };
    // SketchUp cuts out by a texture's alpha without saying so.
    return {
      plain,
      maps: {
        ...maps,
        opacity:
          maps.opacity ??
          (this.isOneSided && colorMap && plain.alpha === 1 ? { ...colorMap, channel: 'm' } : undefined),
      },
    };
  }

  /** A texture names a sampler, which names a surface, which names an image. Exporters skip any of those steps. */
  private use(
    texture: Element | undefined,
    parameters: ReadonlyMap<string | undefined, Element>,
  ): ImageUse | undefined {
    if (!texture) return undefined;
    const { document } = this;
    const name = texture.attributes.texture ?? '';
    const sampler = first(parameters.get(name), 'sampler2D');
    const source = first(sampler, 'source')?.text.trim() ?? name;
    const id =
      first(sampler, 'instance_image')?.attributes.url ??
      first(parameters.get(source), 'surface', 'init_from')?.text ??
      source;
    const link = this.linkOf(document.find(id, 'image'));
    if (!link) {
      document.warn(texture, 'a texture that names no image is left out');
      return undefined;
    }
    const extra = (key: string, fallback: number): number =>
      document.fewNumbers(findBelow(texture, key))[0] ?? fallback;
    return {
      link,
      uvName: texture.attributes.texcoord,
      wrapU: WRAPS.get(first(sampler, 'wrap_s')?.text.trim()),
      wrapV: WRAPS.get(first(sampler, 'wrap_t')?.text.trim()),
      transform: uvTransform([extra('repeatU', 1), extra('repeatV', 1)], 0, [extra('offsetU', 0), extra('offsetV', 0)]),
    };
  }

  private linkOf(image: Element | undefined): ImageLink | undefined {
    const hex = first(image, 'init_from', 'hex') ?? first(image, 'data');
    if (hex)
      return this.links.get(image?.attributes.id ?? '', () => runSteps(fromHex(hex.text), this.document.source.signal));
    const address = (first(image, 'init_from', 'ref') ?? first(image, 'init_from'))?.text.trim();
    if (!address) return undefined;
    const written = address.replace(/^file:\/*(?=[a-z]:|\.)|^file:(\/\/)?/i, '');
    return this.links.get(unescaped(written), [
      ...new Set([unescaped(written), written].flatMap((path) => pathsFor(path))),
    ]);
  }
}

/** Many exporters have the sense of `transparency` reversed. None means a surface that cannot be seen at all. */
function opacityOf(
  mode: string,
  [red, green = red, blue = red, alpha = 1]: readonly number[] = mode.endsWith('ZERO') ? [0, 0, 0, 0] : [1, 1, 1, 1],
  factor = 1,
): number {
  const amount = factor * (mode.startsWith('RGB') ? 0.212671 * red + 0.71516 * green + 0.072169 * blue : alpha);
  return clamp(mode.endsWith('ZERO') ? 1 - amount : amount) || 1;
}

function* fromHex(text: string): Steps<Uint8Array> {
  const bytes = new Uint8Array(text.length >> 1);
  let count = 0;
  yield* inPieces(text.length, (start, end) => {
    for (const digit of text.slice(start, end).replace(/\s+/g, '')) {
      bytes[count >> 1] = 16 * bytes[count >> 1] + (parseInt(digit, 16) || 0);
      count++;
    }
  });
  return bytes.subarray(0, count >> 1);
}
