// Each face that is in front of a line hides one interval of it, which is found exactly; the rest is visible:
// Roberts, "Machine perception of three-dimensional solids", 1963, with faces in the place of convex volumes.
// It is the lines that are indexed, and the faces that pass by once, so no face is ever stored in the picture.

import type { Steps } from '@zb/geometry/internal';
import { dot, type Plane, type Vec4 } from '@zb/math';
import { Intervals } from '../intervals';
import { placePlane } from '../model/shape';
import { lineGridOf, type LineGrid } from './line-grid';
import { ALONG_X, ALONG_Y, IN_PICTURE, IN_WORLD, LENGTH, LINE_SIZE, OPEN_END, OPEN_START, type Lines } from './lines';
import { BACK, CULLED, facingOf, FRONT, MAY_SHOW } from './projector';
import type { Survey } from './survey';

const [LEFT, RIGHT] = [1, 2];

/** Convex polygons in one plane, whose positive side the eye is on. */
export interface Cover {
  readonly plane: Plane;
  readonly polygons: readonly (readonly Vec4[])[];
}

/** Marks on each line all that the model's faces, and a section's caps, hide of it. */
export function* hideLines(lines: Lines, survey: Survey, caps?: Cover): Steps {
  const { projector, sight, work } = survey;
  const hider = new Hider(lines, yield* lineGridOf(lines, survey), survey);
  if (caps) {
    hider.plane.set(caps.plane);
    yield* work.over(caps.polygons.length, (start, end) => {
      for (let i = start; i < end; i++) hider.hideBehind(projector.loadPolygon(caps.polygons[i], sight.frustum), -1, 0);
    });
  }
  for (const { placement, states, mayShow } of survey.seen) {
    if (!mayShow) continue;
    projector.project(placement);
    yield* work.over(states.length, (start, end) => {
      for (let face = start; face < end; face++) {
        const state = states[face];
        if ((state & (MAY_SHOW | CULLED)) !== MAY_SHOW || !(state & (FRONT | BACK))) continue;
        hider.hideBehind(projector.loadFace(face, state), face, facingOf(state));
      }
    });
  }
}

/** Whether the eye is on the positive side of a plane. */
export function facesEye([a, b, c, d]: Plane, [x, y, z, w]: Vec4): boolean {
  return dot([a, b, c], [x, y, z]) + d * w > 1e-9;
}

class Hider {
  /** Of the polygon in hand, in world space, with the eye on its positive side. */
  readonly plane = new Float64Array(4);
  /** For each line, the last polygon that it met. */
  private readonly met: Uint32Array;
  private polygons = 0;
  /** What faces that only border on a line cover, to its left and right. It is hidden where both do. */
  private readonly flanks = new Map<number, Intervals>();

  constructor(
    private readonly lines: Lines,
    private readonly grid: LineGrid,
    private readonly survey: Survey,
  ) {
    this.met = new Uint32Array(lines.count);
  }

