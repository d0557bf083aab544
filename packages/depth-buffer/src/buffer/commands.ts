// Turns what users pass into commands that are checked and complete, so that nothing is drawn by a call that fails.

import { createScene, ZbError, type Mesh } from '@zb/geometry';
import { checkChoice, checkObject, clipToScreen, isFiniteList, SUBPIXELS, type Placement } from '@zb/geometry/internal';
import { multiply, scaling, transformHomogeneous, transpose } from '@zb/math';
import { COMPARISONS, resolveFace, type Comparison, type ResolvedFace, type StencilState } from '@zb/stencil';
import { toStored } from '../format';
import type { ClearOptions, DrawState, FragmentColor, Rgba, Scissor, Triangles } from './options';
import type { Planes } from './planes';

/** Within the buffer. `right` and `bottom` are one past the last pixel. */
export interface Box {
  readonly left: number;
  readonly top: number;
  readonly right: number;
  readonly bottom: number;
}

export interface ClearCommand {
  readonly box: Box;
  /** The stored value. */
  readonly depth: number | undefined;
  readonly color: number | undefined;
  /** Its `reference` goes into the bits of its `writeMask`. */
  readonly stencil: ResolvedFace | undefined;
  readonly where: ResolvedFace | undefined;
  /** A byte for each pixel, 0 for those to spare. */
  readonly mask?: Uint8Array;
}

export interface DrawCommand {
  readonly mesh: Pick<Mesh, 'positions' | 'indices'>;
  readonly placement: Placement;
  readonly box: Box;
  readonly depthCompare: Comparison;
  readonly depthWrite: boolean;
  readonly constantBias: number;
  readonly slopeBias: number;
  /** By how the triangle runs on the screen. */
  readonly stencil: { readonly clockwise: ResolvedFace; readonly counterClockwise: ResolvedFace } | undefined;
  readonly color: number | FragmentColor | undefined;
}

function fail(message: string): never {
  throw new ZbError('invalid-option', message);
}

/** As a little-endian word, whose bytes are in RGBA order. */
export function packColor(color: Rgba): number {
  const byte = (value: number): number => Math.round(Math.min(Math.max(value, 0), 255));
  if (color?.length !== 4 || !Number.isFinite(color[0] + color[1] + color[2] + color[3])) {
    fail('A colour must be four numbers from 0 to 255: red, green, blue and alpha.');
  }
  return (byte(color[0]) | (byte(color[1]) << 8) | (byte(color[2]) << 16) | (byte(color[3]) << 24)) >>> 0;
}

export function needColor(planes: Planes): void {
  if (!planes.color) fail('This buffer has no colour. Create it with color: true.');
}

export function needStencil({ stencilBits }: Planes): 1 | 8 {
  return (
    stencilBits || fail('This buffer has no stencil. Create it with stencil: 1 or 8, or with a format that packs one.')
  );
}

export function faceOf(planes: Planes, state: StencilState, side: 'front' | 'back' = 'front'): ResolvedFace {
  return resolveFace(state, side, needStencil(planes));
}

function boxOf({ width, height }: Planes, scissor: Scissor = { x: 0, y: 0, width, height }): Box {
  checkObject('scissor', scissor);
  const { x, y } = scissor;
  if (![x, y, scissor.width, scissor.height].every(Number.isInteger) || scissor.width < 0 || scissor.height < 0) {
    fail('A scissor box must have whole numbers for x, y, width and height, and no negative size.');
  }
  const within = (value: number, side: number): number => Math.min(Math.max(value, 0), side);
  return {
    left: within(x, width),
    top: within(y, height),
    right: within(x + scissor.width, width),
    bottom: within(y + scissor.height, height),
  };
}

export function clearCommand(
  planes: Planes,
  { depth, stencil, color, stencilWriteMask, scissor, where }: ClearOptions,
): ClearCommand {
  if (depth !== undefined && !(depth >= 0 && depth <= 1))
    fail(`The depth to clear to must be from 0 to 1, not ${depth}.`);
  if (color !== undefined) needColor(planes);
  return {
    box: boxOf(planes, scissor),
    depth: depth === undefined ? undefined : toStored(planes.encoding, Math.fround(depth)),
    color: color === undefined ? undefined : packColor(color),
    stencil:
      stencil === undefined
        ? undefined
        : faceOf(planes, { reference: stencil, writeMask: stencilWriteMask, pass: 'replace' }),
    where: where && faceOf(planes, where),
  };
}

export function drawCommand(planes: Planes, triangles: Triangles, state: DrawState): DrawCommand {
  checkObject('The triangles', triangles);
  checkObject('The state', state);
  const { positions, indices } = triangles;
  const { width, height, encoding } = planes;
  const { transform, clipPlane = [0, 0, 0, 0], frontFace = 'ccw', cull = 'none', stencil, color } = state;
  const { depthCompare = encoding.direction === 'reversed' ? 'greater' : 'less', depthWrite = true } = state;
  const { depthBias = 0, depthBiasSlopeScale = 0 } = state;
  checkChoice('frontFace', frontFace, ['ccw', 'cw']);
  checkChoice('cull mode', cull, ['none', 'back', 'front']);
  checkChoice('depth comparison', depthCompare, COMPARISONS);
  if (transform && !isFiniteList(transform, 16)) fail('The transform must be 16 finite numbers, column-major.');
  if (!isFiniteList(clipPlane, 4)) fail('The clip plane must be four finite numbers: A, B, C and D.');
  if (!Number.isInteger(depthBias)) fail(`depthBias must be a whole number of steps, not ${depthBias}.`);
  if (!Number.isFinite(depthBiasSlopeScale)) fail('depthBiasSlopeScale must be a finite number.');
  if (color !== undefined) needColor(planes);

  if (positions?.length === undefined) fail('Give the triangles as { positions, indices }.');

  // Positions far from the origin are moved to it before they are narrowed. Pixels are not, so that seams stay closed.
  const given = transform || positions instanceof Float32Array ? positions : new Float32Array(positions);
  const [{ mesh, transform: moveBack }] = createScene([
    { name: 'triangles', mesh: { positions: given, indices } },
  ]).instances;
  const [clockwise, counterClockwise] =
    frontFace === 'cw' ? (['front', 'back'] as const) : (['back', 'front'] as const);
  return {
    mesh,
    placement: {
      toScreen: transform
        ? multiply(clipToScreen(width, height, encoding.direction), multiply(transform, moveBack))
        : scaling([SUBPIXELS, SUBPIXELS, 1]),
      clipPlane: transformHomogeneous(transpose(moveBack), clipPlane),
      culled: cull === 'none' ? 0 : cull === clockwise ? 1 : -1,
    },
    box: boxOf(planes, state.scissor),
    depthCompare,
    depthWrite,
    constantBias: depthBias,
    slopeBias: depthBiasSlopeScale,
    stencil: stencil && {
      clockwise: faceOf(planes, stencil, clockwise),
      counterClockwise: faceOf(planes, stencil, counterClockwise),
    },
    color: color === undefined || typeof color === 'function' ? color : packColor(color),
  };
}
