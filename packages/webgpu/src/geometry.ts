// A scene's meshes in the card's memory.
//
// Many adapters cannot tell a shader which triangle it is drawing. But all hand the first, "provoking" vertex's flat
// values to the whole triangle. So each triangle is turned to start at a vertex that no other starts at, and that vertex
// carries its number. A closed mesh then has about one vertex for each triangle, not three, and is still drawn indexed.

import { triangleCount, type Mesh, type Scene } from '@zb/geometry';
import { inPieces, type Meter, type Steps } from '@zb/geometry/internal';
import { BUFFER, type Gpu } from './gpu';

/** x, y and z, and the triangle that the vertex provokes. */
const VERTEX_WORDS = 4;
const PROVOKED = 3;
export const VERTEX_BYTES = 4 * VERTEX_WORDS;

const NO_TRIANGLE = 0xffffffff;

/** Bounds the memory in which a page is put together. */
const MAX_PAGE_TRIANGLES = 2 ** 20;

/** A pair of buffers. Small meshes share one, and a large mesh spans several. */
export interface Page {
  readonly vertices: GPUBuffer;
  readonly indices: GPUBuffer;
}

/** The part of a mesh that lies in one page. */
export interface Piece {
  readonly page: number;
  readonly firstIndex: number;
  readonly indexCount: number;
}

export interface StoredMesh {
  readonly pieces: readonly Piece[];
  /** Of its triangles' box. */
  readonly centre: readonly number[];
  readonly halfSize: readonly number[];
}

export class Geometry {
  readonly pages: Page[] = [];
  /** Those that have triangles. */
  readonly meshes = new Map<Mesh, StoredMesh>();
  /** Each rejects if its page could not be stored. */
  readonly uploads: Promise<unknown>[] = [];

  constructor(
    private readonly gpu: Gpu,
    private readonly meter: Meter,
  ) {}

  *store({ instances }: Scene): Steps {
    const meshes = [...new Set(instances.map(({ mesh }) => mesh))].filter(triangleCount);
    const total = meshes.reduce((sum, mesh) => sum + triangleCount(mesh), 0);
    const fitting = Math.floor(this.gpu.device.limits.maxBufferSize / (3 * VERTEX_BYTES));
    const writer = new PageWriter(Math.min(total, MAX_PAGE_TRIANGLES, fitting));

    for (const mesh of meshes) {
      const count = triangleCount(mesh);
      const pieces: Piece[] = [];
      const box = [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];
      const slots = new Uint32Array(mesh.positions.length / 3);
      for (let first = 0; first < count;) {
        if (count - first > writer.room) this.upload(writer);
        const length = Math.min(count - first, writer.room);
        pieces.push({ page: this.pages.length, firstIndex: writer.indexCount, indexCount: 3 * length });
        if (first > 0) slots.fill(0);
        yield* inPieces(length, (start, end) => writer.add(mesh, first + start, first + end, slots, box));
        first += length;
        this.meter.checkTime();
        yield;
      }
      const centre = [0, 1, 2].map((axis) => (box[axis] + box[axis + 3]) / 2);
      this.meshes.set(mesh, { pieces, centre, halfSize: centre.map((middle, axis) => middle - box[axis]) });
    }
    this.upload(writer);
  }

  destroy(): void {
    for (const { vertices, indices } of this.pages) for (const buffer of [vertices, indices]) buffer.destroy();
  }

  private upload(writer: PageWriter): void {
    if (writer.indexCount === 0) return;
    const { gpu } = this;
    const [vertices, indices] = writer.take();
    this.meter.hold(vertices.byteLength + indices.byteLength);
    const store = (words: Uint32Array<ArrayBuffer>, usage: number): GPUBuffer => {
      const buffer = gpu.device.createBuffer({ size: words.byteLength, usage: usage | BUFFER.COPY_DST });
      gpu.device.queue.writeBuffer(buffer, 0, words);
      return buffer;
    };
    const upload = gpu.checked(() =>
      this.pages.push({ vertices: store(vertices, BUFFER.VERTEX), indices: store(indices, BUFFER.INDEX) }),
    );
    // It is awaited only once all pages are on their way.
    upload.catch(() => undefined);
    this.uploads.push(upload);
  }
}

class PageWriter {
  indexCount = 0;
  private vertexCount = 0;
  private readonly indices: Uint32Array<ArrayBuffer>;
  private readonly words: Uint32Array<ArrayBuffer>;
  private readonly floats: Float32Array;

  constructor(triangles: number) {
    this.indices = new Uint32Array(3 * triangles);
    this.words = new Uint32Array(3 * triangles * VERTEX_WORDS);
    this.floats = new Float32Array(this.words.buffer);
  }

  /** In triangles. */
  get room(): number {
    return (this.indices.length - this.indexCount) / 3;
  }

  /** `slots` holds, for each vertex of the mesh, 1 more than its place in this page, or 0. `box` grows to hold them. */
  add({ positions, indices: corners }: Mesh, start: number, end: number, slots: Uint32Array, box: number[]): void {
    const { words, indices } = this;
    for (let triangle = start; triangle < end; triangle++) {
      let provoking = -1;
      for (let corner = 0; corner < 3; corner++) {
        const vertex = corners[3 * triangle + corner];
        const slot = (slots[vertex] ||= this.addVertex(positions, vertex, box) + 1) - 1;
        if (provoking < 0 && words[slot * VERTEX_WORDS + PROVOKED] === NO_TRIANGLE) provoking = corner;
      }
      const turn = Math.max(provoking, 0);
      const vertex = corners[3 * triangle + turn];
      const first = provoking < 0 ? this.addVertex(positions, vertex, box) : slots[vertex] - 1;
      words[first * VERTEX_WORDS + PROVOKED] = triangle;
      indices[this.indexCount++] = first;
      indices[this.indexCount++] = slots[corners[3 * triangle + ((turn + 1) % 3)]] - 1;
      indices[this.indexCount++] = slots[corners[3 * triangle + ((turn + 2) % 3)]] - 1;
    }
  }

  /** Empties the page. What it gives holds until more is added. */
  take(): [vertices: Uint32Array<ArrayBuffer>, indices: Uint32Array<ArrayBuffer>] {
    const { vertexCount, indexCount } = this;
    this.vertexCount = this.indexCount = 0;
    return [this.words.subarray(0, vertexCount * VERTEX_WORDS), this.indices.subarray(0, indexCount)];
  }

  private addVertex(positions: Float32Array, vertex: number, box: number[]): number {
    const at = this.vertexCount * VERTEX_WORDS;
    for (let axis = 0; axis < 3; axis++) {
      const value = (this.floats[at + axis] = positions[3 * vertex + axis]);
      if (value < box[axis]) box[axis] = value;
      if (value > box[axis + 3]) box[axis + 3] = value;
    }
    this.words[at + PROVOKED] = NO_TRIANGLE;
    return this.vertexCount++;
  }
}
