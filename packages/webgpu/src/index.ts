export { findAdapter, type Adapter } from './adapter';
export { webGpu, type WebGpuOptions } from './method';
