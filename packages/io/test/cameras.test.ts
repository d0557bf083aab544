import { describe, expect, test } from 'vitest';
import { readCameras, writeCameras } from '../src';

const size = { width: 64, height: 48 };
const read = (files, options = { size }) =>
  readCameras(
    Object.entries(files).map(([name, text]) => ({
      name,
      bytes:
        text instanceof Uint8Array
          ? text
          : new TextEncoder().encode(typeof text === 'string' ? text : JSON.stringify(text)),
    })),
    options,
  );

// One camera in each format: at (5, 1, 2), looking down −X, with +Y up.
const VIEW = [0, 0, 1, 0, 0, 1, 0, 0, -1, 0, 0, 0, 2, -1, -5, 1];
const POSE = [
  [0, 0, 1, 5],
  [0, 1, 0, 1],
  [-1, 0, 0, 2],
  [0, 0, 0, 1],
];
const nerf = (shared = {}, frame = {}) => ({
  't.json': {
    fl_x: 80,
    fl_y: 70,
    cx: 30,
    cy: 20,
    w: 64,
    h: 48,
    ...shared,
    frames: [{ transform_matrix: POSE, ...frame }],
  },
});
const IMAGE = `7 0 ${Math.SQRT1_2} 0 -${Math.SQRT1_2} 2 1 5 3 a.png`;
const colmap = (camera = 'PINHOLE 64 48 80 70 30 20', images = `${IMAGE}\n\n`) => ({
  'cameras.txt': `# a comment\n3 ${camera}\n`,
  'images.txt': images,
});
const APPLIED = [
  [1, 0, 0, 0],
  [0, 0, 1, 0],
  [0, -1, 0, 0],
];
const [u32, u64, f64] = [Uint32Array, BigUint64Array, Float64Array].map(
  (Type) =>
    (...values) =>
      Buffer.from(Type.of(...values).buffer),
);
const binary = (model, parameters) => ({
  'cameras.bin': Buffer.concat([u64(1n), u32(3, model), u64(64n, 48n), f64(...parameters)]),
  'images.bin': Buffer.concat([
    ...[u64(1n), u32(7), f64(0, Math.SQRT1_2, 0, -Math.SQRT1_2, 2, 1, 5), u32(3), Buffer.from('é.png\0')],
    ...[u64(1n), f64(1.5, 2.5), u64(9n)],
  ]),
});
const bop = (image = {}) => ({
  's.json': {
    4: {
      cam_K: [80, 0, 29.5, 0, 70, 19.5, 0, 0, 1],
      cam_R_w2c: [0, 0, -1, 0, -1, 0, -1, 0, 0],
      cam_t_w2c: [20, 10, 50],
      ...image,
    },
  },
});

test.each([
  ['nerfstudio', nerf()],
  ['nerfstudio', nerf({ k1: 0, camera_model: 'OPENCV' }, { fl_x: 1, k1: 1, transform_matrix: POSE.slice(0, 3) })],
  ['nerfstudio', nerf({ fl_x: undefined, camera_angle_x: 1 }, { fl_x: 80 })],
  ['nerfstudio', nerf({ applied_transform: APPLIED }, { transform_matrix: [POSE[0], POSE[2], [0, -1, 0, -1]] })],
  ['colmap', binary(1, [80, 70, 30, 20])],
  ['colmap', colmap()],
  ['colmap', colmap('opencv\t64 48  80 70 30 20 0 0 0 0', `\uFEFF# images\r\n\r\n${IMAGE}\r\n1.5 2.5 -1\r\n`)],
  ['bop', bop()],
])('reads a %s camera', (format, files) => {
  const result = read(files, { size, metresPerUnit: 0.01 });
  expect(result).toMatchObject({
    format,
    hasSize: format !== 'bop',
    cameras: [{ fx: 80, fy: 70, cx: 30, cy: 20, ...size }],
  });
  expect([...result.cameras[0].view]).toEqual(VIEW.map((value) => expect.closeTo(value, 12)));
});

