import { createHook } from 'node:async_hooks';
import { availableParallelism } from 'node:os';
import { poseScene, turntableCameras } from '@zb/geometry';
import { createAnimationEncoder, decodeImage, encodeExr, encodePng, readModel } from '@zb/io';
import { render } from '@zb/render';
import { describe, expect, it } from 'vitest';
import { Fbx, fullFbx, layer } from '../../io/test/fbx-builder';
import { Gltf } from '../../io/test/gltf-builder';
import { png, swatch, texel } from '../../io/test/pictures';
import { binaryStl } from '../../io/test/samples';
import { failure } from '../../io/test/support';
import { SERVER_LIMITS, thumbnail } from '../src';

const STL = binaryStl('a');
const MOVING = fullFbx(swatch(255, 0, 0, 255)).binary();
const size = { width: 24, height: 24 };

const pictureOf = async (bytes, options) => decodeImage((await thumbnail(bytes, { ...size, ...options })).bytes);
const framesIn = (bytes) => Buffer.from(bytes).toString('latin1').split('ANMF').length - 1;

describe('a still', () => {
  it("is the picture of readModel, poseScene and render, with each one's options", async () => {
    const scene = poseScene((await readModel(MOVING)).scene, { time: 0.5 });
    const { color } = await render(scene, {
      ...size,
      camera: { view: 'top', padding: 0.2 },
      exposure: 1,
      background: [0, 0, 255, 255],
    });
    const options = { width: 24, view: 'top', camera: { padding: 0.2 }, exposure: 1, background: 'Blue', time: 0.5 };
    expect(await thumbnail(MOVING.buffer, options)).toEqual({
      bytes: await encodePng(color),
      mediaType: 'image/png',
      warnings: [],
    });
  });

  it.each([
    ['jpg', 'image/jpeg', /^\xff\xd8/],
    ['webp', 'image/webp', /^RIFF/],
    ['gif', 'image/gif', /^GIF89a/],
  ])('may be a %s', async (format, type, start) => {
    const { bytes, mediaType } = await thumbnail(STL, { ...size, format });
    expect([mediaType, String.fromCharCode(...bytes.subarray(0, 8))]).toEqual([type, expect.stringMatching(start)]);
  });

  it("is taken by the model's own camera, if one is named", async () => {
    const gltf = new Gltf().show();
    const camera = gltf.add('cameras', { name: 'close', type: 'perspective', perspective: { yfov: 0.1, znear: 1 } });
    gltf.add('nodes', { camera, translation: [0.3, 0.3, 2] });
    const cornerOf = async (options) => texel(await pictureOf(gltf.glb(), options))[3];
    expect([await cornerOf({}), await cornerOf({ camera: 'close' }), await cornerOf({ camera: 1 })]).toEqual([
      0, 255, 255,
    ]);
    expect(await failure(cornerOf({ camera: 2 }))).toMatch(/^invalid-option: .*1 \("close"\)/);
  });

  it('is lit by the bytes of an environment', async () => {
    const green = await encodeExr(
      { width: 8, height: 4, data: Float32Array.from({ length: 96 }, (_, i) => +(i % 3 === 1)) },
      3,
    );
    const [red, lit, blue] = texel(await pictureOf(STL, { view: 'top', environment: green, toneMap: 'none' }), 12, 12);
    expect([red, lit > 100, blue]).toEqual([0, true, 0]);
  });

  it('shrinks a texture that it cannot show whole, unless the camera may come close', async () => {
    // The whole triangle shows the first row, which is pure red until it is averaged with the second.
    const fbx = new Fbx();
    const model = fbx.model('a');
    fbx.geometry(model, [layer('UV', 'AllSame', { UV: [0.5, 1 - 0.5 / 4096] })]);
    const stripes = png(1, 4096, (_, y) => [255, 255 * (y % 2), 0, 255]);
    fbx.texture(fbx.material(model, {}), 'DiffuseColor', 't.png', {}, stripes);
    const greenOf = async (more) =>
      texel(await pictureOf(fbx.binary(), { shading: 'unlit', view: 'front', ...more }), 6, 17)[1];
    expect(await greenOf({})).toBeGreaterThan(150);
    expect(await greenOf({ only: ['a'] })).toBe(0);
  });

  it('warns of what is missing', async () => {
    const { warnings } = await thumbnail(fullFbx().binary(), { ...size, name: 'a.fbx' });
    expect(warnings).toEqual([expect.stringMatching(/^a\.fbx, texture "maps\\t\.png": left out/)]);
    expect((await thumbnail(STL, { ...size, name: 'a.stl', format: 'gif', fps: 5 })).warnings).toEqual([
      'a.stl has no animation, so it is drawn still.',
    ]);
  });
});

