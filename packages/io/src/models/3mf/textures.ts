import type { Texture, TextureImage, WrapMode } from '@zb/geometry';
import { linearToSrgb, srgbToLinear } from '@zb/math';
import {
  eachInPieces,
  eachInSteps,
  fillInSteps,
  findInPieces,
  inPieces,
  runSteps,
  type Steps,
} from '@zb/geometry/internal';
import { quotePath } from '../../quote';
import { clamp } from '../attributes';
import type { Source } from '../source';
import type { ImageLink, TextureLoader } from '../textures/loader';
import type { ZipArchive } from '../zip';
import { blendLayers, type Layer, type TextureResource } from './layers';
import type { ObjectResource } from './model-part';
import { partKey } from './part-name';
import type { Property } from './properties';

/** So many lists of layers get an image each. The triangles of any more go into atlases. */
const MAX_WHOLE_IMAGES = 16;
/** An atlas with more texels has its tiles made coarser, down to the least side. */
const ATLAS_TEXELS = 2 ** 22;
const LEAST_TILE = 4;

const LINEAR = /* @__PURE__ */ Float64Array.from({ length: 256 }, (_, byte) => srgbToLinear(byte / 255));

/** Turns the layers on triangles into opaque textures: a printed object has no holes where an image is clear. */
export class TextureBaker {
  private readonly wholes = new Map<readonly Layer[], Texture | undefined>();
  private layeredImages = 0;
  private texels = 0;

  private constructor(
    private readonly source: Source,
    private readonly images: ReadonlyMap<TextureResource | undefined, TextureImage | undefined>,
  ) {}

  /** Decodes the images that the objects' triangles use. */
  static async load(
    source: Source,
    archive: ZipArchive,
    objects: Iterable<ObjectResource>,
    loader: TextureLoader,
  ): Promise<TextureBaker> {
    const resources = await runSteps(texturesOf(loader.wants(false) ? [...objects] : []), source.signal);
    const links = new Map<string, ImageLink>();
    const keys = new Map<TextureResource, string>();
    const linking = eachInSteps(resources, (resource) => {
      const [{ path }, key] = [resource, partKey(resource.path)];
      keys.set(resource, key);
      links.set(key, { name: quotePath(path), from: () => archive.read(path) });
    });
    await runSteps(linking, source.signal);
    const loaded = await loader.load(links.values());
    const images = new Map<TextureResource, TextureImage | undefined>();
    const finding = eachInSteps(keys, ([resource, key]) =>
      images.set(resource, loaded.get(links.get(key) as ImageLink)),
    );
    await runSteps(finding, source.signal);
    return new TextureBaker(source, images);
  }

  /** The layers that one image can stand for all over a triangle, `atlas` if none can, or nothing if it has no image. */
  kindOf(corners: readonly Property[]): readonly Layer[] | 'atlas' | undefined {
    const [{ layers }] = corners;
    if (!layers.some(({ texture }) => this.images.get(texture))) return undefined;
    if (layers.length === 1) return layers;
    const isWhole = corners.every((corner) => corner.layers === layers && sharesUvs(corner));
    if (isWhole && !this.wholes.has(layers) && this.layeredImages++ < MAX_WHOLE_IMAGES)
      this.wholes.set(layers, undefined);
    return isWhole && this.wholes.has(layers) ? layers : 'atlas';
  }

  *whole(layers: readonly Layer[]): Steps<Texture> {
    const known = this.wholes.get(layers);
    if (known) return known;
    const [finest] = layers
      .flatMap(({ texture }) => (texture && this.images.get(texture) ? [texture] : []))
      .sort((a, b) => (this.images.get(b)?.data.length ?? 0) - (this.images.get(a)?.data.length ?? 0));
    let image = this.images.get(finest) as TextureImage;
    if (layers.length === 1) {
      if (!(yield* isOpaque(image))) image = yield* this.opaqueCopy(image);
    } else {
      const { width, height } = (image = yield* this.blank(image.width, image.height));
      const values = new Float64Array(4 * layers.length);
      for (let y = 0; y < height; y++, yield) {
        for (let x = 0; x < width; x++) {
          layers.forEach((layer, i) => this.sample(layer, (x + 0.5) / width, (y + 0.5) / height, values, 4 * i));
          store(layers, values, image, x, y);
        }
      }
    }
    const [wrapU, wrapV] = finest.tileStyles.map((style): WrapMode => (style === 'none' ? 'clamp' : style));
    const texture = { image, wrapU, wrapV, pixelated: finest.pixelated };
    this.wholes.set(layers, texture);
    return texture;
  }

