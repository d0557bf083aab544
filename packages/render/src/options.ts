import type { Camera, CameraOptions, CullMode, LimitOptions, Method, View } from '@zb/geometry';
import type { Plane } from '@zb/math';
import type { Device } from '@zb/runtime';
import type { Image, PixelMap, ShadingMode, Style } from '@zb/shading';
import type { Mask } from '@zb/stencil';
import type { MarkSizes } from './lines-and-points';
import type { SampleCount } from './picture';

export interface Outputs {
  readonly color: Image;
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
export const OUTPUT_NAMES: readonly OutputName[] = [...DEFAULT_OUTPUTS, 'normals'];

export interface RendererOptions extends LimitOptions {
  /** Default: `zBuffer()`. */
  readonly method?: Method;
  /** Memory and threads to share with other renderers. By default it makes its own. */
  readonly device?: Device;
}

export interface FrameOptions<Name extends OutputName = OutputName> extends Style, MarkSizes {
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
  /** Default: `smooth`. */
  readonly shading?: ShadingMode;
  /** Anti-aliasing of the colour picture. The other outputs always come from pixel centres. Default: 4. */
  readonly samples?: SampleCount;
  /** Default: all but `normals`. */
  readonly outputs?: readonly Name[];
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
