import {
  add,
  dot,
  frustum,
  length,
  lookAt,
  multiply,
  oblique,
  quatBetween,
  quatToMatrix,
  radians,
  scaleVector,
  scaling,
  subtract,
  translate,
  transformDirection,
  transpose,
  type DepthRange,
  type Mat4,
  type Vec3,
} from '@zb/math';
import { ZbError } from '../error';
import { boundsInSteps, measured } from '../scene/extent';
import { faceCount, type Scene } from '../scene/scene';
import { runStepsSync, type Steps } from '../steps';
import { fitClipPlanes } from './clip-planes';
import { facesAwayFrom } from './facing';
import { fillOf, frameParallel, framePerspective, parallelHeight, type HalfSize, type SightAxes } from './framing';
import { NAMED_VIEWS, turned, type Slant } from './named-views';
import { checkCameraOptions, placesCamera, type CameraOptions, type Projection } from './options';
import type { Camera } from './view';

/** A long lens flatters an object; a camera placed by hand is often in a room. */
export const FRAMING_FOV = 30;
const PLACED_FOV = 60;

/** How long an oblique projection draws a receding unit. */
const RECEDING: Partial<Record<Projection, number>> = { cavalier: 1, cabinet: 0.5 };

/** Completes `options` into a camera for a picture of the given width-to-height ratio. */
export function fitCamera(scene: Scene, aspect: number, options: CameraOptions = {}): Camera {
  return runStepsSync(fitCameraInSteps(scene, aspect, options));
}

export function* fitCameraInSteps(scene: Scene, aspect: number, options: CameraOptions): Steps<Camera> {
  const wanted = withSceneDefaults(scene, options);
  checkCameraOptions(wanted);
  if (!(aspect > 0 && aspect < Infinity))
    throw new ZbError('invalid-option', `The aspect must be above 0, not ${aspect}.`);
  if (!scene.instances.some(({ mesh }) => faceCount(mesh) > 0)) {
    throw new ZbError('empty-scene', 'The scene has nothing to draw.');
  }

  scene = measured(scene);
  const { eye, up = [0, 1, 0], azimuth, elevation } = wanted;
  const receding = (wanted.projection && RECEDING[wanted.projection]) ?? 0;
  const named = NAMED_VIEWS[wanted.view ?? (receding ? 'front' : 'three-point')];
  const target = wanted.target ?? (eye && (yield* centreOf(scene)));
  let rotation =
    eye && target
      ? towards(eye, target, up)
      : multiply(turned(named.rotation(), azimuth, elevation), quatToMatrix(quatBetween(up, [0, 1, 0])));
  if (
    !eye &&
    !wanted.view &&
    (azimuth ?? elevation) === undefined &&
    (yield* facesAwayFrom(scene, [rotation[2], rotation[6], rotation[10]]))
  ) {
    rotation = multiply(scaling([-1, 1, -1]), rotation);
  }

  return yield* isParallel(wanted)
    ? fitParallel(scene, aspect, rotation, receding, { ...wanted, target })
    : fitPerspective(scene, aspect, rotation, named.slant ?? [0, 0], wanted);
}

export function isParallel({ projection, orthoHeight, view, fov }: CameraOptions): boolean {
  if (projection) return projection !== 'perspective';
  return orthoHeight !== undefined || (fov === undefined && Boolean(view && NAMED_VIEWS[view].axonometric));
}

export function withSceneDefaults(scene: Scene, options: CameraOptions): CameraOptions {
  const given = Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
  // A height that the caller gives is the picture's.
  const frame = (options.fov ?? options.orthoHeight) === undefined ? {} : { frameAspect: undefined };
  return { up: scene.up, ...(placesCamera(options) ? {} : scene.camera), ...frame, ...given };
}

export function* centreOf(scene: Scene): Steps<Vec3> {
  const bounds = yield* boundsInSteps(scene);
  return bounds ? scaleVector(add(bounds.min, bounds.max), 0.5) : [0, 0, 0];
}

function towards(eye: Vec3, target: Vec3, up: Vec3): Mat4 {
  const sight = subtract(target, eye);
  if (length(sight) === 0) {
    throw new ZbError(
      'invalid-option',
      `The eye and the target are both at ${eye.join(',')}. Give a target to look at.`,
    );
  }
  return lookAt([0, 0, 0], sight, up);
}

function* fitPerspective(
  scene: Scene,
  aspect: number,
  rotation: Mat4,
  slant: Slant,
  options: CameraOptions,
): Steps<Camera> {
  const fov = options.fov ?? (options.eye ? PLACED_FOV : FRAMING_FOV);
  const height = Math.tan(radians(fov) / 2) * heightening(aspect, options);
  const half: HalfSize = [height * aspect, height];
  const eye =
    options.eye ?? toWorld(rotation, slant, yield* framePerspective(scene, sightAxes(rotation, slant), half, options));
  const view = translate(rotation, scaleVector(eye, -1));
  const project = ({ near, far }: DepthRange): Mat4 =>
    frustum({
      left: (slant[0] - half[0]) * near,
      right: (slant[0] + half[0]) * near,
      bottom: (slant[1] - half[1]) * near,
      top: (slant[1] + half[1]) * near,
      near,
      far,
    });
  return { view, projection: project(yield* fitClipPlanes(scene, view, project({ near: 1, far: 2 }), options)) };
}

function* fitParallel(
  scene: Scene,
  aspect: number,
  rotation: Mat4,
  receding: number,
  options: CameraOptions,
): Steps<Camera> {
  // Lines recede up and to the right when the line of sight runs down and to the left.
  const slant: Slant = [-receding * Math.SQRT1_2, -receding * Math.SQRT1_2];
  const axes = sightAxes(rotation, slant);
  const eye = options.eye ?? toWorld(rotation, slant, yield* frameParallel(scene, axes, options.target));
  const view = translate(rotation, scaleVector(eye, -1));

  // A placed eye looks straight at its target, so the slanted line of sight is hinged there.
  const hinge = options.eye && options.target ? options.target : eye;
  const given = options.orthoHeight && options.orthoHeight * heightening(aspect, options);
  const top = (given ?? (yield* parallelHeight(scene, axes, hinge, aspect, fillOf(options)))) / 2;
  const sides = { left: -top * aspect, right: top * aspect, bottom: -top, top };
  const picturePlane = dot(axes[2], subtract(hinge, eye));
  return {
    view,
    projection: oblique(
      { ...sides, ...(yield* fitClipPlanes(scene, view, undefined, options)), picturePlane },
      receding,
    ),
  };
}

function heightening(aspect: number, { frameAspect = aspect }: CameraOptions): number {
  return Math.max(frameAspect / aspect, 1);
}

function sightAxes(rotation: Mat4, [right, up]: Slant): SightAxes {
  const toWorld = transpose(rotation);
  return [
    transformDirection(toWorld, [1, 0, right]),
    transformDirection(toWorld, [0, 1, up]),
    transformDirection(toWorld, [0, 0, -1]),
  ];
}

function toWorld(rotation: Mat4, slant: Slant, [across, up, into]: Vec3): Vec3 {
  return transformDirection(transpose(rotation), [across + slant[0] * into, up + slant[1] * into, -into]);
}
