import { inPieces, type Steps } from '@zb/geometry/internal';
import { creaseCosine } from '../edges/creases';
import { cornerAfter } from '../model/half-edges';
import type { Shape } from '../model/shape';

/** x, y, z for each corner, of any length: the sum of the faces about its vertex that no crease parts from its own, by area. */
export function* cornerNormals(
  { faceCount, corners, rings, planes, points }: Shape,
  crease: number,
): Steps<Float32Array> {
  const limit = creaseCosine(crease);
  const parents = new Uint32Array(faceCount * 3).map((_, corner) => corner);
  const fanOf = (corner: number): number => {
    while (parents[corner] !== corner) corner = parents[corner] = parents[parents[corner]];
    return corner;
  };
  yield* inPieces(parents.length, (start, end) => {
    for (let half = start; half < end; half++) {
      const twin = rings[half];
      const [a, b] = [4 * Math.floor(half / 3), 4 * Math.floor(twin / 3)];
      const bend = planes[a] * planes[b] + planes[a + 1] * planes[b + 1] + planes[a + 2] * planes[b + 2];
      if (corners[twin] !== corners[half] && bend >= limit) parents[fanOf(half)] = fanOf(cornerAfter(twin, 1));
    }
  });

  const normals = new Float32Array(faceCount * 9);
  const side = (face: number, corner: number, axis: number): number =>
    points[corners[face * 3 + corner] * 3 + (axis % 3)] - points[corners[face * 3] * 3 + (axis % 3)];
  yield* inPieces(faceCount, (start, end) => {
    for (let face = start; face < end; face++) {
      for (let axis = 0; axis < 3; axis++) {
        const area =
          side(face, 1, axis + 1) * side(face, 2, axis + 2) - side(face, 1, axis + 2) * side(face, 2, axis + 1);
        for (let corner = face * 3; corner < face * 3 + 3; corner++) normals[fanOf(corner) * 3 + axis] += area;
      }
    }
  });
  yield* inPieces(parents.length, (start, end) => {
    for (let i = start * 3; i < end * 3; i++) normals[i] = normals[fanOf(Math.floor(i / 3)) * 3 + (i % 3)];
  });
  return normals;
}
