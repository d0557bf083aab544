export {
  createAnimationEncoder,
  type AnimationEncoder,
  type AnimationFormat,
  type AnimationOptions,
} from './animations/encoder';
export type { CameraFile, CameraFrame, NamedCamera, ObjectPose } from './cameras/camera';
export {
  CAMERA_FORMATS,
  readCameras,
  writeCameras,
  type CameraFormat,
  type Cameras,
  type ReadCamerasOptions,
  type WriteCamerasOptions,
} from './cameras/formats';
export { readEnvironment, type ReadEnvironmentOptions } from './environment/read-environment';
export { readHeights, type ReadHeightsOptions } from './heights/read-heights';
export { decodeImage } from './images/decode';
export { encodeDepthPng } from './images/depth-png';
export { encodeExr } from './images/exr';
export { encodeJpeg, encodeWebp, type LossyOptions } from './images/lossy';
export { encodeNpy } from './images/npy';
export { encodePfm } from './images/pfm';
export { encodeGreyPng, encodeRgbPng } from './images/plain-png';
export { encodePng } from './images/png/encode';
export { MODEL_FORMATS, type ModelFormat } from './models/formats';
export { readModel, type Model, type ReadModelOptions } from './models/read-model';
export type { OcctFiles } from './models/step/occt';
export type { TextureChoice } from './models/textures/loader';
