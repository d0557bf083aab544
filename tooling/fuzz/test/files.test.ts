// Only a result or a typed error may come of a damaged file, in bounded time and memory. `pnpm fuzz` runs this at length.

import { ZbError } from '@zb/geometry';
import { checkScene } from '@zb/geometry/internal';
import { render } from '@zb/render';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { editsOf, mutate } from './mutations';
import { limits, TARGETS } from './targets';

const seconds = Number(process.env.ZB_FUZZ_SECONDS ?? 0);
const LONG_RUN = {
  numRuns: 1e9,
  interruptAfterTimeLimit: (1000 * seconds) / TARGETS.length,
  seed: Number(process.env.ZB_SEED ?? Date.now()),
};

/** A sound case takes a thousandth of this. It is processor time, so a busy machine does not matter. */
const MAX_MICROSECONDS = 10e6;
const MAX_BYTES = 1.5e9;

const READING_CODES = [
  'malformed-file',
  'truncated-file',
  'unknown-format',
  'limit-exceeded',
  'file-access',
  'empty-scene',
];
const NAMES_ITS_FILE =
  /^(a\.\w+(\/\P{C}+?)?|a\.scene\.json|(transforms|scene_camera|scene_gt|cameras|images)\.(json|txt|bin))[,: ]\P{C}+\.$/u;

function draw({ scene, camera }) {
  return render(scene, { width: 16, height: 12, camera, limits, outputs: ['color', 'depth', 'normals'] });
}

function refusal(error, codes) {
  if (!(error instanceof ZbError && codes.includes(error.code))) throw error;
}

async function outcomeOf(reading) {
  const model = await reading.catch((error) => {
    refusal(error, READING_CODES);
    expect(error.message).toMatch(NAMES_ITS_FILE);
  });
  if (!model) return 'refused';
  checkScene(model.scene);
  for (const line of model.warnings ?? []) expect(line).toMatch(NAMES_ITS_FILE);
  const maps = await draw(model).catch((error) => refusal(error, ['empty-scene', 'limit-exceeded']));
  if (!maps) return 'read';
  expect([maps.depth, maps.normals].map(({ data }) => data.some(Number.isNaN))).toEqual([false, false]);
  return 'drawn';
}

test.each(TARGETS)(
  '%s',
  async (name, kind, contents, read, numRuns = 150) => {
    const sound = await read(mutate(contents, kind, []));
    expect((await draw(sound)).color.data.some(Boolean)).toBe(true);

    const outcomes = { refused: 0, read: 0, drawn: 0 };
    const property = fc.asyncProperty(editsOf(kind), async (edits) => {
      const start = process.cpuUsage();
      outcomes[await outcomeOf(read(mutate(contents, kind, edits)))]++;
      expect(process.cpuUsage(start).user).toBeLessThan(MAX_MICROSECONDS);
    });
    await fc.assert(property, { unbiased: true, ...(seconds ? LONG_RUN : { numRuns }) });
    expect(1024 * process.resourceUsage().maxRSS).toBeLessThan(MAX_BYTES);
    if (seconds) console.log(name, outcomes);
  },
  120_000 + 1000 * seconds,
);
