import { rm, writeFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { buildKernels } from '@zb/config/kernels';
import { build } from 'tsup';

await buildKernels({
  shadingKernel: ['assembly/index.ts', '--transform', fileURLToPath(import.meta.resolve('@zb/config/structs'))],
  smoothingKernel: ['assembly/smoothing.ts'],
});

// The tables need the kernel, and this package's own TypeScript.
const outDir = 'src/generated/build';
await build({ entry: ['src/environment/build-tables.ts'], format: 'esm', outDir, config: false, silent: true });
const { tablesSource } = await import(`./${outDir}/build-tables.js`);
await writeFile('src/generated/tables.ts', await tablesSource());
await rm(outDir, { recursive: true });
