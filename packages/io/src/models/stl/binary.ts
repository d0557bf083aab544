import type { Part } from '@zb/geometry';
import { inPieces, type Steps } from '@zb/geometry/internal';
import type { Source } from '../source';
import { paletteOf, withFacetColors } from './colors';
import { SharedVertices } from './shared-vertices';

export const TITLE_BYTES = 80;
/** The title and the number of triangles. */
const HEADER_BYTES = TITLE_BYTES + 4;
/** A normal, three corners and two spare bytes. */
const TRIANGLE_BYTES = 50;
const NORMAL_BYTES = 12;
const CORNER_BYTES = 12;
const SPARE_AT = NORMAL_BYTES + 3 * CORNER_BYTES;

function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

function offsetOf(triangle: number): number {
  return HEADER_BYTES + TRIANGLE_BYTES * triangle;
}

/** Whether the file is exactly as long as its header says. An exporter that streams its triangles leaves the count at 0. */
export function hasBinarySize(bytes: Uint8Array): boolean {
  if (bytes.length < HEADER_BYTES) return false;
  const count = viewOf(bytes).getUint32(TITLE_BYTES, true);
  return count === 0 ? (bytes.length - HEADER_BYTES) % TRIANGLE_BYTES === 0 : bytes.length === offsetOf(count);
}

export function* readBinaryStl(source: Source): Steps<Part[]> {
  const view = viewOf(source.bytes);
  const count = readCount(source, view);
  source.limit('triangles', count, `byte ${TITLE_BYTES}`);
  if (count === 0) return [];
  const vertices = new SharedVertices(3 * count);
  const indices = new Uint32Array(3 * count);
  const spareBits = (triangle: number): number => view.getUint16(offsetOf(triangle) + SPARE_AT, true);
  const firstBits = spareBits(0);
  let isEven = true;
  yield* inPieces(count, (start, end) => {
    vertices.add(view, offsetOf(start) + NORMAL_BYTES, TRIANGLE_BYTES, indices.subarray(3 * start, 3 * end));
    for (let triangle = start; isEven && triangle < end; triangle++) isEven = spareBits(triangle) === firstBits;
  });
  const [name, positions] = [source.stem, vertices.positions()];
  const palette = paletteOf(source.bytes.subarray(0, TITLE_BYTES), isEven);
  if (!isEven) return [{ name, mesh: yield* withFacetColors(positions, indices, spareBits, palette) }];
  const color = palette(firstBits);
  return [{ name, mesh: { positions, indices }, material: color && { color } }];
}

function readCount(source: Source, view: DataView): number {
  const { length } = source.bytes;
  if (length < HEADER_BYTES)
    source.truncated(`byte ${length}`, `the header of a binary STL takes ${HEADER_BYTES} bytes`);
  const count = view.getUint32(TITLE_BYTES, true);
  const room = Math.floor((length - HEADER_BYTES) / TRIANGLE_BYTES);
  if (hasBinarySize(source.bytes)) return room;
  if (count > room) source.truncated(`byte ${length}`, `the header counts ${count} triangles, but only ${room} follow`);
  if (count < room) {
    const place = `byte ${offsetOf(count)}`;
    const problem = `the header counts ${count} triangles, but there is room for ${room}`;
    // An exporter that is stopped early leaves both the count and its last triangle unwritten.
    if (count === 0) source.fail('malformed-file', place, `${problem}. Export the model again`);
    source.warn(() => place, `${problem}; the rest of the file is left out`);
  }
  return count;
}
