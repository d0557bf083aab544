import { FaceIndex, type Instance, type Material, type Mesh, type Scene } from '@zb/geometry';
import type { Steps } from '@zb/geometry/internal';
import { identity } from '@zb/math';
import type { Kernel } from './kernel';
import { COLOR_MAP, NORMAL_MAP } from './layout';
import { CAP_COLORS, inMode, PLAIN_COLOR, type ShadingMode } from './looks';
import { MaterialStore } from './materials';
import { deriveNormals, onlyCounts } from './smoothing';

/** One triangle serves for every cap. It holds the unit circle about the origin. */
const CAP_MESH: Mesh = { positions: Float32Array.of(-2, -1, 0, 2, -1, 0, 0, 3, 0), indices: Uint32Array.of(0, 1, 2) };
const NO_MATERIAL: Material = {};

/** Copies a scene into the kernel, as a batch for each instance's triangles, lines and points. Shared arrays stay shared. */
export class Batches {
  readonly address: number;
  count = 0;
  readonly materials: MaterialStore;
  /** The address of the sixteen f64 that place the caps' triangle. */
  readonly capTransform: number;
  private readonly arrays = new Map<ArrayBufferView, number>();
  private readonly looks = new Map<Material, Material>();

  static *create(kernel: Kernel, scene: Scene, mode: ShadingMode, keepsNormals: boolean, srgb: number): Steps<Batches> {
    // Deriving comes first, so that its working memory is given up before the meshes are copied.
    const derived = new Map<Mesh, number>();
    for (const { mesh, material } of mode === 'flat' ? [] : scene.instances) {
      if (derived.has(mesh) || !mesh.indices.length || (!keepsNormals && inMode(material ?? NO_MATERIAL, mode).unlit))
        continue;
      derived.set(mesh, lacksNormals(mesh) ? yield* deriveNormals(mesh, kernel.heap) : 0);
      yield;
    }
    return new Batches(kernel, scene, derived, mode, keepsNormals, srgb);
  }

  private constructor(
    private readonly kernel: Kernel,
    scene: Scene,
    private readonly derivedNormals: ReadonlyMap<Mesh, number>,
    private readonly mode: ShadingMode,
    private readonly keepsNormals: boolean,
    srgb: number,
  ) {
    const { heap, exports } = kernel;
    const { instances } = scene;
    const { firstIds, firstCapId } = new FaceIndex(scene);
    for (const material of new Set([NO_MATERIAL, ...instances.map(({ material }) => material ?? NO_MATERIAL)])) {
      this.looks.set(material, inMode(material, mode));
    }
    this.materials = new MaterialStore(kernel, srgb, new Set(this.looks.values()));

    const transforms = new Float64Array(16 * instances.length);
    instances.forEach(({ transform }, i) => transforms.set(transform, 16 * i));
    const firstTransform = heap.store(transforms);
    const filled = firstIds.subarray(1).reduce((sum, next, i) => sum + Number(next > firstIds[i]), 0);
    this.address = heap.allocate((filled + 1) * exports.batchBytes());
    for (let i = 0; i < 3 * instances.length; i++) {
      const [index, corners] = [i % instances.length, 3 - Math.floor(i / instances.length)];
      if (firstIds[i + 1] > firstIds[i])
        this.add(instances[index], firstIds[i], corners, firstTransform + index * 16 * 8);
    }

    this.capTransform = heap.store(identity());
    const caps = this.add({ mesh: CAP_MESH }, firstCapId, 3, this.capTransform);
    exports.setPalette(caps, kernel.floats(...CAP_COLORS.map((color) => [...color, 1])), CAP_COLORS.length);
  }

  private add(
    { mesh, material }: Pick<Instance, 'mesh' | 'material'>,
    firstId: number,
    corners: number,
    transform: number,
  ): number {
    const { exports } = this.kernel;
    const batch = this.address + this.count++ * exports.batchBytes();
    const look = this.looks.get(material ?? NO_MATERIAL) as Material;
    const { address, uvSets, firstSet, secondSet } = this.materials.add(look);
    const maps = uvSets.reduce<number>(
      (bits, set, slot) => (set !== undefined && mesh.uvs?.[set] ? bits | (1 << slot) : bits),
      0,
    );
    const colors = this.mode === 'clay' ? undefined : mesh.colors;
    const isTinted = colors !== undefined || (maps & (1 << COLOR_MAP)) !== 0;
    // Light needs a normal, so a line or point that has none shows the colour that it was given.
    const isUnlit = look.unlit === true || (corners < 3 && !mesh.normals && (isTinted || look.color !== undefined));
    const usesNormals = (this.keepsNormals || !isUnlit) && (this.mode !== 'flat' || corners < 3);
    const uvsOf = (set: number): number => (maps ? this.store(mesh.uvs?.[set] ?? mesh.uvs?.[0]) : 0);

    const indices = [mesh.points, mesh.lines, mesh.indices][corners - 1];
    exports.setFaces(batch, firstId, corners, transform, this.storeIndices(indices), this.store(mesh.positions));
    exports.setAttributes(
      batch,
      usesNormals ? this.store(mesh.normals) : 0,
      usesNormals && corners === 3 ? (this.derivedNormals.get(mesh) ?? 0) : 0,
      this.store(colors),
      this.store(mesh.alphas),
      maps & (1 << NORMAL_MAP) ? this.store(mesh.tangents) : 0,
      uvsOf(firstSet),
      uvsOf(secondSet),
    );
    exports.setLook(
      batch,
      address,
      maps,
      isUnlit,
      ...(look.color ?? (isTinted ? [1, 1, 1] : PLAIN_COLOR)),
      look.alpha ?? 1,
    );
    return batch;
  }

  private storeIndices(indices: Uint32Array | undefined): number {
    if (indices && !this.arrays.has(indices) && onlyCounts(indices)) this.arrays.set(indices, 0);
    return this.store(indices);
  }

  private store(array: ArrayBufferView | undefined): number {
    if (!array) return 0;
    const address = this.arrays.get(array) ?? this.kernel.heap.store(array);
    this.arrays.set(array, address);
    return address;
  }
}

function lacksNormals({ normals }: Mesh): boolean {
  for (let i = 0; normals && i < normals.length; i += 3)
    if (!(normals[i] || normals[i + 1] || normals[i + 2])) return true;
  return !normals;
}
