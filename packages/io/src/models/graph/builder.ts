// Gathers what a reader finds in a tree of nodes, and holds it to the limits as it comes.

import type { Animation, Deformer, Material, RigNode, Scene, Skin, Track } from '@zb/geometry';
import {
  checkSceneInSteps,
  copyInto,
  eachInSteps,
  mapInSteps,
  restPose,
  runSteps,
  type Steps,
} from '@zb/geometry/internal';
import { identity, type Mat4 } from '@zb/math';
import { quote } from '../../quote';
import { sceneOfObjects } from '../objects';
import type { Source } from '../source';
import type { TextureLoader } from '../textures/loader';
import { bakeTracks, sampleTimes, type Span } from './clip';
import { deformerOf, type BlendShape, type PointWeights } from './deformer';
import { splitPolygons, type Piece, type Polygons } from './polygons';
import { buildMaterial, loadImages, type Surface } from './surface';

export interface Deformation {
  /** The last joint is the one that the weights fall back on. */
  readonly skin?: Skin & { readonly weights: PointWeights };
  /** Their weights are the node's. */
  readonly shapes?: readonly BlendShape[];
}

export interface Paint {
  readonly surface?: Surface;
  /** The mesh's sets of texture coordinates, by the names that the surface knows. */
  readonly uvSets?: ReadonlyMap<string, number>;
}

export interface Placement extends Deformation {
  readonly name: string;
  readonly node: number;
  /** From the mesh's space to the node's. A skin has it in its inverse bind matrices. */
  readonly offset?: Mat4;
  readonly pieces: readonly (Piece & Paint)[];
}

interface BoundPart extends Paint, Pick<Piece, 'mesh'> {
  readonly node: number;
  readonly transform: Mat4;
  readonly deformer?: Deformer;
  readonly skin?: Skin;
}

const IDENTITY = identity();
const MAX_JOINTS = 2 ** 16;
const BYTES_PER_CORNER = 16;
const BYTES_PER_SAMPLE = 44;

export class SceneBuilder {
  readonly nodes: RigNode[] = [];
  private readonly parts: BoundPart[] = [];
  /** Each is a range of the parts. */
  private readonly objects: { name: string; start: number; end: number }[] = [];
  private readonly animations: Animation[] = [];
  private readonly totals = { triangles: 0, instances: 0, unpacked: 0 };

  constructor(readonly source: Source) {}

  addNode(node: RigNode): number {
    // A node that is reused can fill a small file with any number of them. Some formats take two for a transform.
    this.source.limit('instances', Math.ceil(this.nodes.length / 4), 'nodes');
    return this.nodes.push(node) - 1;
  }

  /** Counts memory that reused or compressed data is about to take. */
  spend(bytes: number, place: string): void {
    this.source.limitUnpacked(this.source.bytes.length, (this.totals.unpacked += bytes), place);
  }

  split(polygons: Polygons, place: string): Steps<Piece[]> {
    this.spend(
      BYTES_PER_CORNER * polygons.corners.length * (1 + (polygons.uvs?.length ?? 0)) + polygons.positions.length,
      place,
    );
    return splitPolygons(this.source, polygons, place);
  }

  *place({ name, node, offset = IDENTITY, pieces, skin: weighted, shapes = [] }: Placement): Steps {
    const { source, parts, totals } = this;
    const place = `object ${quote(name)}`;
    const skin = weighted && { joints: weighted.joints, inverseBindMatrices: weighted.inverseBindMatrices };
    if (skin && skin.joints.length > MAX_JOINTS)
      source.fail('limit-exceeded', place, `a skin may have at most ${MAX_JOINTS} joints`);
    const start = parts.length;
    for (const piece of pieces) {
      const { mesh, points, surface, uvSets } = piece;
      totals.triangles += (mesh.indices?.length ?? 0) / 3 + (mesh.lines?.length ?? 0) / 2 + (mesh.points?.length ?? 0);
      source.limit('triangles', totals.triangles, place);
      source.limit('instances', ++totals.instances, place);
      const deforms = skin || shapes.length > 0;
      if (deforms) this.spend(12 * points.length * (shapes.length + 8), place);
      const deformer = deforms ? yield* deformerOf(piece, weighted?.weights, shapes) : undefined;
      // Positions in float32 are not recentred, so they stay in the deformer's space.
      const shown = deformer
        ? { ...mesh, positions: yield* copyInto(new Float32Array(mesh.positions.length), mesh.positions) }
        : mesh;
      parts.push({ mesh: shown, surface, uvSets, node, transform: skin ? IDENTITY : offset, deformer, skin });
      yield;
    }
    if (pieces.length > 0) this.objects.push({ name: name || source.stem, start, end: parts.length });
    yield;
  }

