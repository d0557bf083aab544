import { identity } from '@zb/math';
import { forEachVertex } from '../scene/extent';
import type { Instance, Scene } from '../scene/scene';
import type { Steps } from '../steps';

/** Columns along x, and along y. The envelope is at most one of them larger than what it holds. */
const COLUMNS = 128;

type Visit = (x: number, y: number, z: number) => void;

/**
 * A scene to fit cameras to: the first pose, and an envelope whose convex hull holds every other. Its size does not
 * grow with the number of poses, which are made twice and not kept.
 */
export function* sweep(scene: Scene, poseAt: (time: number) => Steps<Scene>, times: readonly number[]): Steps<Scene> {
  function* visitAll(visit: Visit): Steps {
    for (const time of times) {
      const posed = yield* poseAt(time);
      const moved = posed.instances.filter((instance, i) => instance !== scene.instances[i]);
      yield* forEachVertex({ ...posed, instances: moved }, visit);
    }
  }

  let [left, right, bottom, top, middle] = [Infinity, -Infinity, Infinity, -Infinity, 0];
  yield* visitAll((x, y, z) => {
    if (x < left) left = x;
    if (x > right) right = x;
    if (y < bottom) bottom = y;
    if (y > top) top = y;
    middle = z;
  });
  const first = yield* poseAt(times[0]);
  if (!Number.isFinite(right - left + top - bottom)) return first;

  // The least and greatest z of the four columns that meet at each corner of the grid.
  const side = COLUMNS + 1;
  const [width, height] = [(right - left) / COLUMNS, (top - bottom) / COLUMNS];
  const [lows, highs] = [new Float64Array(side * side).fill(Infinity), new Float64Array(side * side).fill(-Infinity)];
  yield* visitAll((x, y, z) => {
    const column = Math.min(((x - left) / width) | 0, COLUMNS - 1);
    const row = Math.min(((y - bottom) / height) | 0, COLUMNS - 1);
    for (let corner = 0; corner < 4; corner++) {
      const at = (row + (corner >> 1)) * side + column + (corner & 1);
      if (z < lows[at]) lows[at] = z;
      if (z > highs[at]) highs[at] = z;
    }
  });

  const positions: number[] = [];
  lows.forEach((low, at) => {
    const [x, y] = [(at % side) * width, Math.floor(at / side) * height];
    if (low < Infinity) positions.push(x, y, low - middle, x, y, highs[at] - middle);
  });
  const transform = identity();
  transform.set([left, bottom, middle], 12);
  return { ...first, instances: [...first.instances, envelopeOf(positions, transform)] };
}

/** Triangles of no area, which have no say in which side of the model is its front. */
function envelopeOf(positions: readonly number[], transform: Float64Array): Instance {
  const indices = Uint32Array.from(positions, (_, i) => Math.floor(i / 3));
  const mesh = { positions: Float32Array.from(positions), indices };
  return { mesh, transform, object: 1, material: { doubleSided: false } };
}
