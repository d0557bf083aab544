import { radians } from '@zb/math';
import type { Placement } from '../model/model';
import { placePlane } from '../model/shape';
import { EDGE_SIZE, FACE_A, FACE_B, WINDING, type EdgeTable } from './edge-table';
import { BOUNDARY, CREASE, JUNCTION } from './kinds';

/** In radians. Keeps the facets of a twelve-sided prism all on one side of a crease angle of 30°. */
const ANGLE_SLACK = 1e-3;

/** The cosine of the bend at which an edge becomes a crease. */
export function creaseCosine(crease: number): number {
  return Math.cos(Math.min(Math.PI, radians(crease) + ANGLE_SLACK));
}

/** The planes of a placement's faces, in a space where angles are as in the world. */
export function truePlanes({ shape, inverse, keepsAngles }: Placement): Float64Array {
  if (keepsAngles) return shape.planes;
  const planes = new Float64Array(shape.faceCount * 4);
  for (let at = 0; at < planes.length; at += 4) placePlane(inverse, shape.planes, at, planes, at);
  return planes;
}

/** For each edge, the kind that it is from any side; `SILHOUETTE`, which is 0, if that depends on the view. */
export function fixedKinds(table: EdgeTable, placement: Placement, crease: number): Uint8Array {
  const { fields } = table;
  const { altitudes } = placement.shape;
  const planes = truePlanes(placement);
  const limit = creaseCosine(crease);
  const kinds = new Uint8Array(table.count);
  for (let edge = 0, at = 0; edge < kinds.length; edge++, at += EDGE_SIZE) {
    const a = fields[at + FACE_A];
    const b = fields[at + FACE_B];
    const bend =
      fields[at + WINDING] *
      (planes[a * 4] * planes[b * 4] + planes[a * 4 + 1] * planes[b * 4 + 1] + planes[a * 4 + 2] * planes[b * 4 + 2]);
    if (a === b) {
      kinds[edge] = BOUNDARY;
    } else if (!fields[at + WINDING]) {
      kinds[edge] = JUNCTION;
    } else if (bend < limit) {
      // Rounding alone can tilt a sliver of a flat face.
      const rise = Math.sqrt(Math.max(0, 1 - bend * bend)) * Math.min(altitudes[a], altitudes[b]);
      if (bend < 0 || rise > 1) kinds[edge] = CREASE;
    }
  }
  return kinds;
}
