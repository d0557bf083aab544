import type { Steps } from '@zb/geometry/internal';
import type { Model, Placement } from '../model/model';
import { place } from '../model/shape';
import type { Sight } from '../sight';
import type { Work } from '../work';
import type { Rectangle } from './cells';
import { BACK, CLIPPED, CULLED, FRONT, IN_VIEW, markOutside, MAY_SHOW, Projector, projectPoints } from './projector';
import { ZBounds } from './z-bounds';

const CELLS_PER_TRIANGLE = 0.5;
const MAX_CELLS = 2 ** 18;

/** A placement that is in view. */
export interface Seen {
  readonly placement: Placement;
  /** What the view makes of each face. */
  readonly states: Uint8Array;
  /** False if the Z-buffer hides all of it. */
  readonly mayShow: boolean;
}

/** What can be said of a view before any exact test. */
export interface Survey {
  readonly model: Model;
  readonly sight: Sight;
  readonly projector: Projector;
  readonly zBounds: ZBounds;
  /** From near to far. */
  readonly seen: readonly Seen[];
  readonly work: Work;
}

/** A placement's box, as the view has it. */
interface Extent {
  readonly placement: Placement;
  /** A bit for each of the sight's bounds that passes through it. */
  readonly crossed: number;
  readonly area: Rectangle;
  readonly nearest: number;
  states?: Uint8Array;
}

/** Draws the model into the Z-buffer, and marks the faces that may show. With `keepHidden` it lists those that cannot, too. */
export function* survey(model: Model, sight: Sight, keepHidden: boolean, work: Work): Steps<Survey> {
  const extents: Extent[] = [];
  for (const placement of model.placements) {
    const extent = extentOf(placement, sight);
    if (extent) extents.push(extent);
    if (work.spend(256)) yield;
  }
  extents.sort((a, b) => a.nearest - b.nearest || 0);
  const projector = new Projector(sight, model.placements);
  const cellCount = Math.min(MAX_CELLS, Math.ceil(CELLS_PER_TRIANGLE * model.triangles) + 1);
  const mostFaces = extents.reduce((most, { placement }) => Math.max(most, placement.shape.faceCount), 0);
  const zBounds = new ZBounds(sight, areaOf(extents, sight), cellCount, mostFaces, work);
  const isHidden = ({ area: [left, top, right, bottom], nearest: z }: Extent): boolean =>
    zBounds.hides(Float64Array.of(left, top, z, right, top, z, right, bottom, z, left, bottom, z), 4);

  // Behind the front of a solid, its back would hide nothing more.
  const drawn = IN_VIEW | (sight.view.cull === 'front' ? BACK : FRONT);
  for (const extent of extents) {
    if (work.spend(64)) yield;
    if (isHidden(extent)) continue;
    const states = (extent.states = projector.classify(extent.placement, model.scene, extent.crossed));
    projector.project(extent.placement);
    yield* work.over(states.length, (start, end) => {
      for (let face = start; face < end; face++) {
        if ((states[face] & (drawn | CULLED | CLIPPED)) === drawn) zBounds.draw(projector, states, face);
      }
    });
  }

  const seen: Seen[] = [];
  for (const extent of extents) {
    const { placement, states } = extent;
    let mayShow = false;
    if (work.spend(64)) yield;
    if (states && !isHidden(extent)) {
      mayShow = placement.shape.wires.length > 0;
      projector.project(placement);
      yield* work.over(states.length, (start, end) => {
        for (let face = start; face < end; face++) {
          const count = states[face] & IN_VIEW ? projector.loadFace(face, states[face]) : 0;
          if (!count || zBounds.hides(projector.polygon, count)) continue;
          states[face] |= MAY_SHOW;
          mayShow = true;
        }
      });
    }
    if (!mayShow && !keepHidden) continue;
    seen.push({ placement, states: states ?? projector.classify(placement, model.scene, extent.crossed), mayShow });
    work.tests += placement.shape.faceCount;
  }
  return { model, sight, projector, zBounds, seen, work };
}

/** The eight corners of a placement's box, in world space. */
export function cornersOf({ shape: { box }, transform }: Placement): Float64Array {
  const corners = new Float64Array(24);
  for (let i = 0; i < 8; i++) {
    for (let axis = 0; axis < 3; axis++) corners[i * 3 + axis] = box[axis + 3 * ((i >> axis) & 1)];
    place(transform, corners, i * 3, corners, i * 3);
  }
  return corners;
}

/** Undefined if it is out of view. */
function extentOf(placement: Placement, sight: Sight): Extent | undefined {
  const corners = cornersOf(placement);
  const outcodes = new Uint8Array(8);
  sight.bounds.forEach((plane, bit) => markOutside(plane, corners, outcodes, bit));
  if (outcodes.reduce((all, code) => all & code)) return undefined;
  const crossed = outcodes.reduce((any, code) => any | code);
  if (sight.eye[3] && corners.some((x, at) => at % 3 === 0 && !(sight.w(x, corners[at + 1], corners[at + 2]) > 0))) {
    return { placement, crossed, area: [0, 0, sight.view.width, sight.view.height], nearest: -Infinity };
  }
  projectPoints(sight.toPixels, corners, corners);
  let [left, top, right, bottom, nearest] = [Infinity, Infinity, -Infinity, -Infinity, Infinity];
  for (let at = 0; at < 24; at += 3) {
    left = Math.min(left, corners[at]);
    right = Math.max(right, corners[at]);
    top = Math.min(top, corners[at + 1]);
    bottom = Math.max(bottom, corners[at + 1]);
    nearest = Math.min(nearest, corners[at + 2]);
  }
  return { placement, crossed, area: [left, top, right, bottom], nearest };
}

/** The part of the picture that has anything in it. */
function areaOf(extents: readonly Extent[], { view: { width, height } }: Sight): Rectangle {
  const side = (i: number, pick: typeof Math.min, start: number): number =>
    extents.reduce((value, { area }) => pick(value, area[i]), start);
  return [
    Math.max(0, side(0, Math.min, width)),
    Math.max(0, side(1, Math.min, height)),
    Math.min(width, side(2, Math.max, 0)),
    Math.min(height, side(3, Math.max, 0)),
  ];
}
