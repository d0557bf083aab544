// A view may leave instances out, and give them other transforms.

import type { Mat4 } from '@zb/math';
import type { View } from '../camera/view';
import { ZbError } from '../error';
import { isAffine } from '../scene/check';
import type { Scene } from '../scene/scene';
import { findInPieces, mapInSteps, type Steps } from '../steps';

export function checkPlacing(
  { instances: { length } }: Scene,
  { hidden, transforms }: Pick<View, 'hidden' | 'transforms'>,
): void {
  if (hidden !== undefined && !(hidden instanceof Uint8Array && hidden.length === length)) {
    throw new ZbError('invalid-option', `hidden must be a Uint8Array with a byte for each of ${length} instances.`);
  }
  if (transforms === undefined) return;
  if (!Array.isArray(transforms) || transforms.length !== length) {
    throw new ZbError('invalid-option', `transforms must be a list of matrices, one for each of ${length} instances.`);
  }
  const bad = transforms.findIndex((m) => !isAffine(m));
  if (bad >= 0) {
    throw new ZbError(
      'invalid-option',
      `transforms[${bad}] must be an affine, column-major matrix of 16 finite numbers.`,
    );
  }
}

/** The scene as a view places it. A hidden instance shrinks to a point, so that it covers nothing and keeps its ids. */
export function* placedScene(scene: Scene, { hidden, transforms }: View): Steps<Scene> {
  if (!hidden && !transforms) return scene;
  const instances = yield* mapInSteps(scene.instances, (instance, i) => {
    const m = transforms?.[i] ?? instance.transform;
    return { ...instance, transform: hidden?.[i] ? shrunk(m) : Array.from(m) };
  });
  return { ...scene, instances };
}

function shrunk(m: Mat4): Mat4 {
  return [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, m[12], m[13], m[14], 1];
}

/** Whether two placings of one scene put every instance in the same place. */
export function* arePlacedAlike(a: Scene, b: Scene): Steps<boolean> {
  if (a === b) return true;
  const moved = yield* findInPieces(a.instances.length, (start, end) => {
    for (let i = start; i < end; i++) {
      for (let at = 0; at < 16; at++) if (a.instances[i].transform[at] !== b.instances[i].transform[at]) return i;
    }
    return -1;
  });
  return moved < 0;
}
