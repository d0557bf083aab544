import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tetrahedron } from '../../io/test/step-builder';
import { expectWorkingBundle, jobOf } from './bundles';
import { emptyFolder, INSTALLED, OCCT } from './support';

const STEP = [jobOf('a.step', tetrahedron())];

test.each(['cjs', 'esm'])('one %s bundle reads each format, with no file beside it', async (format) => {
  await expectWorkingBundle(format, INSTALLED, emptyFolder());
});

test('a bundle reads STEP if the reader is installed beside it, and otherwise says what to install', async () => {
  await expectWorkingBundle('cjs', INSTALLED, emptyFolder(), STEP, (folder) => {
    mkdirSync(join(folder, 'node_modules'));
    symlinkSync(OCCT, join(folder, 'node_modules/occt-import-js'), 'junction');
  });
  await expect(expectWorkingBundle('esm', INSTALLED, emptyFolder(), STEP)).rejects.toThrow(
    'reading it needs the package occt-import-js',
  );
});
