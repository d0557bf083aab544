import { isRigid, poseScene } from '@zb/geometry';
import { expect, it } from 'vitest';
import { Gltf, TRIANGLE } from './gltf-builder';
import { rounded, worldCorners } from './support';

const cornersAt = (scene, time, animation) => rounded(worldCorners(poseScene(scene, { animation, time }))).join(' ');
const SLIDE = { path: 'translation', times: [0, 2], values: [0, 0, 0, 0, 0, 8] };

it('lists the clips, and leaves the scene in its own pose', async () => {
  const gltf = new Gltf().show({}, { translation: [5, 0, 0] });
  gltf.animate([SLIDE], 'Rise').animate([{ ...SLIDE, times: [0, 0.1], interpolation: 'STEP' }]);
  const { scene, warnings } = await gltf.read();
  expect(scene.animations).toMatchObject([
    { name: 'Rise', seconds: 2 },
    { name: 'animation 2', seconds: 0.1 },
  ]);
  expect([worldCorners(scene)[0], warnings, isRigid(scene)]).toEqual([[5, 0, 0], [], true]);
  expect([cornersAt(scene, 0.5), cornersAt(scene, 0.05, 2)]).toEqual(['0,0,2 1,0,2 0,1,2', '0,0,0 1,0,0 0,1,0']);
});

it('keeps no rig for a model that does not move', async () => {
  const gltf = new Gltf();
  const { scene } = await gltf.show({ targets: [{ POSITION: gltf.accessor(TRIANGLE) }] }).read();
  expect([scene.rig, scene.animations, scene.instances[0].binding]).toEqual([undefined, undefined, undefined]);
});

it('turns GPU instances with their parent, by quantized keys', async () => {
  const gltf = new Gltf();
  const attributes = { TRANSLATION: gltf.accessor([0, 0, 0, 5, 0, 0]) };
  gltf.show({}, { extensions: { EXT_mesh_gpu_instancing: { attributes } } }).add('nodes', { children: [0] });
  gltf.animate([{ node: 1, path: 'rotation', times: [0, 1], values: Int8Array.of(0, 0, 0, 127, 0, 0, 90, 90) }]);
  expect(cornersAt((await gltf.read()).scene, 1)).toBe('0,0,0 0,1,0 -1,0,0 0,5,0 0,6,0 -1,5,0');
});

it('morphs each node of one mesh by itself, colours and texture coordinates too', async () => {
  const gltf = new Gltf();
  const attributes = {
    COLOR_0: gltf.accessor(Array(9).fill(0.5)),
    TEXCOORD_0: gltf.accessor(Array(6).fill(0), 'VEC2'),
  };
  const targets = [
    { POSITION: gltf.accessor([0, 0, 4, 0, 0, 0, 0, 0, 0]) },
    { COLOR_0: gltf.accessor(Array(9).fill(4)), TEXCOORD_0: gltf.accessor(Array(6).fill(4), 'VEC2') },
  ];
  const mesh = gltf.mesh({ attributes, targets }, { weights: [0.25, 0] });
  gltf.json.nodes = [{ mesh }, { mesh }];
  const { scene } = await gltf.animate([{ path: 'weights', times: [0, 1], values: [0, 0, 1, 0.5] }]).read();
  expect(cornersAt(scene, 0.5)).toBe('0,0,2 1,0,0 0,1,0 0,0,1 1,0,0 0,1,0');
  const looks = poseScene(scene, { time: 0.5 }).instances.map(({ mesh }) => [mesh.colors[0], mesh.uvs[0][0]]);
  expect(looks).toEqual([
    [1, 1],
    [0.5, 0],
  ]);
});

it("follows a pointer to a node's transform, and warns of any other", async () => {
  const gltf = new Gltf().show().animate([SLIDE, SLIDE]);
  ['/nodes/0/translation', '/materials/0/emissiveFactor'].forEach((pointer, i) => {
    gltf.json.animations[0].channels[i].target = {
      path: 'pointer',
      extensions: { KHR_animation_pointer: { pointer } },
    };
  });
  const { scene, warnings } = await gltf.read();
  expect(cornersAt(scene, 2)).toBe('0,0,8 1,0,8 0,1,8');
  expect(warnings).toEqual([expect.stringContaining('"/materials/0/emissiveFactor" stays still')]);
});

it.each([
  [{ times: [2, 0] }, 'its times must rise'],
  [{ times: [0, NaN] }, 'its keys must be finite'],
  [{ times: [0, 1, 2] }, 'its 2 values do not fit its 3 times'],
  [{ interpolation: 'CUBICSPLINE' }, 'its 2 values do not fit its 2 times'],
  [{ interpolation: 'BEZIER' }, 'unknown interpolation "BEZIER"'],
  [{ node: 7 }, 'it refers to nodes[7], which the file does not have'],
])('leaves out a damaged channel, and plays the others: %o', async (damage, reason) => {
  const { scene, warnings } = await new Gltf()
    .show()
    .animate([SLIDE, { ...SLIDE, ...damage }])
    .read();
  expect(warnings).toEqual([`a.glb, animations[0].channels[1]: left out, as is any other damaged channel: ${reason}.`]);
  expect(cornersAt(scene, 2)).toBe('0,0,8 1,0,8 0,1,8');
});

it('loses only the faces of a vertex that is not finite, in every pose', async () => {
  const gltf = new Gltf();
  const POSITION = gltf.accessor([NaN, 0, 0, ...TRIANGLE]);
  const attributes = {
    POSITION,
    JOINTS_0: gltf.accessor(new Uint8Array(16), 'VEC4'),
    WEIGHTS_0: gltf.accessor(Array(16).fill(0.25), 'VEC4'),
  };
  const targets = [{ POSITION: gltf.accessor([0, 0, 0, 0, 0, 1, NaN, 0, 0, 0, 0, 0]) }];
  const indices = gltf.accessor(Uint8Array.of(0, 1, 2, 1, 2, 3), 'SCALAR');
  gltf
    .show({ attributes, indices, targets }, { skin: gltf.add('skins', { joints: [1] }), weights: [1] })
    .add('nodes', {});
  const { scene, warnings } = await gltf.animate([{ ...SLIDE, node: 1 }]).read();
  expect([cornersAt(scene, 2), warnings]).toEqual(['0,0,9 1,0,8 0,1,8', [expect.stringContaining('finite')]]);
});