  /** Samples a node's motion at its keys and between them. */
  *bake(node: number, keys: Iterable<number>, span: Span, poseAt: (time: number) => RigNode): Steps<Track[]> {
    const times = yield* sampleTimes(keys, span);
    this.spend(times.length * (BYTES_PER_SAMPLE + 4 * (this.nodes[node].weights?.length ?? 0)), 'animations');
    return yield* bakeTracks(node, this.nodes[node], times, poseAt);
  }

  addAnimation(name: string, { start, end }: Span, tracks: readonly Track[]): void {
    if (tracks.length === 0 || !Number.isFinite(Math.fround(end - start))) return;
    this.animations.push({
      name: name || `animation ${this.animations.length + 1}`,
      seconds: Math.max(end - start, 0),
      tracks,
    });
  }

  async finish(textures: TextureLoader, options: Pick<Scene, 'up' | 'metresPerUnit'>): Promise<Scene> {
    const { source, parts } = this;
    if (parts.length === 0) refuseEmpty(source);
    const surfaces = new Set<Surface>();
    await runSteps(
      eachInSteps(parts, ({ surface }) => surface && surfaces.add(surface)),
      source.signal,
    );
    const materials = materialsOf(parts, await loadImages([...surfaces], textures), textures);
    return runSteps(this.sceneWith(await runSteps(materials, source.signal), options), source.signal);
  }

  private *sceneWith(
    materials: readonly (Material | undefined)[],
    options: Pick<Scene, 'up' | 'metresPerUnit'>,
  ): Steps<Scene> {
    const { source, parts, animations } = this;
    const painted = yield* mapInSteps(parts, ({ mesh, transform }, i) => ({ mesh, transform, material: materials[i] }));
    const objects = yield* mapInSteps(this.objects, ({ name, start, end }) => ({
      name,
      parts: painted.slice(start, end),
    }));
    const loose = yield* sceneOfObjects(source, objects, options);
    const instances = yield* mapInSteps(loose.instances, (instance, i) => {
      const { node, deformer, skin } = parts[i];
      return { ...instance, binding: { node, offset: instance.transform, deformer, skin } };
    });
    const rig = { nodes: this.nodes };
    const posed = yield* restPose({ ...loose, instances }, rig);
    yield* checkPlaced(source, posed);
    if (animations.length > 0) return { ...posed, rig, animations };
    const unbound = yield* mapInSteps(posed.instances, ({ mesh, transform, object, material }) => ({
      mesh,
      transform,
      object,
      material,
    }));
    return { ...posed, instances: unbound };
  }
}

export function refuseEmpty(source: Source): never {
  const reasons = source.warnings.map((warning) => ` (${warning.slice(source.label.length + 2, -1)})`);
  source.fail('empty-scene', 'scene', `it holds no surface, line or point that can be drawn${reasons[0] ?? ''}`);
}

function* materialsOf(
  parts: readonly Paint[],
  images: Awaited<ReturnType<typeof loadImages>>,
  { derived }: TextureLoader,
): Steps<(Material | undefined)[]> {
  const built = new Map<Surface, Map<string, Material>>();
  const materials: (Material | undefined)[] = [];
  for (const { surface, uvSets } of parts) {
    if (materials.push(undefined) % 1024 === 0) yield;
    if (!surface) continue;
    const variants = built.get(surface) ?? new Map<string, Material>();
    const key = String(Object.values(surface.maps ?? {}).map((use) => uvSets?.get(use?.uvName ?? '') ?? 0));
    if (!variants.has(key)) {
      built.set(surface, variants.set(key, yield* buildMaterial(surface, uvSets, images, derived)));
      yield;
    }
    materials[materials.length - 1] = variants.get(key);
  }
  return materials;
}

function* checkPlaced(source: Source, scene: Scene): Steps {
  yield* eachInSteps(scene.instances, ({ transform, object }) => {
    if (Array.prototype.every.call(transform, (value: number) => Number.isFinite(Math.fround(value)))) return;
    source.fail(
      'malformed-file',
      `object ${quote(scene.objects[object - 1].name)}`,
      'its transform must be finite in float32',
    );
  });
  yield* checkSceneInSteps(scene);
}
