import {
  identity,
  invert,
  multiply,
  quatToMatrix,
  radians,
  rotation,
  scaling,
  translation,
  type Mat4,
  type Vec3,
} from '@zb/math';
import { quatAt, type Keys, type Prim } from './prim';

const RESET = '!resetXformStack!';
const INVERT = '!invert!';

/** The operations that place a prim, the outermost first. */
export class TransformOps {
  /** Whether it ignores its ancestors'. */
  readonly resets: boolean;
  private readonly names: string[];

  constructor(private readonly prim: Prim) {
    const order = prim.texts('xformOpOrder') ?? [];
    this.resets = order.includes(RESET);
    this.names = order.slice(order.lastIndexOf(RESET) + 1);
  }

  get keys(): Keys[] {
    return this.names.flatMap((name) => this.prim.keys(name.replace(INVERT, '')));
  }

  matrix(timeCode?: number): Mat4 {
    return this.names.reduce((product: Mat4, name) => {
      const values = this.prim.numbers(name.replace(INVERT, ''), timeCode);
      if (!values) return product;
      const matrix = matrixOf(name.split(':')[1] ?? '', values);
      return multiply(product, name.startsWith(INVERT) ? invert(matrix) : matrix);
    }, identity());
  }
}

/** USD's matrices are by rows and act on rows, which comes to our order. */
export function matrixAt(values: ArrayLike<number>, index: number): Mat4 {
  return identity().map((standard, i) => (i % 4 === 3 ? standard : values[16 * index + i]));
}

export function vectorAt(values: ArrayLike<number>, index: number): Vec3 {
  return [values[3 * index], values[3 * index + 1], values[3 * index + 2]];
}

function matrixOf(operation: string, values: ArrayLike<number>): Mat4 {
  const [, kind, axes] = /^(translate|scale|rotate)([XYZ]{0,3})$/.exec(operation) ?? [];
  if (!kind) return operation === 'orient' ? quatToMatrix(quatAt(values, 0)) : matrixAt(values, 0);
  const along = (axis: string, amount: number, others: number): Vec3 => [
    axis === 'X' ? amount : others,
    axis === 'Y' ? amount : others,
    axis === 'Z' ? amount : others,
  ];
  if (kind === 'translate') return translation(axes ? along(axes, values[0], 0) : vectorAt(values, 0));
  if (kind === 'scale') return scaling(axes ? along(axes, values[0], 1) : vectorAt(values, 0));
  // The angles are always those about x, y and z, and the first axis that is named turns first.
  const angleAbout = (axis: string): number => radians(values[axes.length === 1 ? 0 : 'XYZ'.indexOf(axis)]);
  return [...axes].reduce(
    (inner: Mat4, axis) => multiply(rotation(along(axis, 1, 0), angleAbout(axis)), inner),
    identity(),
  );
}
