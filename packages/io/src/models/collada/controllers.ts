import { fillInSteps, inPieces, mapInSteps, type Steps } from '@zb/geometry/internal';
import { identity, multiply } from '@zb/math';
import type { Deformation, SceneBuilder } from '../graph/builder';
import { PointWeights, type BlendShape } from '../graph/deformer';
import { all, first, type Document, type Element } from './document';
import { positionsOf } from './geometry';
import { affine } from './transforms';

/** What a controller is made of: perhaps a skin, over perhaps a morph, over a geometry. */
export interface Controlled {
  readonly geometry: Element;
  readonly skin?: Element;
  readonly morph?: Element;
}

export function controlledBy(document: Document, instance: Element): Controlled {
  if (instance.name === 'instance_geometry') return { geometry: document.follow(instance, 'url', 'geometry') };
  const controller = document.follow(instance, 'url', 'controller');
  const skin = first(controller, 'skin');
  const below = skin ? document.follow(skin, 'source', 'geometry', 'controller') : controller;
  if (below.name === 'geometry') return { geometry: below, skin };
  const morph =
    first(below, 'morph') ?? document.fail(below, 'a controller must hold a morph, or a skin that is not over another');
  return { geometry: document.follow(morph, 'source', 'geometry'), skin, morph };
}

/** `jointOf` finds a joint's node by the name that the skin knows it by. `own` is the node that holds the mesh. */
export function* skinOf(
  document: Document,
  { skin, geometry }: Controlled,
  own: number,
  jointOf: (name: string) => Steps<number | undefined>,
): Steps<Deformation['skin']> {
  if (!skin) return undefined;
  const shapeValues = document.fewNumbers(first(skin, 'bind_shape_matrix'));
  const shape = shapeValues.length === 16 ? affine(shapeValues) : identity();
  const table = first(skin, 'vertex_weights');
  const numbersOf = function* (parent: Element | undefined, semantic: string): Steps<Float64Array> {
    const source = document.input(parent, semantic);
    return source ? (yield* document.values(source)).values : new Float64Array();
  };
  const [matrices, amounts] = [
    yield* numbersOf(first(skin, 'joints'), 'INV_BIND_MATRIX'),
    yield* numbersOf(table, 'WEIGHT'),
  ];
  const joints: (number | undefined)[] = [];
  for (const name of yield* document.names(document.input(first(skin, 'joints'), 'JOINT')))
    joints.push(yield* jointOf(name));
  if (joints.includes(undefined))
    document.warn(skin, 'a skin names joints that the scene does not have, which are taken to stay as they were bound');
  if (matrices.length < 16 * joints.length)
    document.fail(skin, `a skin has ${joints.length} joints, but fewer bind matrices`);

  const inputs = all(table, 'input').map((input) => ({
    semantic: input.attributes.semantic,
    offset: document.count(input, 'offset', 0),
  }));
  const [jointAt, weightAt] = ['JOINT', 'WEIGHT'].map(
    (name) => inputs.find(({ semantic }) => semantic === name)?.offset ?? 0,
  );
  const width = inputs.reduce((most, { offset }) => Math.max(most, offset + 1), 1);
  const [counts, pairs] = [yield* document.numbers(first(table, 'vcount')), yield* document.numbers(first(table, 'v'))];
  const weights = new PointWeights(Math.floor((yield* positionsOf(document, geometry)).length / 3), joints.length);
  let at = 0;
  yield* inPieces(counts.length, (start, end) => {
    for (let point = start; point < end; point++) {
      for (let i = 0; i < counts[point] && at < pairs.length; i++, at += width) {
        const joint = pairs[at + jointAt];
        weights.add(point, joints[joint] === undefined ? joints.length : joint, amounts[pairs[at + weightAt]]);
      }
    }
  });
  const bound = yield* mapInSteps(joints, (_, i) => multiply(affine(matrices.subarray(16 * i)), shape));
  return { joints: [...joints.map((joint) => joint ?? own), own], inverseBindMatrices: [...bound, shape], weights };
}

export interface Morph {
  readonly shapes: readonly BlendShape[];
  readonly weights: readonly number[];
  /** What an animation names to change the weights. */
  readonly source?: Element;
}

export function* morphOf(
  document: Document,
  builder: SceneBuilder,
  { morph, geometry }: Controlled,
): Steps<Morph | undefined> {
  if (!morph) return undefined;
  const base = yield* positionsOf(document, geometry);
  const isRelative = morph.attributes.method === 'RELATIVE';
  const shapes = [];
  for (const id of yield* document.names(document.input(first(morph, 'targets'), 'MORPH_TARGET'))) {
    const target = yield* positionsOf(
      document,
      document.find(id, 'geometry') ?? document.fail(morph, 'a morph names a geometry that the file does not have'),
    );
    builder.spend(target.byteLength, `line ${morph.line}`);
    shapes.push({
      offsets: isRelative ? target : yield* fillInSteps(new Float64Array(target.length), (i) => target[i] - base[i]),
    });
    yield;
  }
  const source = document.input(first(morph, 'targets'), 'MORPH_WEIGHT');
  const stated = source && (yield* document.values(source)).values;
  return { shapes, weights: shapes.map((_, i) => stated?.[i] || 0), source };
}
