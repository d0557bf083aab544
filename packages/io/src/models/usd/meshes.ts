import { eachInSteps, fillInSteps, inPieces, mapInSteps, type Steps } from '@zb/geometry/internal';
import { quotePath } from '../../quote';
import { sequence } from '../assemble';
import { clamp } from '../attributes';
import type { Paint, SceneBuilder } from '../graph/builder';
import type { Attribute, Piece, Polygons } from '../graph/polygons';
import { linearColor, type Surface } from '../graph/surface';
import { UsdMaterials, type UsdSurface } from './materials';
import type { Prim } from './prim';
import { shapeOf } from './shapes';

const INTERPOLATIONS = new Map<unknown, Attribute['per']>([
  ['faceVarying', 'corner'],
  ['vertex', 'point'],
  ['varying', 'point'],
  ['uniform', 'face'],
  ['constant', 'mesh'],
]);
const UV_TYPE = /^(texCoord2[fdh]|float2)\[\]$/;
const MAX_UV_SETS = 4;

/** Makes the pieces of meshes, points and shapes. Prims that have the same data share them. */
export class UsdMeshes {
  private readonly materials: UsdMaterials;
  private readonly made = new Map<string, Piece[]>();
  private readonly ids = new Map<unknown, number>();

  constructor(private readonly builder: SceneBuilder) {
    this.materials = new UsdMaterials(builder.source);
  }

  /** Gives nothing for a prim that is none of those. */
  *of(prim: Prim): Steps<(Piece & Paint)[] | undefined> {
    const { type } = prim;
    const shape = type === 'Mesh' || type === 'Points' ? meshOf(prim) : shapeOf(prim);
    if (!shape) return undefined;
    const subsets: Prim[] = [];
    yield* eachInSteps(prim.children.values(), (child) => isBoundSubset(child) && subsets.push(child));
    const surfaces: (UsdSurface | undefined)[] = [];
    const wanted = new Set<string>();
    for (const each of [prim, ...subsets]) {
      const surface = yield* this.materials.boundTo(each);
      for (const use of Object.values(surface?.maps ?? {})) if (use) wanted.add(use.uvName ?? '');
      if (surfaces.push(surface) > 1) yield;
    }
    const uvNames = [...wanted].slice(0, MAX_UV_SETS);
    const uvs = uvNames.flatMap((name) => primvar(prim, name, 2) ?? anyUvs(prim) ?? []);
    const uvSets = new Map(uvNames.map((name, set) => [name, set]));

    // Colours that vary are the mesh's own, and multiply a material's. So they are left out where one has its own colour.
    const colorName =
      surfaces.find((surface) => surface?.colorName)?.colorName ??
      (surfaces.some(Boolean) ? undefined : 'displayColor');
    const color = primvar(prim, colorName ?? 'displayColor', 3);
    const colors = colorName && color?.per !== 'mesh' ? color : undefined;
    const faces = yield* mapInSteps(subsets, (subset) => subset.numbers('indices'));
    const holes = prim.numbers('holeIndices');
    const polygons = { ...shape.polygons, uvs, colors, clockwise: prim.text('orientation') === 'leftHanded' };

    const attributes = [polygons.normals, colors, ...uvs].flatMap((each) => [each?.values, each?.indices, each?.per]);
    const data = [
      type,
      ...shape.data,
      ...(type === 'Mesh' || type === 'Points' ? attributes : [colors?.values]),
      polygons.clockwise,
      holes,
      ...faces,
    ];
    const key = (yield* mapInSteps(data, (each) => this.idOf(each))).join();
    const pieces =
      this.made.get(key) ??
      (type === 'Points'
        ? yield* this.points(polygons)
        : yield* this.builder.split(
            { ...polygons, groups: yield* groupsOf(polygons, faces, holes) },
            `prim ${quotePath(prim.path)}`,
          ));
    this.made.set(key, pieces);
    return yield* mapInSteps(pieces, (piece) => ({
      ...piece,
      uvSets,
      surface: displayed(surfaces[piece.group], prim, colors ? undefined : color),
    }));
  }

