export { Heap, HeapRecycler } from './heap';
export { loadKernel, type LoadedKernel } from './module';
export { canUseThreads, processorCount } from './platform';
export { poolOfSolver, WorkerPool } from './pool';