test("reads the original NeRF's angle, given a size", () => {
  const files = { 't.json': { camera_angle_x: Math.PI / 2, frames: [{ file_path: './r_0', transform_matrix: POSE }] } };
  const focal = expect.closeTo(32, 9);
  expect(read(files)).toMatchObject({
    hasSize: false,
    cameras: [{ name: './r_0', fx: focal, fy: focal, cx: 32, cy: 24 }],
  });
  expect(() => read(files, {})).toThrow(/size/);
});

test('orders COLMAP images by id, with or without their lines of points', () => {
  const image = (id, name) => IMAGE.replace(/^7/, id).replace('a.png', name);
  const images = [image(10, 'my c d.png'), image(9, '2'), '1 2 3 4 5 6 7 8 9 1 2 3', image(1, 'a.png')].join('\n');
  expect(read(colmap(undefined, images)).cameras.map(({ name }) => name)).toEqual(['a.png', '2', 'my c d.png']);
});

describe('refuses, by name', () => {
  test.each([
    [nerf({ latlong: true }), /t\.json, frame 0: .*latlong/],
    [nerf({}, { distortion_params: [0, 0.1] }), /distortion_params must hold 6/],
    [nerf({ camera_model: 'EQUIRECTANGULAR' }), /EQUIRECTANGULAR/],
    [nerf({ k4: 0.1 }), /k4/],
    [binary(7, [80, 70, 30, 20, 1]), /cameras\.bin, byte 8: .*"FOV"/],
    [binary(1, [80, 70, 30]), /truncated/],
    [{ 'c.json': [{ transform: POSE }] }, /no lens/],
    [nerf({ fl_x: '80' }), /fl_x must be a number/],
    [nerf({ fl_x: -1 }), /focal lengths/],
    [nerf({ w: 99999 }), /limit of 16384/],
    [nerf({}, { transform_matrix: POSE.with(1, [0, 2, 0, 1]) }), /scales/],
    [nerf({}, { transform_matrix: POSE.with(1, [0, -1, 0, 1]) }), /mirrors/],
    [nerf({}, { transform_matrix: VIEW }), /by rows/],
    [{ 't.json': { frames: [] } }, /no picture/],
    [{ 't.json': '{"frames": [' }, /not valid JSON/],
    [{ 't.json': '[1]' }, /neither/],
    [colmap('FOV 64 48 80 80 30 20 1'), /"FOV"/],
    [colmap('PINHOLE 64 48 80,5 70 30 20'), /fx must be a number/],
    [colmap(undefined, IMAGE.replace(' 3 a', ' 4 a')), /images\.txt, line 1: .*no camera 4/],
    [colmap(undefined, `${IMAGE}\n\n${IMAGE}`), /already an image 7/],
    [colmap(undefined, `${IMAGE}\n\n8 0 1 0 0 2`), /line 3: an image needs/],
    [bop({ cam_K: [80, 1, 30, 0, 70, 20, 0, 0, 1] }), /skew/],
    [bop({ cam_R_w2c: undefined }), /image "4": there is no cam_R_w2c/],
  ])('%#: %o', (files, message) => expect(() => read(files)).toThrow(message));

  test('a name that COLMAP would cut', () => {
    const [camera] = read(nerf()).cameras;
    expect(() => writeCameras('colmap', [{ ...camera, name: 'a b.png' }])).toThrow(/"a b\.png"/);
  });
});

test.each(['nerfstudio', 'colmap', 'bop'])('%s keeps cameras whose lenses differ', (format) => {
  const [camera] = read(nerf()).cameras;
  const { cameras } = readCameras(writeCameras(format, [camera, { ...camera, fx: 99 }, camera]), { size });
  expect(cameras.map(({ fx }) => fx)).toEqual([80, 99, 80]);
});

const expectView = ({ view }) => expect([...view]).toEqual(VIEW.map((value) => expect.closeTo(value, 12)));

