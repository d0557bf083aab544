import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

/** A folder from which the package and the STEP reader are found as if they were installed. */
export const INSTALLED = fileURLToPath(new URL('../../../tooling/consumer', import.meta.url));
export const OCCT = fileURLToPath(new URL('../../io/node_modules/occt-import-js', import.meta.url));

export function emptyFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'zb-thumbnail-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}
