export { Arena } from './arena';
export { checkThreads, Device, type DeviceOptions } from './device';
export { Heap } from './heap';
export { loadKernel, type LoadedKernel } from './module';
