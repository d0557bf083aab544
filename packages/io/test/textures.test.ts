import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { decodeImage, encodePng, readModel } from '../src';
import { readModelFile } from '../src/node';
import { Gltf } from './gltf-builder';
import { picture, png, texel } from './pictures';
import { failure } from './support';

/** Each is 16×16 with these quadrants, as ImageMagick or the Basis Universal encoder saved it. */
const FOLDER = new URL('images/', import.meta.url);
const QUADRANTS = [255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 0, 255];
const fixture = (name) => new Uint8Array(readFileSync(new URL(name, FOLDER)));
const quadrants = (image) =>
  [
    [1, 1],
    [3, 1],
    [1, 3],
    [3, 3],
  ].flatMap(([x, y]) => texel(image, (x * image.width) >> 2, (y * image.height) >> 2));

function glbOf(colorImage, normalImage) {
  const gltf = new Gltf();
  const material = {
    pbrMetallicRoughness: { baseColorTexture: gltf.texture(colorImage) },
    normalTexture: normalImage && gltf.texture(normalImage),
  };
  return gltf.show({ material: gltf.add('materials', material) }).glb();
}

const materialOf = async (bytes, options) => (await readModel(bytes, options)).scene.instances[0].material;

describe.each(readdirSync(FOLDER))('%s', (name) => {
  const bytes = fixture(name);
  // ETC1S has one hue for each block, which at the smaller size is a whole blurred quadrant.
  const tolerance = /etc1s/.test(name) ? 48 : /avif|uastc/.test(name) ? 12 : 0;

  it.each([16, 8])('is read the right way up, at a size of %i', async (maxTextureSize) => {
    const { image } = (await materialOf(glbOf(bytes), { maxTextureSize })).colorMap;
    expect([image.width, image.height]).toEqual([maxTextureSize, maxTextureSize]);
    const errors = quadrants(image).map((value, i) => Math.abs(value - QUADRANTS[i]));
    expect(Math.max(...errors)).toBeLessThanOrEqual(tolerance);
  });

  it('is held to the limits, is refused when cut short, and prints nothing', async () => {
    const log = vi.spyOn(console, 'log');
    expect(await failure(decodeImage(bytes, 'a', { limits: { texturePixels: 255 } }))).toMatch(
      /^limit-exceeded: a \(16×16\)/,
    );
    expect(await failure(decodeImage(bytes.slice(0, bytes.length >> 1), 'a'))).toMatch(
      /^malformed-file: a is a damaged/,
    );
    expect(log).not.toHaveBeenCalled();
  });
});

it.each(['lzw.tif', 'plain.gif'])('gives a picture or a typed error, whichever byte of %s is spoilt', async (name) => {
  const bytes = fixture(name);
  for (const value of [0, 255]) {
    for (let at = 0; at < bytes.length; at++) {
      const decoding = decodeImage(bytes.with(at, value), 'a', { limits: { texturePixels: 1e4 } });
      expect(
        await decoding.then(
          () => 'read',
          ({ code }) => code,
        ),
      ).toMatch(/^(read|malformed-file|limit-exceeded|unknown-format)$/);
    }
  }
});

it("takes a TGA's fourth byte for alpha, unless it is 0 throughout", async () => {
  const tga = (...alphas) =>
    Uint8Array.of(0, 0, 2, ...Array(9).fill(0), 2, 0, 1, 0, 32, 0, ...alphas.flatMap((alpha) => [3, 2, 1, alpha]));
  expect((await decodeImage(tga(0, 9))).data.join()).toBe('1,2,3,0,1,2,3,9');
  expect((await decodeImage(tga(0, 0))).data.join()).toBe('1,2,3,255,1,2,3,255');
});

describe('maxTextureSize', () => {
  it('averages colours in linear light, and other values as they are', async () => {
    const checker = png(12, 4, (x, y) => Array(4).fill(255 * ((x + y) % 2)));
    const { colorMap, normalMap } = await materialOf(glbOf(checker, checker.slice()), { maxTextureSize: 5 });
    expect(colorMap.image).toEqual(picture(3, 1, () => [188, 188, 188, 128]));
    expect(normalMap.image).toEqual(picture(3, 1, () => [128, 128, 128, 128]));
  });

  it('keeps every shade of an even texture whose sides are odd', async () => {
    for (const shade of [0, 1, 2, 77, 254, 255]) {
      const { colorMap } = await materialOf(glbOf(png(13, 7, () => Array(4).fill(shade))), { maxTextureSize: 4 });
      expect(colorMap.image).toEqual(picture(4, 2, () => Array(4).fill(shade)));
    }
  });

  it.each([0, 1.5, '8'])('cannot be %j', async (maxTextureSize) => {
    expect(await failure(readModel(glbOf(png(1, 1, () => [0, 0, 0, 0])), { maxTextureSize }))).toMatch(
      /^invalid-option/,
    );
  });
});

it('stops for a signal in the middle of a PNG', async () => {
  const bytes = glbOf(await encodePng({ width: 2048, height: 2048, data: new Uint8Array(2 ** 24) }));
  const checks = async (contents, most) => {
    const { signal } = new AbortController();
    let count = 0;
    signal.throwIfAborted = () => {
      if (++count > most) throw new Error('enough');
    };
    await readModel(contents, { signal });
    return count;
  };
  const usual = await checks(glbOf(png(1, 1, () => [0, 0, 0, 0])), Infinity);
  await expect(checks(bytes, usual + 4)).rejects.toThrow('enough');
});

it('leaves a large image to a worker, which a signal ends', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'zb-textures-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  // A grey TGA of 4224×4096, in runs of 128 pixels.
  const runs = Buffer.alloc(2 * 33 * 4096, Uint8Array.of(255, 77));
  const path = join(folder, 'a.glb');
  writeFileSync(path, glbOf(Buffer.concat([Uint8Array.of(0, 0, 11, ...Array(9).fill(0), 128, 16, 0, 16, 8, 0), runs])));

  const controller = new AbortController();
  const exited = new Promise((resolve) =>
    process.once('worker', (worker) => {
      worker.once('exit', resolve);
      controller.abort('enough');
    }),
  );
  await expect(readModelFile(path, { threads: 1, signal: controller.signal })).rejects.toBe('enough');
  await exited;
  const { scene } = await readModelFile(path, { maxTextureSize: 40 });
  expect(scene.instances[0].material.colorMap.image).toEqual(picture(33, 32, () => [77, 77, 77, 255]));
});
