export { dimetric, isometric, trimetric } from './axonometric';
export { MathError, ZbError, type ZbErrorCode } from './error';
export {
  determinant,
  fromRows,
  identity,
  invert,
  multiply,
  normalMatrix,
  transformDirection,
  transformHomogeneous,
  transformPoint,
  transpose,
  type Mat4,
} from './matrix';
export {
  depthStepAlongScanline,
  depthStepDownEdge,
  planeDepth,
  planeFromNormal,
  planeFromPoints,
  planeSide,
  transformPlane,
  type Plane,
} from './plane';
export {
  cabinet,
  cavalier,
  frustum,
  oblique,
  orthographic,
  perspective,
  pinhole,
  type DepthRange,
  type Intrinsics,
  type ObliqueVolume,
  type ViewVolume,
} from './projection';
export {
  invertQuat,
  multiplyQuat,
  normalizeQuat,
  quatBetween,
  quatFromAxisAngle,
  quatFromMatrix,
  quatToMatrix,
  slerp,
  type Quat,
} from './quaternion';
export { linearToSrgb, srgbToLinear } from './srgb';
export {
  lookAt,
  reflect,
  reflection,
  rollPitchYaw,
  rotate,
  rotation,
  scale,
  scaling,
  shear,
  shearing,
  translate,
  translation,
  type Shear,
} from './transform';
export {
  add,
  cross,
  dot,
  fromHomogeneous,
  length,
  normalize,
  radians,
  scaleVector,
  subtract,
  toHomogeneous,
  type Vec3,
  type Vec4,
} from './vector';
export { windowToViewport, type Rectangle } from './viewport';
