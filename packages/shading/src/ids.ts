import { FaceIndex, type Scene, type Visibility, ZbError } from '@zb/geometry';
import { inPieces, runStepsSync, type Steps } from '@zb/geometry/internal';
import { blankImage, type Image } from './image';

/** Odd, so that no two ids share a colour, and with three unlike bytes, so that neighbouring ids look unlike. */
const ID_TO_COLOR = 0x4f9de5;
const COLORS = 2 ** 24;

/** The object id at each pixel, from the face ids. */
export function objectIds(scene: Scene, faces: Uint32Array): Uint32Array {
  return runStepsSync(objectIdsInSteps(new FaceIndex(scene), { ids: faces }));
}

/** A heap may move between steps, so `seen.ids` is read again after each. */
export function* objectIdsInSteps(index: FaceIndex, seen: Pick<Visibility, 'ids'>): Steps<Uint32Array> {
  const objects = new Uint32Array(seen.ids.length);
  yield* inPieces(objects.length, (start, end) => findObjects(index, seen.ids, objects, start, end));
  return objects;
}

function findObjects(index: FaceIndex, faces: Uint32Array, objects: Uint32Array, start: number, stop: number): void {
  // The faces of the last instance that was met, which most pixels share with their neighbour.
  let first = 0;
  let end = 0;
  let object = 0;
  for (let pixel = start; pixel < stop; pixel++) {
    const id = faces[pixel];
    if (!id) continue;
    if (id < first || id >= end) {
      const instance = id < index.firstLineId ? index.instanceOf(id) : -1;
      first = instance < 0 ? id : index.firstIds[instance];
      end = instance < 0 ? id + 1 : index.firstIds[instance + 1];
      object = index.objectOf(id);
    }
    objects[pixel] = object;
  }
}

/** An opaque picture in which each id has a colour of its own: 0xRRGGBB = id × 0x4F9DE5 mod 2^24. The background is black. */
export function colorIds({ width, height, data: ids }: { width: number; height: number; data: Uint32Array }): Image {
  const image = blankImage(width, height);
  const pixels = new DataView(image.data.buffer);
  for (let pixel = 0; pixel < ids.length; pixel++) {
    if (ids[pixel] >= COLORS) {
      throw new ZbError(
        'out-of-range',
        `The id ${ids[pixel]} is past the ${COLORS - 1} that 24-bit colour tells apart. Use .npy.`,
      );
    }
    pixels.setUint32(pixel * 4, (Math.imul(ids[pixel], ID_TO_COLOR) << 8) | 0xff);
  }
  return image;
}
