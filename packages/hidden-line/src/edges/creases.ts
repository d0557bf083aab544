import { dot, normalize, radians, type Vec3 } from '@zb/math';
import type { Placement } from '../model/model';
import { placePlane, type Shape } from '../model/shape';
import { EDGE_SIZE, FACE_A, FACE_B, FROM, TO, WINDING, type EdgeTable } from './edge-table';
import { BOUNDARY, CREASE, JUNCTION, SILHOUETTE } from './kinds';

export const DEFAULT_CREASE = 30;

/** In radians. Keeps the facets of a twelve-sided prism all on one side of a crease angle of 30°. */
const ANGLE_SLACK = 1e-3;

/** A crease goes on along an edge that bends by this share of the crease angle, and of the edge before it... */
const HYSTERESIS = 0.6;
/** ...and that turns from it by an angle with at least this cosine. */
const STRAIGHT_ON = 0.8;
/** The cosines of 1° and of 89°. */
const [BARELY_BENT, BARELY_RIGHT] = [0.99985, 0.0175];

/** Joined creases are flecks if, for each loose end, they are shorter than this share of their shape's size. */
const FLECK = 0.03;
/** Where the file's own normals are smooth across them all, that counts as this many loose ends more. */
const SMOOTH_ENDS = 4;
/** So does a hairpin: the loop round a tilted sliver has no loose end, but it is a dash with two, drawn twice. */
const HAIRPIN_ENDS = 4;
/** The cosine of 10°. */
const HAIRPIN = 0.985;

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
export function fixedKinds(table: EdgeTable, placement: Placement, given: number | undefined): Uint8Array {
  const crease = given ?? DEFAULT_CREASE;
  const { fields } = table;
  const { altitudes } = placement.shape;
  const planes = truePlanes(placement);
  const limit = creaseCosine(crease);
  const kinds = new Uint8Array(table.count);
  const bends = new Float32Array(table.count);
  for (let edge = 0, at = 0; edge < kinds.length; edge++, at += EDGE_SIZE) {
    const a = fields[at + FACE_A];
    const b = fields[at + FACE_B];
    const bend =
      fields[at + WINDING] *
      (planes[a * 4] * planes[b * 4] + planes[a * 4 + 1] * planes[b * 4 + 1] + planes[a * 4 + 2] * planes[b * 4 + 2]);
    bends[edge] = bend;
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
  if (given === undefined) dropFlecks(fields, placement.shape, kinds, bends);
  extendCreases(fields, placement.shape.points, kinds, bends, creaseCosine(HYSTERESIS * crease));
  return kinds;
}

/**
 * A solid's true edges meet in corners or run in loops. Short or ragged creases that end in the middle of a surface are
 * the slivers of a fillet or the noise of a scan, and stay only if they bend by a right angle and have no hairpin.
 */
function dropFlecks(fields: Int32Array, shape: Shape, kinds: Uint8Array, bends: Float32Array): void {
  const { points, box } = shape;
  const degrees = new Uint32Array(points.length / 3);
  const parents = new Uint32Array(degrees.length);
  const groupOf = (vertex: number): number => {
    while (parents[vertex] !== vertex) vertex = parents[vertex] = parents[parents[vertex]];
    return vertex;
  };
  const edges: number[] = [];
  for (let edge = 0; edge < kinds.length; edge++) {
    if (!kinds[edge]) continue;
    const from = fields[edge * EDGE_SIZE + FROM];
    const to = fields[edge * EDGE_SIZE + TO];
    if (!degrees[from]++) parents[from] = from;
    if (!degrees[to]++) parents[to] = to;
    parents[groupOf(from)] = groupOf(to);
    edges.push(edge);
  }

  // For each group that may be a fleck, the length that it has yet to show.
  const flecks = new Map<number, number>();
  const allowance = FLECK * Math.max(box[3] - box[0], box[4] - box[1], box[5] - box[2]);
  for (let vertex = 0; vertex < degrees.length; vertex++) {
    if (degrees[vertex] === 1) flecks.set(groupOf(vertex), allowance + (flecks.get(groupOf(vertex)) ?? 0));
  }
  const slivers = new Set(hairpinsOf(fields, points, edges, degrees).map(groupOf));
  for (const group of slivers) flecks.set(group, HAIRPIN_ENDS * allowance + (flecks.get(group) ?? 0));
  const sharp = new Set<number>();
  for (const edge of edges) {
    const group = groupOf(fields[edge * EDGE_SIZE + FROM]);
    if (sharp.has(group)) continue;
    if (!shape.isShadedSmooth(fields[edge * EDGE_SIZE + FACE_A], fields[edge * EDGE_SIZE + FACE_B])) sharp.add(group);
  }
  for (let vertex = 0; vertex < degrees.length; vertex++) {
    if (!degrees[vertex] || parents[vertex] !== vertex || sharp.has(vertex)) continue;
    flecks.set(vertex, SMOOTH_ENDS * allowance + (flecks.get(vertex) ?? 0));
  }
  if (!flecks.size) return;
  for (const edge of edges) {
    const [from, to] = [3 * fields[edge * EDGE_SIZE + FROM], 3 * fields[edge * EDGE_SIZE + TO]];
    const left = flecks.get(groupOf(from / 3));
    if (left === undefined) continue;
    const length = Math.hypot(
      points[to] - points[from],
      points[to + 1] - points[from + 1],
      points[to + 2] - points[from + 2],
    );
    if (length < left) flecks.set(groupOf(from / 3), left - length);
    else flecks.delete(groupOf(from / 3));
  }
  for (const edge of edges) {
    const group = groupOf(fields[edge * EDGE_SIZE + FROM]);
    const isFleck = kinds[edge] === CREASE && flecks.has(group) && (bends[edge] > BARELY_RIGHT || slivers.has(group));
    if (isFleck) kinds[edge] = SILHOUETTE;
  }
}

/** The vertices where just two of the edges meet, and one turns back along the other. */
function hairpinsOf(
  fields: Int32Array,
  points: Float64Array,
  edges: readonly number[],
  degrees: Uint32Array,
): number[] {
  const neighbours = new Int32Array(degrees.length).fill(-1);
  const hairpins: number[] = [];
  for (let end = 0; end < 2 * edges.length; end++) {
    const vertex = fields[edges[end >> 1] * EDGE_SIZE + (end & 1)];
    if (degrees[vertex] !== 2) continue;
    const other = fields[edges[end >> 1] * EDGE_SIZE + (~end & 1)];
    if (neighbours[vertex] < 0) neighbours[vertex] = other;
    else if (dot(way(points, vertex, other), way(points, vertex, neighbours[vertex])) > HAIRPIN) hairpins.push(vertex);
  }
  return hairpins;
}

function way(points: Float64Array, from: number, to: number): Vec3 {
  const [a, b] = [3 * from, 3 * to];
  return normalize([points[b] - points[a], points[b + 1] - points[a + 1], points[b + 2] - points[a + 2]]);
}

/**
 * The facets of a fillet may bend by a little more than the crease angle here and a little less there, which would
 * draw as dashes. So loose ends are followed along weaker edges, as in Canny, "A computational approach to edge
 * detection", 1986. `bends` and `weakLimit` are cosines.
 */
function extendCreases(
  fields: Int32Array,
  points: Float64Array,
  kinds: Uint8Array,
  bends: Float32Array,
  weakLimit: number,
): void {
  // An end is twice an edge's number, plus FROM or TO.
  const vertexAt = (end: number): number => fields[(end >> 1) * EDGE_SIZE + (end & 1)];
  const degrees = new Uint32Array(points.length / 3);
  const creases: number[] = [];
  for (let edge = 0; edge < kinds.length; edge++) {
    if (!kinds[edge]) continue;
    degrees[fields[edge * EDGE_SIZE + FROM]]++;
    degrees[fields[edge * EDGE_SIZE + TO]]++;
    if (kinds[edge] === CREASE) creases.push(2 * edge + FROM, 2 * edge + TO);
  }
  const loose = creases.filter((end) => degrees[vertexAt(end)] === 1);
  if (!loose.length) return;
  // An edge that would close a gap between two loose ends needs hardly to bend at all.
  const closesGap = (edge: number): boolean =>
    bends[edge] < BARELY_BENT && degrees[vertexAt(2 * edge)] === 1 && degrees[vertexAt(2 * edge + 1)] === 1;
  const weak: number[] = [];
  for (let edge = 0; edge < kinds.length; edge++) {
    if (!kinds[edge] && (bends[edge] < weakLimit || closesGap(edge))) weak.push(edge);
  }
  // A linked list of the weak edges' ends at each vertex.
  const [firsts, nexts] = [new Int32Array(degrees.length).fill(-1), new Int32Array(2 * weak.length)];
  for (let i = 0; i < nexts.length; i++) {
    const vertex = vertexAt(2 * weak[i >> 1] + (i & 1));
    nexts[i] = firsts[vertex];
    firsts[vertex] = i;
  }
  const wayFrom = (end: number): Vec3 => way(points, vertexAt(end), vertexAt(end ^ 1));

  for (const end of loose) {
    if (degrees[vertexAt(end)] !== 1) continue;
    const weakest = Math.cos(HYSTERESIS * Math.acos(Math.max(-1, bends[end >> 1])));
    let [best, straightest] = [-1, STRAIGHT_ON];
    for (let i = firsts[vertexAt(end)]; i >= 0; i = nexts[i]) {
      const next = 2 * weak[i >> 1] + (i & 1);
      const straightness = bends[next >> 1] > weakest && !closesGap(next >> 1) ? 0 : -dot(wayFrom(end), wayFrom(next));
      if (straightness > straightest) [best, straightest] = [next, straightness];
    }
    if (best < 0) continue;
    kinds[best >> 1] = CREASE;
    degrees[vertexAt(best)]++;
    degrees[vertexAt(best ^ 1)]++;
    loose.push(best ^ 1);
  }
}
