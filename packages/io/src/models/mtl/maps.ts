// Turns MTL's maps of one value each into the packed maps of a metallic-roughness material.

import type { AlphaMode, Texture, TextureImage } from '@zb/geometry';
import { ALPHA, BLUE, forEachOverlaid, GREEN, LUMINANCE, RED, whiteLike, type Channel } from '../textures/texels';

/** A map, and the letter of `-imfchan` that says where its value is. */
export interface ScalarMap {
  readonly texture: Texture;
  readonly channel?: string;
}

const CHANNELS = new Map(Object.entries({ r: RED, g: GREEN, b: BLUE, m: ALPHA, l: LUMINANCE }));
/** Alpha within this of clear or solid, or of its neighbour, counts as the same: JPEG leaves that much noise. */
const NOISE = 12;
/** The share of a map that must be evenly translucent for it to be blended. */
const LEAST_TRANSLUCENT = 0.005;
/** From black to white, a bump map rises by this share of its width. */
const BUMP_HEIGHT = 0.01;

export function channelOf({ channel = 'l' }: ScalarMap): Channel {
  return CHANNELS.get(channel) ?? LUMINANCE;
}

/** An opacity map is its alpha if it has any, and otherwise its brightness. */
export function opacityChannel(map: ScalarMap): Channel {
  if (map.channel !== undefined && map.channel !== 'm') return channelOf(map);
  const { data } = map.texture.image;
  for (let at = 3; at < data.length; at += 4) if (data[at] < 255) return ALPHA;
  return LUMINANCE;
}

/** An alpha that is 0 throughout is one that the image's writer left unused. */
export function usesAlpha({ data }: TextureImage): boolean {
  let [least, most] = [255, 0];
  for (let at = 3; at < data.length && !(least < 255 && most > 0); at += 4) {
    least = Math.min(least, data[at]);
    most = Math.max(most, data[at]);
  }
  return least < 255 && most > 0;
}

/** A cut-out has partial alpha only along its edges, where alpha changes fast. Glass and smoke have it over areas. */
export function alphaModeOf({ width, height, data }: TextureImage, channel: Channel): AlphaMode {
  let holes = 0;
  let translucent = 0;
  for (let texel = 0; texel < width * height; texel++) {
    const alpha = channel(data, 4 * texel);
    if (alpha >= 255 - NOISE) continue;
    if (alpha < 128) holes++;
    if (alpha <= NOISE) continue;
    const right = channel(data, 4 * (texel % width < width - 1 ? texel + 1 : texel));
    const below = channel(data, 4 * (texel < width * (height - 1) ? texel + width : texel));
    if (Math.abs(right - alpha) <= NOISE && Math.abs(below - alpha) <= NOISE) translucent++;
  }
  if (translucent > LEAST_TRANSLUCENT * width * height) return 'blend';
  return holes > 0 ? 'mask' : 'opaque';
}

export function packMetallicRoughness(roughness?: ScalarMap, metallic?: ScalarMap): Texture | undefined {
  const texels = ({ texture }: ScalarMap): number => texture.image.data.length;
  const [finest] = [roughness, metallic].filter((map) => map !== undefined).sort((a, b) => texels(b) - texels(a));
  if (!finest) return undefined;
  const packed = whiteLike(finest.texture);
  [roughness, metallic].forEach((map, i) => {
    if (!map) return;
    const [channel, { data }] = [channelOf(map), map.texture.image];
    forEachOverlaid(packed, map.texture, (to, from) => (packed.image.data[to + 1 + i] = channel(data, from)));
  });
  return packed;
}

/** `bump` means heights, but Blender and others name normal maps with it too. Those are mostly (0.5, 0.5, 1). */
export function bumpToNormalMap(map: ScalarMap): Texture {
  const { width, height, data } = map.texture.image;
  let excessBlue = 0;
  for (let at = 0; at < data.length; at += 4) excessBlue += data[at + 2] - (data[at] + data[at + 1]) / 2;
  if (excessBlue > 48 * width * height) return map.texture;

  const channel = channelOf(map);
  const heightAt = (x: number, y: number): number =>
    channel(data, 4 * (((y + height) % height) * width + ((x + width) % width)));
  const slopePerStep = (BUMP_HEIGHT * width) / (2 * 255);
  const result = whiteLike(map.texture);
  const normals = result.image.data;
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at += 4) {
      const right = slopePerStep * (heightAt(x - 1, y) - heightAt(x + 1, y));
      const up = slopePerStep * (heightAt(x, y + 1) - heightAt(x, y - 1));
      const scale = 127.5 / Math.sqrt(right * right + up * up + 1);
      normals[at] = 127.5 + right * scale;
      normals[at + 1] = 127.5 + up * scale;
      normals[at + 2] = 127.5 + scale;
    }
  }
  return result;
}
