export type { PixelMap } from '@zb/geometry';
export { colorIds, objectIds } from './ids';
export type { Image, Rgba } from './image';
export type { Environment } from './environment/environment';
export type { Style, ToneMap } from './options';
export type { ShadingMode } from './scene/looks';
export { colorDepth, colorNormals, controlNetDepth, controlNetNormals } from './map-images';
export { rayDistances, visibleObjects, worldNormals, type VisibleObject } from './maps';
export { shade, type ShadeOptions } from './shade';
