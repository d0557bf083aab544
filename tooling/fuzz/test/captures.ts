// Sound files of the camera formats that zb reads but does not write, and a scene file.

const packed = (Type, ...values) => Buffer.from(Type.of(...values).buffer);
const counts = (...values) => packed(BigUint64Array, ...values.map(BigInt));
const TURN = [1, 0, 0, 0, -1, 0, 0, 0, -1];
const ROWS = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 5];

const images = [counts(1), packed(Uint32Array, 7), packed(Float64Array, 1, 0, 0, 0, 0, 0, 5), packed(Uint32Array, 3)];
const colmap = {
  'cameras.bin': Buffer.concat([
    counts(1),
    packed(Uint32Array, 3, 5),
    counts(16, 12),
    packed(Float64Array, 20, 20, 8, 6, 0.1, 0, 0, 0),
  ]),
  'images.bin': Buffer.concat([...images, Buffer.from('a.png\0'), counts(1, 0, 0, 9)]),
};
const bop = {
  'scene_gt.json': JSON.stringify({ 3: [{ obj_id: 2, cam_R_m2c: TURN, cam_t_m2c: [0, 0, 5] }] }),
  'scene_camera.json': JSON.stringify({
    3: { cam_K: [20, 0, 8, 0, 20, 6, 0, 0, 1], cam_R_w2c: TURN, cam_t_w2c: [0, 0, 5] },
  }),
};
const bent = {
  fl_x: 20,
  k1: -0.1,
  p1: 0.01,
  applied_transform: ROWS.with(11, -2),
  applied_scale: 2,
  frames: [{ transform_matrix: ROWS, colmap_im_id: 2 }],
};
const splat = [{ id: 0, img_name: 'a', width: 16, height: 12, position: [0, 0, 5], rotation: TURN, fx: 20, fy: 20 }];

/** The file to change, and all that are read with it. */
export const CAPTURES = [
  ['cameras.bin', colmap],
  ['images.bin', colmap],
  ['scene_gt.json', bop],
  ['transforms.json', { 'transforms.json': JSON.stringify(bent) }],
  ['cameras.json', { 'cameras.json': JSON.stringify(splat) }],
];

export const SCENE_FILE = JSON.stringify({
  version: 1,
  units: 'mm',
  up: [0, 0, 1],
  objects: [
    {
      model: 'a.off',
      name: 'a',
      class: 2,
      units: 'cm',
      translation: [1, 2, 3],
      rotation: [0, 0, 0, 1],
      scale: [1, 2, 3],
    },
    { model: 'a.off', matrix: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1] },
  ],
});
