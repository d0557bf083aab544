export { amodalMasks, fullMask, type AmodalMask, type AmodalOptions } from './amodal';
export { bopModelFiles, bopModels } from './bop-models';
export { BopScene, type BopOptions } from './bop-scene';
export { CocoAnnotations } from './coco';
export { encodeFlo, opticalFlow, type OpticalFlow } from './flow';
export { classMap, labelsOf, type Labels, type ObjectLabel } from './labels';
export { PointCloud } from './points';
export { posedModels, type PosedModels } from './posed-models';
export type { DatasetFile, SceneRendering } from './rendering';
