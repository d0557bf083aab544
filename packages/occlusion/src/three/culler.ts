import { mirrors } from '@zb/geometry';
import { isFiniteList } from '@zb/geometry/internal';
import { Matrix4, Object3D, Vector3, WebGPUCoordinateSystem, type Camera, type InstancedMesh, type Mesh } from 'three';
import { OcclusionBuffer, type CulledFaces } from '../buffer';
import { CallbackWatch } from './callbacks';
import { Hiding } from './hiding';
import { culledFacesOf, isInstanced, mayReorder } from './meshes';
import { Patches } from './patches';
import { drawsPlainly, type AnyRenderer, type SceneRenderer } from './renderer';
import { Shapes, type Shape } from './shapes';
import { Survey } from './survey';
import { forEachDrawn, inheritedBy, sharedInstanceArrays } from './traversal';

export interface OcclusionCullerOptions {
  /** The size of the buffer. Default: 512×256. */
  readonly width?: number;
  readonly height?: number;
  /** See `OcclusionCuller.occluders`. */
  readonly occluders?: readonly Object3D[];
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
  private readonly patches = new Patches();
  private readonly hiding = new Hiding(this.patches);
  private readonly callbacks = new CallbackWatch();
  private readonly survey = new Survey(this.hiding.frustum);
  private readonly viewProjection = new Matrix4();
  private readonly instanceToWorld = new Matrix4();
  private readonly centre = new Vector3();
  /** The meshes in the buffer, as they were when drawn there. */
  private readonly drawn: { mesh: Mesh; corners: number; faces: CulledFaces; count: number }[] = [];
  private readonly visibleInstances = new WeakMap<Object3D, Uint8Array>();
  /** Found when first needed in a frame. */
  private sharedArrays: Set<unknown> | undefined;
  private counts = { occluders: 0, tested: 0, culled: 0 };
  private cameraMirrors = false;
  /** Motion vectors follow an instance from frame to frame by its index. */
  private keepsInstanceOrder = false;

  constructor({ width = 512, height = 256, occluders }: OcclusionCullerOptions = {}) {
    this.buffer = new OcclusionBuffer({ width, height });
    this.shapes = new Shapes(this.buffer);
    this.occluders = occluders;
  }

  /** In place of `renderer.render(scene, camera)`. Give `draw` to render in another way, such as `composer.render()`. */
  render(renderer: SceneRenderer, scene: Object3D, camera: Camera, draw?: () => unknown): CullingCounts {
    const counts = (this.counts = { occluders: 0, tested: 0, culled: 0 });
    this.hiding.forget();
    try {
      if (scene.matrixWorldAutoUpdate) scene.updateMatrixWorld();
      if (!camera.parent && camera.matrixWorldAutoUpdate) camera.updateMatrixWorld();
      if (drawsPlainly(renderer, camera)) this.cull(renderer, scene, camera);
      if (counts.culled) this.checkEachPass(renderer, scene, camera, !draw);
      // The renderer need not update every matrix again.
      this.patches.set(scene, 'matrixWorldAutoUpdate', false);
      if (draw) draw();
      else renderer.render(scene, camera);
    } finally {
      this.hiding.restore();
      this.patches.undo();
      this.survey.clear();
      this.drawn.length = 0;
      this.sharedArrays = undefined;
    }
    return counts;
  }

  /** Whether the last `render` left out a mesh, or one instance of it. */
  wasCulled(mesh: Object3D, instance?: number): boolean {
    return this.hiding.hid(mesh, instance);
  }

  private cull(renderer: SceneRenderer, scene: Object3D, camera: Camera): void {
    const { elements } = this.viewProjection.multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse);
    // A canvas with no height gives such a camera.
    if (!isFiniteList(elements, 16)) return;
    const { reversedDepth } = camera;
    const clipSpace = reversedDepth || camera.coordinateSystem === WebGPUCoordinateSystem ? 'webgpu' : 'webgl';
    this.buffer.begin(elements, { clipSpace, reversedDepth });
    this.hiding.begin(camera, this.viewProjection);
    this.shapes.nextFrame();
    this.cameraMirrors = this.viewProjection.determinant() > 0 !== reversedDepth;

