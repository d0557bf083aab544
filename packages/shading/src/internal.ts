// The steps of a picture, for the passes of `@zb/render`. They may change in any release.

export { paintBackdrop } from './backdrop';
export { objectIdsInSteps } from './ids';
export { MIN_BLURRING_ROUGHNESS } from './layout';
export { detailFor } from './light/detail';
export { lightingOf, type Lighting, type LightSource } from './light/lighting';
export { latticeWithin, measureProbes, rescaledProbes, type Lattice, type MeasuredProbes } from './light/probes';
export { shadowViews, storeShadow, type StoredShadow } from './light/shadow-maps';
export { drawSky, type Sky } from './light/sky';
export { bounceLight, storeLighting, type Blockers, type StoredLighting } from './light/store-lighting';
export { checkStyle, lookOf, TONE_MAPS } from './options';
export { paint, storeFilm, type FragmentLists, type Shot } from './paint';
export {
  previewBackdrop,
  previewBounce,
  previewEnvironment,
  previewProbes,
  previewSamples,
  previewShadow,
  previewSky,
} from './previews';
export { SHADING_MODES } from './scene/looks';
export { spanning } from './scene/planes';
export { StoredScene, type Look } from './scene/stored-scene';
export { shadingSpace, storeCamera, type ShadingSpace } from './space';
export { findNormals, findSolid } from './surfaces';
