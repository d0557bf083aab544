export { createClip, type Clip, type ClipOptions } from './animation/clip';
export { isRigid, poseScene, type PoseOptions } from './animation/pose';
export type { Animation, Binding, Deformer, Influences, MorphTarget, Rig, RigNode, Skin, Track } from './animation/rig';
export { builtInScene, listBuiltInScenes, type BuiltInScene } from './built-in/catalog';
export type { Distortion } from './camera/distortion';
export { fitCamera } from './camera/fit';
export type { ViewName } from './camera/named-views';
export type { CameraOptions, Projection } from './camera/options';
export {
  randomCameras,
  sphereCameras,
  turntableCameras,
  type RandomViewOptions,
  type TurntableOptions,
} from './camera/orbit';
export { fitPinhole, pinholeOf, type PinholeCamera } from './camera/pinhole';
export { depthRange, distanceAt, pixelRays, project, unproject, type Ray } from './camera/rays';
export type { Camera, CullMode, View } from './camera/view';
export { ZbError, type ZbErrorCode } from './error';
export { DEFAULT_LIMITS, type LimitOptions, type Limits } from './limits';
export { defineMethod, type Algorithm, type Frame } from './method/define';
export type { Budget } from './method/meter';
export type {
  Counters,
  Device,
  Method,
  PrepareOptions,
  Solution,
  SolveOptions,
  Solver,
  Visibility,
} from './method/method';
export { composeScene, type ComposeOptions, type PlacedModel } from './scene/compose';
export { createScene, type MeshArrays, type Part } from './scene/create';
export { sceneBounds, type Bounds } from './scene/extent';
export type { EnvironmentMap, Light } from './scene/light';
export type { PixelMap } from './pixel-map';
export { FaceIndex } from './scene/faces';
export type { PartOptions } from './scene/parts';
export type { AlphaMode, Material, Texture, TextureImage, WrapMode } from './scene/material';
export { triangleCount, type Instance, type Mesh, type Scene, type SceneObject } from './scene/scene';
export { summarizeScene, type SceneSummary } from './scene/summary';
export { normalizeScene, type NormalizedScene } from './scene/transform';
export { clipPolygon } from './screen/clip';
export { clipLine } from './screen/clip-line';
export { coversPixel, forEachSpan, pixelCentre, type ScreenTriangle, type ScreenVertex } from './screen/coverage';
export { mirrors } from './screen/culling';
export { projectScene, type DepthDirection } from './screen/project';
export { ScreenTriangles } from './screen/triangles';
export { heightMesh, heightPoints, sampleHeights, type GridLayout, type HeightGrid } from './shapes/heights';
export { box, extrude } from './shapes/prisms';
export { cone, cylinder, knot, lathe, sphere, surface, torus, type SurfaceGrid } from './shapes/surfaces';
export { triangulate } from './shapes/triangulate';
export type { Outline } from './trace/outline';
export type { Step, Trace } from './trace/step';
