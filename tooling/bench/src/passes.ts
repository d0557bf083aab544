// Where the time of a picture goes.

import { basename } from 'node:path';
import { createScene, type Scene } from '@zb/geometry';
import { encodePng } from '@zb/io';
import { readEnvironmentFile, readModelFile } from '@zb/io/node';
import { translation } from '@zb/math';
import { createDevice, createRenderer, render, type FrameOptions } from '@zb/render';
import type { Command } from 'commander';
import { interleave, median, rounded, timed } from './statistics';

type Times = Record<string, number>;

interface Runner {
  run(...args: unknown[]): Promise<number>;
}

const SHARED = 'of which threads can share';

/** Each view is a degree further round, so that nothing that depends on the view is kept. */
async function timeViews(scene: Scene, look: FrameOptions, threads: number, count: number): Promise<Times[]> {
  const device = createDevice({ threads });
  const runner = device as unknown as Runner;
  const run = runner.run.bind(device);
  const renderer = createRenderer(scene, { device });
  const views: Times[] = [];
  for (let view = 0; view < count; view++) {
    const times: Times = {};
    const add = (name: string, milliseconds: number): void => void (times[name] = (times[name] ?? 0) + milliseconds);
    runner.run = async (...args) => {
      const start = performance.now();
      return run(...args).finally(() => add(SHARED, performance.now() - start));
    };
    const start = performance.now();
    const onPass: FrameOptions['onPass'] = ({ name, milliseconds }) => add(name, milliseconds);
    const { color } = await renderer.render({ ...look, camera: { azimuth: 35 + view }, outputs: ['color'], onPass });
    add('the picture', performance.now() - start);
    add('its PNG', await timed(() => encodePng(color)));
    views.push(times);
  }
  renderer.dispose();
  device.dispose();
  return views;
}

async function passes(
  files: string[],
  options: { environment?: string; threads: string; views: string },
): Promise<void> {
  const environment = options.environment ? await readEnvironmentFile(options.environment) : 'studio';
  const table: Record<string, Times> = {};
  for (const file of files) {
    const { scene } = await readModelFile(file);
    const [first, ...further] = await timeViews(
      scene,
      { environment },
      Number(options.threads),
      1 + Number(options.views),
    );
    for (const name of [...Object.keys(first).filter((key) => key !== SHARED), SHARED]) {
      const row = (table[name] ??= {});
      row[`${basename(file)}, first`] = rounded(first[name], 1);
      row[`${basename(file)}, further`] = rounded(median(further.map((times) => times[name] ?? 0)), 1);
    }
  }
  console.table(table);
}

async function panes(): Promise<void> {
  const mesh = { positions: [-9, -9, 0, 9, -9, 0, 9, 9, 0, -9, 9, 0], indices: [0, 1, 2, 0, 2, 3] };
  const rows = [];
  for (const alpha of [0.02, 0.5]) {
    const material = { color: [0.2, 0.5, 0.9], alpha, alphaMode: 'blend' } as const;
    const scene = createScene(
      Array.from({ length: 100 }, (_, i) => ({ mesh, material, transform: translation([0, 0, -i / 100]) })),
    );
    const options = {
      width: 256,
      height: 256,
      camera: { eye: [0, 0, 3], target: [0, 0, 0] },
      outputs: ['color'],
    } as const;
    const [milliseconds] = await interleave({ timed: 5, warmUp: 1 }, () => timed(() => render(scene, options)));
    rows.push({ alpha, ms: rounded(milliseconds, 0) });
  }
  console.table(rows);
}

export function addPasses(program: Command): void {
  program
    .command('passes')
    .description('time each pass of a 1024×1024 picture, in the first view and in further ones')
    .argument('<files...>', 'models')
    .option('--environment <file>', 'in place of the studio')
    .option('--threads <count>', 'of the device', '2')
    .option('--views <count>', 'further views', '21')
    .action(passes);
  program.command('panes').description('time a hundred blended panes that fill a 256×256 picture').action(panes);
}
