import type { View, Visibility } from '@zb/geometry';
import {
  add,
  length,
  lookAt,
  normalize,
  orthographic,
  perspective,
  radians,
  scaleVector,
  subtract,
  translate,
  multiply,
  identity,
  type Mat4,
  type Vec3,
} from '@zb/math';
import type { Arena } from '@zb/runtime';
import { ShadowMap } from '../generated/structs';
import type { Kernel } from '../kernel';
import { ROWS_IN_A_PIECE, SHADOW_TAPS } from '../layout';
import { spaceToPicture, type ShadingSpace } from '../space';
import { storeMatrix, writeStruct } from '../structs';
import type { LightSource } from './lighting';

/** Empty texels round a distant light's map, which stand for all that lies outside it. */
const BORDER = 2;

/** A wider light is shadowed as one of this radius: one map says too little of what is seen from its rim. */
const MAX_RADIUS = radians(25);

/** In texels. A broad light's shadow is known only at the probes, so it must be soft enough for them. */
const MIN_BROAD_RADIUS = 2;

/** A lamp whose light needs a wider map than this gets a cube of six. */
const MAX_HALF_ANGLE = radians(60);
const NEAR = 1e-3;

const CUBE: readonly Vec3[] = [
  [1, 0, 0],
  [-1, 0, 0],
  [0, 1, 0],
  [0, -1, 0],
  [0, 0, 1],
  [0, 0, -1],
];

export type ShadowView = Pick<View, 'camera' | 'width' | 'height'>;

/** The views from a light whose depths make its shadows. `size` is the most texels a side. */
export function shadowViews(light: LightSource, space: ShadingSpace, size: number): ShadowView[] {
  const { position, direction, cone } = light;
  if (!position) return [parallelView(direction, space, size)];
  const toCentre = subtract(space.centre, position);
  const distance = length(toCentre);
  const [near, far] = [
    Math.max(0.99 * (distance - space.radius), NEAR * space.radius),
    1.01 * (distance + space.radius),
  ];
  const view = (along: Vec3, halfAngle: number, side: number): ShadowView => {
    const fovY = 2 * Math.atan(Math.tan(halfAngle) * (1 + (4 * BORDER) / side));
    const camera = {
      view: lookingFrom(position, scaleVector(along, -1)),
      projection: perspective({ fovY, aspect: 1, near, far }),
    };
    return { camera, width: side, height: side };
  };
  const spanned = distance > space.radius ? Math.asin(space.radius / distance) : Math.PI;
  if (cone && cone[1] < Math.min(spanned, MAX_HALF_ANGLE))
    return [view(scaleVector(direction, -1), Math.max(cone[1], 1e-3), size)];
  if (spanned < MAX_HALF_ANGLE) return [view(normalize(toCentre), spanned, size)];
  return CUBE.map((along) => view(along, Math.PI / 4, size / 2));
}

function lookingFrom(eye: Vec3, back: Vec3): Mat4 {
  return translate(
    lookAt(back, [0, 0, 0], Math.abs(back[1]) < 0.9 ? [0, 1, 0] : [1, 0, 0]).fill(0, 12, 15),
    scaleVector(eye, -1),
  );
}

function parallelView(
  direction: Vec3,
  { bounds: { min, max }, centre, radius }: ShadingSpace,
  size: number,
): ShadowView {
  const view = lookingFrom(add(centre, scaleVector(direction, 1.02 * radius)), direction);
  const half = scaleVector(subtract(max, min), 0.5);
  const [wide, high] = [0, 1].map((row) =>
    half.reduce((sum, side, axis) => sum + side * Math.abs(view[4 * axis + row]), 0),
  );
  const texel = (2 * Math.max(wide, high, 1e-3 * radius)) / (size - 2 * BORDER);
  const [width, height] = [wide, high].map((side) => 4 * Math.ceil((side / texel + BORDER) / 2 - 1e-6));
  const [right, top] = [(width * texel) / 2, (height * texel) / 2];
  return {
    camera: {
      view,
      projection: orthographic({ left: -right, right, bottom: -top, top, near: 0.01 * radius, far: 2.1 * radius }),
    },
    width,
    height,
  };
}

export interface StoredShadow {
  readonly address: number;
  readonly count: number;
}

/** `solve` gives what a view sees. */
export async function storeShadow(
  arena: Arena,
  kernel: Kernel,
  space: ShadingSpace,
  light: LightSource,
  views: readonly ShadowView[],
  solve: (view: ShadowView) => Promise<Visibility>,
  { bias, filter, signal }: { readonly bias: number; readonly filter: boolean; readonly signal?: AbortSignal },
): Promise<StoredShadow> {
  const { device } = kernel;
  const address = arena.allocate(views.length * ShadowMap.bytes);
  const [searchTaps, filterTaps] = [spiral(2.2), spiral(0.5)].map((taps) => arena.store(taps));
  for (const [i, view] of views.entries()) {
    const { width, height, camera } = view;
    const map = address + i * ShadowMap.bytes;
    // A texel's centre is at a whole number.
    const toMap = multiply(translate(identity(), [-0.5, -0.5, 0]), spaceToPicture(view, space));
    writeStruct(arena.heap, ShadowMap, map, {
      toMap: storeMatrix(arena, toMap),
      depths: arena.reserve(4 * width * height),
      width,
      height,
      texel: 2 / width / camera.projection[0] / (light.position ? 1 : space.radius),
      spread: Math.tan(Math.min(light.radius, MAX_RADIUS)),
      minRadius: light.isBroad ? MIN_BROAD_RADIUS : 0,
      bias,
      isFiltered: Number(filter),
      searchTaps,
      filterTaps,
    });
    const { depth } = await solve(view);
    try {
      await kernel.run(
        'convertShadowMap',
        height / ROWS_IN_A_PIECE,
        [map, device.retain(depth), 1 / space.radius],
        signal,
      );
    } finally {
      device.release(depth);
    }
  }
  return { address, count: views.length };
}

/** A sunflower spiral in the unit disc, as groups of four x, y and radii. The radius grows by a power. */
function spiral(power: number): Float32Array {
  const taps = new Float32Array(4 * SHADOW_TAPS);
  for (let tap = 0; tap < SHADOW_TAPS; tap++) {
    const [radius, angle] = [((tap + 0.5) / SHADOW_TAPS) ** power, tap * Math.PI * (3 - Math.sqrt(5))];
    [radius * Math.cos(angle), radius * Math.sin(angle), radius].forEach(
      (value, row) => (taps[4 * (tap & ~3) + 4 * row + (tap & 3)] = value),
    );
  }
  return taps;
}
