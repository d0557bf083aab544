import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { CameraOptions } from '@zb/geometry';
import { encodePng } from '@zb/io';
import { readEnvironmentFile, readImageFile, readModelFile } from '@zb/io/node';
import { render } from '@zb/render';
import type { Command } from 'commander';
import { geometricMean, rounded } from './statistics';

interface Entry extends Pick<CameraOptions, 'eye' | 'target' | 'fov'> {
  readonly name: string;
  readonly model: string;
  readonly environment: string;
  /** The error of three.js, if it is known. */
  readonly three?: number;
}

/** The mean absolute difference of red, green and blue, laid on black, where the reference is opaque. */
function errorOf(picture: ArrayLike<number>, reference: ArrayLike<number>): number {
  let [sum, count] = [0, 0];
  for (let at = 0; at < reference.length; at += 4) {
    if (reference[at + 3] < 255) continue;
    for (let i = at; i < at + 3; i++, count++) sum += Math.abs((picture[i] * picture[at + 3]) / 255 - reference[i]);
  }
  return sum / count;
}

async function light(folder: string, { save }: { save?: string }): Promise<void> {
  const entries = JSON.parse(await readFile(join(folder, 'scenes.json'), 'utf8')) as Entry[];
  const rows = [];
  for (const { name, model, environment, eye, target, fov, three = NaN } of entries) {
    const { width, height, data } = await readImageFile(join(folder, `${name}.png`));
    const { color } = await render((await readModelFile(join(folder, model))).scene, {
      width,
      height,
      camera: { eye, target, fov },
      environment: await readEnvironmentFile(join(folder, environment)),
      toneMap: 'none',
      outputs: ['color'],
    });
    if (save) await writeFile(join(save, `${name}.png`), await encodePng(color));
    const error = errorOf(color.data, data);
    rows.push({ scene: name, error: rounded(error, 1), 'three.js': three, ratio: rounded(error / three, 3) });
  }
  console.table(rows);
  const ratios = rows.map(({ ratio }) => ratio);
  console.log(`Geometric mean ${geometricMean(ratios).toFixed(2)}, greatest ${Math.max(...ratios).toFixed(2)}`);
}

export function addLight(program: Command): void {
  program
    .command('light')
    .description('compare pictures with path-traced references')
    .argument(
      '<folder>',
      'holds scenes.json, a list of { name, model, environment, eye, target, fov, three }, and NAME.png',
    )
    .option('--save <folder>', "keep zb's pictures there")
    .action(light);
}