test.each([
  ['SIMPLE_RADIAL', 2, [80, 30, 20, 0.1], { model: 'opencv', k1: 0.1 }],
  ['RADIAL', 3, [80, 30, 20, 0.1, 0.2], { model: 'opencv', k1: 0.1, k2: 0.2 }],
  ['OPENCV', 4, [80, 70, 30, 20, 1, 2, 3, 4], { model: 'opencv', k1: 1, k2: 2, p1: 3, p2: 4 }],
  ['OPENCV_FISHEYE', 5, [80, 70, 30, 20, 1, 2, 3, 4], { model: 'fisheye', k1: 1, k2: 2, k3: 3, k4: 4 }],
  ['FULL_OPENCV', 6, [80, 70, 30, 20, 0, 0, 0, 0, 5, 6, 7, 8], { model: 'opencv', k3: 5, k4: 6, k5: 7, k6: 8 }],
])('%s is read from text and binary, and saved whole or not at all', (name, id, parameters, distortion) => {
  const { cameras } = read(binary(id, parameters));
  expect(cameras).toMatchObject([{ name: 'é.png', id: 7 }]);
  const saved = (format) => readCameras(writeCameras(format, cameras)).cameras[0];
  expect(cameras[0].distortion).toEqual(distortion);
  expect(read(colmap(`${name} 64 48 ${parameters.join(' ')}`)).cameras[0].distortion).toEqual(distortion);
  expect([saved('colmap').id, saved('colmap').distortion]).toEqual([7, distortion]);
  if (name === 'FULL_OPENCV') expect(() => saved('nerfstudio')).toThrow(/cannot hold/);
  else expect(saved('nerfstudio').distortion).toEqual(distortion);
  for (const format of ['bop', 'blender']) expect(() => saved(format)).toThrow(/distortion/);
});

test('says which frame applied_transform leaves the model in, and offers the other', () => {
  const files = nerf({ applied_transform: APPLIED });
  expect(read(files).warnings).toEqual([expect.stringMatching(/original frame.*--camera-frame applied/)]);
  const { cameras, warnings } = read(files, { cameraFrame: 'applied' });
  expectView(cameras[0]);
  expect(warnings).toEqual([]);
});

test('reads the lists of Gaussian splatting and of ns-export', () => {
  const rotation = POSE.slice(0, 3).map(([x, y, z]) => [x, -y, -z]);
  const splat = { id: 5, img_name: 'a', ...size, position: [5, 1, 2], rotation, fx: 80, fy: 70 };
  const [first] = read({ 'cameras.json': [splat] }).cameras;
  expect(first).toMatchObject({ name: 'a', id: 5, fx: 80, fy: 70, cx: 32, cy: 24 });
  const [second] = read({ 't.json': [{ file_path: 'b.png', transform: POSE.slice(0, 3) }] }, { size, fov: 90 }).cameras;
  expect(second).toMatchObject({ name: 'b.png', fx: expect.closeTo(24, 9) });
  [first, second].forEach(expectView);
});

test("Blender-NeRF's names are written without the .png that its readers add", () => {
  const [camera] = read(nerf({ fl_y: 80, cx: 32, cy: 24 })).cameras;
  const [{ name, bytes }] = writeCameras('blender', [{ ...camera, name: 'train/r_0.png' }]);
  expect([name, JSON.parse(Buffer.from(bytes)).frames[0].file_path]).toEqual(['transforms_train.json', './train/r_0']);
});

test('BOP with no world poses its objects before the camera, and keeps its ids', () => {
  const object = { obj_id: 9, cam_R_m2c: [1, 0, 0, 0, 1, 0, 0, 0, 1], cam_t_m2c: [1, 2, 300] };
  const { cameras, hasWorld } = read({ ...bop({ cam_R_w2c: undefined }), 'scene_gt.json': { 4: [object] } });
  const [{ model, pose }] = cameras[0].objects;
  expect([hasWorld, model, ...pose.slice(12, 15)]).toEqual([false, 9, 1, -2, -300]);
  expect(Object.keys(JSON.parse(Buffer.from(writeCameras('bop', cameras)[0].bytes)))).toEqual(['4']);
});
