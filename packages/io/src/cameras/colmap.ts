// COLMAP's sparse model: world-to-camera poses in OpenCV's axes, with zb's pixel centres.

import { ZbError } from '@zb/geometry';
import { multiply, normalizeQuat, quatFromMatrix, quatToMatrix, translation, type Mat4 } from '@zb/math';
import type { Source } from '../models/source';
import { quote, quotePath } from '../quote';
import { decodeText } from '../text';
import {
  distortionOf,
  flipAxes,
  idsOf,
  Place,
  textFile,
  textOf,
  type CameraFile,
  type Lens,
  type NamedCamera,
} from './camera';

/** In the order of their ids in a binary file, with the parameters of those that zb draws. */
const MODELS = new Map([
  ['SIMPLE_PINHOLE', 'f cx cy'],
  ['PINHOLE', 'fx fy cx cy'],
  ['SIMPLE_RADIAL', 'f cx cy k1'],
  ['RADIAL', 'f cx cy k1 k2'],
  ['OPENCV', 'fx fy cx cy k1 k2 p1 p2'],
  ['OPENCV_FISHEYE', 'fx fy cx cy k1 k2 k3 k4'],
  ['FULL_OPENCV', 'fx fy cx cy k1 k2 p1 p2 k3 k4 k5 k6'],
  ['FOV', undefined],
  ['SIMPLE_RADIAL_FISHEYE', 'f cx cy k1'],
  ['RADIAL_FISHEYE', 'f cx cy k1 k2'],
  ['THIN_PRISM_FISHEYE', undefined],
]);

const IMAGE_FIELDS = 'IMAGE_ID QW QX QY QZ TX TY TZ CAMERA_ID'.split(' ');

/** x and y as float64, and the id of a 3D point. */
const POINT_BYTES = 24;

/** A camera or an image, from either kind of file. `text` is the camera's model, or the image's name. */
interface Entry {
  readonly place: Place;
  readonly numbers: readonly number[];
  readonly text: string;
}

function parametersOf(model: string, place: Place): string[] {
  return (MODELS.get(model) ?? place.refuse(`the model ${quote(model)}`)).split(' ');
}

function* linesOf(source: Source): Generator<{ words: string[]; line: number; place: Place }> {
  let line = 0;
  for (const text of textOf(source).split(/\r\n?|\n/)) {
    const words = text.trim().split(/\s+/);
    line++;
    if (words[0] && !words[0].startsWith('#')) yield { words, line, place: new Place(source, `line ${line}`) };
  }
}

function* textCameras(source: Source): Generator<Entry> {
  for (const { words, place } of linesOf(source)) {
    const [id, model = '', ...rest] = words;
    yield { place, text: model.toUpperCase(), numbers: [id, ...rest].map(Number) };
  }
}

function* textImages(source: Source): Generator<Entry> {
  let lastImage = NaN;
  for (const { words, place, line } of linesOf(source)) {
    // An image's second line lists its points in triples. When that line is empty, editors may drop it.
    if (line === lastImage + 1 && words.length % 3 === 0 && words.every((word) => Number.isFinite(Number(word))))
      continue;
    lastImage = line;
    if (words.length <= IMAGE_FIELDS.length) place.fail(`an image needs ${IMAGE_FIELDS.join(' ')} NAME`);
    const numbers = words.slice(0, IMAGE_FIELDS.length).map(Number);
    yield { place, numbers, text: words.slice(IMAGE_FIELDS.length).join(' ') };
  }
}

/** Little-endian fields, one after another. */
class Fields {
  private at = 0;
  private readonly data: DataView;

  constructor(private readonly source: Source) {
    this.data = new DataView(source.bytes.buffer, source.bytes.byteOffset, source.bytes.length);
  }

  /** Returns where the bytes start. */
  skip(bytes: number): number {
    if (this.at + bytes > this.data.byteLength) this.source.truncated(`byte ${this.at}`, 'the record ends early');
    return (this.at += bytes) - bytes;
  }

  uint32 = (): number => this.data.getUint32(this.skip(4), true);
  uint64 = (): number => Number(this.data.getBigUint64(this.skip(8), true));
  float64 = (): number => this.data.getFloat64(this.skip(8), true);

  text(): string {
    const { bytes } = this.source;
    const end = bytes.indexOf(0, this.at);
    return decodeText(bytes.subarray(this.skip(end < 0 ? Infinity : end + 1 - this.at), end));
  }

  /** The place of each record that the file counts. */
  *records(): Generator<Place> {
    for (let left = this.uint64(); left > 0; left--) yield new Place(this.source, `byte ${this.at}`);
  }
}

