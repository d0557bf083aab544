import type { PixelMap } from '@zb/geometry';

export type ImageFormat = 'PNG' | 'JPEG' | 'WebP' | 'AVIF' | 'KTX2' | 'TGA' | 'BMP' | 'TIFF' | 'GIF';

/** 8-bit RGBA, with straight alpha. */
export type Decoded = PixelMap<Uint8ClampedArray>;

/** An image's file, what its header says, and how much of it is wanted. It can be posted to a worker. */
export interface ImageJob {
  readonly format: ImageFormat;
  readonly width: number;
  readonly height: number;
  readonly bytes: Uint8Array;
  /** False only if the header shows that it is opaque. */
  readonly hasAlpha: boolean;
  /** It is halved until no side is longer. */
  readonly maxSide?: number;
  /** Whether it holds normals, roughness or the like, and not sRGB colours. */
  readonly isData?: boolean;
}

/** Gives nothing for an image that is damaged. */
export type DecodeAll = (
  jobs: readonly ImageJob[],
  signal: AbortSignal | undefined,
) => Promise<(Decoded | undefined)[]>;
