export { storeClusters, type Clusters } from './clusters';
export * from './layout';
export { Placements } from './placements';
export { groupTriangles } from './spatial-order';
