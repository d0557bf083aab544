import { buildKernels } from '@zb/config/kernels';

await buildKernels({
  zBufferKernel: ['assembly/z-buffer/index.ts'],
  bufferKernel: ['assembly/buffer/index.ts'],
});
