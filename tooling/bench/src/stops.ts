// How soon a signal stops a large job.

import { zBuffer } from '@zb/depth-buffer';
import { builtInScene, createScene, fitCamera, type Mesh, type Scene } from '@zb/geometry';
import { drawLinesAsync } from '@zb/hidden-line';
import { createMethod } from '@zb/hsr-compare';
import { encodeJpeg, encodeWebp, readModel } from '@zb/io';
import { translation } from '@zb/math';
import { render, type RenderOptions } from '@zb/render';
import type { Command } from 'commander';
import { toObj } from './reading';
import { grainyImage, torusStl } from './scale';
import { rounded, timed } from './statistics';

type Job = (signal: AbortSignal) => Promise<unknown>;

const TICK_MS = 5;
/** The shares of a job's time at which its signal fires. */
const MOMENTS = [0.1, 0.4, 0.7];
const CORNERS = [0, 0, 0, 1, 0, 0, 0, 1, 0];

const listOf = <Item>(length: number, make: (index: number) => Item): Item[] =>
  Array.from({ length }, (_, i) => make(i));
const torus = (triangles: number): Scene => builtInScene('torus', triangles);
const dataUri = (bytes: Uint8Array): string =>
  `data:application/octet-stream;base64,${Buffer.from(bytes).toString('base64')}`;

function reading(name: string, contents: Uint8Array | string): Job {
  const bytes = typeof contents === 'string' ? Buffer.from(contents) : contents;
  return (signal) => readModel(bytes, { name, signal });
}

function drawing(scene: Scene, options: RenderOptions = {}): Job {
  return (signal) => render(scene, { width: 256, height: 256, method: zBuffer({ threads: 1 }), ...options, signal });
}

/** Of one triangle, in each of the nodes. */
function gltf(nodes: number, image?: Uint8Array): string {
  const bytes = new Uint8Array(Float32Array.from(CORNERS).buffer);
  return JSON.stringify({
    asset: { version: '2.0' },
    buffers: [{ uri: dataUri(bytes), byteLength: bytes.length }],
    bufferViews: [{ buffer: 0, byteLength: bytes.length }],
    accessors: [{ bufferView: 0, type: 'VEC3', componentType: 5126, count: 3 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, material: 0 }] }],
    materials: [{ pbrMetallicRoughness: image && { baseColorTexture: { index: 0 } } }],
    ...(image && { textures: [{ source: 0 }], images: [{ uri: dataUri(image) }] }),
    nodes: listOf(nodes, (i) => ({ mesh: 0, translation: [i % 1000, Math.floor(i / 1000), 0] })),
  });
}

function usd({ positions, indices }: Mesh): string {
  return `#usda 1.0\ndef Mesh "torus" {
    int[] faceVertexCounts = [${listOf(indices.length / 3, () => 3).join()}]
    int[] faceVertexIndices = [${indices.join()}]
    point3f[] points = [${listOf(positions.length / 3, (i) => `(${positions.subarray(3 * i, 3 * i + 3).join()})`).join()}]
  }`;
}

function placed(mesh: { positions: number[] }, count: number, at: (index: number) => [number, number, number]): Scene {
  return createScene(listOf(count, (i) => ({ mesh, transform: translation(at(i)) })));
}

const JOBS: Record<string, () => Job | Promise<Job>> = {
  'read an STL of 10 million triangles': () => reading('a.stl', Buffer.concat([...torusStl(1e7, 0)])),
  'read an OBJ of 4 million triangles': () => reading('a.obj', toObj(torus(4e6).instances[0].mesh)),
  'read a USD of 4 million triangles': () => reading('a.usda', usd(torus(4e6).instances[0].mesh)),
  'read a glTF of a million nodes': () => reading('a.gltf', gltf(1e6)),
  'read a JPEG texture of 8192×8192': async () => reading('a.gltf', gltf(1, await encodeJpeg(grainyImage(8192)))),
  'draw 10 million triangles': () => drawing(torus(1e7), { ground: true }),
  'draw a section of 4 million triangles': () => drawing(torus(4e6), { section: [1, 0, 0, 0] }),
  'draw a million instances': () => drawing(placed({ positions: CORNERS }, 1e6, (i) => [i % 1000, i / 1000, 0])),
  'draw a million triangles that each fill the picture': () =>
    drawing(
      placed({ positions: listOf(9000, (i) => CORNERS[i % 9]) }, 1000, (i) => [0, 0, i / 1e4]),
      { camera: { eye: [0.2, 0.2, 0.5], target: [0.2, 0.2, 0] } },
    ),
  'draw at 8192×8192': () => drawing(builtInScene('knot'), { width: 8192, height: 8192 }),
  'cast rays at a million triangles': () => drawing(torus(1e6), { method: createMethod('raycast') }),
  'find the hidden lines of a million triangles': () => {
    const scene = torus(1e6);
    const view = { width: 1920, height: 1080, camera: fitCamera(scene, 1920 / 1080) };
    return (signal) => drawLinesAsync(scene, view, { signal });
  },
  'encode a WebP of 4096×4096': () => {
    const image = grainyImage(4096);
    return (signal) => encodeWebp(image, { signal });
  },
};

/** A signal that a timer or a socket fires waits for the event loop, so at worst this long. */
async function longestStall(job: Job): Promise<{ ms: number; stall: number }> {
  let [last, stall] = [performance.now(), 0];
  const tick = (): void => void ([last, stall] = [performance.now(), Math.max(stall, performance.now() - last)]);
  const timer = setInterval(tick, TICK_MS);
  const ms = await timed(() => job(new AbortController().signal)).finally(() => clearInterval(timer));
  tick();
  return { ms, stall };
}

/** From when the signal is due until the job has rejected. Nothing, if it ends first. */
async function timeToStop(job: Job, after: number): Promise<number | undefined> {
  const [signal, due] = [AbortSignal.timeout(after), performance.now() + after];
  try {
    await job(signal);
    return undefined;
  } catch (error) {
    if (error !== signal.reason) throw error;
    return performance.now() - due;
  }
}

async function stops(word = ''): Promise<void> {
  const rows = [];
  for (const [name, make] of Object.entries(JOBS).filter(([each]) => each.includes(word))) {
    const job = await make();
    const { ms, stall } = await longestStall(job);
    const waits = [];
    for (const share of MOMENTS) waits.push(await timeToStop(job, Math.round(share * ms)));
    const stopped = waits.filter((wait) => wait !== undefined);
    rows.push({
      job: name,
      s: rounded(ms / 1000, 1),
      'longest stall, ms': rounded(stall, 0),
      stopped: `${stopped.length} of ${waits.length}`,
      'slowest stop, ms': rounded(Math.max(...stopped), 0),
    });
  }
  console.table(rows);
}

export function addStops(program: Command): void {
  program
    .command('stops')
    .description('measure how soon a signal stops large jobs, which draw on one thread')
    .argument('[word]', 'only the jobs whose names hold it')
    .action(stops);
}
