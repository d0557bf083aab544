import { cpus } from 'node:os';
import { basename } from 'node:path';
import { summarizeScene } from '@zb/geometry';
import { findAdapter, webGpu } from '@zb/webgpu';
import { Command } from 'commander';
import { depthAccuracy } from './accuracy';
import { addBatchCommand } from './batch';
import { BENCHMARK_SCENES, loadCase } from './cases';
import { COCKPIT_LAYOUTS, raceCockpit } from './cockpit';
import { addDataset } from './dataset';
import { addLeaks } from './leaks';
import { addLight } from './light';
import { addLines } from './lines';
import { addModelCommands } from './models';
import { addOcclusionCommand } from './occlusion';
import { addPasses } from './passes';
import { addPlaygroundCommand } from './playground';
import { race } from './race';
import { readingSpeed } from './reading';
import { addSamples } from './samples';
import { addScale } from './scale';
import { geometricMean, rounded } from './statistics';
import { raceStencil, STENCIL_USES } from './stencil';
import { addStops } from './stops';
import { addWebGpu } from './webgpu';

const MODELS = 'built-in scenes or files, each perhaps followed by @ and camera options in JSON';

async function speed(models: string[], options: { threads: string; frames: string }): Promise<void> {
  const cases = await Promise.all(models.map(loadCase));
  for (const threads of options.threads.split(',').map(Number)) {
    const races = [];
    for (const each of cases) races.push(await race(each, threads, Number(options.frames)));
    const ratios = races.map(({ llvmpipeMs, zbMs }) => llvmpipeMs / zbMs);

    console.log(`\n1920×1080, depth and id, ${threads} thread(s), against ${races[0].llvmpipeVersion}`);
    console.table(
      races.map((result, i) => ({
        scene: cases[i].name,
        triangles: summarizeScene(cases[i].scene).triangles,
        'llvmpipe ms': rounded(result.llvmpipeMs, 1),
        'zb ms': rounded(result.zbMs, 2),
        ratio: rounded(ratios[i], 1),
        'zb prepare ms': rounded(result.prepareMs, 0),
        'ids that differ': result.differingIds,
      })),
    );
    console.log(`Geometric mean ${geometricMean(ratios).toFixed(1)}×, least ${Math.min(...ratios).toFixed(1)}×`);
  }
}

async function stencil(models: string[], options: { frames: string }): Promise<void> {
  const frames = Number(options.frames);
  const cases = await Promise.all(models.map(loadCase));
  for (const use of STENCIL_USES) {
    const rows = [];
    for (const each of cases) {
      const { llvmpipeMs, zbMs, differingPixels } = await raceStencil(each, use, frames);
      const [theirs, ours, ratio] = [rounded(llvmpipeMs, 1), rounded(zbMs, 1), rounded(llvmpipeMs / zbMs, 1)];
      rows.push({
        scene: each.name,
        'llvmpipe ms': theirs,
        'zb ms': ours,
        ratio,
        'pixels that differ': differingPixels,
      });
    }
    console.log(`\n1920×1080, 24+8 and colour, one thread: ${use.name}`);
    console.table(rows);
    console.log(`Geometric mean ${geometricMean(rows.map(({ ratio }) => ratio)).toFixed(1)}×`);
  }
}

async function cockpit(options: { frames: string }): Promise<void> {
  const rows = [];
  for (const layout of COCKPIT_LAYOUTS) {
    const { covered, openMs, maskedMs } = await raceCockpit(layout, Number(options.frames));
    const times = { 'no cockpit, ms': rounded(openMs, 1), 'cockpit, ms': rounded(maskedMs, 1) };
    rows.push({ ...layout, '% covered': rounded(100 * covered, 1), ...times, ratio: rounded(openMs / maskedMs, 2) });
  }
  console.table(rows);
}

async function accuracy(models: string[], options: { webgpu?: boolean }): Promise<void> {
  if (options.webgpu) console.log('Adapter:', await findAdapter());
  const rows = [];
  for (const model of models) {
    const each = await loadCase(model);
    const { covered, within } = await depthAccuracy(each, options.webgpu ? webGpu() : undefined);
    rows.push({ scene: each.name, 'covered pixels': covered, '% within 1e-4': rounded(100 * within, 4) });
  }
  console.table(rows);
}

async function reading(files: string[]): Promise<void> {
  const rows = [];
  for (const file of files.length ? files : [undefined]) {
    const { megabytes, perSecond } = await readingSpeed(file, 21);
    rows.push({ file: basename(file ?? 'knot.obj'), MB: rounded(megabytes, 1), 'MB/s': rounded(perSecond, 0) });
  }
  console.table(rows);
}

const program = new Command('pnpm bench').hook('preAction', () => {
  console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.versions.node}`);
});
program
  .command('speed', { isDefault: true })
  .description('time the Z-buffer beside llvmpipe')
  .argument('[models...]', MODELS, BENCHMARK_SCENES)
  .option('--threads <list>', 'thread counts', '1,2')
  .option('--frames <count>', 'timed frames of each', '25')
  .action(speed);
program
  .command('stencil')
  .description('time stencilled drawing beside llvmpipe')
  .argument('[models...]', MODELS, BENCHMARK_SCENES)
  .option('--frames <count>', 'timed frames of each', '15')
  .action(stencil);
program
  .command('cockpit')
  .description('time a fill-bound frame with a cockpit and without')
  .option('--frames <count>', 'timed frames of each', '25')
  .action(cockpit);
program
  .command('accuracy')
  .description("compare the Z-buffer's depth with the ray caster's")
  .argument('[models...]', MODELS, BENCHMARK_SCENES)
  .option('--webgpu', "take the graphics card's Z-buffer")
  .action(accuracy);
program.command('reading').description('time the model readers').argument('[files...]').action(reading);
addSamples(program);
addLight(program);
addPasses(program);
addScale(program);
addStops(program);
addDataset(program);
addLeaks(program);
addLines(program);
addModelCommands(program);
addBatchCommand(program);
addOcclusionCommand(program);
addPlaygroundCommand(program);
addWebGpu(program);
await program.parseAsync();
