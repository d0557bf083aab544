import { FaceIndex, type Instance, type Material, type Mesh, type Scene } from '@zb/geometry';
import { checkSignal, inPieces, runSteps, type Steps } from '@zb/geometry/internal';
import type { Mat4, Vec3 } from '@zb/math';
import type { Device } from '@zb/runtime';
import { Batch, Geometry, Job } from '../generated/structs';
import { Kernel } from '../kernel';
import { srgbTables } from '../srgb';
import { storeStructs, writeStruct } from '../structs';
import { CAP_COLORS, inMode, PLAIN_COLOR, type ShadingMode } from './looks';
import { MaterialStore } from './materials';
import { deriveNormals, onlyCounts } from './smoothing';

export interface Look {
  readonly shading: ShadingMode;
  /** Keeps the normals of unlit surfaces too, for a normal map. */
  readonly keepNormals?: boolean;
  /** Linear, for surfaces that have no colour. */
  readonly plainColor?: Vec3;
}

/** One triangle serves for every cap, and for the ground. It holds the unit circle about the origin. */
const PLANE_MESH: Mesh = { positions: Float32Array.of(-2, -1, 0, 2, -1, 0, 0, 3, 0), indices: Uint32Array.of(0, 1, 2) };
const NO_MATERIAL: Material = {};

const INSTANCES_IN_A_STEP = 2 ** 14;

/** A scene in a device's heap, as the shading kernel reads it. Its arrays are the ones that the Z-buffer has. */
export class StoredScene {
  readonly kernel: Kernel;
  readonly faces: FaceIndex;
  /** Whether any surface takes light. */
  isLit = false;
  private readonly materials: MaterialStore;
  private readonly transforms: number;
  private retained = new Map<ArrayBufferView, number>();
  private readonly derivedNormals = new Map<Mesh, number>();
  private readonly looks = new Map<Material, Material>();
  /** For each mesh and material, the batches of its points, lines and triangles. */
  private readonly batches = new Map<Mesh, Map<Material, number[]>>();
  private batchCount = 0;
  private placed: readonly Instance[] | undefined;

  static async create(device: Device, scene: Scene, look: Look, signal?: AbortSignal): Promise<StoredScene> {
    const stored = new StoredScene(device, scene, look);
    try {
      // Deriving comes first, so that its working memory is given up before more is copied.
      await stored.deriveNormals(signal);
      await runSteps(stored.store(), signal);
      for (const mipmap of stored.materials.mipmaps) await mipmap.build(stored.kernel, signal);
      return stored;
    } catch (error) {
      stored.dispose();
      throw error;
    }
  }

  private constructor(
    readonly device: Device,
    private readonly scene: Scene,
    readonly look: Look,
  ) {
    this.kernel = new Kernel(device);
    this.faces = new FaceIndex(scene);
    this.materials = new MaterialStore(this.kernel);
    this.transforms = this.kernel.arena.allocate((scene.instances.length + 2) * 16 * 8);
  }

  /** Puts the instances where these stand, and the planes of the caps and of the ground where they are given. */
  *place(instances: readonly Instance[], caps?: Mat4, ground?: Mat4): Steps {
    const records = this.device.heap.lastingView(Float64Array, this.transforms, (instances.length + 2) * 16);
    if (instances !== this.placed) {
      this.placed = undefined;
      yield* inPieces(instances.length, (start, end) => {
        for (let i = start, to = records(); i < end; i++) to.set(instances[i].transform, 16 * i);
      });
    }
    this.placed = instances;
    if (caps) records().set(caps, 16 * instances.length);
    if (ground) records().set(ground, 16 * instances.length + 16);
  }

  dispose(): void {
    const { device, retained } = this;
    device.freeEach(this.materials.mipmaps.splice(0), (mipmap) => mipmap.release());
    this.retained = new Map();
    device.freeEach([...retained.keys()], (array) => retained.get(array) && device.release(array));
    device.freeAll(this.kernel.arena);
  }

  private async deriveNormals(signal: AbortSignal | undefined): Promise<void> {
    const { device, kernel, derivedNormals } = this;
    let seen = 0;
    for (const { mesh, material } of this.scene.instances) {
      if (++seen % INSTANCES_IN_A_STEP === 0) await checkSignal(signal);
      if (derivedNormals.has(mesh) || !this.usesNormals(mesh, this.lookOf(material), 3)) continue;
      const isNeeded = mesh.indices.length > 0 && lacksNormals(mesh);
      derivedNormals.set(
        mesh,
        isNeeded ? await deriveNormals(device, kernel.arena, mesh, (array) => this.retainLater(array), signal) : 0,
      );
      await checkSignal(signal);
    }
  }

