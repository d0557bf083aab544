import type { Texture, TextureImage } from '@zb/geometry';
import type { Vec3 } from '@zb/math';
import { quotePath } from '../../quote';
import { linearToSrgb } from '../attributes';
import type { ImageLink, TextureLoader } from '../textures/loader';
import type { ZipArchive } from '../zip';
import { partKey } from './part-name';
import type { ObjectResource } from './model-part';
import type { TextureResource } from './properties';

/** Those that the objects' triangles use. */
export async function loadTextures(
  archive: ZipArchive,
  objects: Iterable<ObjectResource>,
  loader: TextureLoader,
): Promise<Map<TextureResource, Texture>> {
  const links = new Map<string, ImageLink>();
  const resources = new Map<TextureResource, ImageLink>();
  for (const { properties } of loader.wants(false) ? objects : []) {
    for (const property of properties) {
      if (!property?.texture || resources.has(property.texture)) continue;
      const { path } = property.texture;
      const link = links.get(partKey(path)) ?? { name: quotePath(path), from: () => archive.read(path) };
      links.set(partKey(path), link);
      resources.set(property.texture, link);
    }
  }

  const images = await loader.load(links.values());
  const { derived } = loader;
  const textures = new Map<TextureResource, Texture>();
  for (const [resource, link] of resources) {
    const { backdrop, wrapU, wrapV, pixelated } = resource;
    const image = images.get(link);
    if (!image) continue;
    const flat = derived.get([{ image }, backdrop], () => laidOver(image, backdrop));
    textures.set(resource, { image: flat, wrapU, wrapV, pixelated });
  }
  return textures;
}

/** A printed object has no holes where its texture is clear. */
function laidOver(image: TextureImage, backdrop: Vec3): TextureImage {
  const below = backdrop.map((value) => 255 * linearToSrgb(value));
  let { data } = image;
  for (let at = 0; at < data.length; at += 4) {
    const alpha = data[at + 3] / 255;
    if (alpha === 1) continue;
    if (data === image.data) data = new Uint8ClampedArray(data);
    for (let i = 0; i < 3; i++) data[at + i] = alpha * data[at + i] + (1 - alpha) * below[i];
    data[at + 3] = 255;
  }
  return data === image.data ? image : { ...image, data };
}
