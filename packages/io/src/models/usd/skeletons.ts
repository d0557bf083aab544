// UsdSkel: skeletons, their animations, and the meshes that they skin and morph.

import type { RigNode } from '@zb/geometry';
import { identity, invert, multiply, type Mat4 } from '@zb/math';
import { quotePath } from '../../quote';
import type { Deformation, SceneBuilder } from '../graph/builder';
import { PointWeights } from '../graph/deformer';
import { quatAt, type Prim } from './prim';
import { matrixAt, vectorAt } from './transforms';

const CHANNELS = ['translations', 'rotations', 'scales'];

/** Notes a node's motion. Its keys and times are time codes. */
export type Animate = (node: number, keys: readonly number[], poseAt: (timeCode: number) => RigNode) => void;

export class Skeleton {
  private readonly names: string[];
  private readonly joints = new Map<string, { node: number; unbind: Mat4 }>();
  private readonly animation?: Prim;

  /** `node` holds the prim's own transform. */
  constructor(
    private readonly builder: SceneBuilder,
    prim: Prim,
    node: number,
  ) {
    this.names = prim.texts('joints') ?? [];
    this.animation = prim.find(prim.holderOf('skel:animationSource')?.targets('skel:animationSource')[0]);
    const [bound, rest] = ['bindTransforms', 'restTransforms'].map((name) => prim.numbers(name) ?? []);
    if (bound.length < 16 * this.names.length)
      builder.source.fail('malformed-file', `prim ${quotePath(prim.path)}`, 'it has fewer bind transforms than joints');
    const animated = this.animatedJoints();
    // An animation's default values are a pose. Its samples are only its clip's.
    const posed = CHANNELS.every((name) => this.animation?.authored(name)?.fixed)
      ? CHANNELS.map((name) => this.animation?.numbers(name))
      : undefined;
    this.names.forEach((name, i) => {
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
  }

  animate(animate: Animate): void {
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
    for (const [name, index] of keys.length > 0 ? this.animatedJoints() : []) {
      const node = this.joints.get(name)?.node;
      if (node !== undefined)
        animate(node, keys, (timeCode) => poseOf(sampleAt(timeCode), index) ?? this.builder.nodes[node]);
    }
  }

  /** `node` holds the mesh's own transform, which a point with no weight follows. */
  skinOf(mesh: Prim, node: number): Deformation['skin'] {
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
    const joints = (mesh.holderOf('skel:joints')?.texts('skel:joints') ?? this.names).map((name) =>
      this.joints.get(name),
    );
    const weights = new PointWeights(Math.floor((mesh.numbers('points')?.length ?? 0) / 3), joints.length);
    this.builder.spend(weights.pointCount * Math.max(each, 48), 'skins');
    for (let point = 0; point < weights.pointCount; point++) {
      for (let i = 0, at = isRigid ? 0 : each * point; i < each; i++, at++)
        weights.add(point, indices[at], amounts[at]);
    }
    return {
      joints: [...joints.map((joint) => joint?.node ?? node), node],
      inverseBindMatrices: [
        ...joints.map((joint) =>
          joint ? multiply(joint.unbind, shape ? matrixAt(shape, 0) : identity()) : identity(),
        ),
        identity(),
      ],
      weights,
    };
  }

  /** A mesh's blend shapes, and their weights at a time code or by default. */
  morphOf(mesh: Prim): {
    shapes: NonNullable<Deformation['shapes']>;
    keys: number[];
    weightsAt(timeCode?: number): number[];
  } {
    const { animation } = this;
    const driven = new Map(animation?.texts('blendShapes')?.map((name, i) => [name, i]));
    const targets = mesh.targets('skel:blendShapeTargets');
    const used = (mesh.texts('skel:blendShapes') ?? []).flatMap((name, i) => {
      const [shape, index] = [mesh.find(targets[i]), driven.get(name)];
      const points = shape?.numbers('pointIndices');
      return index === undefined
        ? []
        : { index, offsets: shape?.numbers('offsets') ?? [], points: points?.length ? points : undefined };
    });
    const weightsAt = (timeCode?: number): number[] => {
      const weights = animation?.numbers('blendShapeWeights', timeCode);
      return used.map(({ index }) => weights?.[index] || 0);
    };
    return { shapes: used, keys: animation?.keys('blendShapeWeights') ?? [], weightsAt };
  }

  private animatedJoints(): Map<string, number> {
    return new Map(this.animation?.texts('joints')?.map((name, i) => [name, i]));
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
