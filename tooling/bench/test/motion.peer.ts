import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromiumPath } from '@zb/config/chromium';
import { knot, poseScene } from '@zb/geometry';
import { createAnimationEncoder } from '@zb/io';
import { translation } from '@zb/math';
import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { Gltf } from '../../../packages/io/test/gltf-builder';
import { picture } from '../../../packages/io/test/pictures';
import { likeness } from '../src/likeness';
import { startThree } from '../src/three';

const turn = ([x, y, z], angle) => [x, y, z].map((value) => value * Math.sin(angle / 2)).concat(Math.cos(angle / 2));

/** A knot that swells and bends between two joints, the second of which carries a small rigid knot. */
function puppet() {
  const gltf = new Gltf();
  const { positions, indices } = knot();
  const shares = Array.from(positions)
    .filter((_, i) => i % 3 === 1)
    .map((y) => 1 / (1 + Math.exp(-3 * y)));
  const shape = { attributes: { POSITION: gltf.accessor(positions) }, indices: gltf.accessor(indices, 'SCALAR') };
  const attributes = {
    ...shape.attributes,
    JOINTS_0: gltf.accessor(Uint8Array.from(shares.flatMap(() => [0, 1, 0, 0])), 'VEC4'),
    WEIGHTS_0: gltf.accessor(
      shares.flatMap((share) => [1 - share, share, 0, 0]),
      'VEC4',
    ),
  };
  const targets = [{ POSITION: gltf.accessor(positions.map((value, i) => (i % 3 ? 0 : value))) }];
  const inverseBindMatrices = gltf.accessor([...translation([0, 1, 0]), ...translation([0, -0.5, 0])], 'MAT4');
  gltf.show({ ...shape, attributes, targets }, { skin: gltf.add('skins', { joints: [2, 3], inverseBindMatrices }) });
  gltf.show(shape, { translation: [0, 2, 0], scale: [0.3, 0.3, 0.3] });
  gltf.json.nodes.push({ translation: [0, -1, 0], children: [3] }, { translation: [0, 1.5, 0], children: [1] });
  Object.assign(gltf.json, { scene: 0, scenes: [{ nodes: [0, 2] }] });
  const times = [0, 0.8, 2];
  const cubic = (values, tangent) => values.flatMap((value) => [...tangent, ...value, ...tangent]);
  const turns = [turn([0, 0, 1], 0), turn([0, 0, 1], 1.2), turn([1, 0, 0], -1)];
  return gltf.animate([
    { node: 3, path: 'rotation', times, values: turns.flat() },
    {
      node: 2,
      path: 'rotation',
      times,
      values: cubic(turns.toReversed(), [0, 0.4, 0, 0]),
      interpolation: 'CUBICSPLINE',
    },
    { node: 3, path: 'scale', times, values: [1, 1, 1, 1.5, 0.7, 1, 1, 1, 1], interpolation: 'STEP' },
    { node: 1, path: 'translation', times, values: [0, 2, 0, 1, 2, 0, -2, 1, 1] },
    { node: 0, path: 'weights', times, values: cubic([[0], [0.8], [0.1]], [0.5]), interpolation: 'CUBICSPLINE' },
  ]);
}

test('poses a rig as three.js does', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'zb-motion-'));
  const three = await startThree();
  onTestFinished(async () => {
    await three.close();
    rmSync(folder, { recursive: true });
  });
  const [gltf, path] = [puppet(), join(folder, 'puppet.glb')];
  writeFileSync(path, gltf.glb());
  const { scene } = await gltf.read();
  for (const time of [0.3, 1.1, 1.7]) {
    expect((await likeness(three, path, scene, { animation: 1, time })).overlap).toBeGreaterThanOrEqual(0.99);
  }
  expect((await likeness(three, path, poseScene(scene, { time: 0.3 }))).overlap).toBeLessThan(0.9);
}, 120_000);

test('writes GIFs and WebPs that Chromium plays, looping and clear', async () => {
  const browser = await chromium.launch({ executablePath: chromiumPath() });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  // `ImageDecoder` needs a secure context, which a file is.
  await page.goto(import.meta.url.replace(/[^/]*$/, ''));
  for (const format of ['gif', 'webp']) {
    const encoder = createAnimationEncoder(format, { fps: 10 });
    for (const i of [0, 1, 2]) await encoder.add(picture(48, 16, (x) => [200, 40, 40, x >> 4 === i ? 255 : 0]));
    const played = await page.evaluate(
      async ([bytes, type]) => {
        const decoder = new ImageDecoder({ data: Uint8Array.from(bytes), type });
        await decoder.tracks.ready;
        await decoder.completed;
        const { frameCount, repetitionCount } = decoder.tracks.selectedTrack;
        const frames = [];
        for (let frameIndex = 0; frameIndex < frameCount; frameIndex++) {
          const { image } = await decoder.decode({ frameIndex });
          const canvas = new OffscreenCanvas(48, 16).getContext('2d');
          canvas.drawImage(image, 0, 0);
          frames.push({
            duration: image.duration,
            cells: [8, 24, 40].map((x) => [...canvas.getImageData(x, 8, 1, 1).data]),
          });
        }
        return { frames, repetitionCount };
      },
      [[...(await encoder.finish())], `image/${format}`],
    );

    const red = [expect.closeTo(200, -1), expect.closeTo(40, -1), expect.closeTo(40, -1), 255];
    const frames = [0, 1, 2].map((i) => ({
      duration: 100_000,
      cells: [0, 1, 2].map((x) => (x === i ? red : [0, 0, 0, 0])),
    }));
    expect(played).toEqual({ frames, repetitionCount: Infinity });
  }
}, 60_000);
