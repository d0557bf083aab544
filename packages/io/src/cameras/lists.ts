// Plain lists of camera-to-world poses: the cameras.json of 3D Gaussian splatting, and what `ns-export cameras` writes.

import { ZbError } from '@zb/geometry';
import { checkCameraOptions } from '@zb/geometry/internal';
import { invert, radians } from '@zb/math';
import type { Source } from '../models/source';
import { flipAxes, isRecord, Place, type NamedCamera, type Size } from './camera';

function mapEntries(
  source: Source,
  list: readonly unknown[],
  read: (entry: Record<string, unknown>, place: Place, index: number) => NamedCamera,
): NamedCamera[] {
  return list.map((entry, index) => {
    const place = new Place(source, `camera ${index}`);
    const camera = isRecord(entry) ? read(entry, place, index) : place.fail('this must be an object');
    place.checkLens(camera);
    return camera;
  });
}

/** In OpenCV's axes, with the principal point at the centre. */
export function readSplatCameras(source: Source, list: readonly unknown[]): NamedCamera[] {
  return mapEntries(source, list, (entry, place, index) => {
    const [fx, fy, width, height] = ['fx', 'fy', 'width', 'height'].map((name) => place.number(name, entry[name]));
    const rotation = place.numbers('rotation', entry.rotation, 9);
    const rows = place.numbers('position', entry.position, 3).map((at, i) => [...rotation.slice(3 * i, 3 * i + 3), at]);
    const [name, id] = [place.text('img_name', entry.img_name ?? index), place.id('id', entry.id ?? index)];
    const view = flipAxes(invert(place.pose('rotation', rows)));
    return { name, id, view, fx, fy, cx: width / 2, cy: height / 2, width, height };
  });
}

/** In zb's axes. The file holds no lens. */
export function readExportedCameras(source: Source, list: readonly unknown[], size: Size, fov?: number): NamedCamera[] {
  if (fov === undefined) {
    throw new ZbError(
      'invalid-option',
      `${source.label} holds poses but no lens. Give the vertical field of view, as --fov.`,
    );
  }
  checkCameraOptions({ fov });
  const { width, height } = size;
  const focal = height / 2 / Math.tan(radians(fov) / 2);
  const lens = { fx: focal, fy: focal, cx: width / 2, cy: height / 2, width, height };
  return mapEntries(source, list, (entry, place, index) => ({
    name: place.text('file_path', entry.file_path ?? index),
    view: invert(place.pose('transform', entry.transform)),
    ...lens,
  }));
}
