import {
  builtInScene,
  cone,
  createScene,
  fitCamera,
  summarizeScene,
  surface,
  type Scene,
  type View,
} from '@zb/geometry';
import { drawLines, toSvg } from '@zb/hidden-line';
import { translation } from '@zb/math';
import type { Command } from 'commander';
import { loadCase } from './cases';
import { checkHatching, checkLines } from './lines-check';
import { lnDrawing } from './lines-ln';
import { median, rounded, timed } from './statistics';

/** Scenes that can be made at any size, with the smaller of two. The city's is in buildings. */
const GROWING: Record<string, [make: (size: number) => Scene, size: number]> = {
  knot: [(size) => builtInScene('knot', size), 50_000],
  torus: [(size) => builtInScene('torus', size), 50_000],
  city: [(size) => builtInScene('city', size), 1000],
  cone: [(sides) => createScene([{ mesh: cone(1, 2, sides) }]), 1000],
};

/** One sphere of 19,800 triangles and 200 degenerate ones, placed many times: in a block, or all in view on a floor. */
function spheres(count: number, dimensions: number): Scene {
  const mesh = surface({ columns: 100, rows: 100, wrapU: true }, (u, v) => {
    const radius = Math.sin(v * Math.PI);
    return [radius * Math.sin(2 * Math.PI * u), -Math.cos(v * Math.PI), radius * Math.cos(2 * Math.PI * u)];
  });
  const side = Math.ceil(count ** (1 / dimensions));
  const along = (i: number, power: number): number => 2.5 * (Math.floor(i / side ** power) % side);
  return createScene(
    Array.from({ length: count }, (_, i) => ({
      mesh,
      transform: translation([along(i, 0), along(i, 2), along(i, 1)]),
    })),
  );
}

function viewOf(scene: Scene): View {
  return { camera: fitCamera(scene, 16 / 9), width: 1920, height: 1080 };
}

interface Options {
  readonly runs: string;
  readonly step: string;
  readonly peer: boolean;
  readonly growth: boolean;
  readonly check?: boolean;
  readonly spheres?: boolean;
}

export function addLines(program: Command): void {
  program
    .command('lines')
    .description('time hidden-line drawings beside @lnjs/core, and with ten times the triangles')
    .argument('[models...]', 'built-in scenes or files, each perhaps followed by @ and camera options in JSON', [
      'demo',
    ])
    .option('--runs <count>', 'timed runs of each, after the first', '5')
    .option('--step <length>', "the spacing of @lnjs/core's samples, on a model 2 units across", '0.01')
    .option('--no-peer', 'leave @lnjs/core out')
    .option('--no-growth', 'leave out the scenes at ten times the triangles')
    .option('--spheres', 'time only one sphere that is placed many times, and give the memory of the process')
    .option('--check', 'time nothing: compare the drawings with the ray caster')
    .action(async (models: string[], options: Options) => {
      if (options.check) return check(models);
      if (options.spheres) return manySpheres();
      await speed(models, options);
      if (options.growth) await growth(Number(options.runs));
    });
}

/** Gives the time of each contestant's first run, before the compiler has warmed to it, and the median of the rest. */
async function inTurn(runs: number, contestants: (() => unknown)[]): Promise<{ first: number; warm: number }[]> {
  const times = contestants.map((): number[] => []);
  for (let run = 0; run <= runs; run++) {
    for (const [i, contestant] of contestants.entries()) times[i].push(await timed(contestant));
  }
  return times.map(([first, ...rest]) => ({ first, warm: median(rest) }));
}

function drawing(scene: Scene, view: View, hidden = false): () => string {
  return () => toSvg(drawLines(scene, view, { hidden }));
}

async function speed(models: string[], { runs, step, peer }: Options): Promise<void> {
  const rows = [];
  for (const model of models) {
    const { name, scene, view } = await loadCase(model);
    const theirs = peer ? lnDrawing(scene, view, Number(step)) : undefined;
    let theirPaths = 0;
    const [plain, dashed, ln] = await inTurn(Number(runs), [
      drawing(scene, view),
      drawing(scene, view, true),
      ...(theirs ? [() => (theirPaths = theirs().paths)] : []),
    ]);
    rows.push({
      scene: name,
      triangles: summarizeScene(scene).triangles,
      'zb ms': rounded(plain.warm, 1),
      'first run': rounded(plain.first, 0),
      'with hidden': rounded(dashed.warm, 1),
      paths: drawLines(scene, view).visible.length,
      ...(ln && {
        'ln ms': rounded(ln.warm, 0),
        'ln first run': rounded(ln.first, 0),
        'ln paths': theirPaths,
        ratio: rounded(ln.warm / plain.warm, 1),
      }),
    });
  }
  console.log('\n1920×1080, from triangles in memory to the text of an SVG');
  console.table(rows);
}

async function growth(runs: number): Promise<void> {
  const rows = [];
  for (const [name, [make, size]] of Object.entries(GROWING)) {
    const scenes = [size, 10 * size].map((each) => make(each));
    const [small, large] = await inTurn(
      runs,
      scenes.map((scene) => drawing(scene, viewOf(scene))),
    );
    const [fewer, more] = scenes.map((scene) => summarizeScene(scene).triangles);
    rows.push({
      scene: name,
      triangles: `${fewer} → ${more}`,
      ms: `${rounded(small.warm, 0)} → ${rounded(large.warm, 0)}`,
      ratio: rounded(large.warm / small.warm, 1),
    });
  }
  console.log('\nTen times the triangles');
  console.table(rows);
}

async function manySpheres(): Promise<void> {
  const rows = [];
  for (const [count, dimensions] of [
    [130, 3],
    [1300, 3],
    [1300, 2],
  ]) {
    const scene = spheres(count, dimensions);
    const milliseconds = await timed(drawing(scene, viewOf(scene)));
    rows.push({
      spheres: `${count} ${dimensions === 3 ? 'in a block' : 'on a floor'}`,
      ms: rounded(milliseconds, 0),
      'peak MB so far': rounded(process.resourceUsage().maxRSS / 1024, 0),
    });
  }
  console.table(rows);
}

async function check(models: string[]): Promise<void> {
  const rows = [];
  for (const model of models) {
    const { name, scene, view } = await loadCase(model);
    const { samples, wrong, grazing, featureSamples, missing, stray, paths, specks } = checkLines(scene, view);
    rows.push({
      scene: name,
      samples,
      '% as the ray caster': rounded(100 - (100 * wrong) / samples, 3),
      '% with grazing rays excused': rounded(100 - (100 * (wrong - grazing)) / samples, 3),
      'visible feature samples': featureSamples,
      missing,
      stray,
      paths,
      'under ½ px': specks,
      '% of hatching on its object': rounded(100 * checkHatching(scene, view), 3),
    });
  }
  console.table(rows);
}
