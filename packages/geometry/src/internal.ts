// What only the other zb packages use. It may change in any release.

export { clipFitter } from './animation/clip';
export { findAnimation } from './animation/find';
export { placeCamera, placeLight } from './animation/held';
export { composeTransform, decomposed, movedNodes, worldMatrices } from './animation/nodes';
export { poseInSteps, restPose } from './animation/pose';
export { Stage } from './animation/stage';
export { DISTORTION_COEFFICIENTS } from './camera/distortion';
export { centreOf, fitCameraInSteps, isParallel } from './camera/fit';
export { VIEW_NAMES } from './camera/named-views';
export { checkCameraOptions, placesCamera, PROJECTIONS } from './camera/options';
export { turntableInSteps } from './camera/orbit';
export { rayBounds } from './camera/pinhole';
export { randomAt } from './camera/random';
export { Sensor } from './camera/sensor';
export { fittedTextureSize } from './camera/texture-size';
export { checkImageSize, checkView, CULL_MODES, isFiniteList } from './camera/view';
export { checkChoice, checkObject } from './error';
export { checkLimit, limitsOf } from './limits';
export { Meter } from './method/meter';
export type { SampleOptions, Samples } from './method/method';
export { bandAt, checkBand, checkRows, solveSamples } from './method/multisample';
export { checkPlacing } from './method/placing';
export { createSolver, type Stop } from './method/solver';
export { checkScene, checkSceneInSteps } from './scene/check';
export { FaceCorners } from './scene/corners';
export { boundsInSteps, extentsAlong, measured } from './scene/extent';
export { MATERIAL_FACTORS, TEXTURE_SLOTS } from './scene/material';
export { MatrixPool } from './scene/matrix-pool';
export { withOwnCamera } from './scene/own-camera';
export { hiddenInstances, hiddenInSteps, withoutHidden } from './scene/parts';
export { composeInSteps } from './scene/compose';
export { createSceneInSteps } from './scene/create';
export { faceCount } from './scene/scene';
export { edgeFunction, insideFrom, roundToEven, SUBPIXELS } from './screen/coverage';
export { culledFaces, culledWinding } from './screen/culling';
export {
  clipToScreen,
  forEachPlacement,
  placements,
  projectInSteps,
  projectMesh,
  worldToScreen,
  type Placement,
} from './screen/project';
export { SAMPLE_COUNTS, SAMPLE_PLACES, sampleOffsets, type SampleCount, type SamplePlace } from './screen/samples';
export { outlineOf } from './screen/triangles';
export { completeTriangles, flattenPolygon, isConvex } from './shapes/triangulate';
export { weld, weldInSteps } from './shapes/weld';
export {
  awaited,
  checkSignal,
  copyInto,
  eachInPieces,
  eachInSteps,
  fillInSteps,
  findInPieces,
  inPieces,
  mapInSteps,
  runSteps,
  runStepsSync,
  someInSteps,
  type Steps,
} from './steps';
export { BoxTree, girth, NODE_CHILD, NODE_ITEM, NODE_SIZE, PAIRS_PER_STEP } from './box-tree';
export { checkSection, sectionInset, sectionWarnings } from './scene/section-plane';
