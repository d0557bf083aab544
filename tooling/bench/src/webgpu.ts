// The graphics card's Z-buffer beside the tuned one, each until its results are in the caller's arrays.

import { availableParallelism } from 'node:os';
import { zBuffer } from '@zb/depth-buffer';
import { createScene, fitCamera, torus, type Method, type Scene, type Solver, type View } from '@zb/geometry';
import { solveSamples } from '@zb/geometry/internal';
import { rotate, translation } from '@zb/math';
import { findAdapter, webGpu } from '@zb/webgpu';
import type { Command } from 'commander';
import { countDifferences, interleave, rounded, timed } from './statistics';

const MESH_TRIANGLES = 10_000;
const ON_A_CARD = '1e5,3e5,1e6,3e6,1e7,3e7,1e8';
const IN_SOFTWARE = '1e5,3e5';

/** Frames in a row, of which all but the first overlap another. */
const STREAM = 4;

interface Row {
  readonly triangles: number;
  readonly ratio: number;
  readonly [column: string]: number;
}

/** A square of rings, each turned its own way. Little is hidden but back faces, so neither can skip much. */
function rings(triangles: number): Scene {
  const mesh = torus(1, 0.4, 100, MESH_TRIANGLES / 200);
  const count = Math.ceil(triangles / MESH_TRIANGLES);
  const across = Math.ceil(Math.sqrt(count));
  return createScene(
    Array.from({ length: count }, (_, i) => ({
      mesh,
      transform: rotate(translation([3 * (i % across), 0, 3 * Math.floor(i / across)]), [1, 0, 1], i),
    })),
  );
}

async function prepared(method: Method, scene: Scene): Promise<[solver: Solver, milliseconds: number]> {
  const start = performance.now();
  return [await method.prepare(scene), performance.now() - start];
}

async function race(triangles: number, size: Pick<View, 'width' | 'height'>, frames: number): Promise<Row> {
  const scene = rings(triangles);
  const view: View = { ...size, camera: fitCamera(scene, size.width / size.height, { elevation: 45 }), cull: 'back' };
  const [cpu, cpuPrepareMs] = await prepared(zBuffer({ threads: Math.min(availableParallelism(), 64) }), scene);
  const [gpu, gpuPrepareMs] = await prepared(webGpu(), scene);
  const band = { count: 4, top: 0, rows: size.height } as const;
  const [cpuMs, gpuMs, streamMs, cpuSampledMs, gpuSampledMs] = await interleave(
    { timed: frames, warmUp: Math.ceil(frames / 3) },
    () => timed(() => cpu.solve(view)),
    () => timed(() => gpu.solve(view)),
    () => timed(() => Promise.all(Array.from({ length: STREAM }, () => gpu.solve(view)))),
    () => timed(() => solveSamples(cpu, view, band)),
    () => timed(() => solveSamples(gpu, view, band)),
  );
  const differing = countDifferences((await cpu.solve(view)).visibility.ids, (await gpu.solve(view)).visibility.ids);
  for (const solver of [cpu, gpu]) solver.dispose();
  return {
    triangles: scene.instances.length * MESH_TRIANGLES,
    'zbuffer ms': rounded(cpuMs, 1),
    'webgpu ms': rounded(gpuMs, 1),
    ratio: Number((cpuMs / gpuMs).toPrecision(3)),
    'overlapped ms': rounded(streamMs / STREAM, 1),
    'zbuffer ×4 ms': rounded(cpuSampledMs, 1),
    'webgpu ×4 ms': rounded(gpuSampledMs, 1),
    'zbuffer prepare ms': rounded(cpuPrepareMs, 0),
    'webgpu prepare ms': rounded(gpuPrepareMs, 0),
    'ids that differ': differing,
  };
}

/** From what size on it wins, interpolated on the logarithms. */
function verdict(rows: readonly Row[]): string {
  const lastLoss = rows.findLastIndex(({ ratio }) => ratio <= 1);
  if (lastLoss < 0) return 'webgpu wins at every size.';
  if (lastLoss === rows.length - 1) return 'webgpu does not win at the largest size.';
  const [below, above] = rows.slice(lastLoss);
  const share = Math.log(below.ratio) / Math.log(below.ratio / above.ratio);
  const triangles = below.triangles * (above.triangles / below.triangles) ** share;
  return `webgpu wins from about ${Number(triangles.toPrecision(2)).toLocaleString('en')} triangles.`;
}

async function run(options: { triangles?: string; size: string; frames?: string }): Promise<void> {
  const { name, isSoftware } = await findAdapter();
  console.log(`Adapter: ${name}${isSoftware ? ". It is SOFTWARE: no figure here is a graphics card's." : ''}`);
  const [width, height] = options.size.split('x').map(Number);
  const sizes = (options.triangles ?? (isSoftware ? IN_SOFTWARE : ON_A_CARD)).split(',').map(Number);
  const frames = Number(options.frames ?? (isSoftware ? 3 : 9));

  const rows = [];
  for (const triangles of sizes.toSorted((a, b) => a - b)) rows.push(await race(triangles, { width, height }, frames));
  console.log(`\n${width}×${height}, ids and depth, read-back included. ×4 is the ids of four samples in each pixel.`);
  console.table(rows);
  console.log(verdict(rows));
}

export function addWebGpu(program: Command): void {
  program
    .command('webgpu')
    .description("time the graphics card's Z-buffer beside the tuned one, on all processors")
    .option('--triangles <list>', `instanced triangles (default: ${ON_A_CARD}; in software, ${IN_SOFTWARE})`)
    .option('--size <WxH>', 'of the picture', '1920x1080')
    .option('--frames <count>', 'timed frames of each (default: 9; in software, 3)')
    .action(run);
}
