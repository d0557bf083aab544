// What multisampling and preparation cost the Z-buffer, beside a frame of one sample.

import { zBuffer } from '@zb/depth-buffer';
import { solveSamples, type SampleCount } from '@zb/geometry/internal';
import type { Command } from 'commander';
import { BENCHMARK_SCENES, loadCase } from './cases';
import { geometricMean, interleave, rounded, timed } from './statistics';

type Column = '1 sample, ms' | '4 ids' | '4 ids and depths' | '8 ids' | 'preparing';

async function samples(models: string[], options: { threads: string; frames: string }): Promise<void> {
  const method = zBuffer({ threads: Number(options.threads) });
  const rows: (Record<Column, number> & { scene: string })[] = [];
  for (const model of models) {
    const { name, scene, view } = await loadCase(model);
    // A solver each, so that none has to move its arrays between frames.
    const solvers = await Promise.all([0, 1, 2].map(() => method.prepare(scene)));
    const multisample = (i: number, count: SampleCount, depth: boolean) => () =>
      timed(() => solveSamples(solvers[i], view, { count, top: 0, rows: view.height, depth }));
    const single = (): Promise<number> => timed(() => solvers[0].solve(view));
    const [one, four, fourWithDepth, eight] = await interleave(
      Number(options.frames),
      single,
      multisample(0, 4, false),
      multisample(1, 4, true),
      multisample(2, 8, false),
    );
    for (const solver of solvers) solver.dispose();
    const [prepare] = await interleave({ timed: 5, warmUp: 0 }, () =>
      timed(async () => (await zBuffer({ threads: 1 }).prepare(scene)).dispose()),
    );
    const times = (milliseconds: number): number => rounded(milliseconds / one, 2);
    rows.push({
      scene: name,
      '1 sample, ms': rounded(one, 1),
      '4 ids': times(four),
      '4 ids and depths': times(fourWithDepth),
      '8 ids': times(eight),
      preparing: times(prepare),
    });
  }
  console.log(`\n1920×1080 on ${options.threads} thread(s), as multiples of one sample's id and depth`);
  console.table(rows);
  const mean = (column: Column): string => geometricMean(rows.map((row) => row[column])).toFixed(2);
  console.log(`Geometric mean of four samples: ${mean('4 ids')}×, and with depth ${mean('4 ids and depths')}×`);
}

export function addSamples(program: Command): void {
  program
    .command('samples')
    .description("time the Z-buffer's multisampling and preparation beside one sample")
    .argument('[models...]', 'as for speed', BENCHMARK_SCENES)
    .option('--threads <count>', 'threads', '1')
    .option('--frames <count>', 'timed frames of each', '11')
    .action(samples);
}
