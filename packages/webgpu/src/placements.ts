// How each instance reaches the screen in one view.
//
// A card has only float32. So a vertex is first taken relative to the camera's place in its mesh, which loses nothing
// near the camera, and the matrix for such differences is made here in float64 (Cozzi and Ring, "3D Engine Design for
// Virtual Globes", 2011: rendering relative to eye). Meshes with one transform get one matrix, so their seams stay shut.

import { depthRange, FaceIndex, pixelRays, type Scene, type View } from '@zb/geometry';
import { forEachPlacement, SUBPIXELS, type SampleOptions } from '@zb/geometry/internal';
import { add, scaleVector, transformPoint, type Mat4, type Vec3 } from '@zb/math';
import type { Geometry, StoredMesh } from './geometry';

/** A record is the matrix to the screen, the clip plane, the origin that both expect, and the first face id. */
const CLIP_PLANE = 16;
const ORIGIN = 20;
const FIRST_ID = 23;
const PLACEMENT_WORDS = 24;
export const PLACEMENT_BYTES = 4 * PLACEMENT_WORDS;

/** A transform whose unit cube is flatter than this, for the lengths of its edges, is not worth inverting. */
const MIN_VOLUME = 1e-3;

/** Instances in a row that one call can draw. */
export interface Run {
  readonly mesh: StoredMesh;
  readonly culled: number;
  readonly first: number;
  count: number;
}

export class Placements {
  readonly words: Uint32Array<ArrayBuffer>;
  readonly lastId: number;
  private readonly floats: Float32Array;
  private readonly firstIds: Uint32Array;
  private readonly meshes: readonly (StoredMesh | undefined)[];

  constructor(
    private readonly scene: Scene,
    geometry: Geometry,
    /** No run crosses from one buffer's records to the next's. */
    readonly recordsInABuffer: number,
  ) {
    const faces = new FaceIndex(scene);
    this.firstIds = faces.firstIds;
    this.lastId = faces.firstLineId - 1;
    this.meshes = scene.instances.map(({ mesh }) => geometry.meshes.get(mesh));
    this.words = new Uint32Array(scene.instances.length * PLACEMENT_WORDS);
    this.floats = new Float32Array(this.words.buffer);
  }

  /** Writes the records of the instances that may show in some rows of a view, in the order of their ids. */
  place(view: View, { top, rows }: Pick<SampleOptions, 'top' | 'rows'>): Run[] {
    const { scene, floats, words } = this;
    const runs: Run[] = [];
    const [right, upper, lower] = [view.width + 1, top - 1, top + rows + 1].map((pixels) => pixels * SUBPIXELS);
    // A rasterizer multiplies several w together, so the model's unit is taken out of them: w is 1 at the near plane.
    const p = view.camera.projection;
    const unit = 1 / (p[15] - p[11] * depthRange(p).near);
    let anchor: Vec3 | undefined;
    let count = 0;

    forEachPlacement(scene, view, 'reversed', ({ toScreen: m, clipPlane, culled }, index) => {
      const mesh = this.meshes[index];
      if (!mesh || isOutside(mesh, m, 0, 1, SUBPIXELS) || isOutside(mesh, m, 0, -1, right)) return;
      if (isOutside(mesh, m, 1, 1, -upper) || isOutside(mesh, m, 1, -1, lower)) return;
      if (isOutside(mesh, m, 2, 1, 0) || isOutside(mesh, m, 2, -1, 1)) return;

      const transform = view.transforms?.[index] ?? scene.instances[index].transform;
      const at = count * PLACEMENT_WORDS;
      anchor ??= anchorOf(view, transformPoint(transform, mesh.centre as Vec3));
      floats.set(inMeshSpace(anchor, transform) ?? mesh.centre, at + ORIGIN);
      const x = floats[at + ORIGIN];
      const y = floats[at + ORIGIN + 1];
      const z = floats[at + ORIGIN + 2];
      for (let i = 0; i < 12; i++) floats[at + i] = unit * m[i];
      for (let i = 0; i < 4; i++) floats[at + 12 + i] = unit * (m[i] * x + m[4 + i] * y + m[8 + i] * z + m[12 + i]);
      for (let i = 0; i < 3; i++) floats[at + CLIP_PLANE + i] = clipPlane[i];
      floats[at + CLIP_PLANE + 3] = clipPlane[0] * x + clipPlane[1] * y + clipPlane[2] * z + clipPlane[3];
      words[at + FIRST_ID] = this.firstIds[index];

      // A run of a mesh in several pieces would be drawn piece by piece, out of the order of the ids.
      const last = runs.at(-1);
      const canJoin = mesh.pieces.length === 1 && count % this.recordsInABuffer > 0;
      if (canJoin && last?.mesh === mesh && last.culled === culled) last.count++;
      else runs.push({ mesh, culled, first: count, count: 1 });
      count++;
    });
    return runs;
  }
}

/** Whether `sign` × a coordinate on the screen + `bound` × w is below 0 all over a mesh's box. */
function isOutside({ centre, halfSize }: StoredMesh, m: Mat4, row: number, sign: number, bound: number): boolean {
  let most = sign * m[12 + row] + bound * m[15];
  for (let axis = 0; axis < 3; axis++) {
    const slope = sign * m[4 * axis + row] + bound * m[4 * axis + 3];
    most += slope * centre[axis] + Math.abs(slope) * halfSize[axis];
  }
  return most < 0;
}

/** The eye. A parallel view has none, and takes the point of its middle ray that is level with something that it shows. */
function anchorOf(view: View, shown: Vec3): Vec3 {
  const { origin, direction } = pixelRays(view)(view.width / 2, view.height / 2);
  const { projection } = view.camera;
  if (projection[11] !== 0) return origin;
  const { near, far } = depthRange(projection);
  const distance = -transformPoint(view.camera.view, shown)[2];
  return add(origin, scaleVector(direction, Math.min(Math.max(distance, near), far)));
}

/** Cramer's rule, written out since it runs for each instance of each frame. */
function inMeshSpace(point: Vec3, m: Mat4): Vec3 | undefined {
  const x = point[0] - m[12];
  const y = point[1] - m[13];
  const z = point[2] - m[14];
  const volume = tripleProduct(m, 4, 8, m[0], m[1], m[2]);
  if (!(volume * volume > MIN_VOLUME ** 2 * squaredLength(m, 0) * squaredLength(m, 4) * squaredLength(m, 8))) {
    return undefined;
  }
  return [
    tripleProduct(m, 4, 8, x, y, z) / volume,
    tripleProduct(m, 8, 0, x, y, z) / volume,
    tripleProduct(m, 0, 4, x, y, z) / volume,
  ];
}

/** (x, y, z) · (the column at `a` × the column at `b`). */
function tripleProduct(m: Mat4, a: number, b: number, x: number, y: number, z: number): number {
  return (
    x * (m[a + 1] * m[b + 2] - m[a + 2] * m[b + 1]) +
    y * (m[a + 2] * m[b] - m[a] * m[b + 2]) +
    z * (m[a] * m[b + 1] - m[a + 1] * m[b])
  );
}

function squaredLength(m: Mat4, column: number): number {
  return m[column] ** 2 + m[column + 1] ** 2 + m[column + 2] ** 2;
}
