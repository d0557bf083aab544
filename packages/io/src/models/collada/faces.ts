// Each of COLLADA's seven kinds of primitive, as plain faces.

import { inPieces, type Steps } from '@zb/geometry/internal';
import { triangulateWithHoles } from '../ear-clipping';
import { NumberList } from '../graph/cursor';
import { all, first, type Document, type Element } from './document';

export const PRIMITIVES = ['triangles', 'polylist', 'polygons', 'tristrips', 'trifans', 'lines', 'linestrips'];

export interface Faces {
  /** For each corner, one index for each of the primitive's offsets. */
  readonly indices: Float64Array;
  readonly sizes: ArrayLike<number>;
}

export interface Layout {
  /** How many indices a corner has, and which of them is that of its point. */
  readonly width: number;
  readonly pointOffset: number;
  readonly positions: ArrayLike<number>;
}

export function* facesOf(document: Document, primitive: Element, layout: Layout): Steps<Faces> {
  const { name } = primitive;
  const { width } = layout;
  if (name === 'triangles' || name === 'lines' || name === 'polylist') {
    const lists = all(primitive, 'p');
    const indices = yield* document.numbers(
      lists.length === 1 ? lists[0] : { ...primitive, text: lists.map(({ text }) => text).join(' ') },
    );
    if (name === 'polylist') return { indices, sizes: yield* document.numbers(first(primitive, 'vcount')) };
    const size = name === 'lines' ? 2 : 3;
    if (indices.length % (size * width) !== 0)
      document.fail(primitive, `${indices.length} indices do not make whole ${name} of ${width} for each corner`);
    return { indices, sizes: new Uint8Array(indices.length / (size * width)).fill(size) };
  }

  const [indices, sizes] = [new NumberList(), new NumberList()];
  for (const each of primitive.children.filter((child) => child.name === 'p' || child.name === 'ph')) {
    const rings = each.name === 'p' ? [each] : [...all(each, 'p').slice(0, 1), ...all(each, 'h')];
    const run = yield* document.numbers(
      rings.length === 1 ? rings[0] : { ...each, text: rings.map(({ text }) => text).join(' ') },
    );
    if (run.length % width !== 0)
      document.fail(each, `${run.length} indices do not make whole corners of ${width} each`);
    const count = run.length / width;
    const add = (corners: readonly number[]): void => {
      for (const corner of corners) for (let k = 0; k < width; k++) indices.push(run[width * corner + k]);
      sizes.push(corners.length);
    };
    if (rings.length > 1) {
      document.source.limit('concaveCorners', count, `line ${each.line}`);
      const ringSizes = rings.map(({ text }) => text.split(/\s+/).filter(Boolean).length / width);
      const triangles = yield* withHoles(document, run, ringSizes, layout);
      for (let i = 0; i < triangles.length; i += 3) add(triangles.slice(i, i + 3));
    } else if (name === 'polygons') {
      yield* inPieces(run.length, (start, end) => {
        for (let i = start; i < end; i++) indices.push(run[i]);
      });
      sizes.push(count);
    } else {
      yield* inPieces(count - (name === 'linestrips' ? 1 : 2), (start, end) => {
        for (let i = start; i < end; i++) {
          add(
            name === 'linestrips'
              ? [i, i + 1]
              : name === 'trifans'
                ? [0, i + 1, i + 2]
                : [i + (i % 2), i + 1 - (i % 2), i + 2],
          );
        }
      });
    }
    yield;
  }
  return { indices: yield* indices.toArray(), sizes: yield* sizes.toArray() };
}

/** Triangles, by the numbers of the run's corners. */
function withHoles(
  { source }: Document,
  run: Float64Array,
  ringSizes: readonly number[],
  { width, pointOffset, positions }: Layout,
): Steps<number[]> {
  const corners = Array.from({ length: run.length / width }, (_, i) => i);
  const own = corners.flatMap((corner) =>
    [0, 1, 2].map((k) => positions[3 * run[width * corner + pointOffset] + k] || 0),
  );
  let start = 0;
  const holes = ringSizes.slice(0, -1).map((size) => (start += Math.floor(size)));
  return triangulateWithHoles(source, own, holes);
}
