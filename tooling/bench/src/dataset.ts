// Depth, ids and amodal masks of a pile of objects, beside pyrender on OSMesa.

import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { amodalMasks, labelsOf } from '@zb/dataset';
import { zBuffer } from '@zb/depth-buffer';
import {
  composeScene,
  createScene,
  fitCamera,
  knot,
  randomCameras,
  surface,
  type Mesh,
  type Scene,
} from '@zb/geometry';
import { invert, multiply, radians, rotation, translation } from '@zb/math';
import { createRenderer } from '@zb/render';
import type { Command } from 'commander';
import { rounded } from './statistics';

const SIZE = { width: 640, height: 480 };
const LENS = { fov: 45, near: 0.5, far: 50 };
const OBJECTS = 20;
const WARM_UP_VIEWS = 3;

/** Knots and lumpy balls, each of 20,000 triangles and each a mesh of its own. */
function shape(i: number): Mesh {
  if (i % 2) return knot(0.15 + i / 200, 400, 25);
  return surface({ columns: 100, rows: 100, wrapU: true }, (u, v) => {
    const [around, down] = [2 * Math.PI * u, Math.PI * v];
    const radius = 0.9 + 0.15 * Math.sin((3 + i / 2) * around) * Math.sin(4 * down) * Math.sin(down);
    return [
      radius * Math.sin(down) * Math.sin(around),
      -radius * Math.cos(down),
      radius * Math.sin(down) * Math.cos(around),
    ];
  });
}

function pile(): Scene {
  return composeScene(
    Array.from({ length: OBJECTS }, (_, i) => ({
      name: `object ${i + 1}`,
      scene: createScene([{ mesh: shape(i), material: { doubleSided: false } }]),
      transform: multiply(
        translation([2 * (i % 5) - 4, 0.6 * (i % 3), 2 * Math.floor(i / 5) - 3]),
        rotation([1, i, 2], i),
      ),
    })),
  );
}

interface Peer {
  ask<Answer>(question: unknown): Promise<Answer>;
  stop(): void;
}

function startPeer(python: string, threads: number): Peer {
  const script = fileURLToPath(new URL('../pyrender_masks.py', import.meta.url));
  // With 0, llvmpipe rasterizes on the calling thread.
  const env = { ...process.env, LP_NUM_THREADS: String(threads === 1 ? 0 : threads) };
  const child = spawn(python, [script], { env, stdio: ['pipe', 'pipe', 'inherit'] });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  child.stdin.on('error', () => undefined);
  return {
    async ask(question) {
      child.stdin.write(`${JSON.stringify(question)}\n`);
      const { done, value } = await lines.next();
      if (done) throw new Error(`${python} cannot run pyrender. Name one that can with --python.`);
      return JSON.parse(value);
    },
    stop: () => child.stdin.end(),
  };
}

async function race(scene: Scene, threads: number, views: number, every: number, python: string): Promise<object> {
  const peer = startPeer(python, threads);
  const objects = scene.instances.map(({ mesh, transform }) => ({
    positions: [...mesh.positions],
    indices: [...mesh.indices],
    transform: Array.from(transform),
  }));
  const name = await peer.ask<string>({ ...SIZE, ...LENS, fovY: radians(LENS.fov), objects });
  const aspect = SIZE.width / SIZE.height;
  const cameras = randomCameras(scene, aspect, views, { ...LENS, elevationRange: [10, 70], distanceRange: [11, 16] });
  const poseOf = (i: number): number[] => [...invert(fitCamera(scene, aspect, cameras[i % views]).view)];
  for (let i = 0; i < WARM_UP_VIEWS; i++) await peer.ask(poseOf(i));

  const renderer = createRenderer(scene, { method: zBuffer({ threads }) });
  const sums = { zb: 0, peer: 0, peerViews: 0, visible: 0, amodal: 0, differing: 0 };
  const megabytes: number[] = [];
  for (const [i, camera] of cameras.entries()) {
    const start = performance.now();
    const rendering = { ...(await renderer.render({ ...SIZE, camera, outputs: ['depth', 'objects'] })), scene };
    const masks = await amodalMasks(renderer, rendering);
    sums.zb += performance.now() - start;
    megabytes.push(process.memoryUsage.rss() / 1e6);
    if (i % every) continue;
    const theirs = await peer.ask<{ ms: number; visible: number[]; amodal: number[] }>(poseOf(i));
    sums.peer += theirs.ms;
    sums.peerViews++;
    labelsOf(rendering, masks).objects.forEach(({ pixels, amodalPixels = 0 }, k) => {
      sums.visible += pixels;
      sums.amodal += amodalPixels;
      sums.differing += Math.abs(pixels - theirs.visible[k]) + Math.abs(amodalPixels - theirs.amodal[k]);
    });
  }
  renderer.dispose();
  peer.stop();
  const [ours, theirs] = [sums.zb / views, sums.peer / sums.peerViews];
  const peak = (from: number, to: number): number => rounded(Math.max(...megabytes.slice(from * views, to * views)), 0);
  return {
    threads,
    [`${name}, ms a view`]: rounded(theirs, 1),
    'zb, ms a view': rounded(ours, 1),
    ratio: rounded(theirs / ours, 1),
    'zb MB, first half': peak(0, 0.5),
    'second half': peak(0.5, 1),
    'hidden, %': rounded(100 * (1 - sums.visible / sums.amodal), 0),
    'areas differ, %': rounded((100 * sums.differing) / (sums.visible + sums.amodal), 4),
  };
}

export function addDataset(program: Command): void {
  program
    .command('dataset')
    .description('time depth, ids and amodal masks of 20 objects beside pyrender')
    .option('--views <count>', 'that zb draws', '1000')
    .option('--every <N>', 'pyrender draws every Nth of them', '40')
    .option('--threads <counts>', 'with commas between', '1,2')
    .option('--python <program>', 'one that has pyrender', 'python3')
    .action(async (options: Record<'views' | 'every' | 'threads' | 'python', string>) => {
      const [scene, rows] = [pile(), [] as object[]];
      for (const threads of options.threads.split(',').map(Number)) {
        rows.push(await race(scene, threads, Number(options.views), Number(options.every), options.python));
      }
      console.table(rows);
    });
}
