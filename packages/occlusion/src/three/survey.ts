// What a pass will draw, and in what order. An occluder hides only what is drawn against the same depths: an overlay
// that clears or overwrites them shows through all that came before it.

import { Matrix4, type Camera, type Frustum, type Material, type Mesh, type Object3D, type Scene } from 'three';
import { hasCallbacks, isKnownHarmless, materialHasCallback } from './callbacks';
import { canBeHidden, isDrawnLate, mayOverwriteDepth } from './materials';
import { isRigid } from './meshes';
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
  /** Found afresh in each walk of the scene. */
  private readonly materialRoles = new Map<Material, number>();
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
      if (![object.material].flat().some((material) => material?.visible && !isDrawnLate(material))) return;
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
    this.materialRoles.clear();
    forEachDrawn(scene, camera, (object, inherited) => {
      isSame &&= this.objects[i] === object && this.roles[i++] === this.rolesOf(object, inherited);
    });
    return isSame && i === this.objects.length;
  }

  clear(): void {
    this.materialRoles.clear();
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

  private rolesOf(object: Drawable, inherited: Inherited): number {
    const stage = this.stageOf(object, inherited);
    let roles = this.rolesOfMaterials(object.material) | (stage === 'early' ? EARLY : stage === 'late' ? LATE : 0);
    if (hasCallbacks(object)) roles |= MAY_CLEAR_DEPTH;
    if (roles & MAY_CLEAR_DEPTH) return roles & ~(CULLABLE | (isKnownHarmless(object) ? MAY_CLEAR_DEPTH : 0));
    if (inherited.isBundled || !isRigid(object)) return roles & ~CULLABLE;
    return (object.frustumCulled ? roles : roles & ~CULLABLE) | (inherited.isClipped ? 0 : OCCLUDER);
  }

  /** All of them must be cullable; any one gives the other roles. */
  private rolesOfMaterials(materials: Material | Material[]): number {
    if (!Array.isArray(materials)) return this.rolesOfMaterial(materials);
    let roles = 0;
    for (const material of materials) if (material) roles |= this.rolesOfMaterial(material) ^ CULLABLE;
    return roles ^ CULLABLE;
  }

  private rolesOfMaterial(material: Material): number {
    let roles = this.materialRoles.get(material);
    if (roles !== undefined) return roles;
    roles = canBeHidden(material) && (!this.override || canBeHidden(this.override)) ? CULLABLE : 0;
    if (isDrawnLate(material)) roles |= LATE;
    if (mayOverwriteDepth(material, this.writesUntested)) roles |= RESETS_DEPTH;
    if (materialHasCallback(material)) roles |= MAY_CLEAR_DEPTH;
    this.materialRoles.set(material, roles);
    return roles;
  }

  /** Of its opaque parts. */
  private stageOf(object: Drawable, { groupOrder, isBundled }: Inherited): Stage {
    if (isBundled) return 'early';
    const order = this.isSorted ? groupOrder || object.renderOrder : 0;
    return order < 0 ? 'early' : order > 0 ? 'late' : 'ordinary';
  }
}
