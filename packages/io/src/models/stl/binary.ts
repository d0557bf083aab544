import type { Part } from '@zb/geometry';
import { inPieces, type Steps } from '@zb/geometry/internal';
import { COORDINATE_RULE } from '../attributes';
import type { Source } from '../source';
import { SharedVertices } from './shared-vertices';

export const TITLE_BYTES = 80;
/** The title and the number of triangles. */
const HEADER_BYTES = TITLE_BYTES + 4;
/** A normal, three corners and two spare bytes. */
const TRIANGLE_BYTES = 50;
const NORMAL_BYTES = 12;
const CORNER_BYTES = 12;
/** A float32 with all these bits set is infinite, or not a number. */
const EXPONENT_BITS = 0x7f800000;

function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

function offsetOf(triangle: number): number {
  return HEADER_BYTES + TRIANGLE_BYTES * triangle;
}

/** Whether the file is exactly as long as its header says. */
export function hasBinarySize(bytes: Uint8Array): boolean {
  return bytes.length >= HEADER_BYTES && bytes.length === offsetOf(viewOf(bytes).getUint32(TITLE_BYTES, true));
}

export function* readBinaryStl(source: Source): Steps<Part[]> {
  const view = viewOf(source.bytes);
  const count = readCount(source, view);
  source.limit('triangles', count, `byte ${TITLE_BYTES}`);
  if (count === 0) return [];
  const vertices = new SharedVertices(3 * count);
  const indices = new Uint32Array(3 * count);
  const coordinate = (at: number): number => {
    const bits = view.getInt32(at, true);
    return (bits & EXPONENT_BITS) === EXPONENT_BITS ? badCoordinate(source, at) : bits;
  };
  yield* inPieces(count, (start, end) => {
    for (let triangle = start; triangle < end; triangle++) {
      for (let corner = 0, at = offsetOf(triangle) + NORMAL_BYTES; corner < 3; corner++, at += CORNER_BYTES) {
        indices[3 * triangle + corner] = vertices.add(coordinate(at), coordinate(at + 4), coordinate(at + 8));
      }
    }
  });
  return [{ name: source.stem, mesh: { positions: vertices.positions(), indices } }];
}

function badCoordinate(source: Source, at: number): never {
  const place = `byte ${at} (triangle ${Math.floor((at - HEADER_BYTES) / TRIANGLE_BYTES) + 1})`;
  source.fail(
    'malformed-file',
    place,
    `${COORDINATE_RULE}, but this one is ${viewOf(source.bytes).getFloat32(at, true)}`,
  );
}

function readCount(source: Source, view: DataView): number {
  const { length } = source.bytes;
  if (length < HEADER_BYTES)
    source.truncated(`byte ${length}`, `the header of a binary STL takes ${HEADER_BYTES} bytes`);
  const count = view.getUint32(TITLE_BYTES, true);
  const room = Math.floor((length - HEADER_BYTES) / TRIANGLE_BYTES);
  if (count > room) source.truncated(`byte ${length}`, `the header counts ${count} triangles, but only ${room} follow`);
  if (count < room) {
    const place = `byte ${offsetOf(count)}`;
    const problem = `the header counts ${count} triangles, but there is room for ${room}`;
    // An exporter that is stopped early never comes back to fill in the count.
    if (count === 0) source.fail('malformed-file', place, `${problem}. Export the model again`);
    source.warn(() => place, `${problem}; the rest of the file is left out`);
  }
  return count;
}
