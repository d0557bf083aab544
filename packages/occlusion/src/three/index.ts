export { OcclusionCuller, type CullingCounts, type OcclusionCullerOptions } from './culler';
export type { SceneRenderer } from './renderer';
