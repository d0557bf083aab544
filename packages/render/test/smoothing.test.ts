import { zBuffer } from '@zb/depth-buffer';
import { createScene, cylinder } from '@zb/geometry';
import { expect, test } from 'vitest';
import { render } from '../src';

test('a cylinder with no normals is round, has flat ends, and is the same on any threads', async () => {
  // Enough corners to be shared out, each with a vertex of its own.
  const { positions, indices } = cylinder(1, 2, 2000);
  const loose = Array.from(indices).flatMap((vertex) => [...positions.subarray(3 * vertex, 3 * vertex + 3)]);
  const scene = createScene([{ mesh: { positions: loose } }]);
  const options = {
    width: 60,
    height: 60,
    camera: { eye: [0, 4, 4], projection: 'orthographic' },
    outputs: ['normals'],
  };
  const [one, three] = await Promise.all(
    [1, 3].map((threads) => render(scene, { ...options, method: zBuffer({ threads }) })),
  );
  expect(three.normals.data).toEqual(one.normals.data);

  // The camera looks down at 45°, so this is each normal's part along the axis.
  const { data } = one.normals;
  const along = new Set();
  for (let i = 0; i < data.length; i += 3) {
    if (data[i + 2]) along.add(Math.abs((data[i + 1] + data[i + 2]) * Math.SQRT1_2).toFixed(3));
  }
  expect([...along].sort()).toEqual(['0.000', '1.000']);
});
