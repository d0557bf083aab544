import { buildKernels } from '@zb/config/kernels';

await buildKernels({
  zBufferKernel: ['assembly/z-buffer/index.ts'],
  sharedZBufferKernel: ['assembly/z-buffer/index.ts', '--sharedMemory'],
  bufferKernel: ['assembly/buffer/index.ts'],
});
