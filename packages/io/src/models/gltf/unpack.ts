// Takes an accessor's numbers out of its buffer: interleaved, sparse, Draco or meshopt. The layout has been checked.

import type { GLTF } from '@gltf-transform/core';
import { awaited, copyInto, eachInSteps, inPieces, type Steps } from '@zb/geometry/internal';
import type { DracoJob, DracoMesh } from '@zb/vendor/draco';
import type { MeshoptJob } from '@zb/vendor/meshopt';
import { TaskRunner } from '../../threads/task-runner';
import { meshoptOf, type Buffers } from './buffers';
import { componentTypeOf, WIDTHS, type Components } from './components';
import { extensionOf, type GltfFile } from './file';

const DRACO = 'KHR_draco_mesh_compression';
const TRIANGLES = 4;
const UNSIGNED_INT = 5125;
/** More takes too long to decode in one step. */
const LONG = { dracoBytes: 2 ** 20, dracoCorners: 3 * 2 ** 18, dracoVertices: 2 ** 18, meshoptBytes: 2 ** 25 };

interface DracoJson {
  readonly bufferView: number;
  readonly attributes: Record<string, number>;
}

/** Draco decodes to an indexed list of triangles, whatever the primitive says that it was made from. */
export function restateDraco(file: GltfFile): Steps {
  return eachInSteps(file.list('meshes'), ({ primitives }) => {
    for (const primitive of primitives ?? []) {
      if (!extensionOf(primitive, DRACO) || (primitive.mode ?? TRIANGLES) < TRIANGLES) continue;
      primitive.mode = TRIANGLES;
      primitive.indices ??= file.list('accessors').push({ type: 'SCALAR', componentType: UNSIGNED_INT, count: 0 }) - 1;
    }
  });
}

export class Unpacker {
  private readonly arrays = new Map<number, Components>();
  private readonly views = new Map<number, Uint8Array>();
  private readonly draco: TaskRunner<DracoJob, DracoMesh>;
  private readonly meshopt: TaskRunner<MeshoptJob, Uint8Array>;

  constructor(
    private readonly file: GltfFile,
    private readonly buffers: Buffers,
  ) {
    this.draco = new TaskRunner(() => import('@zb/vendor/draco'), file.source.signal);
    this.meshopt = new TaskRunner(() => import('@zb/vendor/meshopt'), file.source.signal);
  }

  /** If the primitive is compressed with Draco, its accessors then hold what that decodes to. */
  *decompress(primitive: GLTF.IMeshPrimitive, place: string): Steps {
    const { file, arrays } = this;
    const json = extensionOf<DracoJson>(primitive, DRACO);
    if (!json) return;
    const names = Object.keys(json.attributes).filter((name) => name in primitive.attributes);
    const indices = names.map((name) => primitive.attributes[name]);
    const wanted = primitive.indices === undefined ? indices : [...indices, primitive.indices];
    if (wanted.every((index) => arrays.has(index))) return;

    const counts = wanted.map((index) => file.item('accessors', index, place).count);
    const bytes = yield* this.view(json.bufferView, place);
    const attributes = names.map((name, i) => ({
      id: json.attributes[name],
      componentType: Number(file.item('accessors', indices[i], place).componentType),
    }));
    const isLong =
      bytes.length > LONG.dracoBytes ||
      counts.some((count, i) => count > (i < names.length ? LONG.dracoVertices : LONG.dracoCorners));
    const mesh = yield* this.decoded(this.draco.run({ bytes, attributes }, isLong), 'Draco', place);
    wanted.forEach((index, i) => arrays.set(index, mesh.attributes[i] ?? mesh.indices));
  }

  /** The array is not the file's memory. */
  *array(index: number, place: string): Steps<Components> {
    const known = this.arrays.get(index);
    if (known) return known;
    const accessor = this.file.item('accessors', index, place);
    const { count, sparse } = accessor;
    const width = WIDTHS.get(accessor.type) as number;
    const values = yield* this.packed(accessor, count, width, place);
    if (sparse) {
      const places = yield* this.packed(sparse.indices, sparse.count, 1, place);
      const replacing = yield* this.packed(
        { ...sparse.values, componentType: accessor.componentType },
        sparse.count,
        width,
        place,
      );
      yield* inPieces(sparse.count, (start, end) => {
        for (let i = start; i < end; i++)
          for (let k = 0; k < width; k++) values[width * places[i] + k] = replacing[width * i + k];
      });
    }
    this.arrays.set(index, values);
    return values;
  }

  private *packed(
    data: { bufferView?: number; byteOffset?: number; componentType: number },
    count: number,
    width: number,
    place: string,
  ): Steps<Components> {
    const { array } = componentTypeOf(data);
    const values = new array(count * width);
    if (data.bufferView === undefined) return values;
    const size = width * array.BYTES_PER_ELEMENT;
    const { byteStride = size } = this.file.item('bufferViews', data.bufferView, place);
    const from = (yield* this.view(data.bufferView, place)).subarray(data.byteOffset ?? 0);
    const to = new Uint8Array(values.buffer);
    if (byteStride === size) yield* copyInto(to, from.subarray(0, to.length));
    else yield* inPieces(count, (start, end) => pack(from, byteStride, to, size, start, end));
    return values;
  }

  private *view(index: number, place: string): Steps<Uint8Array> {
    const view = this.file.item('bufferViews', index, place);
    const where = `bufferViews[${index}]`;
    const meshopt = meshoptOf(view);
    if (!meshopt) return this.buffers.bytesOf(view, where);
    const known = this.views.get(index);
    if (known) return known;
    const { count, byteStride, mode, filter } = meshopt;
    const job = { bytes: this.buffers.bytesOf(meshopt, where), count, byteStride, mode, filter };
    const bytes = yield* this.decoded(this.meshopt.run(job, count * byteStride > LONG.meshoptBytes), 'meshopt', where);
    this.views.set(index, bytes);
    return bytes;
  }

  private *decoded<Result>(decoding: Promise<Result | undefined>, codec: string, place: string): Steps<Result> {
    return (yield* awaited(decoding)) ?? this.file.fail(place, `its ${codec} data is damaged`);
  }
}

/** Moves elements of `size` bytes, which lie `stride` apart, side by side. */
function pack(from: Uint8Array, stride: number, to: Uint8Array, size: number, start: number, end: number): void {
  const [source, target] = [new DataView(from.buffer, from.byteOffset), new DataView(to.buffer)];
  for (let i = start; i < end; i++) {
    let at = 0;
    for (; at + 4 <= size; at += 4) target.setInt32(i * size + at, source.getInt32(i * stride + at, true), true);
    for (; at < size; at++) to[i * size + at] = from[i * stride + at];
  }
}