  /** Gives each triangle a square tile, with a texel to spare on every side. */
  *atlas(triangles: number, propertyAt: (corner: number) => Property): Steps<{ texture: Texture; uvs: Float32Array }> {
    const cornersOf = (index: number): Property[] => [0, 1, 2].map((k) => propertyAt(3 * index + k));
    const wanted = yield* fillInSteps(new Uint16Array(triangles), (index) => this.tileSide(cornersOf(index)));
    const counts = new Map<number, number>();
    yield* eachInSteps(wanted, (side) => counts.set(side, (counts.get(side) ?? 0) + 1));
    let coarseness = 1;
    const sideOf = (side: number): number => Math.max(side / coarseness, LEAST_TILE);
    const areaAbove = (least: number): number =>
      [...counts].reduce((sum, [side, count]) => (sideOf(side) > least ? sum + count * sideOf(side) ** 2 : sum), 0);
    while (areaAbove(0) > ATLAS_TEXELS && areaAbove(LEAST_TILE) > 0) coarseness *= 2;
    const size = 2 ** Math.ceil(Math.log2(areaAbove(0)) / 2);
    const image = yield* this.blank(size, size);
    const uvs = new Float32Array(6 * triangles);
    // Squares whose sides are powers of two, laid from the largest along a Z-order curve, leave no gaps.
    const nextPlaces = new Map<number, number>();
    for (let index = 0; index < triangles; index++) {
      const side = sideOf(wanted[index]);
      const used = nextPlaces.get(side) ?? areaAbove(side);
      nextPlaces.set(side, used + side * side);
      const [left, top] = [evenBits(used), evenBits(used >>> 1)];
      const places = [left + 1, top + 1, left + side - 1, top + 1, left + 1, top + side - 1];
      uvs.set(
        places.map((place) => place / size),
        6 * index,
      );
      yield* this.paintTile(cornersOf(index), image, left, top, side);
    }
    return { texture: { image, wrapU: 'clamp', wrapV: 'clamp' }, uvs };
  }

  /** A texel for each of the finest layer's, and enough for a gradient. */
  private tileSide(triangle: readonly Property[]): number {
    let side = 16;
    triangle[0].layers.forEach(({ texture }, layer) => {
      const { width = 0, height = 0 } = this.images.get(texture) ?? {};
      const [[u, v], ...others] = triangle.map(({ uvs }) => uvs?.[layer] ?? [0, 0]);
      for (const [s, t] of others) side = Math.max(side, 2 + Math.hypot((s - u) * width, (t - v) * height));
    });
    return 2 ** Math.ceil(Math.log2(Math.min(side, Math.sqrt(ATLAS_TEXELS))));
  }

  private *paintTile(
    triangle: readonly Property[],
    image: TextureImage,
    left: number,
    top: number,
    side: number,
  ): Steps {
    const [{ layers }] = triangle;
    // For each layer and corner: u and v, or sRGB and alpha, since the format's gradients run in sRGB.
    const inputs = layers.map((first, i) =>
      triangle.map(({ layers, uvs }) => {
        const { color, alpha } = layers[i] ?? first;
        return first.texture ? (uvs?.[i] ?? [0, 0]) : [...color.map(linearToSrgb), alpha];
      }),
    );
    const values = new Float64Array(4 * layers.length);
    for (let y = 0; y < side; y++, yield) {
      for (let x = 0; x < side; x++) {
        const [s, t] = [(x - 0.5) / (side - 2), (y - 0.5) / (side - 2)];
        inputs.forEach(([a, b, c], i) => {
          const at = (k: number): number => a[k] + s * (b[k] - a[k]) + t * (c[k] - a[k]);
          if (layers[i].texture) return this.sample(layers[i], at(0), at(1), values, 4 * i);
          for (let k = 0; k < 4; k++) values[4 * i + k] = k < 3 ? srgbToLinear(clamp(at(k))) : clamp(at(k));
        });
        store(layers, values, image, left + x, top + y);
      }
    }
  }

