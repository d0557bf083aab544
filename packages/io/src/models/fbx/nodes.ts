// A model's transform is T · Roffset · Rpivot · Rpre · R · Rpost⁻¹ · Rpivot⁻¹ · Soffset · Spivot · S · Spivot⁻¹, and a
// child may take its parent's scale in one of three ways. So each model is two nodes: one moves and turns, and the one
// below it scales.

import type { RigNode } from '@zb/geometry';
import { composeTransform, type Steps } from '@zb/geometry/internal';
import {
  add,
  invertQuat,
  multiplyQuat,
  quatToMatrix,
  subtract,
  transformDirection,
  type Mat4,
  type Vec3,
} from '@zb/math';
import { eulerToQuat, extractNodeTransform, getPropertyTemplate, type FBXNodeTransformData } from '@zb/vendor/fbx';
import type { SceneBuilder } from '../graph/builder';
import type { FbxObject } from './connections';
import type { FbxFile } from './file';
import { kindOf, nameOf, numberProperty } from './records';

/** `InheritType`. The third way is that of matrices. */
const SCALE_ALONG_OWN_AXES = 0;
const IGNORE_PARENT_SCALE = 2;

export interface Model extends FbxObject {
  readonly name: string;
  readonly parent?: Model;
  readonly transform: FBXNodeTransformData;
  /** Whose scale multiplies its own, axis by axis. */
  readonly scaledBy?: Model;
  readonly isHidden: boolean;
  /** In the rig. The node that scales is the next. */
  readonly turning: number;
}

type Triple = [number, number, number];

/** A model's translation, Euler angles or scale, as they stand at some time. */
export type Channels = (model: Model, channel: 'T' | 'R' | 'S') => Triple;

export const SAVED: Channels = ({ transform }, channel) =>
  ({ T: transform.translation, R: transform.rotation, S: transform.scale })[channel];

/** Depth first, by id. */
export function* addModels(file: FbxFile, builder: SceneBuilder): Steps<Map<number, Model>> {
  const template =
    getPropertyTemplate(file.templates, 'Model', 'FbxNode') ?? getPropertyTemplate(file.templates, 'Model');
  const all = file.all('Model');
  const { objects } = file.connections;
  const isHeld = (id: number): boolean =>
    file.parents(id).some(({ parentId, propertyName }) => !propertyName && objects.get(parentId)?.name === 'Model');
  const models = new Map<number, Model>();

  function* visit({ id, node }: FbxObject, parent: Model | undefined, isCoarse: boolean, depth: number): Steps {
    yield;
    if (models.has(id)) return;
    builder.source.limit('nesting', depth, 'models');
    const transform = extractNodeTransform(node, template);
    const { inheritType } = transform;
    const model = {
      id,
      node,
      parent,
      transform,
      name: nameOf(node),
      scaledBy:
        inheritType === SCALE_ALONG_OWN_AXES
          ? parent
          : inheritType === IGNORE_PARENT_SCALE
            ? parent?.scaledBy
            : undefined,
      isHidden:
        isCoarse ||
        numberProperty(node, 'Visibility') === 0 ||
        (parent?.isHidden === true && numberProperty(node, 'Visibility Inheritance') !== 0),
      turning: builder.nodes.length,
    };
    models.set(id, model);
    builder.addNode({
      ...turningPose(model, SAVED),
      parent: parent && parent.turning + (inheritsAsMatrix(model) ? 1 : 0),
    });
    builder.addNode({ scale: scaleOf(model, SAVED), parent: model.turning });
    // The levels of detail lie on one another, the finest first.
    for (const [i, each] of file.children(id, 'Model').entries())
      yield* visit(each, model, i > 0 && kindOf(node) === 'LodGroup', depth + 1);
  }
  for (const candidates of [file.children(0, 'Model'), all]) {
    for (const root of candidates) {
      if (isHeld(root.id)) yield;
      else yield* visit(root, undefined, false, 1);
    }
  }
  if (models.size < all.length) builder.source.fail('malformed-file', 'connections', 'a model is its own ancestor');
  return models;
}

export function inheritsAsMatrix({ transform: { inheritType } }: Model): boolean {
  return inheritType !== SCALE_ALONG_OWN_AXES && inheritType !== IGNORE_PARENT_SCALE;
}

export function turningPose(model: Model, channels: Channels): RigNode {
  const { preRotation, postRotation, rotationOrder, rotationOffset, rotationPivot, scalingOffset, scalingPivot } =
    model.transform;
  const turned = multiplyQuat(eulerToQuat(preRotation, 0), eulerToQuat(channels(model, 'R'), rotationOrder));
  const rotation = multiplyQuat(turned, invertQuat(eulerToQuat(postRotation, 0)));
  const inner = subtract(
    add(scalingOffset, scalingPivot),
    add(times(channels(model, 'S'), scalingPivot), rotationPivot),
  );
  const outer = add(channels(model, 'T'), add(rotationOffset, rotationPivot));
  const translation = add(outer, transformDirection(quatToMatrix(rotation), inner));
  return {
    rotation,
    translation:
      model.parent && !inheritsAsMatrix(model) ? times(translation, scaleOf(model.parent, channels)) : translation,
  };
}

export function scaleOf(model: Model, channels: Channels): Vec3 {
  let scale: Vec3 = channels(model, 'S');
  for (let above = model.scaledBy; above; above = above.scaledBy) scale = times(scale, channels(above, 'S'));
  return scale;
}

/** It places a model's own mesh, and not its children. */
export function geometricTransform({ transform }: Model): Mat4 {
  return composeTransform(
    transform.geometricTranslation,
    eulerToQuat(transform.geometricRotation, 0),
    transform.geometricScaling,
  );
}

function times(a: Vec3, b: Vec3): Vec3 {
  return [a[0] * b[0], a[1] * b[1], a[2] * b[2]];
}
