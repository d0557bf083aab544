// The command line on very large models and pictures.

import { execFile } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import type { PixelMap } from '@zb/geometry';
import { encodeJpeg, encodePng } from '@zb/io';
import type { Command } from 'commander';
import { median, rounded } from './statistics';

const ZB = fileURLToPath(new URL('../../../apps/cli/bin/zb.cjs', import.meta.url));
const REPORT_USAGE = `--import=data:text/javascript,import {isMainThread} from "node:worker_threads";
  if (isMainThread) process.on("exit", () => console.log(JSON.stringify(process.resourceUsage())))`;

const AROUND = 1000;

/** A rippled torus, ring after ring. With `gap`, each triangle shrinks by that share, so that no two have a corner in common. */
export function* torusStl(triangles: number, gap: number): Generator<Uint8Array> {
  const rings = triangles / 2 / AROUND;
  const point = (ring: number, step: number): number[] => {
    const [u, v] = [(2 * Math.PI * (ring % rings)) / rings, (2 * Math.PI * (step % AROUND)) / AROUND];
    const tube = 1 + 0.05 * Math.sin(24 * u) * Math.sin(9 * v);
    return [(3 + tube * Math.cos(v)) * Math.cos(u), (3 + tube * Math.cos(v)) * Math.sin(u), tube * Math.sin(v)];
  };
  const header = Buffer.alloc(84);
  header.writeUInt32LE(triangles, 80);
  yield header;
  for (let ring = 0; ring < rings; ring++) {
    const bytes = Buffer.alloc(2 * AROUND * 50);
    const [near, far] = [ring, ring + 1].map((at) => Array.from({ length: AROUND + 1 }, (_, step) => point(at, step)));
    for (let i = 0; i < 2 * AROUND; i++) {
      const step = i >> 1;
      const corners = i % 2 ? [near[step], far[step + 1], near[step + 1]] : [near[step], far[step], far[step + 1]];
      for (let axis = 0; axis < 3; axis++) {
        const centre = (corners[0][axis] + corners[1][axis] + corners[2][axis]) / 3;
        for (let k = 0; k < 3; k++) {
          bytes.writeFloatLE(corners[k][axis] + gap * (centre - corners[k][axis]), 50 * i + 12 + 12 * k + 4 * axis);
        }
      }
    }
    yield bytes;
  }
}

/** The median times and the greatest peak of some whole processes. */
async function measure(runs: number, ...args: string[]): Promise<Record<'s' | 'CPU s' | 'peak MB', number>> {
  const usages = [];
  for (let run = 0; run < runs; run++) {
    const start = performance.now();
    const { stdout } = await promisify(execFile)(process.execPath, [REPORT_USAGE, ZB, 'render', ...args]);
    usages.push({ ...(JSON.parse(stdout) as NodeJS.ResourceUsage), ms: performance.now() - start });
  }
  return {
    s: rounded(median(usages.map(({ ms }) => ms / 1e3)), 2),
    'CPU s': rounded(median(usages.map((usage) => (usage.userCPUTime + usage.systemCPUTime) / 1e6)), 2),
    'peak MB': rounded(Math.max(...usages.map(({ maxRSS }) => (1024 * maxRSS) / 1e6)), 0),
  };
}

async function scale(options: { runs: string }): Promise<void> {
  const runs = Number(options.runs);
  const folder = await mkdtemp(join(tmpdir(), 'zb-bench-'));
  const [model, picture] = [join(folder, 'torus.stl'), join(folder, 'torus.png')];
  try {
    for (const [kind, gap] of Object.entries({ 'a closed surface': 0, 'loose triangles': 0.2 })) {
      const rows = [];
      for (const triangles of [1e6, 1e7]) {
        await writeFile(model, torusStl(triangles, gap));
        rows.push({ triangles, ...(await measure(runs, model, '-o', picture)) });
      }
      console.log(`\nA binary STL of ${kind}, to a PNG with the default flags`);
      console.table(rows);
      console.log(`Ten million triangles take ${rounded(rows[1].s / rows[0].s, 1)}× the time of one million`);
    }
    await writeFile(model, torusStl(1e6, 0));
    console.log('\nOne million triangles at 8192×8192');
    console.table([await measure(runs, model, '--size', '8192x8192', '-o', picture)]);
  } finally {
    await rm(folder, { recursive: true });
  }
  await largeTextures(runs);
}

export function grainyImage(side: number): PixelMap<Uint8Array> {
  const data = new Uint8Array(4 * side * side);
  for (let at = 0; at < data.length; at += 4) {
    const [x, y] = [(at >> 2) % side, Math.floor(at / 4 / side)];
    const grain = Math.imul(at ^ (at >> 11), 0x9e3779b1) >>> 30;
    data[at] = (x >> 6) + grain;
    data[at + 1] = (y >> 6) + grain;
    data[at + 2] = (x ^ y) & 512 ? 200 : 60;
    data[at + 3] = 255;
  }
  return { width: side, height: side, data };
}

async function largeTextures(runs: number): Promise<void> {
  const image = grainyImage(8192);
  const folder = await mkdtemp(join(tmpdir(), 'zb-bench-'));
  try {
    const tiles = [0, 1, 2, 3];
    const quad = (i: number): string =>
      [
        [0, 0],
        [1, 0],
        [1, 1],
        [0, 1],
      ]
        .map(([u, v]) => `v ${(i % 2) + u} ${(i >> 1) + v} 0\nvt ${u} ${v}\n`)
        .join('');
    const model = join(folder, 'tiles.obj');
    await writeFile(
      model,
      `mtllib tiles.mtl\n${tiles.map((i) => `${quad(i)}usemtl ${i}\nf -4/-4 -3/-3 -2/-2 -1/-1\n`).join('')}`,
    );
    const rows = [];
    for (const [format, encode] of Object.entries({ png: encodePng, jpg: encodeJpeg })) {
      const bytes = await encode(image);
      for (const i of tiles) await writeFile(join(folder, `${i}.${format}`), bytes);
      await writeFile(join(folder, 'tiles.mtl'), tiles.map((i) => `newmtl ${i}\nmap_Kd ${i}.${format}\n`).join(''));
      const figures = await measure(runs, model, '--size', '256x256', '-o', join(folder, 'picture.png'));
      rows.push({ format, 'MB a file': rounded(bytes.length / 1e6, 0), ...figures });
    }
    console.log('\nFour textures of 8192×8192, to a picture of 256×256');
    console.table(rows);
  } finally {
    await rm(folder, { recursive: true });
  }
}

export function addScale(program: Command): void {
  program
    .command('scale')
    .description('measure the command line on ten million triangles, and at 8192×8192')
    .option('--runs <count>', 'timed runs of each', '3')
    .action(scale);
  program
    .command('textures')
    .description('measure the command line on four textures of 8192×8192, as `scale` also does')
    .option('--runs <count>', 'timed runs of each', '3')
    .action((options: { runs: string }) => largeTextures(Number(options.runs)));
}
