import { buildKernels } from '@zb/config/kernels';

await buildKernels({ pngKernel: ['assembly/index.ts'] });
