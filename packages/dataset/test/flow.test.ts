import { createScene, project, unproject } from '@zb/geometry';
import { cross, dot, multiply, rotation, subtract, transformPoint, translation } from '@zb/math';
import { expect, test } from 'vitest';
import { opticalFlow } from '../src';
import { draw, lens, pile, width } from './scenes';

const centreOf = (pixel) => [(pixel % width) + 0.5, Math.floor(pixel / width) + 0.5];

/** Tries every triangle: whether one lies between the eye and a point. */
function hiderOf({ instances }, eye) {
  const triangles = instances.flatMap(({ mesh: { positions, indices }, transform }) => {
    const corners = Array.from(indices, (i) =>
      subtract(transformPoint(transform, [...positions.subarray(3 * i, 3 * i + 3)]), eye),
    );
    return Array.from({ length: corners.length / 3 }, (_, i) => {
      const [a, b, c] = corners.slice(3 * i, 3 * i + 3);
      return { sides: [cross(a, b), cross(b, c), cross(c, a)], volume: dot(a, cross(b, c)) };
    });
  });
  return (point) => {
    const ray = subtract(point, eye);
    return triangles.some(({ sides, volume }) => {
      const [u, v, w] = [dot(sides[0], ray) / volume, dot(sides[1], ray) / volume, dot(sides[2], ray) / volume];
      return u >= 0 && v >= 0 && w >= 0 && u + v + w > 1.001;
    });
  };
}

test.each([undefined, { model: 'opencv', k1: -0.2, p2: 0.01 }])(
  'flow follows the camera and the objects: %o',
  async (distortion) => {
    const motion = multiply(translation([0.5, 0.1, 0]), rotation([0, 1, 0], 0.4));
    const instances = pile.instances.map((it) =>
      it.object === 2 ? { ...it, transform: multiply(motion, it.transform) } : it,
    );
    const [moved, eye] = [{ ...pile, instances }, [1.6, 0.9, 5.6]];
    const [from, to] = [await draw(pile, lens(undefined, distortion)), await draw(moved, lens(eye, distortion))];
    const { flow, occluded } = opticalFlow(from, to);

    const isHidden = hiderOf(moved, eye);
    const counts = { seen: 0, hidden: 0, wrong: 0 };
    for (let pixel = 0; pixel < occluded.data.length; pixel += 11) {
      const [x, y] = centreOf(pixel);
      const shift = [...flow.data.subarray(2 * pixel, 2 * pixel + 2)];
      if (!from.faces.data[pixel]) {
        expect([...shift, occluded.data[pixel]]).toEqual([0, 0, 0]);
        continue;
      }
      const still = unproject(from.view, [x, y, from.depth.data[pixel]]);
      const point = from.objects.data[pixel] === 2 ? transformPoint(motion, still) : still;
      const [u, v] = project(to.view, point);
      expect(Math.hypot(x + shift[0] - u, y + shift[1] - v)).toBeLessThan(1e-3);
      const hidden = u < 0 || u >= width || v < 0 || isHidden(point);
      counts[hidden ? 'hidden' : 'seen']++;
      if (hidden !== occluded.data[pixel] > 0) counts.wrong++;
    }
    // A point within half a pixel of an outline may fall on either side of it.
    expect(counts.wrong).toBeLessThan(0.04 * (counts.seen + counts.hidden));
    expect(counts.hidden).toBeGreaterThan(3 * counts.wrong);
  },
);

test('flow follows a mesh that changes shape', async () => {
  const sheet = (stretch) => createScene([{ mesh: { positions: [0, -1, 0, stretch, -1, 0, 0, 1, 0] } }]);
  const [from, to] = [await draw(sheet(1)), await draw(sheet(2))];
  const { flow } = opticalFlow(from, to);
  const seen = [...from.faces.data.keys()].filter((pixel) => from.faces.data[pixel]);
  expect(seen.length).toBeGreaterThan(400);
  for (const pixel of seen) {
    const [x, y, z] = unproject(from.view, [...centreOf(pixel), from.depth.data[pixel]]);
    expect(centreOf(pixel)[0] + flow.data[2 * pixel]).toBeCloseTo(project(to.view, [2 * x, y, z])[0], 2);
  }
});
