import {
  ZbError,
  type Camera,
  type CameraOptions,
  type CullMode,
  type Device,
  type LimitOptions,
  type Method,
  type PartOptions,
  type PixelMap,
  type View,
} from '@zb/geometry';
import { checkChoice, SAMPLE_COUNTS, type SampleCount } from '@zb/geometry/internal';
import type { Plane } from '@zb/math';
import type { Image, Style } from '@zb/shading';
import { checkStyle } from '@zb/shading/internal';
import type { Mask } from '@zb/stencil';
import type { PassReport } from './report';

export interface Outputs {
  readonly color: Image;
  /** The picture before the tone map and the background: linear RGBA, premultiplied by alpha. */
  readonly radiance: PixelMap<Float32Array>;
  /** z along the camera axis, in model units. */
  readonly depth: PixelMap<Float32Array>;
  /** Three numbers a pixel, in camera space: of unit length, on the side that is seen, and before any normal map. */
  readonly normals: PixelMap<Float32Array>;
  readonly objects: PixelMap<Uint32Array>;
  readonly faces: PixelMap<Uint32Array>;
}

export type OutputName = keyof Outputs;
export const DEFAULT_OUTPUTS = ['color', 'depth', 'objects', 'faces'] as const;
export type DefaultOutput = (typeof DEFAULT_OUTPUTS)[number];
const OUTPUT_NAMES: readonly OutputName[] = [...DEFAULT_OUTPUTS, 'normals', 'radiance'];

export const MAX_MARK_SIZE = 256;

/** The defaults suit any scene. These are for seeing what goes wrong without them. */
export interface ShadowQuality {
  /** The most texels along a side of a shadow map: a multiple of 8, from 16 to 4096. */
  readonly size?: number;
  /** How far off its surface a point is tested, in texels. Default: 0.6. */
  readonly bias?: number;
  /** Default: true. Without it a distant light gives the textbook's test: one texel, with the bias along the light. */
  readonly filter?: boolean;
}

export interface RendererOptions extends LimitOptions {
  /** Default: `zBuffer()`. */
  readonly method?: Method;
  /** Memory and threads to share with other renderers. By default it makes its own. */
  readonly device?: Device;
}

export interface FrameOptions<Name extends OutputName = OutputName>
  extends Style, PartOptions, Pick<View, 'hidden' | 'transforms'> {
  /** Default: 1024. */
  readonly width?: number;
  /** Default: 1024. */
  readonly height?: number;
  /** Matrices, or as much as you care to say of a camera. Default: a three-quarter view of the whole scene. */
  readonly camera?: Camera | CameraOptions;
  readonly cull?: CullMode;
  /** Only the pixels that it marks are drawn. It must be the size of the picture. */
  readonly mask?: Mask;
  /** Cuts away where Ax + By + Cz + D > 0, and caps the cut of each object. */
  readonly section?: Plane;
  /** Whether the lights cast shadows. Default: true. */
  readonly shadows?: boolean | ShadowQuality;
  /** An unseen floor under the scene, which catches its shadow as alpha. A number is its height along the up axis. */
  readonly ground?: boolean | number;
  /** In pixels. Default: 1.5, and 1 for a wireframe. */
  readonly lineWidth?: number;
  /** The diameter, in pixels. Default: 4. */
  readonly pointSize?: number;
  /** Anti-aliasing of the picture. The maps always come from pixel centres. Default: 4. */
  readonly samples?: SampleCount;
  /** Default: `color`, `depth`, `objects` and `faces`. */
  readonly outputs?: readonly Name[];
  /** Is told of each pass as it ends. */
  readonly onPass?: (report: PassReport) => void;
  /** Stops the frame, which then rejects with the signal's reason. The renderer stays usable. */
  readonly signal?: AbortSignal;
}

export type RenderOptions<Name extends OutputName = OutputName> = RendererOptions & FrameOptions<Name>;

/** The caller's to keep. */
export type Rendering<Name extends OutputName = DefaultOutput> = Pick<Outputs, Name> & {
  /** With the camera that was used. */
  readonly view: View;
  readonly warnings: readonly string[];
};

/** All but those that depend on the scene. */
export function checkFrameOptions(options: FrameOptions): void {
  const { outputs = DEFAULT_OUTPUTS, samples = 4, ground = false } = options;
  if (!Array.isArray(outputs)) throw new ZbError('invalid-option', "outputs must be a list, such as ['color'].");
  for (const name of outputs) checkChoice('output', name, OUTPUT_NAMES);
  checkChoice('sample count', JSON.stringify(samples), SAMPLE_COUNTS.map(String));
  if (typeof ground !== 'boolean' && !Number.isFinite(ground))
    throw new ZbError('invalid-option', 'ground must be true, false or a height.');
  for (const key of ['lineWidth', 'pointSize'] as const) {
    const size = options[key] ?? 1;
    if (!(size > 0 && size <= MAX_MARK_SIZE)) {
      throw new ZbError('invalid-option', `${key} must be above 0 and at most ${MAX_MARK_SIZE} pixels, not ${size}.`);
    }
  }
  const { size = 16, bias = 0 } = (typeof options.shadows === 'object' && options.shadows) || {};
  if (!(size % 8 === 0 && size >= 16 && size <= 4096 && Number.isFinite(bias))) {
    throw new ZbError(
      'invalid-option',
      "A shadow's size must be a multiple of 8 from 16 to 4096, and its bias a number.",
    );
  }
  if (typeof (options.onPass ?? String) !== 'function')
    throw new ZbError('invalid-option', 'onPass must be a function.');
  checkStyle(options);
}
