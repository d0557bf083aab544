// The commonest occluder is drawn as one outline, so that it has no inner edges at all.

import {
  CLUSTER_MAX,
  CLUSTER_MIN,
  POSITION_BYTES,
  projectInside,
  VERTEX_BYTES,
  VERTICES,
} from '@zb/rasterizer/assembly';
import { areaOf, MAX_PLANES, Outline, Vertex } from './outline';
import { Pyramid } from './pyramid';

/** Among the scratch memory's vertices, after the box's own. */
const POSITIONS = VERTICES + 8 * VERTEX_BYTES;

/** A corner has a bit for each axis along which it is at the maximum. */
function cornerAt(scratch: usize, corner: i32): Vertex {
  return changetype<Vertex>(scratch + VERTICES + corner * VERTEX_BYTES);
}

/** Faces are numbered by the bit of their axis, which is shifted by three for the one at the maximum. */
function faceOf(axis: i32, corner: i32): i32 {
  return corner & axis ? axis << 3 : axis;
}

function nextAxis(axis: i32): i32 {
  return axis == 4 ? 1 : axis << 1;
}

/** The cluster's box must need no clipping. `frontSign` is that of a front face's area. */
export function drawBox(
  pyramid: Pyramid,
  outline: Outline,
  scratch: usize,
  placement: usize,
  cluster: usize,
  frontSign: i32,
  picture: v128,
): void {
  for (let corner = 0; corner < 8; corner++) {
    const position = scratch + POSITIONS + corner * POSITION_BYTES;
    store<u32>(position, load<u32>(cluster + (corner & 1 ? CLUSTER_MAX : CLUSTER_MIN)));
    store<u32>(position, load<u32>(cluster + (corner & 2 ? CLUSTER_MAX : CLUSTER_MIN), 4), 4);
    store<u32>(position, load<u32>(cluster + (corner & 4 ? CLUSTER_MAX : CLUSTER_MIN), 8), 8);
  }
  projectInside(placement, scratch + POSITIONS, 8, scratch + VERTICES);
  let least = v128.load(scratch, VERTICES);
  let greatest = least;
  for (let corner = 1; corner < 8; corner++) {
    const vertex = v128.load(changetype<usize>(cornerAt(scratch, corner)));
    least = i32x4.min_s(least, vertex);
    greatest = i32x4.max_s(greatest, vertex);
  }
  if (!outline.begin(least, greatest, picture)) return;

  let frontFaces = 0;
  for (let axis = 1; axis < 8; axis <<= 1) {
    const u = nextAxis(axis);
    const v = nextAxis(u);
    for (let first = 0; first <= axis; first += axis) {
      const a = cornerAt(scratch, first);
      const b = cornerAt(scratch, first | u);
      const c = cornerAt(scratch, first | v);
      const area = areaOf(a, b, c);
      // From outside, a, b and c run counter-clockwise on the face at the maximum.
      if (area * (first ? frontSign : -frontSign) <= 0) continue;
      // Only snapping, in a box far thinner than a cell, can show more.
      if (outline.planes == MAX_PLANES) return;
      outline.addPlane(a, b, c, area);
      frontFaces |= faceOf(axis, first);
    }
  }
  if (!frontFaces) return;

  // An edge along `axis` is on the outline if just one of its two faces is a front face.
  for (let axis = 1; axis < 8; axis <<= 1) {
    const u = nextAxis(axis);
    const v = nextAxis(u);
    for (let i = 0; i < 4; i++) {
      const corner = (i & 1 ? u : 0) | (i & 2 ? v : 0);
      const isFrontAcrossU = (frontFaces & faceOf(u, corner)) != 0;
      if (isFrontAcrossU == ((frontFaces & faceOf(v, corner)) != 0)) continue;
      // Going round the face across u counter-clockwise, as seen from outside, the edge rises at 0 and 3.
      const rises = ((i == 0 || i == 3) == isFrontAcrossU) == frontSign > 0;
      outline.addSide(
        cornerAt(scratch, rises ? corner : corner | axis),
        cornerAt(scratch, rises ? corner | axis : corner),
      );
    }
  }
  outline.fill(pyramid);
}
