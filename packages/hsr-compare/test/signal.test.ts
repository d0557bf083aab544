import { createScene, fitCamera } from '@zb/geometry';
import { expect, test } from 'vitest';
import { createMethod, METHOD_NAMES } from '../src';

// Large triangles that cross, so that no method can pass over many.
const positions = Array.from({ length: 9 * 150 }, (_, i) =>
  i % 3 === 2 ? Math.sin(i * i) : [-9, -9, 0, 9, -9, 0, 0, 9][i % 9],
);
const scene = createScene([{ mesh: { positions } }]);
const view = { camera: fitCamera(scene, 1, { eye: [0, 0, 4], target: [0, 0, 0] }), width: 2000, height: 2000 };

// The tuned Z-buffer is too quick for this scene, and has a test of its own.
test.each(METHOD_NAMES.filter((name) => name !== 'zbuffer'))(
  'a signal stops %s in the middle of its work',
  async (name) => {
    const signal = AbortSignal.timeout(1);
    const work = async () => (await createMethod(name).prepare(scene, { signal })).solve(view, { signal });
    // A timer cannot fire unless the method lets the event loop turn.
    expect(
      await work().then(
        () => 'done',
        ({ name }) => name,
      ),
    ).toBe('TimeoutError');
  },
);
