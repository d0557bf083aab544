import { mirrors } from '@zb/geometry';
import { isFiniteList } from '@zb/geometry/internal';
import {
  Matrix4,
  Vector3,
  WebGPUCoordinateSystem,
  type Camera,
  type InstancedMesh,
  type Material,
  type Mesh,
  type Object3D,
  type Scene,
} from 'three';
import { OcclusionBuffer, type CulledFaces } from '../buffer';
import { Hiding } from './hiding';
import { culledFacesOf, isInstanced, mayCull, mayReorder } from './meshes';
import { Shapes, type Shape } from './shapes';
import { forEachDrawn, isShown, sharedInstanceArrays } from './traversal';

export interface OcclusionCullerOptions {
  /** The size of the buffer. Default: 512×256. */
  readonly width?: number;
  readonly height?: number;
  /** See `OcclusionCuller.occluders`. */
  readonly occluders?: readonly Object3D[];
}

/** A `WebGLRenderer` or a `WebGPURenderer`. */
export interface SceneRenderer {
  render(scene: Object3D, camera: Camera): unknown;
  readonly clippingPlanes?: readonly unknown[];
  readonly xr?: { readonly isPresenting: boolean };
}

/** Each instance counts as one. */
export interface CullingCounts {
  readonly occluders: number;
  readonly tested: number;
  /** Hidden, or outside the frustum. */
  readonly culled: number;
}

/** An occluder's size is its diameter over the view's height. It must be worth its triangles, by its area. */
const LEAST_SIZE = 1 / 32;
const GREATEST_SIZE = 4;
const TRIANGLES_AT_SIZE_1 = 4096;

const OPPOSITE = { none: 'none', back: 'front', front: 'back' } as const;

/** Renders a three.js scene without the meshes and instances that others hide, and leaves the scene as it was. */
export class OcclusionCuller {
  readonly buffer: OcclusionBuffer;
  /** Meshes and groups to use as occluders, in the scene or not. When undefined, they are picked each frame. */
  occluders: readonly Object3D[] | undefined;
  private readonly shapes: Shapes;
  private readonly hiding = new Hiding();
  private readonly viewProjection = new Matrix4();
  private readonly instanceToWorld = new Matrix4();
  private readonly centre = new Vector3();
  private readonly meshes: Mesh[] = [];
  private readonly visibleInstances = new WeakMap<Object3D, Uint8Array>();
  /** Found when first needed in a frame. */
  private sharedArrays: Set<unknown> | undefined;
  private counts = { occluders: 0, tested: 0, culled: 0 };
  private override: Material | null = null;
  private cameraMirrors = false;

  constructor({ width = 512, height = 256, occluders }: OcclusionCullerOptions = {}) {
    this.buffer = new OcclusionBuffer({ width, height });
    this.shapes = new Shapes(this.buffer);
    this.occluders = occluders;
  }

  /** In place of `renderer.render(scene, camera)`. Give `draw` to render in another way, such as `composer.render()`. */
  render(renderer: SceneRenderer, scene: Object3D, camera: Camera, draw?: () => unknown): CullingCounts {
    const counts = (this.counts = { occluders: 0, tested: 0, culled: 0 });
    this.hiding.forget();
    const updatesItself = scene.matrixWorldAutoUpdate;
    try {
      if (updatesItself) scene.updateMatrixWorld();
      if (!camera.parent && camera.matrixWorldAutoUpdate) camera.updateMatrixWorld();
      const hasOneWholeView = !(
        'isArrayCamera' in camera ||
        renderer.xr?.isPresenting ||
        renderer.clippingPlanes?.length
      );
      if (hasOneWholeView) this.cull(scene, camera);
      // The renderer need not update every matrix again.
      scene.matrixWorldAutoUpdate = false;
      if (draw) draw();
      else renderer.render(scene, camera);
    } finally {
      scene.matrixWorldAutoUpdate = updatesItself;
      this.hiding.restore();
      this.meshes.length = 0;
      this.sharedArrays = undefined;
    }
    return counts;
  }

  /** Whether the last `render` left out a mesh, or one instance of it. */
  wasCulled(mesh: Object3D, instance?: number): boolean {
    return this.hiding.hid(mesh, instance);
  }

