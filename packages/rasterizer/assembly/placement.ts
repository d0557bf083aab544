// Repeats `forEachPlacement` of @zb/geometry operation for operation, since a scene may have many thousands of instances.

import {
  INSTANCE_KIND,
  INSTANCE_TRANSFORM,
  PLACEMENT_CLIP_PLANE,
  PLACEMENT_CULLED,
  PLACEMENT_TO_SCREEN,
  VIEW_CLIP_PLANE,
  VIEW_CULLED,
  VIEW_TO_SCREEN,
} from '../src/layout';

/** Two rows of a matrix times a column of another. */
export function product(rows: usize, column: usize): v128 {
  let sum = f64x2.mul(v128.load(rows), v128.load64_splat(column));
  sum = f64x2.add(sum, f64x2.mul(v128.load(rows, 32), v128.load64_splat(column + 8)));
  sum = f64x2.add(sum, f64x2.mul(v128.load(rows, 64), v128.load64_splat(column + 16)));
  return f64x2.add(sum, f64x2.mul(v128.load(rows, 96), v128.load64_splat(column + 24)));
}

export function place(placement: usize, instance: usize, view: usize): void {
  const plane = view + VIEW_CLIP_PLANE;
  for (let i = 0; i < 4; i++) {
    const column = instance + INSTANCE_TRANSFORM + i * 32;
    v128.store(placement + i * 32, product(view + VIEW_TO_SCREEN, column), PLACEMENT_TO_SCREEN);
    v128.store(placement + i * 32, product(view + VIEW_TO_SCREEN + 16, column), PLACEMENT_TO_SCREEN + 16);
    const along =
      load<f64>(plane) * load<f64>(column) +
      load<f64>(plane, 8) * load<f64>(column, 8) +
      load<f64>(plane, 16) * load<f64>(column, 16);
    store<f64>(placement + i * 8, i < 3 ? along : along + load<f64>(plane, 24), PLACEMENT_CLIP_PLANE);
  }
  const kind = i32(load<f64>(instance, INSTANCE_KIND));
  store<i32>(placement, i32(load<f64>(view + 8 * kind, VIEW_CULLED)), PLACEMENT_CULLED);
}
