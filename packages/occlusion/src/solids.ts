import type { Mesh } from '@zb/geometry';
import { weld } from '@zb/geometry/internal';

type Triangles = Pick<Mesh, 'positions' | 'indices'>;

/** What lets an occluder be drawn with less work. */
export interface Solid {
  readonly isBox: boolean;
  /** The faces of a closed mesh that add nothing from outside: 1 for back faces, −1 for front faces, 0 for none. */
  readonly innerFaces: number;
}

const AXES = [0, 1, 2];

export function solidOf(mesh: Triangles): Solid {
  return isBox(mesh)
    ? { isBox: true, innerFaces: 0 }
    : { isBox: false, innerFaces: isClosed(mesh) ? volumeSign(mesh) : 0 };
}

/** Whether as many edges run from each vertex to another as back. A mistake would only leave some things uncovered. */
function isClosed({ positions, indices }: Triangles): boolean {
  const welded = weld(positions);
  const hashOf = (from: number, to: number): number => {
    const mixed = Math.imul(Math.imul(from, 0x9e3779b1) ^ to, 0x85ebca6b);
    return Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35);
  };
  let balance = 0;
  for (let corner = 0; corner < indices.length; corner++) {
    const [from, to] = [welded[indices[corner]], welded[indices[corner % 3 === 2 ? corner - 2 : corner + 1]]];
    balance = (balance + hashOf(from, to) - hashOf(to, from)) | 0;
  }
  return balance === 0;
}

function volumeSign({ positions: p, indices }: Triangles): number {
  let volume = 0;
  for (let first = 0; first < indices.length; first += 3) {
    const [a, b, c] = [3 * indices[first], 3 * indices[first + 1], 3 * indices[first + 2]];
    for (const x of AXES) {
      const [y, z] = [(x + 1) % 3, (x + 2) % 3];
      volume += p[a + x] * (p[b + y] * p[c + z] - p[b + z] * p[c + y]);
    }
  }
  return Math.sign(volume);
}

/** Whether a mesh is just the twelve triangles of its own bounding box, counter-clockwise from outside. */
function isBox({ positions, indices }: Triangles): boolean {
  if (indices.length !== 36) return false;
  // Each corner's 0 or 1 along each axis, or NaN if it lies between.
  const [xs, ys, zs] = AXES.map((axis) => {
    const values = Array.from(indices, (vertex) => positions[3 * vertex + axis]);
    const [least, greatest] = [Math.min(...values), Math.max(...values)];
    return values.map((value) => (value === least ? 0 : value === greatest ? 1 : NaN));
  });
  const along = [xs, ys, zs];

  // A face is whole if it has two triangles, and they lack opposite corners.
  const faces = new Map<number, number[]>();
  for (let first = 0; first < 36; first += 3) {
    const corners = along.map((sides) => sides.slice(first, first + 3));
    const axis = corners.findIndex(([a, b, c]) => a === b && b === c);
    if (axis < 0) return false;
    const [[side], u, v] = AXES.map((i) => corners[(axis + i) % 3]);
    if ((u[1] - u[0]) * (v[2] - v[0]) - (v[1] - v[0]) * (u[2] - u[0]) !== 2 * side - 1) return false;
    const lacking = 6 - AXES.reduce((sum, i) => sum + u[i] + 2 * v[i], 0);
    faces.set(2 * axis + side, [...(faces.get(2 * axis + side) ?? []), lacking]);
  }
  return [...faces.values()].every((lacking) => lacking.length === 2 && lacking[0] + lacking[1] === 3);
}
