// What a release offers is supported for good. After a change that is meant: pnpm test:release api --update

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Extractor, ExtractorConfig } from '@microsoft/api-extractor';
import { expect, test } from 'vitest';
import { emptyFolder, PUBLISHED, ROOT, run } from './support';

const entries = PUBLISHED.flatMap(({ name, folder, exports = {} }) =>
  Object.entries(exports).map(([path, targets]) => ({
    name: name + path.slice(1),
    folder,
    types: join(folder, targets.import.replace(/\.js$/, '.d.ts')),
  })),
).filter(({ name }) => !name.endsWith('/internal'));

test.each(entries)('$name has the API of its report', async ({ name, folder, types }) => {
  const scratch = emptyFolder();
  const config = ExtractorConfig.prepare({
    configObjectFullPath: undefined,
    packageJsonFullPath: join(folder, 'package.json'),
    configObject: {
      projectFolder: folder,
      mainEntryPointFilePath: types,
      newlineKind: 'lf',
      compiler: { overrideTsconfig: { extends: join(ROOT, 'tsconfig.base.json'), files: [types], include: [] } },
      apiReport: {
        enabled: true,
        reportFileName: 'report',
        reportFolder: scratch,
        reportTempFolder: scratch,
        includeForgottenExports: true,
      },
    },
  });
  Extractor.invoke(config, { localBuild: true, messageCallback: (message) => (message.handled = true) });
  const report = readFileSync(join(scratch, 'report.api.md'), 'utf8').replace(/^ *\/\/.*\n/gm, '');
  expect(report).toContain('export ');
  await expect(report).toMatchFileSnapshot(`../api/${name.slice('@zb/'.length).replace('/', '.')}.md`);
});

test('the CLI has the commands and flags of its report', async () => {
  const help = (...command) => run(ROOT, process.execPath, ['apps/cli/bin/zb.cjs', ...command, '--help']);
  const pages = [await help()];
  const commands = [...pages[0].split('Commands:')[1].matchAll(/^ {2}(?!help)(\w+)/gm)].map(([, name]) => name);
  for (const command of commands) pages.push(await help(command));
  await expect(pages.join('\n')).toMatchFileSnapshot('../api/cli.txt');
});