    const { survey } = this;
    survey.take(renderer, scene, camera);
    const callbacksAreHarmless = this.callbacks.watch(survey.ordinaryWithCallbacks, renderer, this.patches);
    if (!callbacksAreHarmless || survey.resetsDepth.ordinary) return;

    if (!this.occluders) for (const mesh of survey.possibleOccluders()) this.drawOccluder(mesh, camera);
    for (const root of this.occluders ?? []) {
      const above = inheritedBy(root, camera);
      if (!above) continue;
      root.updateWorldMatrix(true, true);
      forEachDrawn(
        root,
        camera,
        (mesh, inherited) => survey.mayHide(mesh, inherited) && this.drawOccluder(mesh),
        above,
      );
    }
    for (const mesh of survey.cullable()) this.test(mesh, scene);
  }

  /** A pass that draws other things, or draws them in another way, gets the whole scene. */
  private checkEachPass(renderer: AnyRenderer, scene: Object3D, camera: Camera, startsNow: boolean): void {
    const { hiding, patches, survey } = this;
    const holds = (): boolean =>
      drawsPlainly(renderer, camera) &&
      survey.isStillTrue(renderer, scene, camera) &&
      this.drawn.every(
        ({ mesh, corners, faces, count }) =>
          mesh.count === count && culledFacesOf(mesh, corners, survey.override) === faces,
      );

    const { render } = renderer;
    let isUnchanged = startsNow;
    patches.set(renderer, 'render', (passScene, passCamera) => {
      const outer = hiding.isOn;
      hiding.isOn = passScene === scene && passCamera === camera && (isUnchanged || holds());
      isUnchanged = false;
      if (renderer.getMRT?.()?.has('velocity')) this.keepsInstanceOrder = true;
      try {
        return render.call(renderer, passScene, passCamera);
      } finally {
        hiding.isOn = outer;
      }
    });

    const { onBeforeRender } = scene;
    if (onBeforeRender === Object3D.prototype.onBeforeRender) return;
    patches.set(scene, 'onBeforeRender', (...parameters) => {
      onBeforeRender.apply(scene, parameters);
      hiding.isOn &&= holds();
    });
  }

  /** With a camera, only where it is worth drawing for that camera. */
  private drawOccluder(mesh: Mesh, camera?: Camera): void {
    const shape = this.shapes.of(mesh.geometry);
    if (!shape) return;
    let faces: CulledFaces | undefined;
    for (let i = 0, count = isInstanced(mesh) ? mesh.count : 1; i < count; i++) {
      const toWorld = this.toWorld(mesh, i);
      if (camera && !this.isWorthDrawing(shape, toWorld, camera)) continue;
      faces ??= this.admit(mesh, shape);
      const occluder = faces && this.shapes.occluderOf(shape);
      if (!faces || !occluder) return;
      if (!Number.isFinite(toWorld.determinant())) continue;
      // three.js makes up for a mirroring mesh, as the buffer does, but not for a mirroring instance or camera.
      const instanceMirrors = mirrors(toWorld.elements) !== mirrors(mesh.matrixWorld.elements);
      this.buffer.draw(occluder, toWorld.elements, instanceMirrors === this.cameraMirrors ? faces : OPPOSITE[faces]);
      this.counts.occluders++;
    }
  }

  /** The faces that three.js leaves out, or undefined if it does not draw the mesh whole and opaque. */
  private admit(mesh: Mesh, { corners }: Shape): CulledFaces | undefined {
    const faces = culledFacesOf(mesh, corners, this.survey.override);
    // three.js goes by a bounding sphere, which may be out of date.
    if (!faces || !this.survey.isInFrustum(mesh)) return undefined;
    this.drawn.push({ mesh, corners, faces, count: mesh.count });
    return faces;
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
      if (this.keepsInstanceOrder || !mayReorder(mesh, (this.sharedArrays ??= sharedInstanceArrays(scene)))) return;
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
