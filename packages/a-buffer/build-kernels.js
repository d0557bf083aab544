import { buildKernels } from '@zb/config/kernels';

await buildKernels({
  aBufferKernel: ['assembly/index.ts'],
});
