import { transformPoint, translation } from '@zb/math';
import { describe, expect, it } from 'vitest';
import { box, createClip, createScene, isRigid, normalizeScene, poseScene, sceneBounds } from '../src';
import { Stage } from '../src/internal';

const TRIANGLE = Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0);
const aboutZ = (degrees) => [0, 0, Math.sin((degrees * Math.PI) / 360), Math.cos((degrees * Math.PI) / 360)];
const near = (values) => values.map((value) => expect.closeTo(value, 5));

const track = (node, path, times, values, interpolation) => ({
  node,
  path,
  times: Float32Array.from(times),
  values: Float32Array.from(values.flat()),
  interpolation,
});

function animated(tracks, { nodes = [{}], parts = [{ binding: { node: 0 } }], rig, ...more } = {}) {
  const seconds = Math.max(...tracks.map(({ times }) => times.at(-1)));
  return createScene(
    parts.map((part) => ({ mesh: { positions: TRIANGLE }, ...part })),
    { rig: { nodes, ...rig }, animations: [{ name: 'Walk', seconds, tracks }], ...more },
  );
}

function vertexAt(scene, time, vertex = 1, instance = 0) {
  const { mesh, transform } = poseScene(scene, { time }).instances[instance];
  return transformPoint(transform, [...mesh.positions.subarray(3 * vertex, 3 * vertex + 3)]);
}

describe('tracks', () => {
  const slide = (interpolation) => animated([track(0, 'translation', [0.1, 0.5], [0, 0, 2, 0, 0, 6], interpolation)]);

  it('hold before the first key and after the last, and step or run straight between', () => {
    const heights = (scene) => [0, 0.1, 0.2, 0.5, 9].map((time) => vertexAt(scene, time)[2]);
    expect(heights(slide())).toEqual(near([2, 2, 3, 6, 6]));
    expect(heights(slide('step'))).toEqual([2, 2, 2, 6, 6]);
  });

  it('step at the very time of a key that float32 rounds up', () => {
    const scene = animated([track(0, 'translation', [0, 0.1], [0, 0, 0, 0, 0, 1], 'step')]);
    expect(vertexAt(scene, 0.1)[2]).toBe(1);
  });

  it('turn at a steady rate, the short way round', () => {
    const scene = animated([track(0, 'rotation', [0, 4], [aboutZ(0), aboutZ(120).map((value) => -value)])]);
    expect(vertexAt(scene, 1)).toEqual(near([Math.sqrt(3) / 2, 0.5, 0]));
  });

  it('follow a cubic exactly, with tangents per second', () => {
    const keyAt = (t) => [0, 0, 3 * t * t, 0, 0, t ** 3, 0, 0, 3 * t * t];
    const scene = animated([track(0, 'translation', [1, 3, 4], [1, 3, 4].map(keyAt), 'cubic')]);
    expect([0, 1.5, 2.75, 3.5, 5].map((time) => vertexAt(scene, time)[2])).toEqual(
      near([1, 1.5, 2.75, 3.5, 4].map((t) => t ** 3)),
    );
  });

  it('keep a cubic rotation a rotation', () => {
    const flat = [0, 0, 0, 0];
    const scene = animated([track(0, 'rotation', [0, 1], [flat, aboutZ(0), flat, flat, aboutZ(180), flat], 'cubic')]);
    expect(vertexAt(scene, 0.5)).toEqual(near([0, 1, 0]));
  });
});

describe('a pose', () => {
  const turn = track(1, 'rotation', [0, 1], [aboutZ(0), aboutZ(90)]);
  const nodes = [{ parent: 1, translation: [2, 0, 0] }, { matrix: translation([0, 0, 5]) }, {}];

  it('moves what hangs from a node, shares the rest, and is a still', () => {
    const scene = animated([turn], { nodes, parts: [{ binding: { node: 0 } }, { binding: { node: 2 } }] });
    const posed = poseScene(scene, { animation: 'walk', time: 1 });
    expect(vertexAt(scene, 1)).toEqual(near([0, 3, 5]));
    expect(posed.instances[0].mesh).toBe(scene.instances[0].mesh);
    expect(posed.instances[1]).toBe(scene.instances[1]);
    expect([isRigid(scene), posed.animations]).toEqual([true, undefined]);
    expect(poseScene(structuredClone(scene), { time: 1 })).toEqual(posed);
  });

  it('carries lights and cameras', () => {
    const camera = { eye: [2, 0, 5], fov: 40 };
    const more = { lights: [{ type: 'spot' }], cameras: [{ name: 'a', camera }], camera };
    const scene = animated([turn], { nodes, rig: { lights: [0], cameras: [0] }, ...more });
    const posed = poseScene(scene, { time: 1 });
    expect(posed.lights[0]).toMatchObject({ position: near([0, 2, 5]), direction: near([0, 0, -1]) });
    expect(posed.camera).toEqual({ eye: near([0, 2, 5]), target: near([0, 2, 4]), up: near([-1, 0, 0]), fov: 40 });
    expect(isRigid(scene)).toBe(false);
  });

  it('follows a mesh that was recentred, and a scene that was normalized', () => {
    const positions = Array.from(TRIANGLE, (value) => value + 1e9);
    const slide = track(0, 'translation', [0, 1], [0, 0, 0, 0, 0, 2]);
    const far = animated([slide], { parts: [{ mesh: { positions }, binding: { node: 0 } }] });
    expect(vertexAt(far, 1)).toEqual([1e9 + 1, 1e9, 1e9 + 2]);
    expect(vertexAt(normalizeScene(far).scene, 1)).toEqual([0.5, -0.5, 2]);
  });

  it('morphs first and skins after, far from the origin too', () => {
    const deformer = {
      positions: TRIANGLE,
      targets: [{ positions: Float32Array.of(0, 0, 0, 2, 0, 0, 0, 0, 0) }],
      influences: [
        {
          joints: Uint16Array.of(0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0),
          weights: Float32Array.of(1, 0, 0, 0, 1, 1, 0, 0, 1, 0, 0, 0),
        },
      ],
    };
    const scene = animated([turn, track(2, 'weights', [0, 2], [0, 1])], {
      nodes: [{ translation: [1e9, 0, 0] }, { parent: 0 }, { translation: [7, 7, 7] }],
      parts: [{ binding: { node: 2, deformer, skin: { joints: [0, 1] } } }],
    });
    // The morph takes it to (2, 0, 0), and half of it follows the joint that turns.
    expect(vertexAt(scene, 1)).toEqual(near([1e9 + 1, 1, 0]));
    expect(poseScene(scene, { time: 1 }).instances[0].mesh.indices).toBe(scene.instances[0].mesh.indices);
    expect([isRigid(scene), TRIANGLE[3]]).toEqual([false, 1]);
  });

  it.each([
    [{ animation: 'Run' }, 'There is no animation "Run". Use one of: 1 ("Walk").'],
    [{ animation: 0 }, 'There is no animation 0'],
    [{ time: -1 }, 'The time must be'],
    [{ time: NaN }, 'The time must be'],
  ])('is refused for %o', (options, message) => {
    expect(() => poseScene(animated([turn], { nodes }), options)).toThrow(message);
  });

  it('is refused for a scene that cannot move', () => {
    expect(() => poseScene(createScene([{ mesh: box() }]))).toThrow('no animation');
    expect(() => poseScene(animated([turn], { nodes: [{ parent: 1 }, { parent: 0 }] }))).toThrow('lead to no root');
    expect(() => poseScene(animated([turn]))).toThrow('track 0 must name a node');
  });
});

