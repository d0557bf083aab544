import {
  add,
  cross,
  dot,
  identity,
  length,
  multiply,
  radians,
  rotation,
  scaleVector,
  scaling,
  subtract,
  translation,
  transpose,
  type Mat4,
  type Vec3,
} from '@zb/math';
import type { Document, Element } from './document';

const SIZES = new Map(Object.entries({ matrix: 16, translate: 3, rotate: 4, scale: 3, lookat: 9, skew: 7 }));

/** One of the transforms that a node lists. */
export interface Step {
  readonly element: Element;
  readonly values: readonly number[];
}

export function stepsOf(document: Document, node: Element): Step[] {
  return node.children.flatMap((element) => {
    const size = SIZES.get(element.name);
    if (size === undefined) return [];
    const values = document.fewNumbers(element);
    if (values.length < size)
      document.fail(element, `expected ${size} numbers for <${element.name}>, but found ${values.length}`);
    return { element, values };
  });
}

export function productOf(steps: readonly Step[]): Mat4 {
  return steps.reduce((product, step) => multiply(product, matrixOf(step)), identity());
}

function matrixOf({ element: { name }, values }: Step): Mat4 {
  const vector = (at: number): Vec3 => [values[at], values[at + 1], values[at + 2]];
  if (name === 'matrix') return affine(values);
  if (name === 'translate') return translation(vector(0));
  if (name === 'scale') return scaling(vector(0));
  if (name === 'rotate') return length(vector(0)) > 0 ? rotation(vector(0), radians(values[3])) : identity();
  return name === 'lookat'
    ? placedToLook(vector(0), vector(3), vector(6))
    : skew(radians(values[0]), vector(1), vector(4));
}

/** From sixteen numbers, row by row. */
export function affine(rows: ArrayLike<number>): Mat4 {
  return transpose([...Array.from({ length: 12 }, (_, i) => rows[i]), 0, 0, 0, 1]);
}

function unit(vector: Vec3): Vec3 {
  return scaleVector(vector, 1 / (length(vector) || 1));
}

function placedToLook(eye: Vec3, target: Vec3, up: Vec3): Mat4 {
  const back = unit(subtract(eye, target));
  const right = unit(cross(up, back));
  return [...right, 0, ...cross(back, right), 0, ...back, 0, ...eye, 1];
}

/** RenderMan's: it shifts along `along`, by as much as turns `turned` through the angle. */
function skew(angle: number, turned: Vec3, along: Vec3): Mat4 {
  const shift = unit(along);
  const across = unit(subtract(turned, scaleVector(shift, dot(turned, shift))));
  const before = Math.atan2(dot(turned, shift), dot(turned, across));
  const amount = Math.tan(before + angle) - Math.tan(before);
  const column = (axis: Vec3): number[] => [...add(axis, scaleVector(shift, amount * dot(axis, across))), 0];
  return [...column([1, 0, 0]), ...column([0, 1, 0]), ...column([0, 0, 1]), 0, 0, 0, 1];
}
