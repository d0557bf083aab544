// Cameras that go round a scene. All have one target, distance and lens, so that the scene keeps its size in the picture.

import {
  add,
  dot,
  length,
  lookAt,
  normalize,
  quatBetween,
  quatToMatrix,
  radians,
  rotation,
  scaleVector,
  subtract,
  transformDirection,
  type Vec3,
} from '@zb/math';
import { ZbError } from '../error';
import { forEachVertex, measured } from '../scene/extent';
import type { Scene } from '../scene/scene';
import { runStepsSync, type Steps } from '../steps';
import { centreOf, fitCameraInSteps, FRAMING_FOV, isParallel } from './fit';
import { fillOf } from './framing';
import { NAMED_VIEWS } from './named-views';
import type { CameraOptions } from './options';
import { randomAt, type RandomStream } from './random';
import { isFiniteList } from './view';

const MAX_VIEWS = 100_000;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** How far the scene can reach from the target along a vector, in multiples of its length, however the camera turns. */
type Reach = (along: Vec3) => Steps<number>;

type Orbiting = CameraOptions & Readonly<Record<'eye' | 'target', Vec3>>;

/** `elevation` may also tilt an orbit that starts at an `eye`. */
export type TurntableOptions = CameraOptions;

export interface RandomViewOptions extends CameraOptions {
  /** A whole number. Default: 0. */
  readonly seed?: number;
  /** In degrees above the horizon. Default: 0 to 75, or `elevation`. */
  readonly elevationRange?: readonly [min: number, max: number];
  /** From the target, in model units. Default: from where the scene just fits to half as far again. */
  readonly distanceRange?: readonly [min: number, max: number];
}

/** Equal steps about the up axis, counter-clockwise from above. The first looks from `view` or `eye`. */
export function turntableCameras(
  scene: Scene,
  aspect: number,
  count: number,
  options: TurntableOptions = {},
): CameraOptions[] {
  return runStepsSync(turntableInSteps(scene, aspect, count, options));
}

export function* turntableInSteps(
  scene: Scene,
  aspect: number,
  count: number,
  { elevation, ...options }: TurntableOptions,
): Steps<CameraOptions[]> {
  scene = measured(scene);
  const { target, up, start } = yield* orbitOf(scene, aspect, count, options);
  if (elevation !== undefined && !(Math.abs(elevation) < 90)) {
    throw new ZbError('invalid-option', `The elevation must be between -90 and 90 degrees, not ${elevation}.`);
  }
  const level = subtract(start, scaleVector(up, dot(start, up)));
  if (length(level) < 1e-9) {
    throw new ZbError('invalid-option', 'A turntable cannot start on its own axis. Look from a side.');
  }
  const tilt = radians(elevation ?? 0);
  const first =
    elevation === undefined
      ? start
      : add(scaleVector(normalize(level), Math.cos(tilt)), scaleVector(up, Math.sin(tilt)));

  // Each vertex sweeps a circle about the axis.
  const reach: Reach = (along) => {
    const rise = dot(along, up);
    const spread = length(subtract(along, scaleVector(up, rise)));
    return farthest(scene, target, (x, y, z) => {
      const height = x * up[0] + y * up[1] + z * up[2];
      return rise * height + spread * Math.sqrt(Math.max(0, x * x + y * y + z * z - height * height));
    });
  };
  const directions = Array.from({ length: count }, (_, i) =>
    transformDirection(rotation(up, (2 * Math.PI * i) / count), first),
  );
  return yield* frameAll(directions, reach, aspect, { ...options, target, up });
}

/** A Fibonacci spiral from above to below, on which each camera has an equal share of the sphere. */
export function sphereCameras(
  scene: Scene,
  aspect: number,
  count: number,
  options: CameraOptions = {},
): CameraOptions[] {
  return runStepsSync(surround(scene, aspect, count, options, (i) => [i * GOLDEN_ANGLE, 1 - (2 * i + 1) / count]));
}

/** Evenly spread over a band of the sphere. A seed's first cameras are the same, however many follow. */
export function randomCameras(
  scene: Scene,
  aspect: number,
  count: number,
  { seed = 0, elevation, elevationRange, distanceRange, ...options }: RandomViewOptions = {},
): CameraOptions[] {
  const elevations = elevationRange ?? [elevation ?? 0, elevation ?? 75];
  if (!Number.isSafeInteger(seed)) throw new ZbError('invalid-option', `The seed must be a whole number, not ${seed}.`);
  if (!isRange(elevations) || elevations[0] < -90 || elevations[1] > 90) {
    throw new ZbError('invalid-option', 'The range of elevation must be two angles from -90 to 90, the lesser first.');
  }
  if (distanceRange && !(isRange(distanceRange) && distanceRange[0] > 0)) {
    throw new ZbError('invalid-option', 'The range of distance must be two numbers above 0, the lesser first.');
  }
  const draw = (view: number, what: RandomStream, [min, max]: readonly number[]): number =>
    min + (max - min) * randomAt(seed, view, what);
  const heights = elevations.map((degrees) => Math.sin(radians(degrees)));
  const cameras = runStepsSync(
    surround(scene, aspect, count, options, (i) => [
      draw(i, 'azimuth', [0, 2 * Math.PI]),
      draw(i, 'elevation', heights),
    ]),
  );
  return cameras.map((camera, i) => {
    const back = subtract(camera.eye, camera.target);
    const distance = draw(i, 'distance', distanceRange ?? [length(back), 1.5 * length(back)]);
    return { ...camera, eye: add(camera.target, scaleVector(normalize(back), distance)) };
  });
}