describe('a picture that moves', () => {
  it('has the views of a turntable', async () => {
    const { scene } = await readModel(STL);
    const encoder = createAnimationEncoder('gif', { fps: 2 });
    for (const camera of turntableCameras(scene, 1, 6))
      await encoder.add((await render(scene, { ...size, camera })).color);
    expect((await thumbnail(STL, { ...size, format: 'gif', turntable: 6 })).bytes).toEqual(await encoder.finish());
  });

  it('has a frame for each time of a clip', async () => {
    expect(framesIn((await thumbnail(MOVING, { ...size, format: 'webp', fps: 4, ground: true })).bytes)).toBe(4);
    expect(
      framesIn((await thumbnail(MOVING, { ...size, format: 'webp', animation: 'hoist', turntable: 3 })).bytes),
    ).toBe(3);
  });
});

describe('in a server', () => {
  it.each([
    [{ format: 'bmp' }, 'invalid-option'],
    [{ background: 'blueish' }, 'invalid-option'],
    [{ backgroud: 'white' }, 'invalid-option'],
    [{ size: 256 }, 'invalid-option'],
    [{ camera: { azimut: 90 } }, 'invalid-option'],
    [{ turntable: 8 }, 'invalid-option'],
    [{ format: 'gif', fps: 5, time: 1 }, 'invalid-option'],
    [{ animation: 'walk' }, 'invalid-option'],
    [{ limits: { triangle: 1 } }, 'invalid-option'],
    [{ width: 4097, limits: { imageSide: undefined } }, 'limit-exceeded'],
    [{ format: 'gif', turntable: 1001 }, 'limit-exceeded'],
    [{ format: 'gif', fps: 50, width: 4096, height: 4096 }, 'limit-exceeded'],
    [{ limits: { fileBytes: 100 } }, 'limit-exceeded'],
  ])('refuses %j', async (options, code) => {
    expect(await failure(thumbnail(MOVING, { ...size, ...options }))).toMatch(new RegExp(`^${code}: `));
  });

  it('has limits that can be raised', async () => {
    const wide = { width: SERVER_LIMITS.imageSide + 1, height: 1, limits: { imageSide: 5000 } };
    expect((await pictureOf(STL, wide)).width).toBe(wide.width);
  });

  it('gives calls that overlap their own pictures, on one pool, when one of them is cancelled', async () => {
    const jobs = [
      [STL, {}],
      [MOVING, { ground: true }],
      [STL, { view: 'top', color: 'red' }],
      [MOVING, { time: 1 }],
    ].map(([bytes, more]) => [bytes, { width: 160, ...more }]);
    let workers = 0;
    const hook = createHook({ init: (_, type) => void (workers += +(type === 'WORKER')) }).enable();
    const cancelled = thumbnail(STL, {
      width: 512,
      format: 'gif',
      turntable: 1000,
      signal: AbortSignal.timeout(300),
    }).catch(({ name }) => name);
    const together = await Promise.all(jobs.map((job) => thumbnail(...job)));
    expect(await cancelled).toBe('TimeoutError');
    hook.disable();
    expect(workers).toBeLessThan(availableParallelism());
    for (const [i, job] of jobs.entries()) expect(await thumbnail(...job)).toEqual(together[i]);
  });
});
