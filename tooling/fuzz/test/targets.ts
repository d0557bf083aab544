import { readFileSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { builtInScene, createScene, heightMesh, fitPinhole, poseScene } from '@zb/geometry';
import { decodeImage, encodeJpeg, encodeWebp, readCameras, readHeights, readModel, writeCameras } from '@zb/io';
import { encode } from 'fast-png';
import { archive } from '../../../packages/io/test/3mf-builder';
import { FULL_COLLADA } from '../../../packages/io/test/collada-builder';
import { fullFbx } from '../../../packages/io/test/fbx-builder';
import { picture } from '../../../packages/io/test/pictures';
import { BINARY_PLY, binaryStl, OFF, PLY, STL } from '../../../packages/io/test/samples';
import { tetrahedron } from '../../../packages/io/test/step-builder';
import { resolverOf, toBytes, zipOf } from '../../../packages/io/test/support';
import { CAPTURES, SCENE_FILE } from './captures';
import { animatedGltf, FULL_OBJ, FULL_OFF, FULL_PLY, fullGltf, IMAGE, MTL, plainGltf, XML } from './fixtures';

/** As a server would set them. A few bytes may rightly ask for all that the limits allow. */
export const limits = { triangles: 1e5, instances: 1e4, unpackedBytes: 2 ** 24, texturePixels: 2 ** 22 };

function model(name, contents, files = {}) {
  const { resolve } = resolverOf({ 'a.mtl': MTL, t: IMAGE, ...files });
  return readModel(toBytes(contents), { name, resolve, limits });
}

/** Half a second into its clip, if it still has one. */
async function moving(name, contents) {
  const { scene, warnings } = await model(name, contents, { 't.png': IMAGE, 't 1.png': IMAGE });
  return { scene: scene.animations ? poseScene(scene, { time: 0.5 }) : scene, warnings };
}

async function pose(json, b) {
  const { scene, warnings } = await model('a.gltf', json, { b });
  return { scene: scene.animations ? poseScene(scene, { time: 0.4 }) : scene, warnings };
}

async function image(bytes) {
  const mesh = { positions: [0, 0, 0, 1, 0, 0, 0, 1, 0], uvs: [[0, 0, 1, 0, 0, 1]] };
  const colorMap = { image: await decodeImage(bytes, 'a.image', { limits }) };
  return { scene: createScene([{ mesh, material: { colorMap, alphaMode: 'blend' } }]) };
}

async function heights(name, bytes) {
  return { scene: createScene([{ mesh: heightMesh(await readHeights(bytes, name, { limits })) }]) };
}

/** Otherwise almost every change to a PNG would stop at its checksum. */
function withChecksums(png) {
  const bytes = Buffer.from(png);
  for (
    let at = 8, end;
    at + 12 <= bytes.length && (end = at + 8 + bytes.readUInt32BE(at)) + 4 <= bytes.length;
    at = end + 4
  ) {
    bytes.writeUInt32BE(crc32(bytes.subarray(at + 4, end)), end);
  }
  return bytes;
}

const size = { width: 16, height: 12 };
const cube = builtInScene('cycle');
const VIEW = Float64Array.of(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0.5, 0, -5, 1);
const FRAMES = [20, 30].map((fx) => ({ name: `${fx}.png`, view: VIEW, fx, fy: 20, cx: 8, cy: 6, ...size }));

/** Changes one of the files that zb writes for the format. */
function cameraTarget(format, which, kind) {
  const files = writeCameras(format, FRAMES).slice(0, 2);
  const read = async (bytes) => {
    const [camera] = readCameras(files.with(which, { ...files[which], bytes }), { size, limits }).cameras;
    return { scene: cube, camera: fitPinhole(cube, camera) };
  };
  return [`${files[which].name} as ${kind}`, kind, files[which].bytes, read];
}

function captureTarget([name, files]) {
  const read = async (changed) => {
    const all = Object.entries({ ...files, [name]: changed }).map(([name, bytes]) => ({ name, bytes: toBytes(bytes) }));
    const [camera] = readCameras(all, { size, limits }).cameras;
    try {
      return { scene: cube, camera: fitPinhole(cube, camera) };
    } catch (error) {
      // A sound file may hold a lens that is too wide to draw.
      if (error.code !== 'out-of-range') throw error;
      return { scene: cube };
    }
  };
  return [name, name.endsWith('.bin') ? 'bytes' : 'json', files[name], read];
}

const [full, plain, animated] = [fullGltf(), plainGltf(), animatedGltf()];
const stage = (extension) =>
  readFileSync(new URL(`../../../packages/io/test/fixtures/stage.${extension}`, import.meta.url));
const pixels = picture(9, 7, (x, y) => [25 * x, 30 * y, 9, 255]);
const clear = picture(9, 7, (x, y) => [25 * x, 30 * y, 9, 20 * x]);
const deepPng = encode({ width: 3, height: 2, depth: 16, channels: 1, data: Uint16Array.of(0, 1, 2, 1, 0, 1) });

/** A name, the kind of edits, a sound file, and what reads it to a scene and perhaps warnings and a camera; and for a slow reader, how many runs a short test makes. */
export const TARGETS = [
  ['OBJ', 'text', FULL_OBJ, (bytes) => model('a.obj', bytes)],
  ['MTL', 'text', MTL, (bytes) => model('a.obj', FULL_OBJ, { 'a.mtl': bytes })],
  ['text STL', 'text', STL, (bytes) => model('a.stl', bytes)],
  ['binary STL', 'bytes', binaryStl('solid'), (bytes) => model('a.stl', bytes)],
  ['text PLY', 'text', PLY, (bytes) => model('a.ply', bytes)],
  ['textured PLY', 'text', FULL_PLY, (bytes) => model('a.ply', bytes)],
  ['binary PLY', 'text', BINARY_PLY, (bytes) => model('a.ply', bytes)],
  ['OFF', 'text', OFF, (bytes) => model('a.off', bytes)],
  ['coloured OFF', 'text', FULL_OFF, (bytes) => model('a.off', bytes)],
  ["3MF's archive", 'bytes', archive(XML, { t: IMAGE }), (bytes) => model('a.3mf', bytes)],
  ["3MF's XML", 'text', XML, (bytes) => model('a.3mf', archive(bytes, { t: IMAGE }, 0))],
  ['GLB', 'text', full.glb(), (bytes) => model('a.glb', bytes)],
  ['skinned glTF', 'json', full.text('b'), (bytes) => model('a.gltf', bytes, { b: full.binary })],
  ['blended glTF', 'json', plain.text('b'), (bytes) => model('a.gltf', bytes, { b: plain.binary })],
  ["glTF's buffer", 'bytes', plain.binary, (bytes) => model('a.gltf', plain.text('b'), { b: bytes })],
  ['animated glTF', 'json', animated.text('b'), (bytes) => pose(bytes, animated.binary)],
  ["animated glTF's buffer", 'bytes', animated.binary, (bytes) => pose(animated.text('b'), bytes)],
  ['text FBX', 'text', fullFbx(IMAGE).text(), (bytes) => moving('a.fbx', bytes)],
  ['binary FBX', 'bytes', fullFbx().binary(), (bytes) => moving('a.fbx', bytes)],
  ['COLLADA', 'text', FULL_COLLADA, (bytes) => moving('a.dae', bytes)],
  ['text USD', 'text', stage('usda'), (bytes) => moving('a.usda', bytes)],
  ['binary USD', 'bytes', stage('usdc'), (bytes) => moving('a.usdc', bytes)],
  ['ZIP', 'bytes', zipOf({ 'b/a.obj': FULL_OBJ, 'b/a.mtl': MTL, t: IMAGE }), (bytes) => model('a.zip', bytes)],
  ['STEP', 'text', tetrahedron(), (bytes) => model('a.stp', bytes), 3],
  ['PNG', 'bytes', IMAGE, (bytes) => image(withChecksums(bytes))],
  ['JPEG', 'bytes', await encodeJpeg(pixels), image],
  ['WebP', 'bytes', await encodeWebp(pixels), image],
  ['WebP with alpha', 'bytes', await encodeWebp(clear), image],
  ['height table', 'text', '# heights\n0,1.5,2\n3,"4",5e-1\n6,7,8\n', (bytes) => heights('a.csv', bytes)],
  ['height image', 'bytes', deepPng, (bytes) => heights('a.png', withChecksums(bytes))],
  ...['text', 'json'].flatMap((kind) => [cameraTarget('nerfstudio', 0, kind), cameraTarget('bop', 0, kind)]),
  ...[0, 1].map((which) => cameraTarget('colmap', which, 'text')),
  ...CAPTURES.map(captureTarget),
  ['scene file', 'json', SCENE_FILE, (bytes) => model('a.scene.json', bytes, { 'a.off': OFF })],
];
