// Keeps things out of one camera's picture, for the length of one render. `visible` and `layers` would not do: they
// take an object out of shadow maps and mirrors too, and `visible` takes its children with it.

import {
  Frustum,
  type BufferAttribute,
  type Camera,
  type InstancedMesh,
  type Matrix4,
  type Mesh,
  type Object3D,
} from 'three';
import { IS_CULLERS } from './callbacks';
import type { Patches } from './patches';

type FrustumTest = Mesh['intersectsFrustum'];

export class Hiding {
  /** False during a pass for which the answers do not hold. */
  isOn = true;
  readonly frustum = new Frustum();
  private readonly meshes: Mesh[] = [];
  /** `meshes` as a set, made only if someone asks. */
  private hidden: Set<Object3D> | undefined;
  private readonly visibleInstances = new Map<Object3D, Uint8Array>();
  private readonly originals = new WeakMap<BufferAttribute, BufferAttribute['array']>();
  private readonly missesTheView: FrustumTest;
  private camera: Camera | undefined;

  constructor(private readonly patches: Patches) {
    const { planes } = this.frustum;
    const isOn = (): boolean => this.isOn;
    this.missesTheView = function (this: Mesh, frustum) {
      let isTheView = isOn() && 'planes' in frustum;
      for (let i = 0; isTheView && i < 6; i++) isTheView = planes[i].equals((frustum as Frustum).planes[i]);
      return !isTheView && inheritedTest(this).call(this, frustum);
    };
  }

  begin(camera: Camera, viewProjection: Matrix4): void {
    this.camera = camera;
    this.isOn = true;
    this.frustum.setFromProjectionMatrix(viewProjection, camera.coordinateSystem, camera.reversedDepth);
  }

  /** Has the mesh say that it is outside this camera's frustum. One with a test of its own is left alone. */
  hideMesh(mesh: Mesh): boolean {
    if (mesh.intersectsFrustum !== inheritedTest(mesh)) return false;
    mesh.intersectsFrustum = this.missesTheView;
    this.meshes.push(mesh);
    return true;
  }

  /** Puts the visible instances first, and has this camera draw only those. Other passes draw them all. */
  hideInstances(mesh: InstancedMesh, visible: Uint8Array, visibleCount: number): void {
    const { count } = mesh;
    this.visibleInstances.set(mesh, visible);
    this.putFirst(mesh.instanceMatrix, count, visible, visibleCount);
    if (mesh.instanceColor) this.putFirst(mesh.instanceColor, count, visible, visibleCount);
    // WebGPURenderer draws shadow maps in the middle of drawing the first mesh that needs them.
    const outerCounts: number[] = [];
    const before: Mesh['onBeforeRender'] = (_renderer, _scene, camera) => {
      outerCounts.push(mesh.count);
      mesh.count = this.isOn && camera === this.camera ? visibleCount : outerCounts[0];
    };
    this.patches.set(mesh, 'onBeforeRender', Object.assign(before, { [IS_CULLERS]: true }));
    this.patches.set(mesh, 'onAfterRender', () => void (mesh.count = outerCounts.pop() ?? count));
    this.patches.onUndo(() => (mesh.count = outerCounts[0] ?? mesh.count));
  }

  restore(): void {
    // Deleting the property would make the object slow to use.
    for (const mesh of this.meshes) mesh.intersectsFrustum = inheritedTest(mesh);
  }

  /** Answers from `restore` until `forget`, too. */
  hid(mesh: Object3D, instance?: number): boolean {
    this.hidden ??= new Set(this.meshes);
    return this.hidden.has(mesh) || (instance !== undefined && this.visibleInstances.get(mesh)?.[instance] === 0);
  }

  forget(): void {
    this.meshes.length = 0;
    this.hidden = undefined;
    this.visibleInstances.clear();
  }

  private putFirst(attribute: BufferAttribute, count: number, visible: Uint8Array, visibleCount: number): void {
    const { array, itemSize } = attribute;
    let original = this.originals.get(attribute);
    if (original?.length !== array.length) this.originals.set(attribute, (original = array.slice()));
    original.set(array);
    for (let instance = 0, front = 0, back = visibleCount; instance < count; instance++) {
      const place = visible[instance] ? front++ : back++;
      for (let i = 0; i < itemSize; i++) array[place * itemSize + i] = original[instance * itemSize + i];
    }
    uploadWhole(attribute);
    this.patches.onUndo(() => {
      array.set(original);
      uploadWhole(attribute);
    });
  }
}

function inheritedTest(mesh: Mesh): FrustumTest {
  return (Object.getPrototypeOf(mesh) as Mesh).intersectsFrustum;
}

/** As a range, so that one which the program adds later does not narrow it. */
function uploadWhole(attribute: BufferAttribute): void {
  attribute.clearUpdateRanges();
  attribute.addUpdateRange(0, attribute.array.length);
  attribute.needsUpdate = true;
}
