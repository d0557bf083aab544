import type { GLTF } from '@gltf-transform/core';
import type { Influences, Mesh, MorphTarget } from '@zb/geometry';
import { sequence } from '../assemble';
import { clamp } from '../attributes';
import type { Accessors } from './accessors';
import type { GltfFile } from './file';
import { topologyOf } from './topology';

/** A primitive in its bind pose. */
export interface Primitive {
  readonly mesh: Mesh;
  readonly targets: readonly MorphTarget[];
  readonly influences: readonly Influences[];
  /** How many joints its skin must have. */
  readonly jointCount: number;
}

/** Reads one primitive. It must have positions. */
export class PrimitiveReader {
  private readonly count: number;

  constructor(
    private readonly file: GltfFile,
    private readonly accessors: Accessors,
    private readonly primitive: GLTF.IMeshPrimitive,
    private readonly place: string,
  ) {
    this.count = accessors.floats(primitive.attributes.POSITION, 3, undefined, `${place}.POSITION`).length / 3;
  }

  read(hasSkin: boolean): Primitive {
    const { count, place } = this;
    const { attributes, indices, mode, targets = [] } = this.primitive;
    const order = indices === undefined ? sequence(count) : this.accessors.indices(indices, count, `${place}.indices`);
    const topology = topologyOf(order, mode as number) ?? this.file.fail(place, `unknown mode ${mode}`);
    this.accessors.made(topology, place);
    const normals = this.optional(attributes, 'NORMAL', 3);
    const uvs = this.setsOf('TEXCOORD').map((set) => this.optional(attributes, `TEXCOORD_${set}`, 2) as Float32Array);
    const mesh = {
      ...topology,
      ...this.colors(attributes, clamp),
      positions: this.attribute(attributes, 'POSITION', 3),
      normals,
      tangents: normals && this.optional(attributes, 'TANGENT', 4),
      uvs: uvs.length > 0 ? uvs : undefined,
      flat: normals ? undefined : true,
    };
    return {
      mesh,
      targets: targets.map((target) => this.target(target)),
      ...(hasSkin && 'WEIGHTS_0' in attributes ? this.influences() : { influences: [], jointCount: 0 }),
    };
  }

  private target(target: Record<string, number>): MorphTarget {
    // Some exporters give a tangent's offset a fourth number, which moves nothing.
    const wide = 'TANGENT' in target && this.accessors.width(target.TANGENT, this.place) === 4;
    const tangents = this.optional(target, 'TANGENT', wide ? 4 : 3);
    return {
      ...this.colors(target, (value) => (Number.isFinite(value) ? value : 0)),
      positions: this.optional(target, 'POSITION', 3),
      normals: this.optional(target, 'NORMAL', 3),
      tangents: wide ? tangents?.filter((_, i) => i % 4 < 3) : tangents,
      uvs: this.setsOf('TEXCOORD').map((set) => this.optional(target, `TEXCOORD_${set}`, 2)),
    };
  }

  private attribute(owner: Record<string, number>, name: string, width: number): Float32Array {
    const where = owner === this.primitive.attributes ? name : `targets.${name}`;
    return this.accessors.floats(owner[name], width, this.count, `${this.place}.${where}`);
  }

  private optional(owner: Record<string, number>, name: string, width: number): Float32Array | undefined {
    return name in owner ? this.accessors.finite(this.attribute(owner, name, width), width) : undefined;
  }

  private colors(owner: Record<string, number>, range: (value: number) => number): Pick<Mesh, 'colors' | 'alphas'> {
    if (owner.COLOR_0 === undefined) return {};
    const width = this.accessors.width(owner.COLOR_0, `${this.place}.COLOR_0`) === 4 ? 4 : 3;
    const values = this.attribute(owner, 'COLOR_0', width);
    const colors = new Float32Array(3 * this.count);
    const alphas = width === 4 ? new Float32Array(this.count) : undefined;
    for (let i = 0; i < this.count; i++) {
      for (let k = 0; k < 3; k++) colors[3 * i + k] = range(values[width * i + k]);
      if (alphas) alphas[i] = range(values[4 * i + 3]);
    }
    return this.accessors.made({ colors, alphas }, this.place);
  }

  private influences(): Pick<Primitive, 'influences' | 'jointCount'> {
    const { attributes } = this.primitive;
    let jointCount = 0;
    const influences = this.setsOf('JOINTS').map((set) => {
      const joints = this.attribute(attributes, `JOINTS_${set}`, 4);
      const weights = this.accessors.finite(this.attribute(attributes, `WEIGHTS_${set}`, 4), 1);
      for (let i = 0; i < joints.length; i++) {
        if (!(weights[i] > 0)) continue;
        if ((joints[i] & 0xffff) !== joints[i]) this.file.fail(this.place, `joint ${joints[i]} is out of range`);
        jointCount = Math.max(jointCount, joints[i] + 1);
      }
      return this.accessors.made({ joints: new Uint16Array(joints), weights }, this.place);
    });
    return { influences, jointCount };
  }

  /** The numbers of the attributes NAME_0, NAME_1 and so on. */
  private setsOf(name: string): number[] {
    const sets: number[] = [];
    while (`${name}_${sets.length}` in this.primitive.attributes) sets.push(sets.length);
    return sets;
  }
}
