// In the worker, once something is saved.

import type { PixelMap } from '@zb/geometry';
import { encodeNpy } from '@zb/io';
import type { Image } from '@zb/shading';

export async function pictureFile({ width, height, data }: Image, stem: string): Promise<File> {
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext('2d')?.putImageData(new ImageData(data, width, height), 0, 0);
  return new File([await canvas.convertToBlob()], `${stem}.png`, { type: 'image/png' });
}

export function valuesFile(map: PixelMap<Float32Array | Uint32Array>, stem: string): File {
  const bytes = encodeNpy(map, map.data.length > map.width * map.height ? 3 : 1);
  return new File([bytes as Uint8Array<ArrayBuffer>], `${stem}.npy`);
}
