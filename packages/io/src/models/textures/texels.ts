import type { Texture, TextureImage } from '@zb/geometry';
import { copyInto, inPieces, type Steps } from '@zb/geometry/internal';
import type { Source } from '../source';

/** Takes one value, from 0 to 255, from the texel that starts at `at`. */
export type Channel = (data: TextureImage['data'], at: number) => number;

export const RED: Channel = (data, at) => data[at];
export const GREEN: Channel = (data, at) => data[at + 1];
export const BLUE: Channel = (data, at) => data[at + 2];
export const ALPHA: Channel = (data, at) => data[at + 3];
export const LUMINANCE: Channel = (data, at) => (54 * data[at] + 183 * data[at + 1] + 19 * data[at + 2]) >> 8;

const IDENTITY = [1, 0, 0, 1, 0, 0] as const;

/** A texture of the size and placement of `like`, all white. */
export function* whiteLike(like: Texture): Steps<Texture> {
  const { width, height } = like.image;
  const data = new Uint8ClampedArray(4 * width * height);
  yield* inPieces(width * height, (start, end) => data.fill(255, 4 * start, 4 * end));
  return { ...like, image: { width, height, data } };
}

export function* copyOf(texture: Texture): Steps<Texture> {
  const { data } = texture.image;
  return { ...texture, image: { ...texture.image, data: yield* copyInto(new Uint8ClampedArray(data.length), data) } };
}

/** Calls `visit` on stretches of rows, which together are the image. `at` is where the first texel starts. */
export function inRows(
  { width, height }: TextureImage,
  visit: (y: number, left: number, right: number, at: number) => void,
): Steps {
  return inPieces(width * height, (start, end) => {
    for (let y = Math.floor(start / width); y * width < end; y++) {
      const left = Math.max(start - y * width, 0);
      visit(y, left, Math.min(end - y * width, width), 4 * (y * width + left));
    }
  });
}

/** Calls `visit` with the start of each texel of `onto`, and of the texel of `from` that lies at the same place. */
export function forEachOverlaid(onto: Texture, from: Texture, visit: (ontoAt: number, fromAt: number) => void): Steps {
  const { width, height } = onto.image;
  const [a, b, c, d, e, f] = relativeTransform(onto, from);
  const wrap = (value: number, size: number, clamps: boolean): number =>
    Math.min(Math.floor((clamps ? Math.max(value, 0) : value - Math.floor(value)) * size), size - 1);
  const [clampsU, clampsV] = [from.wrapU === 'clamp', from.wrapV === 'clamp'];
  return inRows(onto.image, (y, left, right, at) => {
    const v = (y + 0.5) / height;
    for (let x = left; x < right; x++, at += 4) {
      const u = (x + 0.5) / width;
      const column = wrap(a * u + c * v + e, from.image.width, clampsU);
      const row = wrap(b * u + d * v + f, from.image.height, clampsV);
      visit(at, 4 * (row * from.image.width + column));
    }
  });
}

/** From the image of `onto` back to the mesh's coordinates, and on to the image of `from`. */
function relativeTransform(onto: Texture, from: Texture): readonly number[] {
  const [a, b, c, d, e, f] = onto.transform ?? IDENTITY;
  const [p, q, r, s, t, u] = from.transform ?? IDENTITY;
  const area = a * d - b * c;
  if (area === 0) return IDENTITY;
  const linear = [p * d - r * b, q * d - s * b, r * a - p * c, s * a - q * c].map((value) => value / area);
  return [...linear, t - linear[0] * e - linear[2] * f, u - linear[1] * e - linear[3] * f];
}

/** A colour map whose alpha is given by `alphaOf`, from a texel of `opacity` and the alpha that it had. */
export function* withOpacity(
  color: Texture | undefined,
  opacity: Texture,
  alphaOf: (data: TextureImage['data'], at: number, alpha: number) => number,
): Steps<Texture> {
  const result = yield* color ? enlarged(color, opacity.image) : whiteLike(opacity);
  const { data } = result.image;
  yield* forEachOverlaid(
    result,
    opacity,
    (to, from) => (data[to + 3] = alphaOf(opacity.image.data, from, data[to + 3])),
  );
  return result;
}

/** A copy that is as fine as `other`, if that has more texels. */
function* enlarged(texture: Texture, other: TextureImage): Steps<Texture> {
  const { width, height, data } = texture.image;
  if (width * height >= other.width * other.height) return yield* copyOf(texture);
  const result = yield* whiteLike({ ...texture, image: other });
  yield* forEachOverlaid(result, texture, (to, from) => {
    for (let i = 0; i < 4; i++) result.image.data[to + i] = data[from + i];
  });
  return result;
}

/** Remembers images made from others, so that materials with the same maps share the result. */
export class DerivedTextures {
  private readonly ids = new Map<unknown, number>();
  private readonly made = new Map<string, unknown>();
  private pixels = 0;

  constructor(private readonly source: Source) {}

  /** `inputs` is all that `make` depends on: plain data, which may hold textures. */
  *get<Result>(inputs: readonly unknown[], make: () => Steps<Result>): Steps<Result> {
    const key = JSON.stringify(inputs, (name, value: unknown) => {
      if (name !== 'image') return value;
      if (!this.ids.has(value)) this.ids.set(value, this.ids.size);
      return this.ids.get(value);
    });
    if (!this.made.has(key)) this.made.set(key, this.counted(yield* make()));
    return this.made.get(key) as Result;
  }

  /** A thousand materials could each make a new image of the same one, so the new ones are held to the limit too. */
  private counted<Result>(result: Result): Result {
    JSON.stringify(result, (_, value: Partial<TextureImage> | undefined) => {
      if (!value?.data) return value;
      if (!this.ids.has(value)) this.pixels += value.data.length / 4;
      return undefined;
    });
    this.source.limit('texturePixels', this.pixels, 'textures made for materials');
    return result;
  }
}
