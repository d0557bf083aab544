import { multiply, type Mat4 } from '@zb/math';
import { checkObject, ZbError } from '../error';
import { MatrixPool } from '../scene/matrix-pool';
import type { Instance, Mesh, Scene } from '../scene/scene';
import { runStepsSync, type Steps } from '../steps';
import { findAnimation, type AnimationChoice } from './find';
import { placeCamera, placeLight } from './held';
import { morph } from './morph';
import { animateNodes, movedNodes, worldMatrices } from './nodes';
import type { Binding, Deformer, Rig, RigNode, Skin, Track } from './rig';
import { skinVertices } from './skin';

export interface PoseOptions {
  /** Its name, or its number from 1. Default: the first. */
  readonly animation?: AnimationChoice;
  /** In seconds. Past the end, the last pose holds. Default: 0. */
  readonly time?: number;
}

/**
 * A still of the scene, with the same instances, triangles and ids. What the animation leaves alone is shared with
 * `scene`; a mesh that deforms gets new positions, normals and tangents.
 */
export function poseScene(scene: Scene, options: PoseOptions = {}): Scene {
  return runStepsSync(poseInSteps(scene, options));
}

export function* poseInSteps(scene: Scene, options: PoseOptions): Steps<Scene> {
  checkObject('The options', options);
  const { animation, time = 0 } = options;
  if (!(typeof time === 'number' && time >= 0 && time < Infinity)) {
    throw new ZbError('invalid-option', `The time must be a number of seconds, 0 or more, not ${time}.`);
  }
  const { tracks } = findAnimation(scene, animation);
  const rig = scene.rig as Rig;
  const posed = yield* applyNodes(scene, rig, yield* animateNodes(rig, tracks, time), yield* effectsOf(rig, tracks));
  return { ...posed, rig: undefined, animations: undefined };
}

/** For readers: places and deforms every bound instance as the rig's nodes stand. */
export function restPose(scene: Scene, rig: Rig): Steps<Scene> {
  return applyNodes(scene, rig, rig.nodes, { moves: () => true, deforms: ({ deformer }) => deformer !== undefined });
}

/** Whether the animation changes nothing that is drawn but transforms, so that one renderer serves every pose. */
export function isRigid(scene: Scene, animation?: AnimationChoice): boolean {
  return runStepsSync(isRigidInSteps(scene, animation));
}

export function* isRigidInSteps(scene: Scene, animation?: AnimationChoice): Steps<boolean> {
  const { tracks } = findAnimation(scene, animation);
  const rig = scene.rig as Rig;
  const { moves, deforms } = yield* effectsOf(rig, tracks);
  return !rig.lights?.some(moves) && !scene.instances.some(({ binding }) => binding && deforms(binding));
}

interface Effects {
  readonly moves: (node: number) => boolean;
  readonly deforms: (binding: Binding) => boolean;
}

function* effectsOf(rig: Rig, tracks: readonly Track[]): Steps<Effects> {
  const moved = yield* movedNodes(rig, tracks);
  const morphed = new Set(tracks.filter(({ path }) => path === 'weights').map(({ node }) => node));
  const moves = (node: number): boolean => moved[node];
  const skins = new Map<Skin, boolean>();
  const bends = (skin: Skin): boolean => {
    if (!skins.has(skin)) skins.set(skin, skin.joints.some(moves));
    return skins.get(skin) as boolean;
  };
  return {
    moves,
    deforms: ({ node, deformer, skin }) =>
      Boolean((deformer?.targets?.length && morphed.has(node)) || (skin && bends(skin))),
  };
}

function* applyNodes(scene: Scene, rig: Rig, nodes: readonly RigNode[], { moves, deforms }: Effects): Steps<Scene> {
  const worlds = yield* worldMatrices(nodes);
  const pool = new MatrixPool();
  const times = (a: Mat4, b: Mat4): Mat4 => multiply(a, b, pool.next());
  const inWorld = (matrix: Mat4): Mat4 => (rig.transform ? times(rig.transform, matrix) : matrix);
  const shapes = new Shapes(nodes, worlds);
  const instances: Instance[] = [];
  for (const instance of scene.instances) {
    if (instances.length % 1024 === 0) yield;
    const { binding } = instance;
    const shape = binding && deforms(binding) ? yield* shapes.of(instance.mesh, binding) : undefined;
    if (!binding || (!shape && (binding.skin || !moves(binding.node)))) {
      instances.push(instance);
      continue;
    }
    const { offset } = binding;
    const own = shape?.transform ?? worlds[binding.node];
    const transform = !offset ? own : binding.skin ? times(offset, own) : times(own, offset);
    instances.push({ ...instance, mesh: shape?.mesh ?? instance.mesh, transform: inWorld(transform) });
  }

  const worldOf = (node: number | undefined): Mat4 | undefined =>
    node !== undefined && moves(node) ? inWorld(worlds[node]) : undefined;
  const lights = scene.lights?.map((light, i) => {
    const world = worldOf(rig.lights?.[i]);
    return world ? placeLight(light, world) : light;
  });
  const cameras = scene.cameras?.map(({ name, camera }, i) => {
    const world = worldOf(rig.cameras?.[i]);
    return { name, camera: (world && placeCamera(camera, world)) ?? camera };
  });
  const camera = cameras?.find((_, i) => scene.cameras?.[i].camera === scene.camera)?.camera;
  return { ...scene, instances, ...(lights && { lights }), ...(cameras && { cameras }), ...(camera && { camera }) };
}

interface Shape {
  readonly mesh: Mesh;
  /** Of a skinned mesh. */
  readonly transform?: Mat4;
}

/** Deformed meshes. Instances that deform one alike share it. */
class Shapes {
  private readonly made = new Map<string, Shape>();
  private readonly ids = new Map<Deformer | Skin | undefined, number>();

  constructor(
    private readonly nodes: readonly RigNode[],
    private readonly worlds: readonly Mat4[],
  ) {}

  *of(mesh: Mesh, { node, deformer, skin }: Binding): Steps<Shape> {
    if (deformer?.positions.length !== mesh.positions.length || (skin && !deformer.influences?.length)) {
      throw new ZbError('invalid-scene', "A deformer must have its mesh's vertices, and with a skin their influences.");
    }
    const weights = deformer.targets?.length ? this.nodes[node].weights : undefined;
    const key = [this.idOf(deformer), this.idOf(skin), weights].join(';');
    const known = this.made.get(key);
    yield;
    if (known) return known;
    const morphed = yield* morph(deformer, weights);
    const skinned = skin && (yield* skinVertices(morphed, deformer.influences ?? [], skin, this.worlds));
    const shape = { mesh: { ...mesh, ...(skinned?.vertices ?? morphed) }, transform: skinned?.transform };
    this.made.set(key, shape);
    return shape;
  }

  private idOf(item: Deformer | Skin | undefined): number {
    if (!this.ids.has(item)) this.ids.set(item, this.ids.size);
    return this.ids.get(item) as number;
  }
}
