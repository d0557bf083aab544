import { expect, test } from 'vitest';
import { zb } from './run';

// A glTF, and so in metres, of a triangle that was modelled as 40 by 30 mm.
const corners = Buffer.from(Float32Array.of(0, 0, 0, 40, 0, 0, 0, 30, 0).buffer);
const FILES = {
  'part.gltf': JSON.stringify({
    asset: { version: '2.0' },
    buffers: [{ uri: `data:application/octet-stream;base64,${corners.toString('base64')}`, byteLength: 36 }],
    bufferViews: [{ buffer: 0, byteLength: 36 }],
    accessors: [{ bufferView: 0, componentType: 5126, count: 3, type: 'VEC3' }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    nodes: [{ mesh: 0 }],
    scenes: [{ nodes: [0] }],
  }),
};

test("--units wins over the file's unit in a drawing", () => {
  const { stdout } = zb('lines part.gltf --view front --scale 1:1 --units mm --json', FILES);
  expect(JSON.parse(stdout)).toMatchObject({ scale: expect.closeTo(1), visible: { segments: 3 }, warnings: [] });
});

test.each([
  ['--units mm', 100],
  ['', 100_000],
])("BOP's millimetres, with %j", (flag, distance) => {
  const line = `render part.gltf --size 8x8 --eye 0,0,100 --target 0,0,0 --save-cameras c.json --camera-format bop ${flag}`;
  expect(JSON.parse(String(zb(line, FILES).read('c.json')))[0].cam_t_w2c[2]).toBeCloseTo(distance);
});
