import { expect, test } from 'vitest';
import { readModel } from '../src';

const SIDE = 300;

/** A grid's triangles, taken every `stride` in a ring, so that a large stride puts neighbours far apart in the file. */
function gridCorners(stride) {
  const count = 2 * SIDE * SIDE;
  const corners = new Float32Array(9 * count);
  for (let i = 0; i < count; i++) {
    const triangle = (i * stride) % count;
    const [x, y, half] = [(triangle >> 1) % SIDE, Math.floor(triangle / 2 / SIDE), triangle & 1];
    corners.set([x, y, 0, x + 1, y + half, 0, x + 1 - half, y + 1, 0], 9 * i);
  }
  return corners;
}

test.each([
  [1, 5.8],
  [77_777, 2.5],
])('a binary STL keeps every corner at a stride of %i, and %f of them share a vertex', async (stride, sharing) => {
  const corners = gridCorners(stride);
  const bytes = Buffer.alloc(84 + (50 * corners.length) / 9);
  bytes.writeUInt32LE(corners.length / 9, 80);
  corners.forEach((value, i) => bytes.writeFloatLE(value, 96 + 50 * Math.floor(i / 9) + 4 * (i % 9)));
  const { positions, indices } = (await readModel(bytes, { name: 'grid.stl' })).scene.instances[0].mesh;
  expect(corners.every((value, i) => value === positions[3 * indices[Math.floor(i / 3)] + (i % 3)])).toBe(true);
  expect(positions.length / 3).toBeLessThan(indices.length / sharing);
});
