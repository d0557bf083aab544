// Turns MTL's maps of one value each into the packed maps of a metallic-roughness material.

import type { AlphaMode, Texture, TextureImage } from '@zb/geometry';
import { findInPieces, inPieces, type Steps } from '@zb/geometry/internal';
import {
  ALPHA,
  BLUE,
  type Channel,
  forEachOverlaid,
  GREEN,
  inRows,
  LUMINANCE,
  RED,
  whiteLike,
} from '../textures/texels';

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
export function* opacityChannel(map: ScalarMap): Steps<Channel> {
  if (map.channel !== undefined && map.channel !== 'm') return channelOf(map);
  return (yield* hasAlphaOtherThan(map.texture.image, 255)) ? ALPHA : LUMINANCE;
}

/** An alpha that is 0 throughout is one that the image's writer left unused. */
export function* usesAlpha(image: TextureImage): Steps<boolean> {
  return (yield* hasAlphaOtherThan(image, 255)) && (yield* hasAlphaOtherThan(image, 0));
}

function* hasAlphaOtherThan({ data }: TextureImage, alpha: number): Steps<boolean> {
  const found = yield* findInPieces(data.length / 4, (start, end) => {
    for (let texel = start; texel < end; texel++) if (data[4 * texel + 3] !== alpha) return texel;
    return -1;
  });
  return found >= 0;
}

/** A cut-out has partial alpha only along its edges, where alpha changes fast. Glass and smoke have it over areas. */
export function* alphaModeOf({ width, height, data }: TextureImage, channel: Channel): Steps<AlphaMode> {
  let holes = 0;
  let translucent = 0;
  yield* inPieces(width * height, (start, end) => {
    for (let texel = start; texel < end; texel++) {
      const alpha = channel(data, 4 * texel);
      if (alpha >= 255 - NOISE) continue;
      if (alpha < 128) holes++;
      if (alpha <= NOISE) continue;
      const right = channel(data, 4 * (texel % width < width - 1 ? texel + 1 : texel));
      const below = channel(data, 4 * (texel < width * (height - 1) ? texel + width : texel));
      if (Math.abs(right - alpha) <= NOISE && Math.abs(below - alpha) <= NOISE) translucent++;
    }
  });
  if (translucent > LEAST_TRANSLUCENT * width * height) return 'blend';
  return holes > 0 ? 'mask' : 'opaque';
}

export function* packMetallicRoughness(roughness?: ScalarMap, metallic?: ScalarMap): Steps<Texture | undefined> {
  const texels = ({ texture }: ScalarMap): number => texture.image.data.length;
  const [finest] = [roughness, metallic].filter((map) => map !== undefined).sort((a, b) => texels(b) - texels(a));
  if (!finest) return undefined;
  const packed = yield* whiteLike(finest.texture);
  for (const [i, map] of [roughness, metallic].entries()) {
    if (!map) continue;
    const [channel, { data }] = [channelOf(map), map.texture.image];
    yield* forEachOverlaid(packed, map.texture, (to, from) => (packed.image.data[to + 1 + i] = channel(data, from)));
  }
  return packed;
}

/** `bump` means heights, but Blender and others name normal maps with it too. Those are mostly (0.5, 0.5, 1). */
export function* bumpToNormalMap(map: ScalarMap): Steps<Texture> {
  const { width, height, data } = map.texture.image;
  let excessBlue = 0;
  yield* inPieces(width * height, (start, end) => {
    let sum = 0;
    for (let at = 4 * start; at < 4 * end; at += 4) sum += data[at + 2] - (data[at] + data[at + 1]) / 2;
    excessBlue += sum;
  });
  if (excessBlue > 48 * width * height) return map.texture;

  const channel = channelOf(map);
  const heightAt = (x: number, y: number): number =>
    channel(data, 4 * (((y + height) % height) * width + ((x + width) % width)));
  const slopePerStep = (BUMP_HEIGHT * width) / (2 * 255);
  const result = yield* whiteLike(map.texture);
  const normals = result.image.data;
  yield* inRows(result.image, (y, first, end, at) => {
    for (let x = first; x < end; x++, at += 4) {
      const right = slopePerStep * (heightAt(x - 1, y) - heightAt(x + 1, y));
      const up = slopePerStep * (heightAt(x, y + 1) - heightAt(x, y - 1));
      const scale = 127.5 / Math.sqrt(right * right + up * up + 1);
      normals[at] = 127.5 + right * scale;
      normals[at + 1] = 127.5 + up * scale;
      normals[at + 2] = 127.5 + scale;
    }
  });
  return result;
}