describe('a clip', () => {
  const tracks = [
    track(0, 'translation', [0, 1, 2], [0, 0, 0, 9, 4, -3, 0, 0, 6]),
    track(0, 'rotation', [0, 2], [aboutZ(0), aboutZ(170)]),
  ];
  const scene = animated(tracks, { parts: [{ mesh: box(), binding: { node: 0 } }] });

  it('has a frame for each tick before its end', async () => {
    expect((await createClip(scene, { fps: 2 })).times).toEqual([0, 0.5, 1, 1.5]);
    expect((await createClip(scene, { fps: 0.1 })).times).toEqual([0]);
    await expect(createClip(scene, { fps: 1e6 })).rejects.toThrow('the limit is 100000');
    await expect(createClip(scene, { signal: AbortSignal.abort('stop') })).rejects.toBe('stop');
  });

  it.each([{}, { view: 'iso' }, { view: 'top' }])(
    'has one camera that holds every pose, tightly: %o',
    async (options) => {
      const clip = await createClip(scene, { fps: 8 });
      const camera = clip.fitCamera(await clip.pose(0), 1, options);
      let reach = 0;
      for (const frame of clip.times.keys()) {
        const pose = await clip.pose(frame);
        expect(clip.fitCamera(pose, 1, options)).toEqual(camera);
        const [{ mesh, transform }] = pose.instances;
        for (let at = 0; at < mesh.positions.length; at += 3) {
          const world = transformPoint(transform, [...mesh.positions.subarray(at, at + 3)]);
          const [x, y, z] = transformPoint(camera.projection, transformPoint(camera.view, world));
          expect(Math.abs(z)).toBeLessThan(1);
          reach = Math.max(reach, Math.abs(x), Math.abs(y));
        }
      }
      expect(reach).toBeGreaterThan(0.87);
      expect(reach).toBeLessThan(0.9001);
    },
  );

  it('has its ground under the lowest pose', async () => {
    const dip = track(0, 'translation', [0, 1, 2], [0, 0, 0, 0, -4, 0, 0, 0, 0]);
    expect((await createClip(animated([dip]))).ground).toBeCloseTo(-4);
  });

  it('needs one renderer if it is rigid, and otherwise holds two at most', async () => {
    const play = async (clip) => {
      const log = [];
      const stage = new Stage(scene, clip, () => (log.push('+'), { dispose: () => log.push('-') }));
      for (const frame of [0, 1, 2]) log.push((await stage.at(frame)).transforms?.[0][12] ?? '.');
      stage.dispose();
      return log.join(' ');
    };
    const clip = await createClip(scene, { fps: 2 });
    expect(await play(clip)).toBe('+ 0 4.5 9 -');
    expect(await play({ ...clip, isRigid: false })).toBe('+ . + . - + . - -');
  });

  it('aims an eye at the middle of the whole motion, and leaves hidden parts out of it', async () => {
    const parts = [
      { name: 'mover', binding: { node: 0 } },
      { name: 'floor', transform: translation([0, -99, 0]) },
    ];
    const clip = await createClip(
      animated([track(0, 'translation', [0, 1, 2], [0, 0, 0, 9, 0, 0, 0, 0, 0])], { parts }),
      { hide: 'floor' },
    );
    expect(sceneBounds(clip.swept)).toEqual({ min: near([0, 0, 0]), max: near([10, 1, 0]) });
    const camera = clip.fitCamera(await clip.pose(3), 1, { eye: [0, 0, 20] });
    expect(transformPoint(camera.view, [5, 0.5, 0]).slice(0, 2)).toEqual(near([0, 0]));
  });
});