  /** Writes a layer's linear RGBA at the nearest texel. One whose image is missing has no effect. */
  private sample(
    { color, alpha, texture, multiplies }: Layer,
    u: number,
    v: number,
    out: Float64Array,
    at: number,
  ): void {
    const image = this.images.get(texture);
    const column = texture && image ? texelOf(u, image.width, texture.tileStyles[0]) : -1;
    const row = texture && image ? texelOf(v, image.height, texture.tileStyles[1]) : -1;
    if (!image || column < 0 || row < 0) {
      for (let k = 0; k < 3; k++) out[at + k] = color[k];
      out[at + 3] = texture && !multiplies ? 0 : alpha;
      return;
    }
    const from = 4 * (row * image.width + column);
    for (let k = 0; k < 3; k++) out[at + k] = LINEAR[image.data[from + k]];
    out[at + 3] = image.data[from + 3] / 255;
  }

  private *opaqueCopy({ width, height, data }: TextureImage): Steps<TextureImage> {
    const copy = yield* this.blank(width, height);
    yield* inPieces(width * height, (start, end) => {
      copy.data.set(data.subarray(4 * start, 4 * end), 4 * start);
      for (let texel = start; texel < end; texel++) copy.data[4 * texel + 3] = 255;
    });
    return copy;
  }

  private *blank(width: number, height: number): Steps<TextureImage> {
    this.source.limit('texturePixels', (this.texels += width * height), 'textures made for materials');
    const data = new Uint8ClampedArray(4 * width * height);
    yield* inPieces(width * height, (start, end) => data.fill(255, 4 * start, 4 * end));
    return { width, height, data };
  }
}

function* texturesOf(objects: readonly ObjectResource[]): Steps<Set<TextureResource>> {
  const textures = new Set<TextureResource>();
  let last: Property | undefined;
  yield* eachInPieces(
    objects,
    ({ properties }) => properties?.length ?? 0,
    ({ properties, palette }, start, end) => {
      for (const number of properties?.view(start, end) ?? []) {
        const property = palette[number];
        if (!property?.uvs || property.layers === last?.layers) continue;
        last = property;
        for (const { texture } of property.layers) if (texture) textures.add(texture);
      }
    },
  );
  return textures;
}

/** Whether every texture of a corner is at one place, within its image unless it is tiled or clamped. */
function sharesUvs({ layers, uvs = [] }: Property): boolean {
  const first = uvs.find(Boolean);
  return uvs.every(
    (uv, i) =>
      !uv ||
      uv.every(
        (value, k) => value === first?.[k] && (layers[i].texture?.tileStyles[k] !== 'none' || value === clamp(value)),
      ),
  );
}

function* isOpaque({ data }: TextureImage): Steps<boolean> {
  const clear = yield* findInPieces(data.length / 4, (start, end) => {
    for (let texel = start; texel < end; texel++) if (data[4 * texel + 3] < 255) return texel;
    return -1;
  });
  return clear < 0;
}

/** −1 where there is none. */
function texelOf(place: number, size: number, style: TextureResource['tileStyles'][0]): number {
  if (style === 'none' && place !== clamp(place)) return -1;
  const folded = Math.abs(place - 2 * Math.round(place / 2));
  const within = style === 'repeat' ? place - Math.floor(place) : style === 'mirror' ? folded : place;
  return Math.min(Math.floor(clamp(within) * size), size - 1);
}

function store(
  layers: readonly Layer[],
  values: Float64Array,
  { width, data }: TextureImage,
  x: number,
  y: number,
): void {
  blendLayers(layers, values);
  for (let k = 0; k < 3; k++) data[4 * (y * width + x) + k] = 255 * linearToSrgb(values[k]);
}

/** One coordinate of a place on the Z-order curve. */
function evenBits(place: number): number {
  let bits = 0;
  for (let i = 0; i < 16; i++) bits |= ((place >>> (2 * i)) & 1) << i;
  return bits;
}
