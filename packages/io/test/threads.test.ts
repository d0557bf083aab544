// A library's code cannot pause, so with a signal its long jobs go to a thread.

import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { summarizeScene } from '@zb/geometry';
import draco from 'draco3dgltf';
import { MeshoptEncoder } from 'meshoptimizer/encoder';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { encodeJpeg, encodeWebp, readModel } from '../src';
import { inspectImage } from '../src/images/inspect';
import { TaskRunner } from '../src/threads/task-runner';
import { Gltf } from './gltf-builder';
import { picture } from './pictures';
import { signedAreas, toBytes } from './support';

const { signal } = new AbortController();
const IMAGE = picture(9, 7, (x, y) => [20 * x, 30 * y, 0, 255]);
const grey = (side) => ({ width: side, height: side, data: new Uint8Array(4 * side * side).fill(255) });
const fixture = (name) => readFileSync(new URL(`images/${name}`, import.meta.url));

function onWorker(listener) {
  process.on('worker', listener);
  onTestFinished(() => void process.off('worker', listener));
}

/** A job whose thread fails is done here, so only an answer shows that a thread did it. */
function threadAnswers() {
  const answers = [];
  onWorker((worker) => worker.on('message', (answer) => answers.push(answer)));
  return answers;
}

async function encoded(bytes) {
  const { width, height } = await inspectImage(bytes, 'a');
  return { bytes: Uint8Array.from(bytes), width, height, level: 0 };
}

async function dracoTriangle() {
  const { Mesh, MeshBuilder, Encoder, DracoInt8Array, POSITION } = await draco.createEncoderModule();
  const [mesh, builder, out] = [new Mesh(), new MeshBuilder(), new DracoInt8Array()];
  builder.AddFacesToMesh(mesh, 1, Uint32Array.of(0, 1, 2));
  const id = builder.AddFloatAttributeToMesh(mesh, POSITION, 3, 3, Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0));
  const length = new Encoder().EncodeMeshToDracoBuffer(mesh, out);
  return { bytes: Uint8Array.from({ length }, (_, i) => out.GetValue(i)), attributes: [{ id, componentType: 5126 }] };
}

async function meshoptVertices() {
  await MeshoptEncoder.ready;
  const job = { count: 63, byteStride: 4, mode: 'ATTRIBUTES' };
  return { ...job, bytes: MeshoptEncoder.encodeGltfBuffer(Uint8Array.from(IMAGE.data), 63, 4, job.mode) };
}

const PIXELS = { ...IMAGE, data: Uint8Array.from(IMAGE.data), quality: 80 };

it.each([
  ['jpeg-decoder', () => import('@zb/vendor/jpeg-decoder'), () => encodeJpeg(IMAGE).then(encoded)],
  ['webp-decoder', () => import('@zb/vendor/webp-decoder'), () => encodeWebp(IMAGE).then(encoded)],
  ['avif-decoder', () => import('@zb/vendor/avif-decoder'), () => encoded(fixture('lossy.avif'))],
  ['basis', () => import('@zb/vendor/basis'), () => encoded(fixture('uastc.ktx2'))],
  ['tga', () => import('@zb/vendor/tga'), () => encoded(fixture('rle.tga'))],
  ['bmp', () => import('@zb/vendor/bmp'), () => encoded(fixture('rle.bmp'))],
  ['tiff', () => import('@zb/vendor/tiff'), () => encoded(fixture('lzw.tif'))],
  ['gif-decoder', () => import('@zb/vendor/gif-decoder'), () => encoded(fixture('plain.gif'))],
  ['jpeg-encoder', () => import('@zb/vendor/jpeg-encoder'), () => PIXELS],
  ['webp-encoder', () => import('@zb/vendor/webp-encoder'), () => PIXELS],
  ['draco', () => import('@zb/vendor/draco'), dracoTriangle],
  ['meshopt', () => import('@zb/vendor/meshopt'), meshoptVertices],
  ['earcut', () => import('@zb/vendor/earcut'), () => ({ flat: Float64Array.of(0, 0, 4, 0, 1, 1, 0, 4) })],
])('%s gives the same on a thread as here', async (_, load, inputOf) => {
  const [runner, input, answers] = [new TaskRunner(load, signal), await inputOf(), threadAnswers()];
  const here = await runner.run(input, false);
  expect([here === undefined, answers.length]).toEqual([false, 0]);
  const apart = await runner.run(input, true);
  const numbers = (part) =>
    ArrayBuffer.isView(part) ? [...part] : typeof part === 'object' ? Object.values(part).map(numbers) : part;
  expect([numbers(apart), answers.length]).toEqual([numbers(here), 1]);
});

const CORNERS = 5000;
const STAR = toBytes(
  Array.from({ length: CORNERS }, (_, i) => {
    const [radius, angle] = [1 + (i % 2), (2 * Math.PI * i) / CORNERS];
    return `v ${radius * Math.cos(angle)} ${radius * Math.sin(angle)} 0\n`;
  }).join('') + `f ${Array.from({ length: CORNERS }, (_, i) => i + 1).join(' ')}`,
);

describe('a signal ends the thread that', () => {
  async function texturedGlb() {
    const gltf = new Gltf();
    const material = { pbrMetallicRoughness: { baseColorTexture: gltf.texture(await encodeJpeg(grey(3000))) } };
    return gltf.show({ material: gltf.add('materials', material) }).glb();
  }

  it.each([
    ['decodes a large JPEG', async (signal) => readModel(await texturedGlb(), { name: 'a.glb', signal })],
    ['cuts up a large concave polygon', (signal) => readModel(STAR, { name: 'a.obj', signal })],
    ['encodes a large WebP', (signal) => encodeWebp(grey(1500), { signal })],
  ])('%s', async (_, work) => {
    const [controller, answers, exits] = [new AbortController(), threadAnswers(), []];
    onWorker((worker) => {
      exits.push(once(worker, 'exit'));
      controller.abort('enough');
    });
    await expect(work(controller.signal).then(() => 'done')).rejects.toBe('enough');
    await Promise.all(exits);
    expect([exits.length, answers]).toEqual([1, []]);
  });
});

it('does a long job itself where no thread can start', async () => {
  const start = vi.spyOn(process.getBuiltinModule('node:worker_threads'), 'Worker').mockImplementation(function () {
    throw new Error('forbidden');
  });
  onTestFinished(() => start.mockRestore());
  const { scene } = await readModel(STAR, { name: 'a.obj', signal });
  expect([start.mock.calls.length, summarizeScene(scene).triangles]).toEqual([1, CORNERS - 2]);
  const area = signedAreas(scene).reduce((sum, each) => sum + Math.abs(each));
  expect(area).toBeCloseTo(CORNERS * Math.sin((2 * Math.PI) / CORNERS), 3);
});