  private *store(): Steps {
    const { arena, job } = this.kernel;
    const { instances, objects } = this.scene;
    const { firstIds, firstCapId } = this.faces;
    const count = instances.length;
    const batches = new Uint32Array(3 * count + 2);
    for (let next = 0; next < 3 * count; yield) next = this.findBatches(batches, next);
    const palette = arena.store(new Float32Array(CAP_COLORS.flatMap((color) => [...color, 1])));
    batches[3 * count] = this.storeBatch(PLANE_MESH, NO_MATERIAL, 3);
    writeStruct(arena.heap, Batch, batches[3 * count], { palette, paletteSize: CAP_COLORS.length });
    batches[3 * count + 1] = this.storeBatch(PLANE_MESH, NO_MATERIAL, 3, false);

    const geometry = storeStructs(arena, Geometry, {
      instances: count,
      firstIds: arena.store(firstIds, Uint32Array.of(firstCapId + objects.length)),
      batches: arena.store(batches),
      transforms: this.transforms,
      srgb: this.retainLater(srgbTables()),
    });
    writeStruct(arena.heap, Job, job, { geometry });
    yield* this.device.copyRetained();
  }

  /** Goes on until it has had to store a batch, or for a step. Gives the index at which it stopped. */
  private findBatches(batches: Uint32Array, start: number): number {
    const { instances } = this.scene;
    const { firstIds } = this.faces;
    const [count, known] = [instances.length, this.batchCount];
    const end = Math.min(start + INSTANCES_IN_A_STEP, 3 * count);
    let i = start;
    for (; i < end && this.batchCount === known; i++) {
      if (firstIds[i + 1] > firstIds[i]) batches[i] = this.batchOf(instances[i % count], 3 - Math.floor(i / count));
    }
    return i;
  }

  private lookOf(material = NO_MATERIAL): Material {
    const look = this.looks.get(material) ?? inMode(material, this.look.shading);
    this.looks.set(material, look);
    return look;
  }

  private usesNormals(mesh: Mesh, { unlit }: Material, corners: number): boolean {
    return (this.look.keepNormals || !unlit) && (corners < 3 || (this.look.shading !== 'flat' && !mesh.flat));
  }

  private batchOf({ mesh, material = NO_MATERIAL }: Instance, corners: number): number {
    const ofMesh = this.batches.get(mesh) ?? new Map<Material, number[]>();
    const batches = ofMesh.get(material) ?? [];
    if (!batches.length) this.batches.set(mesh, ofMesh.set(material, batches));
    return (batches[corners] ??= this.storeBatch(mesh, material, corners));
  }

  private storeBatch(mesh: Mesh, material: Material, corners: number, mayBeUnlit = true): number {
    const { arena } = this.kernel;
    this.batchCount++;
    const look = this.lookOf(material);
    const { address, hasColorMap, needsTangents, tangentTexture } = this.materials.add(look, mesh);
    const colors = this.look.shading === 'clay' ? undefined : mesh.colors;
    const isTinted = colors !== undefined || hasColorMap;
    // Light needs a normal, so a line or point that has none shows the colour that it was given.
    const isBare = corners < 3 && !mesh.normals && (isTinted || look.color !== undefined);
    const usesNormals = this.usesNormals(mesh, look, corners);
    const indices = [mesh.points, mesh.lines, mesh.indices][corners - 1] as Uint32Array;
    if (!this.retained.has(indices) && onlyCounts(indices)) this.retained.set(indices, 0);
    const isUnlit = look.unlit === true || isBare;
    if (mesh !== PLANE_MESH) this.isLit ||= !isUnlit;
    const isMapped = needsTangents || Object.keys(look).some((name) => name.endsWith('Map'));

    return storeStructs(arena, Batch, {
      color: [...(look.color ?? (isTinted ? [1, 1, 1] : (this.look.plainColor ?? PLAIN_COLOR))), look.alpha ?? 1],
      corners,
      indices: this.retainLater(indices),
      positions: this.retainLater(mesh.positions),
      normals: usesNormals ? this.retainLater(mesh.normals) : 0,
      derivedNormals: usesNormals && corners === 3 ? this.derivedNormals.get(mesh) : 0,
      colors: this.retainLater(colors),
      alphas: this.retainLater(mesh.alphas),
      tangents: needsTangents ? this.retainLater(mesh.tangents) : 0,
      uvSets: isMapped && mesh.uvs ? arena.store(Uint32Array.from(mesh.uvs, (uvs) => this.retainLater(uvs))) : 0,
      material: address,
      tangentTexture,
      needsTangents,
      isUnlit: mayBeUnlit && isUnlit,
    });
  }

  /** The address of a small array, which stays in the heap for as long as the scene does. */
  retain(array: ArrayBufferView): number {
    const address = this.retained.get(array) ?? this.device.retain(array);
    this.retained.set(array, address);
    return address;
  }

  private retainLater(array: ArrayBufferView | undefined): number {
    if (!array) return 0;
    const address = this.retained.get(array) ?? this.device.retainLater(array);
    this.retained.set(array, address);
    return address;
  }
}

function lacksNormals({ normals }: Mesh): boolean {
  for (let i = 0; normals && i < normals.length; i += 3)
    if (!(normals[i] || normals[i + 1] || normals[i + 2])) return true;
  return !normals;
}
