import type { Decoded, ImageJob } from '../job';
import { Shrinker, shrunk } from '../shrink';
import { ColorType } from './chunks';
import { loadKernel } from './kernel';
import { PngFile } from './rows';

export async function decodePng(job: ImageJob, pause: () => Promise<void>): Promise<Decoded> {
  const png = new PngFile(job.bytes);
  const { width, height } = png;
  if (width !== job.width || height !== job.height) throw new RangeError('The PNG has two sizes.');
  const toRgba = converterOf(png);
  if (!png.isInterlaced) {
    const shrinker = new Shrinker(job);
    await png.forEachRow((samples) => shrinker.add(toRgba(samples, width)), pause);
    return shrinker.image;
  }
  const pixels = new Uint32Array(width * height);
  await png.forEachRow((samples, { y, firstX, stepX, count }) => {
    const rgba = toRgba(samples, count);
    const row = new Uint32Array(rgba.buffer, rgba.byteOffset, count);
    for (let i = 0; i < count; i++) pixels[y * width + firstX + i * stepX] = row[i];
  }, pause);
  return shrunk({ width, height, data: new Uint8ClampedArray(pixels.buffer) }, job, pause);
}

/** What it gives is valid until the next row. */
function converterOf(png: PngFile): (samples: Uint8Array, count: number) => Uint8Array {
  const { colorType, depth, channels, palette, transparency } = png;
  if (colorType === ColorType.Rgba && depth === 8) return (samples) => samples;
  if (colorType === ColorType.Rgb && depth === 8 && !transparency) {
    return (samples, count) => {
      const kernel = loadKernel();
      const [heap, rgb, rgba] = kernel.lend(samples.length, 4 * count);
      heap.set(samples, rgb);
      kernel.addAlpha(rgb, count, rgba);
      return heap.subarray(rgba, rgba + 4 * count);
    };
  }

  const rgba = new Uint8Array(4 * png.width);
  const clear = (channel: number): number =>
    transparency ? (transparency[2 * channel] << 8) | transparency[2 * channel + 1] : -1;
  const scale = 255 / (2 ** depth - 1);
  if (channels === 1 && depth <= 8) {
    if (colorType === ColorType.Palette && !palette) throw new RangeError('The PNG lacks its palette.');
    const colors = Uint8Array.from({ length: 4 * 2 ** depth }, (_, at) => {
      const [value, channel] = [at >> 2, at & 3];
      if (colorType === ColorType.Grey) return channel < 3 ? value * scale : value === clear(0) ? 0 : 255;
      return channel < 3 ? (palette?.[3 * value + channel] ?? 0) : (transparency?.[value] ?? 255);
    });
    const [table, pixels] = [new Int32Array(colors.buffer), new Int32Array(rgba.buffer)];
    return (samples, count) => {
      for (let x = 0; x < count; x++) pixels[x] = table[png.sampleAt(samples, x)];
      return rgba;
    };
  }
  const [green, blue] = channels < 3 ? [0, 0] : [1, 2];
  const [clearRed, clearGreen, clearBlue] = [0, green, blue].map(clear);
  const shift = depth - 8;
  return (samples, count) => {
    for (let x = 0, at = 0; x < count; x++, at += channels) {
      const r = png.sampleAt(samples, at);
      const g = png.sampleAt(samples, at + green);
      const b = png.sampleAt(samples, at + blue);
      rgba[4 * x] = r >> shift;
      rgba[4 * x + 1] = g >> shift;
      rgba[4 * x + 2] = b >> shift;
      if (channels % 2 === 0) rgba[4 * x + 3] = png.sampleAt(samples, at + channels - 1) >> shift;
      else rgba[4 * x + 3] = r === clearRed && g === clearGreen && b === clearBlue ? 0 : 255;
    }
    return rgba;
  };
}
