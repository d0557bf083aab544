import { isFiniteList } from '../camera/view';
import { ZbError } from '../error';
import type { Mesh } from '../scene/scene';
import { surface } from './surfaces';

/** Evenly spaced places on the ground: columns run along X, and rows along Z. */
export interface GridLayout {
  readonly columns: number;
  readonly rows: number;
  /** Of the first column and the last. Default: 0 and `columns` − 1. */
  readonly x?: readonly [first: number, last: number];
  /** Of the first row and the last. Default: 0 and `rows` − 1. */
  readonly z?: readonly [first: number, last: number];
}

/** A surface y = f(x, z), known at the places of a grid. */
export interface HeightGrid extends GridLayout {
  /** Row after row. NaN is a hole. */
  readonly heights: ArrayLike<number>;
}

/** Gives the x of a column and the z of a row, once the layout is checked. */
function placesOf({ columns, rows, x = [0, columns - 1], z = [0, rows - 1] }: GridLayout): {
  xOf: (column: number) => number;
  zOf: (row: number) => number;
} {
  if (![columns, rows].every((count) => Number.isInteger(count) && count >= 2)) {
    throw new ZbError('invalid-scene', `A height grid needs at least 2 columns and 2 rows, not ${columns}×${rows}.`);
  }
  if (![x, z].every((range) => isFiniteList(range, 2) && range[0] < range[1])) {
    throw new ZbError('invalid-scene', "A height grid's x and z must each be two finite numbers, the lower first.");
  }
  return {
    xOf: (column) => x[0] + ((x[1] - x[0]) * column) / (columns - 1),
    zOf: (row) => z[0] + ((z[1] - z[0]) * row) / (rows - 1),
  };
}

export function sampleHeights(layout: GridLayout, heightAt: (x: number, z: number) => number): HeightGrid {
  const { xOf, zOf } = placesOf(layout);
  const { columns, rows } = layout;
  const heights = new Float64Array(columns * rows).map((_, i) =>
    heightAt(xOf(i % columns), zOf(Math.floor(i / columns))),
  );
  return { ...layout, heights };
}

/** x, y, z for each place of a grid, row after row. */
export function heightPoints(grid: HeightGrid): Float64Array {
  const { xOf, zOf } = placesOf(grid);
  const { columns, rows, heights } = grid;
  if (heights.length !== columns * rows) {
    throw new ZbError(
      'invalid-scene',
      `A ${columns}×${rows} grid needs ${columns * rows} heights, not ${heights.length}.`,
    );
  }
  const points = new Float64Array(heights.length * 3);
  for (let row = 0, i = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++, i++) {
      if (!Number.isFinite(heights[i]) && !Number.isNaN(heights[i])) {
        throw new ZbError('invalid-scene', `The height at x = ${xOf(column)}, z = ${zOf(row)} is ${heights[i]}.`);
      }
      points[i * 3] = xOf(column);
      points[i * 3 + 1] = heights[i];
      points[i * 3 + 2] = zOf(row);
    }
  }
  return points;
}

/** Two triangles for each cell, facing +Y. Those with a corner at a hole are left out. */
export function heightMesh(grid: HeightGrid): Mesh {
  const points = heightPoints(grid);
  const [columns, rows] = [grid.columns - 1, grid.rows - 1];
  // Seen from above with X to the right, Z runs downwards, against v.
  const mesh = surface({ columns, rows }, (u, v) => {
    const at = 3 * (Math.round((1 - v) * rows) * grid.columns + Math.round(u * columns));
    return [points[at], points[at + 1], points[at + 2]];
  });
  const { positions, indices } = mesh;
  const isHole = (vertex: number): boolean => Number.isNaN(positions[3 * vertex + 1]);
  if (!positions.some(Number.isNaN)) return mesh;
  const whole = indices.filter((_, i) => ![0, 1, 2].some((corner) => isHole(indices[i - (i % 3) + corner])));
  return { positions: positions.map((value) => value || 0), indices: whole };
}
