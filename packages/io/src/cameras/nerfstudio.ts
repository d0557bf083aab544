// transforms.json, as nerfstudio, instant-ngp and the original NeRF have it: camera-to-world matrices by rows, in zb's
// own axes and pixel centres.

import { ZbError } from '@zb/geometry';
import { DISTORTION_COEFFICIENTS } from '@zb/geometry/internal';
import { invert, multiply, type Mat4 } from '@zb/math';
import type { Source } from '../models/source';
import { quote, quotePath } from '../quote';
import {
  distortionOf,
  isRecord,
  Place,
  rowsOf,
  textFile,
  type CameraFile,
  type CameraFrame,
  type Lens,
  type NamedCamera,
  type Size,
} from './camera';

/** Which coordinates the model is in: those of the reconstruction, or those after `applied_transform`. */
export const CAMERA_FRAMES = ['original', 'applied'] as const;
export type CameraFrameChoice = (typeof CAMERA_FRAMES)[number];

const MODELS = ['OPENCV', 'OPENCV_FISHEYE', 'PINHOLE', 'SIMPLE_PINHOLE', 'SIMPLE_RADIAL', 'RADIAL', 'FULL_OPENCV'];
/** Each of these switches instant-ngp to a projection of another kind. */
const OTHER_LENSES = ['latlong', 'equirectangular', 'orthographic', 'ftheta_p0'];
/** The order of `distortion_params`. */
const LISTED = ['k1', 'k2', 'k3', 'k4', 'p1', 'p2'];
const INTRINSICS = ['fl_x', 'fl_y', 'cx', 'cy', 'w', 'h'];

type Fields = Record<string, unknown>;

export function readNerfstudio(
  source: Source,
  json: Fields,
  size: () => Size,
  choice?: CameraFrameChoice,
): NamedCamera[] {
  const { frames, ...shared } = json;
  if (!Array.isArray(frames)) return new Place(source, 'frames').fail('this must be a list');
  const toModel = choice === 'applied' ? undefined : undoApplied(source, json, choice === undefined);
  return frames.map((frame: unknown, index) => {
    const place: Place = new Place(source, `frame ${index}`);
    if (!isRecord(frame)) place.fail('this must be an object');
    const overruled = [...INTRINSICS, ...LISTED].find(
      (key) => key in shared && key in frame && shared[key] !== frame[key],
    );
    if (overruled) {
      const problem = `its ${overruled} differs from the one at the top of the file, which is used, as in nerfstudio`;
      source.warn(() => `frame ${index}`, problem, 'overruled');
    }
    const intrinsics = Object.entries(shared).filter(([key]) => INTRINSICS.includes(key));
    const fields = { ...shared, ...frame, ...Object.fromEntries(intrinsics) };
    const isBent = [...LISTED, 'distortion_params'].some((key) => key in shared);
    const lens = { ...intrinsicsOf(place, fields, size), ...lensOf(place, fields, isBent ? shared : frame) };
    place.checkLens(lens);

    const toWorld = place.pose('transform_matrix', frame.transform_matrix);
    const name = place.text('file_path', frame.file_path ?? index);
    const id = frame.colmap_im_id === undefined ? {} : { id: place.id('colmap_im_id', frame.colmap_im_id) };
    return { name, ...id, view: invert(toModel?.(toWorld) ?? toWorld), ...lens };
  });
}

/** `ns-process-data` turns the reconstruction's poses, and records how. A mesh made from that reconstruction is not turned. */
function undoApplied(source: Source, json: Fields, tell: boolean): ((pose: Mat4) => Mat4) | undefined {
  if (json.applied_transform === undefined) return undefined;
  const place = new Place(source, 'applied_transform');
  const undo = invert(place.pose('applied_transform', json.applied_transform));
  const scale = place.number('applied_scale', json.applied_scale ?? 1);
  if (!(scale > 0)) place.fail('applied_scale must be above 0');
  if (tell) {
    source.warn(
      () => 'applied_transform',
      "the model is taken to be in the reconstruction's original frame. If it is in the frame of these poses, give --camera-frame applied",
    );
  }
  return (pose) =>
    multiply(
      undo,
      Array.from(pose, (value, i) => (i >= 12 && i < 15 ? value / scale : value)),
    );
}

function intrinsicsOf(place: Place, fields: Fields, size: () => Size): Lens {
  const optional = (name: string): number | undefined =>
    fields[name] === undefined ? undefined : place.number(name, fields[name]);
  const [width, height] = [optional('w') ?? size().width, optional('h') ?? size().height];
  const focal = (axis: string, pixels: number): number | undefined => {
    const angle = optional(`camera_angle_${axis}`);
    return optional(`fl_${axis}`) ?? (angle && pixels / 2 / Math.tan(angle / 2));
  };
  const fx = focal('x', width) ?? focal('y', height) ?? place.fail('there is neither fl_x nor camera_angle_x');
  const [cx, cy] = [optional('cx') ?? width / 2, optional('cy') ?? height / 2];
  return { fx, fy: focal('y', height) ?? fx, cx, cy, width, height };
}

