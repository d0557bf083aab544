import type { GLTF } from '@gltf-transform/core';
import type { Texture, WrapMode } from '@zb/geometry';
import { mapInSteps, type Steps } from '@zb/geometry/internal';
import { quote, quotePath } from '../../quote';
import type { ImageLink } from '../textures/loader';
import { decodeDataUri, isDataUri, pathsOfUri, type Buffers } from './buffers';
import { extensionOf, nameOf, type GltfFile } from './file';

const NEAREST = 9728;
const WRAP_MODES: Partial<Record<number, WrapMode>> = { 33071: 'clamp', 33648: 'mirror' };

/** Each names an image to take in place of a texture's own. */
export const IMAGE_EXTENSIONS = ['EXT_texture_webp', 'EXT_texture_avif', 'KHR_texture_basisu'];

interface TextureTransform {
  readonly offset?: unknown;
  readonly rotation?: unknown;
  readonly scale?: unknown;
  readonly texCoord?: number;
}

/** A texture whose image has yet to be decoded. */
export interface TexturePlan extends Omit<Texture, 'image'> {
  readonly link: ImageLink;
}

export function imageLinks(file: GltfFile, buffers: Buffers): Steps<ImageLink[]> {
  return mapInSteps(file.list('images'), (image, index) => {
    const { uri, bufferView } = image;
    if (typeof uri === 'string' && !isDataUri(uri)) return { name: quotePath(uri), from: pathsOfUri(uri) };
    const place = `images[${index}]`;
    const name = nameOf(image);
    return {
      name: name ? `${place} ${quote(name)}` : place,
      from: () =>
        typeof uri === 'string'
          ? decodeDataUri(file, uri, place)
          : buffers.bytesOf(file.item('bufferViews', bufferView, place), place),
    };
  });
}

export function planTexture(
  file: GltfFile,
  links: readonly ImageLink[],
  info: GLTF.ITextureInfo,
  place: string,
): TexturePlan | undefined {
  const texture = file.item('textures', info.index, place);
  const sourceIn = (name: string): number | undefined => extensionOf<GLTF.ITexture>(texture, name)?.source;
  // An image that cannot be decoded comes last, and is named in a warning.
  const source =
    IMAGE_EXTENSIONS.map(sourceIn).find((index) => index !== undefined) ??
    texture.source ??
    Object.keys(texture.extensions ?? {}).map(sourceIn)[0];
  if (source === undefined) {
    file.source.warn(() => `textures[${info.index}]`, 'textures with no image are left out');
    return undefined;
  }
  file.item('images', source, `textures[${info.index}]`);
  const sampler = texture.sampler === undefined ? {} : file.item('samplers', texture.sampler, place);
  const transform = extensionOf<TextureTransform>(info, 'KHR_texture_transform');
  return {
    link: links[source],
    uvSet: file.size(transform?.texCoord ?? info.texCoord ?? 0, `${place}.texCoord`),
    transform: transform && matrixOf(file, transform, place),
    wrapU: WRAP_MODES[Number(sampler.wrapS)] ?? 'repeat',
    wrapV: WRAP_MODES[Number(sampler.wrapT)] ?? 'repeat',
    pixelated: sampler.magFilter === NEAREST,
  };
}

/** Scales, then rotates (counter-clockwise, with v running down), then offsets. */
function matrixOf(file: GltfFile, { offset, rotation, scale }: TextureTransform, place: string): Texture['transform'] {
  const [e, f] = file.numbers(offset, [0, 0], `${place}.offset`);
  const [across, down] = file.numbers(scale, [1, 1], `${place}.scale`);
  const angle = file.number(rotation, 0, `${place}.rotation`);
  const [cosine, sine] = [Math.cos(angle), Math.sin(angle)];
  return [across * cosine, 0 - across * sine, down * sine, down * cosine, e, f];
}
