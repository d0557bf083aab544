import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { checkModel, type Expectation } from './check';

const LISTS = ['manifest.json', 'sizes.json'];

async function checkFolder(folder: string): Promise<boolean> {
  const paths = LISTS.map((name) => join(folder, name)).filter(existsSync);
  if (paths.length === 0) throw new Error(`it has no ${LISTS.join(' or ')}`);
  const lists = await Promise.all(paths.map(async (path) => JSON.parse(await readFile(path, 'utf8')) as Expectation[]));
  const totals = { passed: 0, failed: 0, skipped: 0 };
  for (const expected of lists.flat()) {
    const outcome = await checkModel(folder, expected);
    totals[outcome.status]++;
    if (outcome.status === 'failed') console.log(`FAILED ${expected.file}: ${outcome.reason}`);
  }
  console.log(`${totals.passed} passed, ${totals.failed} failed, ${totals.skipped} skipped`);
  return totals.passed > 0 && totals.failed === 0;
}

const folders = process.argv.slice(2);
if (folders.length === 1) {
  const passed = await checkFolder(folders[0]).catch((error: unknown) => {
    console.error(`Cannot use ${folders[0]}: ${String(error)}`);
    return false;
  });
  process.exitCode = passed ? 0 : 1;
} else {
  console.error('Usage: pnpm check:models FOLDER, where FOLDER holds models and their manifest.json or sizes.json');
  process.exitCode = 2;
}
