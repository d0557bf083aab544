import { mirrors, type Mesh } from '@zb/geometry';
import { inPieces, weldInSteps, type Steps } from '@zb/geometry/internal';
import type { Mat4 } from '@zb/math';
import { ringsOf } from './half-edges';

/** The share of a shape's size that is put down to rounding. It matches the grid that `weld` uses. */
const GRAIN = 2 ** -20;

/** A triangle less than this many grains high has no normal to speak of. The crack that it leaves is stitched. */
const NEEDLE = 2;

/** One of the meshes that make up a shape. */
export interface Member {
  readonly mesh: Mesh;
  /** Into the shape's space, if that is not the mesh's own. */
  readonly transform?: Mat4;
}

/** Meshes welded into one surface, without the degenerate triangles. All that place it share it. */
export class Shape {
  faceCount = 0;
  /** x, y, z for each vertex. */
  points = new Float64Array(0);
  /** Three vertices for each face, counter-clockwise from its front. */
  readonly corners: Uint32Array;
  /** A, B, C, D for each face, with a unit normal. */
  readonly planes: Float64Array;
  /** Each face's least altitude, in grains. */
  readonly altitudes: Float32Array;
  /** The member that each face is from. */
  readonly members: Uint32Array;
  /** For each half-edge, the next on the same edge. */
  rings: Uint32Array = new Uint32Array(0);
  /** The meshes' own line segments: two vertices and the member, for each. */
  readonly wires: number[] = [];
  /** The least x, y, z, then the greatest. */
  readonly box = Float64Array.of(Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity);
  /** The length that is put down to rounding. */
  grain = 0.5;

  /** Where each face's corners start in its mesh's indices. */
  private readonly sources: Uint32Array;

  private constructor(private readonly meshes: readonly Mesh[]) {
    const triangles = meshes.reduce((sum, { indices }) => sum + indices.length / 3, 0);
    this.sources = new Uint32Array(triangles);
    this.corners = new Uint32Array(triangles * 3);
    this.planes = new Float64Array(triangles * 4);
    this.altitudes = new Float32Array(triangles);
    this.members = new Uint32Array(triangles);
  }

  static *of(members: readonly Member[]): Steps<Shape> {
    const shape = new Shape(members.map(({ mesh }) => mesh));
    const vertices = yield* shape.weld(members);
    const ends = new Uint32Array(shape.corners.length);
    for (const [member, { mesh, transform }] of members.entries()) {
      const { indices, lines = [] } = mesh;
      const turn = transform && mirrors(transform) ? 1 : 0;
      const own = vertices[member];
      yield* inPieces(indices.length / 3, (start, end) => {
        for (let at = start * 3; at < end * 3; at += 3) {
          shape.sources[shape.faceCount] = at;
          shape.addFace(own[indices[at]], own[indices[at + 1 + turn]], own[indices[at + 2 - turn]], member, ends);
        }
      });
      for (let at = 0; at < lines.length; at += 2) shape.wires.push(own[lines[at]], own[lines[at + 1]], member);
    }
    shape.rings = yield* ringsOf(shape.corners.subarray(0, shape.faceCount * 3), ends, shape.points.length / 3);
    return shape;
  }

  /** Whether the file gives two neighbouring faces the same normals along their edge. */
  isShadedSmooth(face: number, other: number): boolean {
    const { normals, indices } = this.meshes[this.members[face]];
    if (!normals || this.members[face] !== this.members[other]) return false;
    const [own, others] = [face, other].map((each) => indices.subarray(this.sources[each], this.sources[each] + 3));
    return own.filter((vertex) => others.includes(vertex)).length >= 2;
  }

  /** Keeps one vertex for each place that is in use. Returns the new number of each member's vertices. */
  private *weld(members: readonly Member[]): Steps<Int32Array[]> {
    const used = ({ positions, indices, lines }: Mesh): number =>
      Math.min(positions.length, 3 * (indices.length + (lines?.length ?? 0)));
    const points = new Float64Array(members.reduce((sum, { mesh }) => sum + used(mesh), 0));
    const numbers = members.map(({ mesh }) => new Int32Array(mesh.positions.length / 3).fill(-1));
    let size = 0;
    for (const [i, member] of members.entries()) {
      const { indices, lines } = member.mesh;
      for (const list of lines ? [indices, lines] : [indices]) {
        yield* inPieces(list.length, (start, end) => {
          size = gather(member, list.subarray(start, end), numbers[i], points, size);
        });
      }
    }
    const welded = yield* weldInSteps(points.subarray(0, size));
    this.points = points.slice(0, this.compact(points, welded));
    for (const own of numbers) renumber(own, welded);
    const { box } = this;
    this.grain = GRAIN * Math.max(box[3] - box[0], box[4] - box[1], box[5] - box[2]);
    return numbers;
  }

