// The commands that set zb beside other tools on real glTF files.

import { basename } from 'node:path';
import { summarizeScene } from '@zb/geometry';
import { readModelFile } from '@zb/io/node';
import type { Command } from 'commander';
import { likeness } from './likeness';
import { rounded } from './statistics';
import { startThree } from './three';
import { raceThumbnail } from './thumbnails';

async function thumbnails(files: string[], options: { runs: string; environment?: string }): Promise<void> {
  for (const file of files) {
    const race = await raceThumbnail(file, Number(options.runs), options.environment);
    const row = (theirs: number, ours: number): object => ({
      'their ms': rounded(theirs, 0),
      'zb ms': rounded(ours, 0),
      ratio: rounded(theirs / ours, 2),
    });
    console.log(`\n${basename(file)} at 1024×1024; zb's peak memory is ${rounded(race.zbPeakBytes / 1e6, 0)} MB`);
    console.table({
      'three.js, whole process': row(race.threeMs, race.zbLitMs),
      'poppygl, whole process': row(race.poppyglMs, race.zbMs),
      'three.js, further frame': row(race.threeFrameMs, race.zbFrameMs),
    });
  }
}

async function compareWithThree(files: string[]): Promise<void> {
  const three = await startThree();
  const rows = [];
  for (const file of files) {
    const { scene, warnings } = await readModelFile(file);
    const { triangles, lines, points } = summarizeScene(scene);
    if (!triangles || lines || points) continue;
    const { overlap, colorDifference } = await likeness(three, file, scene);
    const figures = { '% overlap': rounded(100 * overlap, 2), 'colour difference': rounded(colorDifference, 2) };
    rows.push({ file: basename(file), ...figures, warnings: warnings.length });
  }
  await three.close();
  console.table(rows);
}

export function addModelCommands(program: Command): void {
  program
    .command('thumbnails')
    .description('time a picture beside three.js in Chromium and poppygl')
    .argument('<files...>', 'GLB files')
    .option('--environment <file>', 'an .hdr file that lights zb and three.js')
    .option('--runs <count>', 'timed runs of each', '7')
    .action(thumbnails);
  program
    .command('likeness')
    .description("compare silhouettes and unlit colours with three.js's")
    .argument('<files...>', 'glTF files; those with lines, points or no triangles are left out')
    .action(compareWithThree);
}
