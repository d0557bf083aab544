import { inPieces, type Steps } from '@zb/geometry/internal';
import { IndexList } from './lists';

/** How many of a position's latest vertices are searched. Past that a vertex is repeated, which keeps the time linear. */
const LONGEST_SEARCH = 8;

/** Numbers the combinations of position, normal and texture coordinates that one part uses, in order of first use. */
export class VertexTable {
  /** For each vertex of the part. */
  readonly positions = new IndexList();
  readonly normals = new IndexList();
  readonly uvs = new IndexList();
  /** For each vertex, 1 + the one before it at the same position; 0 if there is none. */
  private readonly previous = new IndexList();
  /** For each of the file's positions, 1 + its latest vertex; 0 if it has none. */
  private readonly latest: Uint32Array;

  constructor(positionCount: number) {
    this.latest = new Uint32Array(positionCount);
  }

  /** Overwrites each position index with its vertex's number. */
  *renumber(positions: Uint32Array, normals?: Uint32Array, uvs?: Uint32Array): Steps<Uint32Array> {
    const { latest } = this;
    yield* inPieces(positions.length, (start, end) => {
      for (let i = start; i < end; i++) {
        const position = positions[i];
        const normal = normals ? normals[i] : 0;
        const uv = uvs ? uvs[i] : 0;
        const vertex = latest[position] - 1;
        positions[i] = vertex >= 0 && this.has(vertex, normal, uv) ? vertex : this.vertexOf(position, normal, uv);
      }
    });
    return positions;
  }

  /** Takes time in proportion to the part, not to the file. */
  *clear(): Steps {
    yield* inPieces(this.positions.length, (start, end) => {
      for (let i = start; i < end; i++) this.latest[this.positions.get(i)] = 0;
    });
    this.positions.length = this.normals.length = this.uvs.length = this.previous.length = 0;
  }

  private has(vertex: number, normal: number, uv: number): boolean {
    return this.normals.get(vertex) === normal && this.uvs.get(vertex) === uv;
  }

  private vertexOf(position: number, normal: number, uv: number): number {
    const latest = this.latest[position];
    for (
      let link = latest, steps = 0;
      link > 0 && steps < LONGEST_SEARCH;
      link = this.previous.get(link - 1), steps++
    ) {
      if (this.has(link - 1, normal, uv)) return link - 1;
    }
    this.positions.push(position);
    this.normals.push(normal);
    this.uvs.push(uv);
    this.previous.push(latest);
    this.latest[position] = this.positions.length;
    return this.positions.length - 1;
  }
}
