export { storeClusters, type ClusteringKernel, type Clusters } from './clusters';
export * from './layout';
export { Placements } from './placements';
