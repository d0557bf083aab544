import { fileURLToPath } from 'node:url';
import { buildKernels } from '@zb/config/kernels';

await buildKernels({
  shadingKernel: ['assembly/index.ts', '--transform', fileURLToPath(import.meta.resolve('@zb/config/structs'))],
  smoothingKernel: ['assembly/smoothing.ts'],
});
