import type { GLTF } from '@gltf-transform/core';
import type { Influences, Mesh, MorphTarget } from '@zb/geometry';
import { copyInto, fillInSteps, inPieces, type Steps } from '@zb/geometry/internal';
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
  private count = 0;

  constructor(
    private readonly file: GltfFile,
    private readonly accessors: Accessors,
    private readonly primitive: GLTF.IMeshPrimitive,
    private readonly place: string,
  ) {}

  *read(hasSkin: boolean): Steps<Primitive> {
    const { accessors, place } = this;
    const { attributes, indices, mode, targets: stated = [] } = this.primitive;
    yield* accessors.unpacker.decompress(this.primitive, place);
    const positions = yield* accessors.floats(attributes.POSITION, 3, undefined, `${place}.POSITION`);
    const count = (this.count = positions.length / 3);
    const order = yield* indices === undefined
      ? sequence(count)
      : accessors.indices(indices, count, `${place}.indices`);
    const topology = (yield* topologyOf(order, mode as number)) ?? this.file.fail(place, `unknown mode ${mode}`);
    accessors.made(topology, place);
    const normals = yield* this.optional(attributes, 'NORMAL', 3);
    const uvs = (yield* this.uvs(attributes)) as Float32Array[];
    const mesh = {
      ...topology,
      ...(yield* this.colors(attributes, clamp)),
      positions,
      normals,
      tangents: normals && (yield* this.optional(attributes, 'TANGENT', 4)),
      uvs: uvs.length > 0 ? uvs : undefined,
      flat: normals ? undefined : true,
    };
    const targets = [];
    for (const target of stated) {
      targets.push(yield* this.target(target));
      yield;
    }
    const isSkinned = hasSkin && 'WEIGHTS_0' in attributes;
    return { mesh, targets, ...(isSkinned ? yield* this.influences() : { influences: [], jointCount: 0 }) };
  }

  private *target(target: Record<string, number>): Steps<MorphTarget> {
    // Some exporters give a tangent's offset a fourth number, which moves nothing.
    const wide = 'TANGENT' in target && this.accessors.width(target.TANGENT, this.place) === 4;
    const tangents = yield* this.optional(target, 'TANGENT', wide ? 4 : 3);
    return {
      ...(yield* this.colors(target, (value) => (Number.isFinite(value) ? value : 0))),
      positions: yield* this.optional(target, 'POSITION', 3),
      normals: yield* this.optional(target, 'NORMAL', 3),
      tangents:
        wide && tangents
          ? yield* fillInSteps(new Float32Array(3 * this.count), (i) => tangents[i + Math.floor(i / 3)])
          : tangents,
      uvs: yield* this.uvs(target),
    };
  }

  private attribute(owner: Record<string, number>, name: string, width: number): Steps<Float32Array> {
    const where = owner === this.primitive.attributes ? name : `targets.${name}`;
    return this.accessors.floats(owner[name], width, this.count, `${this.place}.${where}`);
  }

  private *optional(owner: Record<string, number>, name: string, width: number): Steps<Float32Array | undefined> {
    return name in owner ? yield* this.accessors.finite(yield* this.attribute(owner, name, width), width) : undefined;
  }

  private *uvs(owner: Record<string, number>): Steps<(Float32Array | undefined)[]> {
    const sets = [];
    for (const set of this.setsOf('TEXCOORD')) sets.push(yield* this.optional(owner, `TEXCOORD_${set}`, 2));
    return sets;
  }

  private *colors(
    owner: Record<string, number>,
    range: (value: number) => number,
  ): Steps<Pick<Mesh, 'colors' | 'alphas'>> {
    if (owner.COLOR_0 === undefined) return {};
    const width = this.accessors.width(owner.COLOR_0, `${this.place}.COLOR_0`) === 4 ? 4 : 3;
    const values = yield* this.attribute(owner, 'COLOR_0', width);
    const colors = new Float32Array(3 * this.count);
    const alphas = width === 4 ? new Float32Array(this.count) : undefined;
    yield* inPieces(this.count, (start, end) => {
      for (let i = start; i < end; i++) {
        for (let k = 0; k < 3; k++) colors[3 * i + k] = range(values[width * i + k]);
        if (alphas) alphas[i] = range(values[4 * i + 3]);
      }
    });
    return this.accessors.made({ colors, alphas }, this.place);
  }

  private *influences(): Steps<Pick<Primitive, 'influences' | 'jointCount'>> {
    const { attributes } = this.primitive;
    let jointCount = 0;
    const influences = [];
    for (const set of this.setsOf('JOINTS')) {
      const stated = yield* this.attribute(attributes, `JOINTS_${set}`, 4);
      const weights = yield* this.accessors.finite(yield* this.attribute(attributes, `WEIGHTS_${set}`, 4), 1);
      yield* inPieces(stated.length, (start, end) => {
        for (let i = start; i < end; i++) {
          if (!(weights[i] > 0)) continue;
          if ((stated[i] & 0xffff) !== stated[i]) this.file.fail(this.place, `joint ${stated[i]} is out of range`);
          jointCount = Math.max(jointCount, stated[i] + 1);
        }
      });
      const joints = yield* copyInto(new Uint16Array(stated.length), stated);
      influences.push(this.accessors.made({ joints, weights }, this.place));
    }
    return { influences, jointCount };
  }

  /** The numbers of the attributes NAME_0, NAME_1 and so on. */
  private setsOf(name: string): number[] {
    const sets: number[] = [];
    while (`${name}_${sets.length}` in this.primitive.attributes) sets.push(sets.length);
    return sets;
  }
}