  private cull(scene: Object3D, camera: Camera): void {
    const { elements } = this.viewProjection.multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse);
    // A canvas with no height gives such a camera.
    if (!isFiniteList(elements, 16)) return;
    const { reversedDepth } = camera;
    const clipSpace = reversedDepth || camera.coordinateSystem === WebGPUCoordinateSystem ? 'webgpu' : 'webgl';
    this.buffer.begin(elements, { clipSpace, reversedDepth });
    this.hiding.begin(camera, this.viewProjection);
    this.shapes.nextFrame();
    this.override = (scene as Scene).overrideMaterial ?? null;
    this.cameraMirrors = this.viewProjection.determinant() > 0 !== reversedDepth;

    forEachDrawn(scene, camera, (mesh, isClipped) => {
      if (mayCull(mesh, this.override)) this.meshes.push(mesh);
      if (!this.occluders && !isClipped) this.drawOccluder(mesh, camera);
    });
    for (const root of this.occluders ?? []) {
      if (!isShown(root)) continue;
      root.updateWorldMatrix(true, true);
      forEachDrawn(root, camera, (mesh, isClipped) => isClipped || this.drawOccluder(mesh));
    }
    for (const mesh of this.meshes) this.test(mesh, scene);
  }

  /** With a camera, only where it is worth drawing for that camera. */
  private drawOccluder(mesh: Mesh, camera?: Camera): void {
    const shape = this.shapes.of(mesh.geometry);
    if (!shape) return;
    let faces: CulledFaces | undefined;
    for (let i = 0, count = isInstanced(mesh) ? mesh.count : 1; i < count; i++) {
      const toWorld = this.toWorld(mesh, i);
      if (camera && !this.isWorthDrawing(shape, toWorld, camera)) continue;
      faces ??= culledFacesOf(mesh, shape.corners, this.override);
      const occluder = faces && this.shapes.occluderOf(shape);
      if (!faces || !occluder) return;
      if (!Number.isFinite(toWorld.determinant())) continue;
      // three.js makes up for a mirroring mesh, as the buffer does, but not for a mirroring instance or camera.
      const instanceMirrors = mirrors(toWorld.elements) !== mirrors(mesh.matrixWorld.elements);
      this.buffer.draw(occluder, toWorld.elements, instanceMirrors === this.cameraMirrors ? faces : OPPOSITE[faces]);
      this.counts.occluders++;
    }
  }

  private isWorthDrawing(shape: Shape, toWorld: Matrix4, camera: Camera): boolean {
    const { x, y, z } = this.centre.fromArray(shape.centre).applyMatrix4(toWorld);
    const m = this.viewProjection.elements;
    const w = m[3] * x + m[7] * y + m[11] * z + m[15];
    const radius = shape.radius * toWorld.getMaxScaleOnAxis();
    if (w < -radius) return false;
    const size = Math.min(Math.abs((radius * camera.projectionMatrix.elements[5]) / w), GREATEST_SIZE);
    return size >= LEAST_SIZE && shape.corners / 3 <= TRIANGLES_AT_SIZE_1 * size * size;
  }

  private test(mesh: Mesh, scene: Object3D): void {
    const shape = this.shapes.of(mesh.geometry);
    if (!shape) return;
    const count = isInstanced(mesh) ? mesh.count : 1;
    const answers = isInstanced(mesh) ? this.answersFor(mesh) : undefined;
    let visible = 0;
    for (let i = 0; i < count; i++) {
      const answer = this.buffer.isBoxVisible(shape.min, shape.max, this.toWorld(mesh, i).elements) ? 1 : 0;
      if (answers) answers[i] = answer;
      visible += answer;
    }
    this.counts.tested += count;
    if (visible === 0 && this.hiding.hideMesh(mesh)) {
      this.counts.culled += count;
    } else if (visible < count && answers && isInstanced(mesh)) {
      if (!mayReorder(mesh, (this.sharedArrays ??= sharedInstanceArrays(scene)))) return;
      this.hiding.hideInstances(mesh, answers, visible);
      this.counts.culled += count - visible;
    }
  }

  private answersFor(mesh: InstancedMesh): Uint8Array {
    let answers = this.visibleInstances.get(mesh);
    if (!answers || answers.length < mesh.count)
      this.visibleInstances.set(mesh, (answers = new Uint8Array(mesh.count)));
    return answers;
  }

  private toWorld(mesh: Mesh, instance: number): Matrix4 {
    if (!isInstanced(mesh)) return mesh.matrixWorld;
    return this.instanceToWorld.fromArray(mesh.instanceMatrix.array, instance * 16).premultiply(mesh.matrixWorld);
  }
}
