import { triangleCount, type Scene } from '@zb/geometry';
import { eachInPieces, type Meter, type Steps } from '@zb/geometry/internal';
import { Corners, withRoomForPieces } from '../convex';
import { Planes } from './planes';
import { NONE } from './tree';

// A polygon's fields.
export const FACE = 0;
export const PIECE = 1;
export const FIRST_CORNER = 2;
export const CORNER_COUNT = 3;
export const POLYGON_FIELDS = 4;

// Where a polygon is, with respect to a plane.
export const IN_PLANE = 0;
export const IN_FRONT = 1;
export const BEHIND = 2;
export const SPANNING = IN_FRONT | BEHIND;

/** As a share of a plane's thickness. Small, so that vast faces meet in the right place even when seen from close by. */
const ROUNDING = 2 ** -14;

/** The cosine of 1e-4 radians. */
const PARALLEL = 1 - 5e-9;

/** The polygons that have yet to find their node, in world space. A set is a run of them. */
export class PolygonSets {
  readonly faceCount: number;
  fields: Int32Array;
  /** Those of face i begin at 3i. The pieces' follow. */
  readonly corners: Corners;
  /** That of face i is plane i. */
  readonly planes: Planes;
  private least = 0;
  private greatest = 0;

  constructor(
    private readonly scene: Scene,
    private readonly meter: Meter,
  ) {
    const count = (this.faceCount = scene.instances.reduce((sum, { mesh }) => sum + triangleCount(mesh), 0));
    const capacity = withRoomForPieces(count);
    this.fields = meter.allocate(Int32Array, POLYGON_FIELDS * capacity);
    this.corners = new Corners(meter, 3, 3 * capacity);
    this.planes = new Planes(meter, capacity);
  }

  /** Comes before any other call. It makes one set, of all faces, from the highest id to the lowest. */
  *fill(): Steps {
    const { scene, meter, faceCount: count } = this;
    const { coordinates } = this.corners;
    yield* eachInPieces(
      scene.instances,
      ({ mesh }) => mesh.indices.length,
      ({ mesh, transform: m }, start, end) => {
        const { positions, indices } = mesh;
        for (let i = start; i < end; i++) {
          const x = positions[3 * indices[i]];
          const y = positions[3 * indices[i] + 1];
          const z = positions[3 * indices[i] + 2];
          const at = 3 * this.corners.count++;
          for (let row = 0; row < 3; row++)
            coordinates[at + row] = m[row] * x + m[4 + row] * y + m[8 + row] * z + m[12 + row];
          if (at % 4096 === 0) meter.checkTime();
        }
      },
    );
    yield* meter.inPieces(count, (start, end) => {
      for (let face = start; face < end; face++) {
        this.planes.addFace(coordinates, 9 * face);
        this.set(count - 1 - face, face, NONE, 3 * face, 3);
      }
    });
  }

  face(polygon: number): number {
    return this.fields[POLYGON_FIELDS * polygon + FACE];
  }

  set(polygon: number, face: number, piece: number, firstCorner: number, cornerCount: number): void {
    const at = POLYGON_FIELDS * polygon;
    this.fields[at + FACE] = face;
    this.fields[at + PIECE] = piece;
    this.fields[at + FIRST_CORNER] = firstCorner;
    this.fields[at + CORNER_COUNT] = cornerCount;
  }

  copy(from: number, to: number): void {
    const { fields } = this;
    for (let i = 0; i < POLYGON_FIELDS; i++) fields[POLYGON_FIELDS * to + i] = fields[POLYGON_FIELDS * from + i];
  }

  classify(polygon: number, plane: number): number {
    const { fields } = this;
    const at = POLYGON_FIELDS * polygon;
    const face = fields[at + FACE];
    if (face === plane) return IN_PLANE;
    this.measure(fields[at + FIRST_CORNER], fields[at + CORNER_COUNT], plane);
    const { least, greatest } = this;
    if (this.isParallel(face, plane) && this.isCoplanar(face, plane)) return IN_PLANE;
    const rounding = this.rounding(face, plane);
    return (least < -rounding ? BEHIND : 0) | (greatest > rounding ? IN_FRONT : 0);
  }

  /** How far a corner of a polygon that leaves a plane may cross it, with no split. */
  rounding(face: number, plane: number): number {
    const thickness = this.thickness(face, plane);
    return Math.min(thickness, thickness * ROUNDING + this.planes.resolution);
  }

  /** The thinner decides, so that a vast floor does not swallow the small things that stand on it. */
  private thickness(face: number, plane: number): number {
    const { thickness } = this.planes;
    return thickness[face] < thickness[plane] ? thickness[face] : thickness[plane];
  }

  release(): void {
    this.corners.release();
    this.meter.release(this.fields, this.planes.thickness);
  }

  /** Sets `least` and `greatest` to the range of some corners' distances from a plane. */
  private measure(first: number, count: number, plane: number): void {
    const { coordinates } = this.corners;
    const { coefficients } = this.planes;
    const a = coefficients[4 * plane];
    const b = coefficients[4 * plane + 1];
    const c = coefficients[4 * plane + 2];
    const d = coefficients[4 * plane + 3];
    let least = Infinity;
    let greatest = -Infinity;
    for (let at = 3 * first, end = 3 * (first + count); at < end; at += 3) {
      const distance = a * coordinates[at] + b * coordinates[at + 1] + c * coordinates[at + 2] + d;
      if (distance < least) least = distance;
      if (distance > greatest) greatest = distance;
    }
    this.least = least;
    this.greatest = greatest;
  }

  private isParallel(face: number, plane: number): boolean {
    const { coefficients: n } = this.planes;
    const cosine = n[4 * face] * n[4 * plane] + n[4 * face + 1] * n[4 * plane + 1] + n[4 * face + 2] * n[4 * plane + 2];
    return Math.abs(cosine) > PARALLEL;
  }

  /**
   * Of the polygon that was just measured. Failing that, the plane's own face may lie in the polygon's plane: the plane
   * of a small label can miss the far corners of its wall.
   */
  private isCoplanar(face: number, plane: number): boolean {
    const thickness = this.thickness(face, plane);
    if (Math.max(-this.least, this.greatest) <= thickness) return true;
    if (plane >= this.faceCount) return false;
    this.measure(3 * plane, 3, face);
    return Math.max(-this.least, this.greatest) <= thickness;
  }
}