function lensOf(place: Place, fields: Fields, terms: Fields): Pick<Lens, 'distortion'> {
  for (const key of OTHER_LENSES) if ((fields[key] ?? false) !== false) place.refuse(`instant-ngp's ${key} lens`);
  const given = place.text('camera_model', fields.camera_model ?? 'OPENCV').toUpperCase();
  if (!MODELS.includes(given)) place.refuse(`the camera_model ${quote(given)}`);
  const model = fields.is_fisheye ? 'OPENCV_FISHEYE' : given;
  const list = terms.distortion_params ? place.numbers('distortion_params', terms.distortion_params, 6) : undefined;
  const coefficients = Object.fromEntries(
    DISTORTION_COEFFICIENTS.map((name) => [name, list?.[LISTED.indexOf(name)] ?? place.number(name, terms[name] ?? 0)]),
  );
  // nerfstudio reads it as a term in r⁸, and OpenCV as a divisor.
  if (coefficients.k4 && !/FISHEYE|FULL/.test(model)) place.refuse(`a k4, which ${model} does not define`);
  return distortionOf(model, coefficients);
}

function lensFields({ fx, fy, cx, cy, width, height, distortion }: Lens): Fields {
  const { model, k1 = 0, k2 = 0, k3 = 0, k4 = 0, k5, k6, p1 = 0, p2 = 0 } = distortion ?? {};
  if (model === 'opencv' && (k4 || k5 || k6)) {
    throw new ZbError('out-of-range', "nerfstudio cannot hold FULL_OPENCV's k4, k5 and k6. COLMAP can.");
  }
  const terms = model === 'fisheye' ? { k1, k2, k3, k4 } : { k1, k2, k3, p1, p2 };
  return { fl_x: fx, fl_y: fy, cx, cy, w: width, h: height, ...(model && terms) };
}

/** The original NeRF's whole description of a lens, where that says everything. */
function angleOf({ fx, fy, cx, cy, width, height, distortion }: Lens): number | undefined {
  const isPlain = !distortion && fx === fy && cx === width / 2 && cy === height / 2;
  return isPlain ? 2 * Math.atan(width / 2 / fx) : undefined;
}

export function writeNerfstudio(frames: readonly CameraFrame[], normalization?: Mat4): CameraFile[] {
  const lenses = frames.map(lensFields);
  const isShared = new Set(lenses.map((lens) => JSON.stringify(lens))).size === 1;
  const fisheyes = frames.filter(({ distortion }) => distortion?.model === 'fisheye').length;
  if (fisheyes && fisheyes < frames.length) {
    throw new ZbError('out-of-range', 'nerfstudio cannot hold fisheye cameras among others. COLMAP can.');
  }
  const json = {
    camera_model: fisheyes ? 'OPENCV_FISHEYE' : 'OPENCV',
    ...(isShared && { ...lenses[0], camera_angle_x: angleOf(frames[0]) }),
    normalization: normalization && Array.from(normalization),
    frames: frames.map(({ name, depthName, view }, index) => ({
      file_path: name,
      depth_file_path: depthName,
      ...(!isShared && lenses[index]),
      transform_matrix: rowsOf(invert(view)),
    })),
  };
  return [textFile('transforms.json', [JSON.stringify(json, null, 2)])];
}

/** The original NeRF's synthetic scenes, whose readers add `.png` to each name, and know one angle. */
export function writeBlender(frames: readonly CameraFrame[], normalization?: Mat4): CameraFile[] {
  const [{ width: w, height: h }] = frames;
  const angle = angleOf(frames[0]);
  if (!angle || frames.some((frame) => angleOf(frame) !== angle || frame.width !== w || frame.height !== h)) {
    throw new ZbError(
      'out-of-range',
      'Blender-NeRF holds one centred lens with square pixels and no distortion. COLMAP holds any.',
    );
  }
  const json = {
    camera_angle_x: angle,
    w,
    h,
    normalization: normalization && Array.from(normalization),
    frames: frames.map(({ name, view }) => {
      if (!name.endsWith('.png')) {
        throw new ZbError('out-of-range', `Blender-NeRF's pictures end in .png, and ${quotePath(name)} does not.`);
      }
      return { file_path: name.replace(/^(?!\.*\/)/, './').slice(0, -4), transform_matrix: rowsOf(invert(view)) };
    }),
  };
  return [textFile('transforms_train.json', [JSON.stringify(json, null, 2)])];
}
