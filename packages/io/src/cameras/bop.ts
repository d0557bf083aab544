// BOP's scene_camera.json and scene_gt.json: poses in OpenCV's axes and in millimetres.

import { ZbError } from '@zb/geometry';
import { runStepsSync } from '@zb/geometry/internal';
import { fromRows, identity, invert, multiply, type Mat4 } from '@zb/math';
import { jsonOf } from '../json';
import type { Source } from '../models/source';
import { quote } from '../quote';
import {
  flipAxes,
  idsOf,
  isRecord,
  Place,
  rowsOf,
  textFile,
  type CameraFile,
  type CameraFrame,
  type NamedCamera,
  type ObjectPose,
  type Size,
} from './camera';

/** BOP has the top-left pixel's centre at (0, 0), and zb at (0.5, 0.5). */
const CENTRE = 0.5;

/** `suffix` is `w2c` or `m2c`. The result is in zb's axes, and in the model's unit. */
function poseOf(place: Place, fields: Record<string, unknown>, suffix: string, unit: number): Mat4 {
  const [turn, shift] = [`cam_R_${suffix}`, `cam_t_${suffix}`];
  const r = place.numbers(turn, fields[turn], 9);
  const [x, y, z] = place.numbers(shift, fields[shift], 3).map((millimetres) => millimetres / unit);
  const pose = fromRows([r[0], r[1], r[2], x], [r[3], r[4], r[5], y], [r[6], r[7], r[8], z], [0, 0, 0, 1]);
  // Some published annotations are rotations only to two decimals.
  place.checkRigid(turn, pose, suffix === 'm2c' ? 0.05 : undefined);
  return flipAxes(pose);
}

function objectsOf(place: Place, annotations: unknown, view: Mat4, unit: number): ObjectPose[] {
  if (!Array.isArray(annotations)) place.fail('there must be a list of its objects');
  return annotations.map((object: unknown) => {
    if (!isRecord(object)) place.fail('each of its objects must have obj_id, cam_R_m2c and cam_t_m2c');
    const model = place.id('obj_id', object.obj_id);
    return { model, pose: multiply(invert(view), poseOf(place, object, 'm2c', unit)) };
  });
}

/** In the order of the image ids. `unit` is the model's, in millimetres. */
export function readBop(
  source: Source,
  json: Record<string, unknown>,
  truth: Source | undefined,
  size: Size,
  unit: number,
): { cameras: NamedCamera[]; hasWorld: boolean } {
  const images = Object.entries(json).sort(([a], [b]) => Number(a) - Number(b));
  const hasWorld = images.every(([, image]) => isRecord(image) && image.cam_R_w2c !== undefined);
  const annotations = truth && runStepsSync(jsonOf(truth));
  const cameras = images.map(([name, image]) => {
    const place: Place = new Place(source, `image ${quote(name)}`);
    if (!isRecord(image)) place.fail('this must be an object');
    const [fx, skew, cx, below, fy, cy, ...last] = place.numbers('cam_K', image.cam_K, 9);
    if (below || last.join() !== '0,0,1') place.fail('cam_K must be fx, 0, cx, 0, fy, cy, 0, 0, 1');
    if (skew) place.refuse('a skew in cam_K');
    const lens = { fx, fy, cx: cx + CENTRE, cy: cy + CENTRE, width: size.width, height: size.height };
    place.checkLens(lens);

    if (!truth && image.cam_R_w2c === undefined) {
      place.fail('there is no cam_R_w2c, and no scene_gt.json with the poses of its objects');
    }
    const view = hasWorld || !truth ? poseOf(place, image, 'w2c', unit) : identity();
    const listed = isRecord(annotations) ? (annotations[name] ?? []) : undefined;
    const objects = truth && objectsOf(new Place(truth, `image ${quote(name)}`), listed, view, unit);
    return { name, id: place.id('its id', Number(name)), view, ...lens, ...(objects && { objects }) };
  });
  return { cameras, hasWorld };
}

export function writeBop(
  frames: readonly CameraFrame[],
  unit: number,
  depthScale: number,
  normalization?: Mat4,
): CameraFile[] {
  const ids = idsOf(frames, 0);
  const images = frames.map((frame, index) => {
    const { view, fx, fy, cx, cy, distortion } = frame;
    if (distortion) throw new ZbError('out-of-range', 'BOP cannot hold lens distortion. COLMAP can.');
    const rows = rowsOf(flipAxes(view)).slice(0, 3);
    const image = {
      cam_K: [fx, 0, cx - CENTRE, 0, fy, cy - CENTRE, 0, 0, 1],
      cam_R_w2c: rows.flatMap((row) => row.slice(0, 3)),
      cam_t_w2c: rows.map((row) => row[3] * unit),
      depth_scale: unit / (frame.depthScale ?? depthScale),
      normalization: normalization && Array.from(normalization),
    };
    return `  "${ids[index]}": ${JSON.stringify(image)}`;
  });
  return [textFile('scene_camera.json', ['{', images.join(',\n'), '}'])];
}
