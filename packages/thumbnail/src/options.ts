import { ZbError, type CameraOptions, type Limits, type PoseOptions } from '@zb/geometry';
import { checkChoice, checkObject, limitsOf } from '@zb/geometry/internal';
import { readEnvironment, type LossyOptions, type ReadModelOptions } from '@zb/io';
import type { RenderOptions } from '@zb/render';
import colorString from 'color-string';

const FORMATS = ['png', 'jpeg', 'jpg', 'webp', 'gif'] as const;
export type ThumbnailFormat = (typeof FORMATS)[number];

const DEFAULT_SIDE = 512;

/** What `thumbnail` takes on unless it is told otherwise. */
export const SERVER_LIMITS: Limits = /* @__PURE__ */ Object.freeze({
  imageSide: 4096,
  triangles: 10_000_000,
  instances: 2 ** 17,
  concaveCorners: 2 ** 13,
  fileBytes: 2 ** 28,
  unpackedBytes: 2 ** 30,
  texturePixels: 2 ** 27,
  nesting: 2 ** 8,
  fragments: 2 ** 28,
});

const SHORTHANDS = ['view', 'azimuth', 'elevation', 'padding', 'eye', 'target', 'up', 'projection', 'fov'] as const;

type Passed = Omit<
  RenderOptions,
  'outputs' | 'camera' | 'environment' | 'background' | 'color' | 'hidden' | 'transforms'
>;

export interface ThumbnailOptions
  extends
    Passed,
    Omit<ReadModelOptions, 'format'>,
    Pick<CameraOptions, (typeof SHORTHANDS)[number]>,
    PoseOptions,
    LossyOptions {
  /** Of the picture. Default: `png`. */
  readonly format?: ThumbnailFormat;
  /** Default: the height, or 512. */
  readonly width?: number;
  /** Default: the width, or 512. */
  readonly height?: number;
  /** Its commonest fields may also be given beside it, such as `view`. A name, or a number from 1, picks the model's own. */
  readonly camera?: CameraOptions | string | number;
  /** It may also be the bytes of an .hdr or .exr file. */
  readonly environment?: RenderOptions['environment'] | Uint8Array;
  /** Each may also be a CSS colour. */
  readonly background?: RenderOptions['background'] | string;
  readonly color?: RenderOptions['color'] | string;
  /** So many views round the model, as one animated GIF or WebP. */
  readonly turntable?: number;
  /** Frames a second. With no `turntable` and no `time`, it plays the model's animation. */
  readonly fps?: number;
  /** Raises or lowers some of `SERVER_LIMITS`. */
  readonly limits?: Partial<Limits>;
}

const CAMERA_NAMES = namesOf<CameraOptions>()([...SHORTHANDS, 'orthoHeight', 'frameAspect', 'near', 'far']);

const NAMES = namesOf<ThumbnailOptions>()([
  ...SHORTHANDS,
  ...(['name', 'entry', 'plate', 'variant', 'textures', 'maxTextureSize', 'resolve', 'assets', 'occt'] as const),
  ...(['format', 'quality', 'width', 'height', 'camera', 'animation', 'time', 'turntable', 'fps'] as const),
  ...(['environment', 'environmentRotation', 'studio', 'exposure', 'toneMap', 'shadows', 'occlusion'] as const),
  ...(['shading', 'color', 'background', 'ground', 'wireframe', 'lineWidth', 'pointSize', 'samples'] as const),
  ...(['coarse', 'cull', 'hide', 'only', 'mask', 'section', 'method', 'device', 'onPass', 'limits', 'signal'] as const),
]);

/** Takes a list only if it names every field. */
function namesOf<Fields>() {
  return <const Names extends readonly (keyof Fields)[]>(
    names: Names & (keyof Fields extends Names[number] ? unknown : never),
  ): readonly (keyof Fields)[] => names;
}

/** The options, checked, in the forms that `@zb/io` and `@zb/render` take. */
export interface Settings
  extends
    Omit<ThumbnailOptions, 'environment' | 'background' | 'color'>,
    Pick<RenderOptions, 'environment' | 'background' | 'color'> {
  readonly format: Exclude<ThumbnailFormat, 'jpg'>;
  readonly width: number;
  readonly height: number;
  readonly camera: CameraOptions;
  readonly ownCamera?: string | number;
  readonly limits: Limits;
}

export async function settingsOf(options: ThumbnailOptions): Promise<Settings> {
  checkObject('The options', options);
  for (const name of Object.keys(defined(options))) checkChoice('option', name, NAMES);
  const {
    format = 'png',
    width = options.height ?? DEFAULT_SIDE,
    height = width,
    camera = {},
    environment,
    signal,
  } = options;
  checkChoice('picture format', format, FORMATS);
  const isOwn = typeof camera === 'string' || typeof camera === 'number';
  if (!isOwn) checkObject('camera', camera);
  for (const name of isOwn ? [] : Object.keys(defined(camera))) checkChoice('option of camera', name, CAMERA_NAMES);
  checkObject('limits', options.limits ?? {});
  const limits = limitsOf({ limits: { ...SERVER_LIMITS, ...defined(options.limits ?? {}) } });
  return {
    ...options,
    format: format === 'jpg' ? 'jpeg' : format,
    width,
    height,
    limits,
    ownCamera: isOwn ? camera : undefined,
    camera: { ...(isOwn ? {} : camera), ...defined(Object.fromEntries(SHORTHANDS.map((key) => [key, options[key]]))) },
    background: rgbaOf('background', options.background),
    color: rgbaOf('color', options.color),
    environment:
      environment instanceof Uint8Array ? await readEnvironment(environment, { limits, signal }) : environment,
  };
}

function defined(fields: object): object {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
}

function rgbaOf<Given>(name: string, color: Given | string): Given | [number, number, number, number] {
  if (typeof color !== 'string') return color;
  const rgba = colorString.get.rgb(color.trim().toLowerCase());
  if (!rgba)
    throw new ZbError(
      'invalid-option',
      `${name} must be a CSS colour, such as 'white' or '#rrggbb', or a list of bytes.`,
    );
  return [rgba[0], rgba[1], rgba[2], Math.round(255 * (rgba[3] ?? 1))];
}