  private *points({ positions, colors }: Polygons): Steps<Piece[]> {
    const points = yield* sequence(Math.floor(positions.length / 3));
    this.builder.spend(40 * points.length, 'points');
    const colorOf = (i: number): number =>
      clamp(colors?.values[3 * (colors.indices?.[Math.floor(i / 3)] ?? Math.floor(i / 3)) + (i % 3)] ?? 1);
    const mesh = {
      positions: yield* fillInSteps(new Float64Array(3 * points.length), (i) => positions[i]),
      indices: new Uint32Array(),
      points,
      colors: colors && (yield* fillInSteps(new Float32Array(3 * points.length), colorOf)),
    };
    return points.length > 0 ? [{ group: 0, mesh, points }] : [];
  }

  private idOf(value: unknown): number {
    if (!this.ids.has(value)) this.ids.set(value, this.ids.size);
    return this.ids.get(value) as number;
  }
}

function isBoundSubset(prim: Prim): boolean {
  return (
    prim.type === 'GeomSubset' &&
    (prim.text('elementType') ?? 'face') === 'face' &&
    prim.propertyNames.some((name) => name.startsWith('material:binding'))
  );
}

function meshOf(prim: Prim): { polygons: Polygons; data: unknown[] } {
  const data = ['points', 'faceVertexIndices', 'faceVertexCounts'].map((name) => prim.numbers(name));
  const [positions = [], corners = [], sizes = []] = data;
  const own = prim.numbers('normals');
  const per =
    INTERPOLATIONS.get(prim.metadata('interpolation', 'normals')) ??
    (own?.length === 3 * corners.length && own.length !== positions.length ? 'corner' : 'point');
  return {
    data,
    polygons: {
      positions,
      corners,
      sizes,
      normals: primvar(prim, 'normals', 3) ?? (own && { values: own, stride: 3, per }),
    },
  };
}

/** One that is constant is inherited. */
function primvar(prim: Prim, name: string, stride: number): Attribute | undefined {
  const full = `primvars:${name}`;
  for (let holder = prim.holderOf(full); holder; holder = holder.parent?.holderOf(full)) {
    const values = holder.numbers(full);
    const per = INTERPOLATIONS.get(holder.metadata('interpolation', full)) ?? 'mesh';
    const indices = holder.numbers(`${full}:indices`);
    if (values?.length && (holder === prim || per === 'mesh'))
      return { values, stride, per, indices: indices?.length ? indices : undefined };
  }
  return undefined;
}

/** For a material that names none, or one that the mesh does not have. */
function anyUvs(prim: Prim): Attribute | undefined {
  const name = prim.propertyNames.find(
    (each) => each.startsWith('primvars:') && UV_TYPE.test(String(prim.metadata('typeName', each))),
  );
  return primvar(prim, 'st', 2) ?? (name === undefined ? name : primvar(prim, name.slice('primvars:'.length), 2));
}

function* groupsOf(
  { sizes }: Polygons,
  subsets: readonly (ArrayLike<number> | undefined)[],
  holes: ArrayLike<number> | undefined,
): Steps<Int32Array> {
  const groups = new Int32Array(sizes.length);
  for (const [i, faces = []] of [...subsets, holes].entries()) {
    const group = i < subsets.length ? i + 1 : -1;
    yield* inPieces(faces.length, (start, end) => {
      for (let at = start; at < end; at++) groups[faces[at]] = group;
    });
    yield;
  }
  return groups;
}

/** A prim's one colour shows where its material has none. */
function displayed(surface: UsdSurface | undefined, prim: Prim, color: Attribute | undefined): Surface | undefined {
  if (surface && !(surface.colorName && color)) return surface;
  const opacity = surface ? undefined : primvar(prim, 'displayOpacity', 1);
  if (!color && !opacity) return undefined;
  const own = {
    color: color && linearColor([color.values[0], color.values[1], color.values[2]], false),
    ...(opacity && { alpha: clamp(opacity.values[0]) }),
  };
  return { maps: surface?.maps, plain: { ...surface?.plain, ...own } };
}
