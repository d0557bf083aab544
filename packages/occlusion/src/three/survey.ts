// What a pass will draw, and in what order. An occluder hides only what is drawn against the same depths: an overlay
// that clears or overwrites them shows through all that came before it.

import { Matrix4, type Camera, type Frustum, type Material, type Mesh, type Object3D, type Scene } from 'three';
import { hasCallbacks, mayClearDepth } from './callbacks';
import { isDrawnLate, mayOverwriteDepth, someMaterial } from './materials';
import { isRigid, mayCull } from './meshes';
import type { AnyRenderer } from './renderer';
import { forEachDrawn, type Drawable, type Inherited } from './traversal';

/** When an object is drawn, beside the opaque ones with no `renderOrder`, whose own order cannot be foreseen. */
type Stage = 'early' | 'ordinary' | 'late';

/** What an object may be. */
const CULLABLE = 1;
const OCCLUDER = 2;
const EARLY = 4;
const LATE = 8;
const RESETS_DEPTH = 16;
const MAY_CLEAR_DEPTH = 32;

export class Survey {
  override: Material | null = null;
  readonly resetsDepth: Record<Stage, boolean> = { early: false, ordinary: false, late: false };
  /** Their callbacks run among everything else, so culling has to know that they are harmless. */
  readonly ordinaryWithCallbacks: Drawable[] = [];
  private readonly objects: Drawable[] = [];
  private readonly roles: number[] = [];
  private readonly view = new Matrix4();
  private readonly projection = new Matrix4();
  private layers = 0;
  private isSorted = true;
  private writesUntested = false;

  constructor(private readonly frustum: Frustum) {}

  take(renderer: AnyRenderer, scene: Object3D, camera: Camera): void {
    const { resetsDepth } = this;
    this.override = (scene as Scene).overrideMaterial ?? null;
    this.view.copy(camera.matrixWorldInverse);
    this.projection.copy(camera.projectionMatrix);
    this.layers = camera.layers.mask;
    this.isSorted = renderer.sortObjects !== false;
    this.writesUntested = renderer.backend?.isWebGPUBackend === true;
    resetsDepth.early = resetsDepth.ordinary = resetsDepth.late = false;
    forEachDrawn(scene, camera, (object, inherited) => {
      const roles = this.rolesOf(object, inherited);
      this.objects.push(object);
      this.roles.push(roles);
      if (!(roles & (RESETS_DEPTH | MAY_CLEAR_DEPTH)) || !this.isInFrustum(object)) return;
      const stage = this.stageOf(object, inherited);
      if (roles & LATE) resetsDepth.late = true;
      if (!someMaterial(object.material, (material) => material.visible && !isDrawnLate(material))) return;
      if (stage !== 'ordinary' || roles & RESETS_DEPTH) resetsDepth[stage] = true;
      else this.ordinaryWithCallbacks.push(object);
    });
  }

  /** Whether a pass that starts now draws the same objects in the same way. */
  isStillTrue(renderer: AnyRenderer, scene: Object3D, camera: Camera): boolean {
    if (!camera.parent && camera.matrixWorldAutoUpdate) camera.updateMatrixWorld();
    let isSame =
      this.override === ((scene as Scene).overrideMaterial ?? null) &&
      this.layers === camera.layers.mask &&
      this.isSorted === (renderer.sortObjects !== false) &&
      this.view.equals(camera.matrixWorldInverse) &&
      this.projection.equals(camera.projectionMatrix);
    if (!isSame) return false;
    let i = 0;
    forEachDrawn(scene, camera, (object, inherited) => {
      isSame &&= this.objects[i] === object && this.roles[i++] === this.rolesOf(object, inherited);
    });
    return isSame && i === this.objects.length;
  }

  clear(): void {
    this.objects.length = this.roles.length = this.ordinaryWithCallbacks.length = 0;
  }

  possibleOccluders(): Mesh[] {
    return this.meshesThatAre(OCCLUDER, this.resetsDepth.early ? EARLY : 0);
  }

  cullable(): Mesh[] {
    return this.meshesThatAre(CULLABLE, this.resetsDepth.late ? LATE : 0);
  }

  /** For a mesh that the program has named. */
  mayHide(mesh: Drawable, inherited: Inherited): mesh is Mesh {
    const roles = this.rolesOf(mesh, inherited);
    return (roles & OCCLUDER) !== 0 && !(roles & EARLY && this.resetsDepth.early);
  }

  /** As three.js decides it. */
  isInFrustum(object: Drawable): boolean {
    return !object.frustumCulled || Boolean(object.intersectsFrustum(this.frustum));
  }

  private meshesThatAre(wanted: number, unwanted: number): Mesh[] {
    return this.objects.filter((_, i) => (this.roles[i] & (wanted | unwanted)) === wanted) as Mesh[];
  }

  private readonly overwritesDepth = (material: Material): boolean => mayOverwriteDepth(material, this.writesUntested);

  private rolesOf(object: Drawable, inherited: Inherited): number {
    const stage = this.stageOf(object, inherited);
    let roles = stage === 'early' ? EARLY : 0;
    if (stage === 'late' || someMaterial(object.material, isDrawnLate)) roles |= LATE;
    if (someMaterial(object.material, this.overwritesDepth)) roles |= RESETS_DEPTH;
    if (hasCallbacks(object)) return mayClearDepth(object) ? roles | MAY_CLEAR_DEPTH : roles;
    if (inherited.isBundled || !isRigid(object)) return roles;
    return roles | (mayCull(object, this.override) ? CULLABLE : 0) | (inherited.isClipped ? 0 : OCCLUDER);
  }

  /** Of its opaque parts. */
  private stageOf(object: Drawable, { groupOrder, isBundled }: Inherited): Stage {
    if (isBundled) return 'early';
    const order = this.isSorted ? groupOrder || object.renderOrder : 0;
    return order < 0 ? 'early' : order > 0 ? 'late' : 'ordinary';
  }
}
