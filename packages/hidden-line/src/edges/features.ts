import type { Steps } from '@zb/geometry/internal';
import { place, type Shape } from '../model/shape';
import type { Lines } from '../visibility/lines';
import { CULLED, facingOf, IN_VIEW, MAY_SHOW } from '../visibility/projector';
import type { Seen, Survey } from '../visibility/survey';
import { fixedKinds } from './creases';
import { EDGE_SIZE, EdgeTable, FACE_A, FACE_B, FROM, TO, WINDING } from './edge-table';
import { BOUNDARY, OF_CULLED, SILHOUETTE, WIRE } from './kinds';

/** A gap in a smooth surface is not drawn if it is narrower than both: half a pixel, and a thousandth of its shape. */
const [SEAM_PIXELS, SEAM_GRAINS] = [0.5, 2 ** 10];

/** Adds the edges that are worth drawing. No test depends on how the faces are wound, unless the view culls some. */
export function* addFeatures(
  lines: Lines,
  { seen, sight, work }: Survey,
  crease: number | undefined,
  hidden: boolean,
): Steps {
  for (const [shape, copies] of byShape(seen)) {
    const matters = (face: number): boolean => hidden || copies.some(({ states }) => states[face] & MAY_SHOW);
    const [{ transform, scale }, point] = [copies[0].placement, new Float64Array(3)];
    const widestSeam = (vertex: number): number => {
      place(transform, shape.points, vertex * 3, point, 0);
      const pixel = sight.contactAt(point, 0) / sight.contact / scale;
      return Math.min(SEAM_PIXELS * pixel, SEAM_GRAINS * shape.grain);
    };
    const table = yield* EdgeTable.of(shape, { matters, widestSeam }, work);
    let shared: Uint8Array | undefined;
    for (const copy of copies) {
      const { placement } = copy;
      const kinds = placement.keepsAngles
        ? (shared ??= fixedKinds(table, placement, crease))
        : fixedKinds(table, placement, crease);
      yield* work.over(table.count, (start, end) => addEdges(lines, table, kinds, copy, hidden, start, end));
      yield* work.over(shape.wires.length / 3, (start, end) => {
        for (let at = start * 3; at < end * 3; at += 3) {
          place(placement.transform, shape.points, shape.wires[at] * 3, lines.ends, 0);
          place(placement.transform, shape.points, shape.wires[at + 1] * 3, lines.ends, 3);
          lines.add(WIRE, placement.instances[shape.wires[at + 2]], hidden);
        }
      });
    }
  }
}

export function byShape(seen: readonly Seen[]): Map<Shape, Seen[]> {
  const groups = new Map<Shape, Seen[]>();
  for (const copy of seen) if (!groups.get(copy.placement.shape)?.push(copy)) groups.set(copy.placement.shape, [copy]);
  return groups;
}

function addEdges(
  lines: Lines,
  { fields, wings }: EdgeTable,
  kinds: Uint8Array,
  { placement, states }: Seen,
  hidden: boolean,
  start: number,
  end: number,
): void {
  const { shape, transform, instances } = placement;
  const wanted = hidden ? IN_VIEW : MAY_SHOW;
  for (let edge = start, at = start * EDGE_SIZE; edge < end; edge++, at += EDGE_SIZE) {
    const a = states[fields[at + FACE_A]];
    const b = states[fields[at + FACE_B]];
    if (!(a & b & wanted)) continue;
    let kind = kinds[edge];
    // In the picture, the surface folds back at the edge unless its two faces lie on opposite sides of it.
    const isPlain = kind === SILHOUETTE && facingOf(a) === fields[at + WINDING] * facingOf(b);
    if (isPlain && !((a | b) & CULLED)) continue;

    const all = (a | b) & CULLED ? wings.get(edge) : undefined;
    const shownWings = all ? countShown(all, states) : (a & CULLED ? 0 : 1) + (b & CULLED ? 0 : 1);
    if (isPlain && shownWings !== 1) continue;
    if (isPlain) kind = BOUNDARY;
    if (!shownWings && !hidden) continue;
    place(transform, shape.points, fields[at + FROM] * 3, lines.ends, 0);
    place(transform, shape.points, fields[at + TO] * 3, lines.ends, 3);
    lines.add(shownWings ? kind : kind + OF_CULLED, instances[shape.members[fields[at + FACE_A]]], hidden);
  }
}

function countShown(wings: readonly number[][], states: Uint8Array): number {
  return wings.filter((faces) => faces.some((face) => !(states[face] & CULLED))).length;
}