  /** Takes the projector's polygon: a face of its placement, or with −1 one in `plane`. */
  hideBehind(count: number, face: number, facing: number): void {
    if (!count) return;
    const { met } = this;
    const { fields, onLine } = this.lines;
    const { cells, starts, ends, entries, farthest } = this.grid;
    const { polygon } = this.survey.projector;
    const stamp = ++this.polygons;
    let nearest = polygon[2];
    for (let at = 5; at < count * 3; at += 3) if (polygon[at] < nearest) nearest = polygon[at];
    let tests = 0;

    cells.cover(polygon, count);
    for (let row = cells.firstRow; row <= cells.lastRow; row++) {
      const lastCell = row * cells.columns + cells.last[row];
      for (let cell = row * cells.columns + cells.first[row]; cell <= lastCell; cell++, tests++) {
        if (farthest[cell] <= nearest) continue;
        let deepest = -Infinity;
        for (let entry = starts[cell]; entry < ends[cell]; entry++, tests++) {
          const line = entries[entry];
          const at = line * LINE_SIZE;
          if (!(fields[at + OPEN_START] < fields[at + OPEN_END])) {
            entries[entry--] = entries[--ends[cell]];
            continue;
          }
          const depth = Math.max(fields[at + IN_PICTURE + 2], fields[at + IN_PICTURE + 5]);
          if (depth > deepest) deepest = depth;
          if (depth <= nearest || met[line] === stamp) continue;
          met[line] = stamp;

          // The interval in which the polygon lies across the line. Neighbours find the same end, so nothing slips between.
          const alongX = fields[at + ALONG_X];
          const alongY = fields[at + ALONG_Y];
          let start = Infinity;
          let end = -Infinity;
          let sides = 0;
          let lastPlace = 0;
          let lastOffset = 0;
          for (let i = -1; i < count; i++) {
            const corner = 3 * (i < 0 ? count - 1 : i);
            const x = polygon[corner] - fields[at + IN_PICTURE];
            const y = polygon[corner + 1] - fields[at + IN_PICTURE + 1];
            const place = x * alongX + y * alongY;
            let offset = x * alongY - y * alongX;
            if (offset > onLine) sides |= LEFT;
            else if (offset < -onLine) sides |= RIGHT;
            else offset = 0;
            if (offset === 0 || offset * lastOffset < 0) {
              const crossing = offset === 0 ? place : place + ((lastPlace - place) * offset) / (offset - lastOffset);
              if (crossing < start) start = crossing;
              if (crossing > end) end = crossing;
            }
            lastPlace = place;
            lastOffset = offset;
          }
          if (start < fields[at + OPEN_START]) start = fields[at + OPEN_START];
          if (end > fields[at + OPEN_END]) end = fields[at + OPEN_END];
          if (!(start < end) || sides === 0) continue;
          if (face >= 0) this.loadPlane(face, facing);
          face = -1;
          this.hideInterval(line, start, end, sides);
        }
        farthest[cell] = deepest;
      }
    }
    this.survey.work.tests += tests;
  }

  private loadPlane(face: number, facing: number): void {
    const { inverse, shape } = this.survey.projector.placement;
    placePlane(inverse, shape.planes, face * 4, this.plane, 0);
    for (let i = 0; i < 4; i++) this.plane[i] *= facing;
  }

  /** Hides as much of an interval as is behind the plane. */
  private hideInterval(line: number, start: number, end: number, sides: number): void {
    const at = line * LINE_SIZE;
    const atStart = this.clearance(at + IN_WORLD);
    const slope = (this.clearance(at + IN_WORLD + 4) - atStart) / this.lines.fields[at + LENGTH];
    // Judged within the interval, since the plane of a sliver says little about what is far from it.
    const behind = -this.survey.sight.contact;
    if (atStart + slope * start >= behind && atStart + slope * end >= behind) return;
    if (slope < 0) start = Math.max(start, -atStart / slope);
    if (slope > 0) end = Math.min(end, -atStart / slope);
    if (sides === (LEFT | RIGHT)) return this.lines.hide(line, start, end);

    const opposite = this.flanks.get(2 * line + (sides === LEFT ? 1 : 0));
    opposite?.forEachWithin(start, end, (from, to) => this.lines.hide(line, from, to));
    const key = 2 * line + (sides === LEFT ? 0 : 1);
    const own = this.flanks.get(key) ?? new Intervals(0);
    this.flanks.set(key, own);
    own.add(start, end);
  }

  /** How far one end of a line is in front of the plane, in pixels. This varies linearly across the picture. */
  private clearance(at: number): number {
    const { plane } = this;
    const { fields } = this.lines;
    const distance = plane[0] * fields[at] + plane[1] * fields[at + 1] + plane[2] * fields[at + 2] + plane[3];
    return (distance * fields[at + 3]) / this.survey.sight.pixel;
  }
}
