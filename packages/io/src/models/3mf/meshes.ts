import type { Material, MeshArrays, Part, Texture } from '@zb/geometry';
import { findInPieces, inPieces, type Steps } from '@zb/geometry/internal';
import { srgbToLinear } from '@zb/math';
import { copyOfIndices, gatherGroups } from '../assemble';
import { DEFAULT_GREY } from '../attributes';
import { keyBefore } from '../graph/clip';
import type { Source } from '../source';
import { VertexTable } from '../vertex-table';
import type { ObjectResource } from './model-part';
import { paintedMesh } from './paint';
import { plainProperty, type Property } from './properties';
import type { TextureBaker } from './textures';

const GREY = srgbToLinear(DEFAULT_GREY);
const PLAIN = plainProperty({ color: [GREY, GREY, GREY], alpha: 1 });

/** Some of an object's triangles, and the filament that they are printed in. */
export interface Volume {
  readonly object: ObjectResource;
  readonly start: number;
  readonly end: number;
  /** From 1. */
  readonly filament: number;
}

/** Makes the meshes of volumes, which share their materials. */
export class MeshMaker {
  private readonly materials = new Map<Texture | undefined, Map<string, Material>>();
  private readonly made = new Map<ObjectResource, { parts: Map<string, Part[]>; table?: VertexTable }>();

  constructor(
    private readonly source: Source,
    private readonly baker: TextureBaker,
    private readonly filaments: readonly (Property | undefined)[],
  ) {}

  *partsOf(volume: Volume): Steps<Part[]> {
    const { object, start, end, filament } = volume;
    if (start >= end) return [];
    const made = this.made.get(object) ?? { parts: new Map<string, Part[]>() };
    const key = String([start, end, filament]);
    const table = (): VertexTable => (made.table ??= new VertexTable(object.positions.count));
    const parts = made.parts.get(key) ?? (yield* this.make(volume, table));
    made.parts.set(key, parts);
    this.made.set(object, made);
    return parts;
  }

  private *make({ object, start, end, filament }: Volume, tableOf: () => VertexTable): Steps<Part[]> {
    const own = this.filaments[filament - 1] ?? this.filaments[0];
    const properties = object.properties?.view().subarray(3 * start, 3 * end) ?? [];
    let positions = object.positions.view();
    const corners = yield* copyOfIndices(object.corners.view(3 * start, 3 * end));
    if (corners.length < object.corners.length) {
      const table = tableOf();
      yield* table.renumber(corners);
      positions = yield* gatherGroups(positions, table.positions.view(), 3);
      yield* table.clear();
    }
    const { palette, painted, paints } = object;
    let next = keyBefore(painted, start - 1) + 1;
    if (own && properties.length === 0 && painted[next] < end) {
      const paintOf = (triangle: number): string => (painted[next] === start + triangle ? paints[next++] : '');
      const { filaments, ...mesh } = yield* paintedMesh(this.source, positions, corners, paintOf);
      return yield* this.runs(
        mesh.positions,
        mesh.corners,
        (i) => this.filaments[filaments[Math.floor(i / 3)] - 1] ?? own,
      );
    }
    const first = palette[properties[0] ?? 0] ?? own;
    const isEven = properties.length === corners.length && properties[0] > 0 && (yield* allAlike(properties));
    if (properties.length > 0 && (!isEven || first?.uvs)) {
      return yield* this.runs(positions, corners, (corner) => palette[properties[corner] ?? 0] ?? own ?? PLAIN);
    }
    return [
      {
        mesh: { positions, indices: corners },
        material: first && this.material(first.opacity, undefined, first.color),
      },
    ];
  }

  /** One part for each run of triangles with one texture and one opacity, so that faces stay in file order. */
  private *runs(
    positions: Float64Array,
    corners: Uint32Array,
    propertyAt: (corner: number) => Property,
  ): Steps<Part[]> {
    const { baker } = this;
    const kindAt = (corner: number): ReturnType<TextureBaker['kindOf']> =>
      propertyAt(corner).uvs && baker.kindOf([propertyAt(corner), propertyAt(corner + 1), propertyAt(corner + 2)]);
    const parts: Part[] = [];
    for (let start = 0, end = 0; start < corners.length; start = end, yield) {
      const [kind, { opacity }] = [kindAt(start), propertyAt(start)];
      for (end += 3; end < corners.length && kindAt(end) === kind && propertyAt(end).opacity === opacity; end += 3) {
        if (end % 2 ** 12 === 0) yield;
      }
      this.source.limit('instances', parts.length + 1, 'colours');
      const count = end - start;
      const at = (corner: number): Property => propertyAt(start + corner);
      let look: Partial<MeshArrays>;
      let colorMap: Texture | undefined;
      if (kind === 'atlas') {
        const { texture, uvs } = yield* baker.atlas(count / 3, at);
        [colorMap, look] = [texture, { uvs: [uvs] }];
      } else if (kind) {
        colorMap = yield* baker.whole(kind);
        look = { uvs: [yield* attribute(count, 2, (corner) => at(corner).uvs?.find(Boolean) ?? [])] };
      } else {
        const colors = yield* attribute(count, 3, (corner) => at(corner).color);
        look = { colors, srgbGradients: (yield* hasGradient(colors)) || undefined };
      }
      const mesh = { positions: yield* gatherGroups(positions, corners.subarray(start, end), 3), ...look };
      parts.push({ mesh, material: this.material(opacity, colorMap) });
    }
    return parts;
  }

  private material(alpha: number, colorMap?: Texture, color?: Material['color']): Material {
    const alike = this.materials.get(colorMap) ?? new Map<string, Material>();
    const key = String([alpha, color]);
    const material = alike.get(key) ?? { color, colorMap, alpha, alphaMode: alpha < 1 ? 'blend' : 'opaque' };
    this.materials.set(colorMap, alike.set(key, material));
    return material;
  }
}

function* attribute(count: number, width: number, pick: (corner: number) => readonly number[]): Steps<Float32Array> {
  const values = new Float32Array(width * count);
  yield* inPieces(count, (start, end) => {
    for (let corner = start; corner < end; corner++) values.set(pick(corner), width * corner);
  });
  return values;
}

function* allAlike(values: ArrayLike<number>): Steps<boolean> {
  const other = yield* findInPieces(values.length, (start, end) => {
    for (let at = start; at < end; at++) if (values[at] !== values[0]) return at;
    return -1;
  });
  return other < 0;
}

/** Whether the corners of any triangle differ. */
function* hasGradient(colors: Float32Array): Steps<boolean> {
  const found = yield* findInPieces(colors.length, (start, end) => {
    for (let at = start; at < end; at++) if (at % 9 >= 3 && colors[at] !== colors[at - 3]) return at;
    return -1;
  });
  return found >= 0;
}