  /** Moves the first vertex at each place to the front, and makes `welded` say where each went. */
  private compact(points: Float64Array, welded: Uint32Array): number {
    const { box } = this;
    let count = 0;
    for (let vertex = 0; vertex < welded.length; vertex++) {
      if (welded[vertex] !== vertex) {
        welded[vertex] = welded[welded[vertex]];
        continue;
      }
      for (let axis = 0; axis < 3; axis++) {
        const value = (points[count * 3 + axis] = points[vertex * 3 + axis]);
        if (value < box[axis]) box[axis] = value;
        if (value > box[axis + 3]) box[axis + 3] = value;
      }
      welded[vertex] = count++;
    }
    return count * 3;
  }

  private addFace(a: number, b: number, c: number, member: number, ends: Uint32Array): void {
    const { points, planes, corners } = this;
    const x = points[a * 3];
    const y = points[a * 3 + 1];
    const z = points[a * 3 + 2];
    const ux = points[b * 3] - x;
    const uy = points[b * 3 + 1] - y;
    const uz = points[b * 3 + 2] - z;
    const vx = points[c * 3] - x;
    const vy = points[c * 3 + 1] - y;
    const vz = points[c * 3 + 2] - z;
    const nx = uy * vz - uz * vy;
    const ny = uz * vx - ux * vz;
    const nz = ux * vy - uy * vx;
    const twiceArea = Math.sqrt(nx * nx + ny * ny + nz * nz);
    const uu = ux * ux + uy * uy + uz * uz;
    const vv = vx * vx + vy * vy + vz * vz;
    const longest = Math.sqrt(Math.max(uu, vv, uu + vv - 2 * (ux * vx + uy * vy + uz * vz)));
    const altitude = twiceArea / longest / this.grain;
    if (!(altitude >= NEEDLE)) return;

    const face = this.faceCount++;
    corners[face * 3] = ends[face * 3 + 2] = a;
    corners[face * 3 + 1] = ends[face * 3] = b;
    corners[face * 3 + 2] = ends[face * 3 + 1] = c;
    planes[face * 4] = nx / twiceArea;
    planes[face * 4 + 1] = ny / twiceArea;
    planes[face * 4 + 2] = nz / twiceArea;
    planes[face * 4 + 3] = -(nx * x + ny * y + nz * z) / twiceArea;
    this.altitudes[face] = altitude;
    this.members[face] = member;
  }
}

/** Adds to `points` those vertices of a list that have no number yet, and returns how much of it is then filled. */
function gather(member: Member, list: Uint32Array, numbers: Int32Array, points: Float64Array, size: number): number {
  const { mesh, transform } = member;
  const { positions } = mesh;
  for (let i = 0; i < list.length; i++) {
    const vertex = list[i];
    if (numbers[vertex] >= 0) continue;
    numbers[vertex] = size / 3;
    points[size] = positions[vertex * 3];
    points[size + 1] = positions[vertex * 3 + 1];
    points[size + 2] = positions[vertex * 3 + 2];
    if (transform) place(transform, points, size, points, size);
    size += 3;
  }
  return size;
}

function renumber(numbers: Int32Array, welded: Uint32Array): void {
  for (let i = 0; i < numbers.length; i++) if (numbers[i] >= 0) numbers[i] = welded[numbers[i]];
}

/** Transforms the point at `from` in one list into the place `to` of another. */
export function place(m: Mat4, points: Float64Array, from: number, out: Float64Array, to: number): void {
  const x = points[from];
  const y = points[from + 1];
  const z = points[from + 2];
  out[to] = m[0] * x + m[4] * y + m[8] * z + m[12];
  out[to + 1] = m[1] * x + m[5] * y + m[9] * z + m[13];
  out[to + 2] = m[2] * x + m[6] * y + m[10] * z + m[14];
}

/** The same for a plane, given the inverse of the points' transform. Its normal stays of unit length. */
export function placePlane(inverse: Mat4, planes: Float64Array, from: number, out: Float64Array, to: number): void {
  const a = planes[from];
  const b = planes[from + 1];
  const c = planes[from + 2];
  const x = inverse[0] * a + inverse[1] * b + inverse[2] * c;
  const y = inverse[4] * a + inverse[5] * b + inverse[6] * c;
  const z = inverse[8] * a + inverse[9] * b + inverse[10] * c;
  const scale = 1 / Math.sqrt(x * x + y * y + z * z);
  out[to + 3] = (inverse[12] * a + inverse[13] * b + inverse[14] * c + planes[from + 3]) * scale;
  out[to] = x * scale;
  out[to + 1] = y * scale;
  out[to + 2] = z * scale;
}
