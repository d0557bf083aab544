import { fillInSteps, inPieces, type Steps } from '@zb/geometry/internal';
import type { SceneBuilder } from '../graph/builder';
import type { Attribute, Piece } from '../graph/polygons';
import { all, first, type Document, type Element } from './document';
import { facesOf, PRIMITIVES } from './faces';

export interface Primitive extends Piece {
  /** What an instance binds a material to. */
  readonly symbol?: string;
  /** The number that the file gives each set of texture coordinates. */
  readonly sets: readonly string[];
}

const MAX_UV_SETS = 4;

/** x, y, z for each point. */
export function* positionsOf(document: Document, geometry: Element): Steps<Float64Array> {
  const source = document.input(first(geometry, 'mesh', 'vertices'), 'POSITION');
  const { values, stride } = source ? yield* document.values(source) : { values: new Float64Array(), stride: 3 };
  if (stride === 3) return values;
  return yield* fillInSteps(new Float64Array(3 * Math.floor(values.length / stride)), (i) =>
    i % 3 < stride ? values[stride * Math.floor(i / 3) + (i % 3)] : 0,
  );
}

export function* primitivesOf(
  document: Document,
  builder: SceneBuilder,
  geometry: Element,
  srgb: boolean,
): Steps<Primitive[]> {
  const mesh = first(geometry, 'mesh');
  if (!mesh) document.warn(geometry, 'geometry that is not a mesh is left out');
  const positions = yield* positionsOf(document, geometry);
  const pointInputs = all(first(mesh, 'vertices'), 'input');
  const primitives: Primitive[] = [];
  for (const primitive of mesh?.children.filter(({ name }) => PRIMITIVES.includes(name)) ?? []) {
    yield;
    const inputs = all(primitive, 'input');
    const offsetOf = (input: Element): number => document.count(input, 'offset', 0);
    const vertex = inputs.find(({ attributes }) => attributes.semantic === 'VERTEX');
    if (!vertex && !first(primitive, 'p')?.text.trim()) continue;
    const pointOffset = offsetOf(vertex ?? document.fail(primitive, 'a primitive has no VERTEX input'));
    const width = inputs.reduce((most, input) => Math.max(most, offsetOf(input) + 1), 1);
    const { indices, sizes } = yield* facesOf(document, primitive, { width, pointOffset, positions });
    if (sizes.length === 0) continue;

    const attributesOf = function* (semantic: string, most = 1): Steps<(Attribute & { set: string })[]> {
      const found = [];
      for (const input of [...inputs, ...pointInputs]) {
        if (input.attributes.semantic !== semantic || found.length === most) continue;
        const source = document.find(input.attributes.source, 'source');
        if (!source) continue;
        const own = yield* column(indices, width, inputs.includes(input) ? offsetOf(input) : pointOffset);
        found.push({
          ...(yield* document.values(source)),
          per: 'corner' as const,
          indices: own,
          set: input.attributes.set ?? '0',
        });
      }
      return found;
    };
    const uvs = yield* attributesOf('TEXCOORD', MAX_UV_SETS);
    const [[normals], [colors]] = [yield* attributesOf('NORMAL'), yield* attributesOf('COLOR')];
    const corners = yield* column(indices, width, pointOffset);
    const polygons = {
      positions,
      corners,
      sizes,
      normals,
      uvs,
      colors,
      srgb,
      lines: primitive.name.startsWith('line'),
    };
    for (const piece of yield* builder.split(polygons, `line ${primitive.line}`)) {
      primitives.push({ ...piece, symbol: primitive.attributes.material, sets: uvs.map(({ set }) => set) });
    }
  }
  return primitives;
}

function* column(table: Float64Array, width: number, offset: number): Steps<Float64Array> {
  const values = new Float64Array(Math.floor(table.length / width));
  yield* inPieces(values.length, (start, end) => {
    for (let i = start; i < end; i++) values[i] = table[width * i + offset];
  });
  return values;
}
