// UsdSkel: skeletons, their animations, and the meshes that they skin and morph.

import type { RigNode } from '@zb/geometry';
import { eachInSteps, inPieces, mapInSteps, type Steps } from '@zb/geometry/internal';
import { identity, invert, multiply, type Mat4 } from '@zb/math';
import { quotePath } from '../../quote';
import type { Deformation, SceneBuilder } from '../graph/builder';
import { PointWeights } from '../graph/deformer';
import { quatAt, type Keys, type Prim } from './prim';
import { matrixAt, vectorAt } from './transforms';

const CHANNELS = ['translations', 'rotations', 'scales'];

/** Notes a node's motion. Its keys and times are time codes. */
export type Animate = (node: number, keys: readonly Keys[], poseAt: (timeCode: number) => RigNode) => void;

export class Skeleton {
  private readonly names: string[];
  private readonly joints = new Map<string, { node: number; unbind: Mat4 }>();
  private readonly animation?: Prim;
  private readonly places: { joints?: Map<string, number>; blendShapes?: Map<string, number> } = {};

  constructor(
    private readonly builder: SceneBuilder,
    private readonly prim: Prim,
  ) {
    this.names = prim.texts('joints') ?? [];
    this.animation = prim.find(prim.holderOf('skel:animationSource')?.targets('skel:animationSource')[0]);
  }

  /** `node` holds the prim's own transform. */
  *addJoints(node: number): Steps<this> {
    const { builder, prim } = this;
    const [bound, rest] = ['bindTransforms', 'restTransforms'].map((name) => prim.numbers(name) ?? []);
    if (bound.length < 16 * this.names.length)
      builder.source.fail('malformed-file', `prim ${quotePath(prim.path)}`, 'it has fewer bind transforms than joints');
    const animated = yield* this.placesIn('joints');
    // An animation's default values are a pose. Its samples are only its clip's.
    const posed = CHANNELS.every((name) => this.animation?.authored(name)?.fixed)
      ? CHANNELS.map((name) => this.animation?.numbers(name))
      : undefined;
    yield* eachInSteps(this.names, (name, i) => {
      let above = name;
      do above = above.slice(0, Math.max(above.lastIndexOf('/'), 0));
      while (above && !this.joints.has(above));
      const parent = this.joints.get(above);
      const matrix =
        16 * i < rest.length ? matrixAt(rest, i) : multiply(parent?.unbind ?? identity(), matrixAt(bound, i));
      const pose = posed && poseOf(posed, animated.get(name));
      this.joints.set(name, {
        node: builder.addNode({ parent: parent?.node ?? node, ...(pose ?? { matrix }) }),
        unbind: invert(matrixAt(bound, i)),
      });
    });
    return this;
  }

  *animate(animate: Animate): Steps {
    const keys = CHANNELS.flatMap((name) => this.animation?.keys(name) ?? []);
    // One sample holds all the joints.
    const samples = new Map<number, (ArrayLike<number> | undefined)[]>();
    const sampleAt = (timeCode: number): (ArrayLike<number> | undefined)[] => {
      if (!samples.has(timeCode))
        samples.set(
          timeCode,
          CHANNELS.map((name) => this.animation?.numbers(name, timeCode)),
        );
      return samples.get(timeCode) ?? [];
    };
    yield* eachInSteps(keys.length > 0 ? yield* this.placesIn('joints') : [], ([name, index]) => {
      const node = this.joints.get(name)?.node;
      if (node !== undefined)
        animate(node, keys, (timeCode) => poseOf(sampleAt(timeCode), index) ?? this.builder.nodes[node]);
    });
    yield;
  }

  /** `node` holds the mesh's own transform, which a point with no weight follows. */
  *skinOf(mesh: Prim, node: number): Steps<Deformation['skin']> {
    const inherited = (name: string): Float32Array | Float64Array | Int32Array | undefined =>
      mesh.holderOf(name)?.numbers(name);
    const [indices, amounts, shape] = ['jointIndices', 'jointWeights', 'geomBindTransform'].map((name) =>
      inherited(`primvars:skel:${name}`),
    );
    if (!indices || !amounts) return undefined;
    const setting = (field: string): unknown =>
      mesh.holderOf('primvars:skel:jointIndices')?.metadata(field, 'primvars:skel:jointIndices');
    const each = Math.min(Number(setting('elementSize') ?? 1), indices.length);
    const isRigid = (setting('interpolation') ?? 'constant') === 'constant';
    const joints = yield* mapInSteps(mesh.holderOf('skel:joints')?.texts('skel:joints') ?? this.names, (name) =>
      this.joints.get(name),
    );
    const weights = new PointWeights(Math.floor((mesh.numbers('points')?.length ?? 0) / 3), joints.length);
    this.builder.spend(weights.pointCount * Math.max(each, 48), 'skins');
    yield* inPieces(weights.pointCount * each, (start, end) => {
      for (let i = start; i < end; i++) {
        const at = isRigid ? i % each : i;
        weights.add(Math.floor(i / each), indices[at], amounts[at]);
      }
    });
    const bound = yield* mapInSteps(joints, (joint) =>
      joint ? multiply(joint.unbind, shape ? matrixAt(shape, 0) : identity()) : identity(),
    );
    return {
      joints: [...joints.map((joint) => joint?.node ?? node), node],
      inverseBindMatrices: [...bound, identity()],
      weights,
    };
  }

  /** A mesh's blend shapes, and their weights at a time code or by default. */
  *morphOf(mesh: Prim): Steps<{
    shapes: NonNullable<Deformation['shapes']>;
    keys: Keys[];
    weightsAt(timeCode?: number): number[];
  }> {
    const { animation } = this;
    const driven = yield* this.placesIn('blendShapes');
    const targets = mesh.targets('skel:blendShapeTargets');
    const found = yield* mapInSteps(mesh.texts('skel:blendShapes') ?? [], (name, i) => {
      const [shape, index] = [mesh.find(targets[i]), driven.get(name)];
      const points = shape?.numbers('pointIndices');
      return index === undefined
        ? undefined
        : { index, offsets: shape?.numbers('offsets') ?? [], points: points?.length ? points : undefined };
    });
    const used = found.filter((shape) => shape !== undefined);
    const weightsAt = (timeCode?: number): number[] => {
      const weights = animation?.numbers('blendShapeWeights', timeCode);
      return used.map(({ index }) => weights?.[index] || 0);
    };
    return { shapes: used, keys: animation?.keys('blendShapeWeights') ?? [], weightsAt };
  }

  /** Where each name stands in one of the animation's lists. */
  private *placesIn(list: 'joints' | 'blendShapes'): Steps<Map<string, number>> {
    const known = this.places[list];
    if (known) return known;
    const places = (this.places[list] = new Map<string, number>());
    yield* eachInSteps(this.animation?.texts(list) ?? [], (name, i) => places.set(name, i));
    return places;
  }
}

function poseOf(
  [translations, rotations, scales]: readonly (ArrayLike<number> | undefined)[],
  index = Infinity,
): RigNode | undefined {
  if (!translations || !rotations || 3 * index >= translations.length) return undefined;
  return {
    translation: vectorAt(translations, index),
    rotation: quatAt(rotations, index),
    scale: scales && 3 * index < scales.length ? vectorAt(scales, index) : [1, 1, 1],
  };
}