function isRange(range: readonly number[]): boolean {
  return isFiniteList(range, 2) && range[0] <= range[1];
}

/** Cameras that hold the scene's bounding sphere. `place` gives each one's azimuth, and the sine of its elevation. */
function* surround(
  scene: Scene,
  aspect: number,
  count: number,
  options: CameraOptions,
  place: (index: number) => [azimuth: number, height: number],
): Steps<Orbiting[]> {
  const { target, up } = yield* orbitOf(scene, aspect, count, options);
  const radius = Math.sqrt(yield* farthest(scene, target, (x, y, z) => x * x + y * y + z * z));
  const upright = quatToMatrix(quatBetween([0, 1, 0], up));
  const directions = Array.from({ length: count }, (_, i) => {
    const [azimuth, height] = place(i);
    const ring = Math.sqrt(1 - height * height);
    return transformDirection(upright, [ring * Math.sin(azimuth), height, ring * Math.cos(azimuth)]);
  });
  const reach: Reach = function* (along) {
    yield;
    return radius * length(along);
  };
  return yield* frameAll(directions, reach, aspect, { ...options, target, up });
}

/** `start` points from the target to the first eye. */
function* orbitOf(
  scene: Scene,
  aspect: number,
  count: number,
  options: CameraOptions,
): Steps<Record<'target' | 'up' | 'start', Vec3>> {
  if (!(Number.isInteger(count) && count > 0 && count <= MAX_VIEWS)) {
    throw new ZbError('invalid-option', `The number of views must be from 1 to ${MAX_VIEWS}, not ${count}.`);
  }
  const { view: name, projection } = options;
  // Planes that are given spare the work of fitting them.
  const { view } = yield* fitCameraInSteps({ ...scene, camera: undefined }, aspect, { ...options, near: 1, far: 2 });
  const slanted = name && NAMED_VIEWS[name].slant ? name : ['cavalier', 'cabinet'].find((it) => it === projection);
  if (slanted) throw new ZbError('invalid-option', `Cameras that go round a model cannot have the ${slanted} view.`);
  return {
    target: options.target ?? (yield* centreOf(scene)),
    up: normalize(options.up ?? scene.up ?? [0, 1, 0]),
    start: [view[2], view[6], view[10]],
  };
}

function* farthest(scene: Scene, from: Vec3, measure: (x: number, y: number, z: number) => number): Steps<number> {
  let most = -Infinity;
  yield* forEachVertex(scene, (x, y, z) => {
    most = Math.max(most, measure(x - from[0], y - from[1], z - from[2]));
  });
  return most;
}

function* frameAll(
  directions: readonly Vec3[],
  reach: Reach,
  aspect: number,
  options: CameraOptions & { target: Vec3; up: Vec3 },
): Steps<Orbiting[]> {
  const { eye, target, up, near, far } = options;
  const back = directions[0];
  const m = lookAt(back, [0, 0, 0], up);
  // Outwards through the frame's right, top and bottom, for a frame of unit half-height. The left mirrors the right.
  const sides: Vec3[] = [scaleVector([m[0], m[4], m[8]], 1 / aspect), [m[1], m[5], m[9]], [-m[1], -m[5], -m[9]]];
  const half = (yield* greatest(sides, reach)) / fillOf(options) || 1;
  const [front, behind] = [yield* reach(back), yield* reach(scaleVector(back, -1))];

  let lens: CameraOptions;
  let distance: number;
  if (isParallel(options)) {
    lens = { projection: 'orthographic', orthoHeight: options.orthoHeight ?? 2 * half };
    distance = front + Math.max(front + behind, half);
  } else {
    lens = { projection: 'perspective', fov: options.fov ?? (eye ? undefined : FRAMING_FOV) };
    const slope = fillOf(options) * Math.tan(radians(lens.fov ?? FRAMING_FOV) / 2);
    const clear = front + 0.05 * (front + behind);
    distance =
      Math.max(
        clear,
        yield* greatest(
          sides.map((side) => add(scaleVector(side, 1 / slope), back)),
          reach,
        ),
      ) || 1;
  }
  if (eye) distance = length(subtract(eye, target));
  return directions.map((to) => ({ ...lens, eye: add(target, scaleVector(to, distance)), target, up, near, far }));
}

function* greatest(vectors: readonly Vec3[], reach: Reach): Steps<number> {
  let most = -Infinity;
  for (const along of vectors) most = Math.max(most, yield* reach(along));
  return most;
}