function* binaryCameras(source: Source): Generator<Entry> {
  const fields = new Fields(source);
  for (const place of fields.records()) {
    const [id, model, ...size] = [fields.uint32(), fields.uint32(), fields.uint64(), fields.uint64()];
    const text = [...MODELS.keys()][model] ?? String(model);
    yield { place, text, numbers: [id, ...size, ...parametersOf(text, place).map(fields.float64)] };
  }
}

function* binaryImages(source: Source): Generator<Entry> {
  const fields = new Fields(source);
  for (const place of fields.records()) {
    const numbers = IMAGE_FIELDS.map((name) => (name.endsWith('_ID') ? fields.uint32() : fields.float64()));
    yield { place, numbers, text: fields.text() };
    fields.skip(POINT_BYTES * fields.uint64());
  }
}

function readLenses(source: Source): Map<number, Lens> {
  const lenses = new Map<number, Lens>();
  for (const { place, text: model, numbers } of (source.extension === 'bin' ? binaryCameras : textCameras)(source)) {
    const names = ['CAMERA_ID', 'WIDTH', 'HEIGHT', ...parametersOf(model, place)];
    if (numbers.length !== names.length) place.fail(`${model} must be followed by ${names.slice(1).join(' ')}`);
    const values = Object.fromEntries(names.map((name, i) => [name, place.number(name, numbers[i])]));
    const { CAMERA_ID: id, WIDTH: width, HEIGHT: height, f, fx = f, fy = f, cx, cy, ...coefficients } = values;
    const lens = { fx, fy, cx, cy, width, height, ...distortionOf(model, coefficients) };
    place.checkLens(lens);
    if (lenses.has(id)) place.fail(`there is already a camera ${id}`);
    lenses.set(id, lens);
  }
  return lenses;
}

/** In the order of the image ids. */
export function readColmap(cameras: Source, images: Source): NamedCamera[] {
  const lenses = readLenses(cameras);
  const byId = new Map<number, NamedCamera>();
  for (const { place, text: name, numbers } of (images.extension === 'bin' ? binaryImages : textImages)(images)) {
    const [id, w, x, y, z, tx, ty, tz, lensId] = IMAGE_FIELDS.map((field, i) => place.number(field, numbers[i]));
    const lens = lenses.get(lensId) ?? place.fail(`${cameras.label} has no camera ${lensId}`);
    if (!(Math.abs(Math.hypot(x, y, z, w) - 1) < 0.01)) place.fail('QW QX QY QZ must be of length 1');
    if (byId.has(id)) place.fail(`there is already an image ${id}`);
    const view = flipAxes(multiply(translation([tx, ty, tz]), quatToMatrix(normalizeQuat([x, y, z, w]))));
    byId.set(id, { name, id, view, ...lens });
  }
  return [...byId].sort(([a], [b]) => a - b).map(([, camera]) => camera);
}

/** With the simplest model that holds it. */
function lensLine({ distortion, ...intrinsics }: Lens): string {
  const { model: kind, ...coefficients } = distortion ?? { model: undefined };
  const values: Partial<Record<string, number>> = { ...coefficients, ...intrinsics };
  let model = values.k3 || values.k4 || values.k5 || values.k6 ? 'FULL_OPENCV' : 'OPENCV';
  if (kind !== 'opencv') model = kind ? 'OPENCV_FISHEYE' : 'PINHOLE';
  return [model, ...`width height ${MODELS.get(model)}`.split(' ').map((name) => values[name] ?? 0)].join(' ');
}

export function writeColmap(frames: readonly NamedCamera[], normalization?: Mat4): CameraFile[] {
  const lensIds = new Map<string, number>();
  const ids = idsOf(frames, 1);
  const images = frames.map(({ name, view, ...camera }, index) => {
    if (/\s/.test(name)) {
      throw new ZbError('out-of-range', `COLMAP cannot hold the name ${quotePath(name)}. Use names with no spaces.`);
    }
    const lens = lensLine(camera);
    if (!lensIds.has(lens)) lensIds.set(lens, lensIds.size + 1);
    const pose = flipAxes(view);
    const [x, y, z, w] = quatFromMatrix(pose);
    return `${[ids[index], w, x, y, z, ...pose.subarray(12, 15), lensIds.get(lens), name].join(' ')}\n`;
  });
  const cameras = [...lensIds].map(([lens, id]) => `${id} ${lens}`);
  const notes = normalization ? [`# normalization ${Array.from(normalization).join(' ')}`] : [];
  return [
    textFile('cameras.txt', ['# CAMERA_ID MODEL WIDTH HEIGHT PARAMS[]', ...cameras]),
    textFile('images.txt', [`# ${IMAGE_FIELDS.join(' ')} NAME, and then a line of points`, ...notes, ...images]),
    textFile('points3D.txt', ['# No points']),
  ];
}

/** Whether the images have the note that `writeColmap` puts on their second line. */
export function notesNormalization(images: Source): boolean {
  return /^# normalization /m.test(decodeText(images.bytes.subarray(0, 256)));
}
