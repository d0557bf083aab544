// The scene of the sweeps, whose number of triangles and depth complexity can be set apart from each other.

import type { Camera, Scene } from '@zb/geometry';
import { createSceneInSteps, eachInSteps, mapInSteps, runSteps, type Steps } from '@zb/geometry/internal';
import {
  add,
  identity,
  normalizeQuat,
  orthographic,
  quatToMatrix,
  scaleVector,
  transformDirection,
  type Vec3,
} from '@zb/math';
import { measureDepthComplexity } from '../measure/depth-complexity';

const TRIANGLES_A_CUBE = 6;

/** The share of the space that the spheres around the cubes fill. */
const CROWDING = 0.15;

const CALIBRATION = { side: 256, tolerance: 0.005, rounds: 24 };

export interface Stage {
  readonly scene: Scene;
  readonly camera: Camera;
}

interface Cube {
  readonly x: number;
  readonly y: number;
  /** Of length 1, from the middle towards the three faces that the camera sees, in right-handed order. */
  readonly axes: readonly Vec3[];
}

/**
 * Equal cubes, turned at random and scattered in depth without touching, before an orthographic camera that sees the
 * unit square. Only the faces that are turned to the camera are made, so that every triangle counts. The cubes are
 * sized to give the depth complexity.
 */
export async function scatteredCubes(triangles: number, depthComplexity: number, signal?: AbortSignal): Promise<Stage> {
  const random = parkMiller(1974);
  const cubes = await runSteps(
    mapInSteps(new Uint8Array(Math.ceil(triangles / TRIANGLES_A_CUBE)), () => randomCube(random)),
    signal,
  );

  // A cube's shadow averages twice the square of its radius, but some of it falls outside the picture.
  let radius = Math.sqrt(depthComplexity / 2 / cubes.length);
  const { side, tolerance, rounds } = CALIBRATION;
  for (let round = 0; round < rounds; round++) {
    const { scene, camera } = await runSteps(build(cubes, triangles, radius, new Float64Array(cubes.length)), signal);
    const measured = await measureDepthComplexity(scene, { camera, width: side, height: side }, signal);
    if (measured === 0 || Math.abs(measured / depthComplexity - 1) < tolerance) break;
    radius *= Math.sqrt(depthComplexity / measured);
  }
  const depths = await runSteps(depthsApart(cubes, radius, random), signal);
  return runSteps(build(cubes, triangles, radius, depths), signal);
}

function parkMiller(seed: number): () => number {
  const modulus = 2 ** 31 - 1;
  let state = seed;
  return () => (state = (state * 48271) % modulus) / modulus;
}

function randomCube(random: () => number): Cube {
  // Four normal deviates make a quaternion that favours no direction.
  const normal = (): number => Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random());
  const turn = quatToMatrix(normalizeQuat([normal(), normal(), normal(), normal()]));
  const turned = [
    transformDirection(turn, [1, 0, 0]),
    transformDirection(turn, [0, 1, 0]),
    transformDirection(turn, [0, 0, 1]),
  ];
  const axes = turned.map((axis) => scaleVector(axis, axis[2] < 0 ? -1 : 1));
  const isMirrored = turned.filter((axis) => axis[2] < 0).length % 2 === 1;
  return { x: random(), y: random(), axes: isMirrored ? axes.toReversed() : axes };
}

/** Draws each cube's depth again and again, until its sphere is clear of the earlier ones. */
function* depthsApart(cubes: readonly Cube[], radius: number, random: () => number): Steps<Float64Array> {
  const range = (cubes.length * (4 / 3) * Math.PI * radius ** 3) / CROWDING;
  const depths = new Float64Array(cubes.length);
  const cells = new Map<string, number[]>();
  yield* eachInSteps(cubes, ({ x, y }, i) => {
    const cell = (across: number, up: number): string =>
      `${Math.floor(x / 2 / radius) + across},${Math.floor(y / 2 / radius) + up}`;
    const neighbours = [-1, 0, 1].flatMap((across) => [-1, 0, 1].flatMap((up) => cells.get(cell(across, up)) ?? []));
    const touches = (j: number): boolean =>
      Math.hypot(x - cubes[j].x, y - cubes[j].y, depths[i] - depths[j]) <= 2 * radius;
    // The range widens with each miss, so a crowded place cannot hold this up.
    let reach = range;
    do {
      depths[i] = random() * reach;
      reach *= 1.02;
    } while (neighbours.some(touches));
    cells.set(cell(0, 0), [...(cells.get(cell(0, 0)) ?? []), i]);
  });
  return depths;
}

function* build(cubes: readonly Cube[], triangles: number, radius: number, depths: Float64Array): Steps<Stage> {
  const near = 1;
  const positions = new Float32Array(cubes.length * 8 * 3);
  const indices = new Uint32Array(cubes.length * TRIANGLES_A_CUBE * 3);
  yield* eachInSteps(cubes, ({ x, y, axes }, i) => {
    // Bit k of a corner's number says on which side of axis k it lies.
    for (let corner = 0; corner < 8; corner++) {
      const step = (k: number): number => ((corner >> k) & 1 ? radius : -radius) / Math.sqrt(3);
      const middle: Vec3 = [x, y, -(near + 2 * radius + depths[i])];
      positions.set(
        axes.reduce((point, axis, k) => add(point, scaleVector(axis, step(k))), middle),
        (i * 8 + corner) * 3,
      );
    }
    indices.set(
      [1, 3, 7, 1, 7, 5, 2, 6, 7, 2, 7, 3, 4, 5, 7, 4, 7, 6].map((corner) => i * 8 + corner),
      i * TRIANGLES_A_CUBE * 3,
    );
  });
  const far = near + 4 * radius + depths.reduce((a, b) => Math.max(a, b));
  return {
    scene: yield* createSceneInSteps(
      [{ name: 'cubes', mesh: { positions, indices: indices.subarray(0, triangles * 3) } }],
      {},
    ),
    camera: { view: identity(), projection: orthographic({ left: 0, right: 1, bottom: 0, top: 1, near, far }) },
  };
}
