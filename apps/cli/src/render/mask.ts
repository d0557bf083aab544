import { readImageFile, type FileAccess } from '@zb/io/node';
import { maskFromImage, type Mask } from '@zb/stencil';
import type { Size } from '../values';

export async function loadMask(path: string, sizes: readonly Size[], access: FileAccess): Promise<Mask> {
  const image = await readImageFile(path, access);
  for (const { width, height } of sizes) {
    if (image.width === width && image.height === height) continue;
    const size = `${image.width}x${image.height}`;
    throw new Error(
      `The mask ${path} is ${size}, but the picture is ${width}x${height}. Resize it, or add --size ${size}.`,
    );
  }
  return maskFromImage(image);
}
