import { mirrors, triangleCount, type Instance, type Scene } from '@zb/geometry';
import { culledFaces, weld } from '@zb/geometry/internal';
import type { Vec3 } from '@zb/math';
import type { Sight } from '../sight';

/** The share of an object's size that is put down to rounding. It matches the grid that `weld` uses. */
const GRAIN = 2 ** -20;

/** A triangle less than this many grains high has no normal to speak of. The crack that it leaves is stitched. */
const NEEDLE = 2;

/** The scene's triangles in world space, welded within each object, without the degenerate ones. */
export class Surface {
  faceCount = 0;
  /** x, y, z for each vertex. */
  readonly points: Float64Array;
  /** Three vertices for each face. */
  readonly corners: Uint32Array;
  /** A, B, C, D for each face, with a unit normal that follows the corners by the right hand. */
  readonly planes: Float64Array;
  /** Each face's least altitude, in grains. */
  readonly altitudes: Float32Array;
  /** The side of each face's plane that the eye is on: 1, −1, or 0 for edge-on. */
  readonly facing: Int8Array;
  readonly culled: Uint8Array;
  readonly objects: Uint32Array;
  /** By object id: the length that is put down to rounding. */
  readonly grains: Float64Array;
  /** The meshes' own line segments. */
  readonly wires: { from: number; to: number; object: number }[] = [];
  vertexCount = 0;

  constructor(
    scene: Scene,
    private readonly sight: Sight,
  ) {
    const parts = scene.objects.map((): Instance[] => []);
    let [faces, coordinates] = [0, 0];
    for (const instance of scene.instances) {
      const { positions, indices, lines } = instance.mesh;
      parts[instance.object - 1].push(instance);
      faces += triangleCount(instance.mesh);
      coordinates += Math.min(positions.length, 3 * (indices.length + (lines?.length ?? 0)));
    }
    this.points = new Float64Array(coordinates);
    this.corners = new Uint32Array(faces * 3);
    this.planes = new Float64Array(faces * 4);
    this.altitudes = new Float32Array(faces);
    this.facing = new Int8Array(faces);
    this.culled = new Uint8Array(faces);
    this.objects = new Uint32Array(faces);
    this.grains = new Float64Array(parts.length + 1);
    parts.forEach((instances, i) => this.addObject(i + 1, instances));
  }

  point(vertex: number): Vec3 {
    const { points } = this;
    return [points[vertex * 3], points[vertex * 3 + 1], points[vertex * 3 + 2]];
  }

  /** The signed distance of a vertex from the plane of a face. */
  distance(face: number, vertex: number): number {
    const { planes, points } = this;
    const p = face * 4;
    const v = vertex * 3;
    return planes[p] * points[v] + planes[p + 1] * points[v + 1] + planes[p + 2] * points[v + 2] + planes[p + 3];
  }

  /** An object's instances are welded to each other, since a file splits a solid wherever its material changes. */
  private addObject(object: number, instances: readonly Instance[]): void {
    const base = this.vertexCount;
    const placed = instances.map((instance) => this.placeVertices(instance));
    const points = this.points.subarray(base * 3, this.vertexCount * 3);
    const welded = weld(points);
    let size = 0;
    for (let i = 3; i < points.length; i++) size = Math.max(size, Math.abs(points[i] - points[i % 3]));
    this.grains[object] = size * GRAIN;

    instances.forEach((instance, i) => {
      const vertex = (index: number): number => base + welded[placed[i][index] - base];
      const { indices, lines = [] } = instance.mesh;
      const cull = culledFaces(this.sight.view.cull, instance);
      const culledSide = cull === 'none' ? NaN : (cull === 'front') === mirrors(instance.transform) ? -1 : 1;
      for (let at = 0; at < indices.length; at += 3) {
        this.addFace(vertex(indices[at]), vertex(indices[at + 1]), vertex(indices[at + 2]), object, culledSide);
      }
      for (let at = 0; at < lines.length; at += 2) {
        this.wires.push({ from: vertex(lines[at]), to: vertex(lines[at + 1]), object });
      }
    });
  }

  /** Adds the vertices that are in use, and returns the new number of each. */
  private placeVertices({ mesh, transform: m }: Instance): Int32Array {
    const { positions, indices, lines } = mesh;
    const placed = new Int32Array(positions.length / 3).fill(-1);
    for (const list of lines ? [indices, lines] : [indices]) {
      for (let i = 0; i < list.length; i++) {
        if (placed[list[i]] >= 0) continue;
        const at = list[i] * 3;
        for (let row = 0; row < 3; row++) {
          this.points[this.vertexCount * 3 + row] =
            m[row] * positions[at] + m[row + 4] * positions[at + 1] + m[row + 8] * positions[at + 2] + m[row + 12];
        }
        placed[list[i]] = this.vertexCount++;
      }
    }
    return placed;
  }

  private addFace(a: number, b: number, c: number, object: number, culledSide: number): void {
    const { points, planes, corners, sight } = this;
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
    const twiceArea = norm(nx, ny, nz);
    const longest = Math.max(norm(ux, uy, uz), norm(vx, vy, vz), norm(ux - vx, uy - vy, uz - vz));
    const altitude = twiceArea / longest / this.grains[object];
    if (!(altitude >= NEEDLE)) return;

    const face = this.faceCount++;
    corners[face * 3] = a;
    corners[face * 3 + 1] = b;
    corners[face * 3 + 2] = c;
    planes[face * 4] = nx / twiceArea;
    planes[face * 4 + 1] = ny / twiceArea;
    planes[face * 4 + 2] = nz / twiceArea;
    planes[face * 4 + 3] = -(nx * x + ny * y + nz * z) / twiceArea;
    this.altitudes[face] = altitude;
    this.facing[face] = sight.sideOfEye(planes, face * 4, sight.w(x, y, z));
    this.culled[face] = Number(this.facing[face] === culledSide);
    this.objects[face] = object;
  }
}

function norm(x: number, y: number, z: number): number {
  return Math.sqrt(x * x + y * y + z * z);
}
