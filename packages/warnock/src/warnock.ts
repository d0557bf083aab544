// Area subdivision. Warnock, "A hidden surface algorithm for computer generated halftone pictures", 1969, with the four
// easy decisions as in Foley, van Dam, Feiner and Hughes, "Computer Graphics: Principles and Practice".

import { defineMethod, ScreenTriangles, type Counters, type Frame, type Method } from '@zb/geometry';
import { fillInSteps, type Meter, type Steps } from '@zb/geometry/internal';
import { Area } from './area';
import { pixelZ, planeZ, Surrounder } from './depths';
import { DISJOINT, INTERSECTING, Outlines, SURROUNDING } from './outlines';
import { Picture } from './picture';
import { Tracer, type Decision } from './tracer';

/**
 * Visibility by splitting the picture until each area is easy to decide. It counts `areas`, `splits` (of an area),
 * `classifications` (of a polygon against an area), `hidden` (polygons dropped from a list), `depthTests` and `writes`.
 */
export function warnock(): Method {
  return defineMethod({ name: 'warnock', space: 'image', solve });
}

function* solve(frame: Frame): Steps<Counters> {
  const polygons = yield* new ScreenTriangles().project(frame);
  return yield* new Subdivision(frame, polygons, yield* Outlines.of(polygons, frame.meter)).solve();
}

const NONE = -1;

/** About this many polygons or pixels are handled between two looks at the clock. */
const WORK_BETWEEN_CHECKS = 2 ** 15;

// An entry of a polygon list is a polygon with its class in the list's area.
const entryOf = (polygon: number, polygonClass: number): number => (polygon << 2) | polygonClass;
const polygonOf = (entry: number): number => entry >> 2;
const surrounds = (entry: number): boolean => (entry & 3) === SURROUNDING;

class Subdivision {
  private readonly counters = { areas: 0, splits: 0, classifications: 0, hidden: 0, depthTests: 0 };
  private readonly meter: Meter;
  private readonly surrounder: Surrounder;
  private readonly picture: Picture;
  private readonly tracer?: Tracer;
  /** The area being worked on and its ancestors, by level. */
  private readonly areas: Area[];
  /** Their polygon lists, end to end. Each is in the order of the ids. */
  private lists: Int32Array;
  private readonly span = new Area();
  /** The polygon that the area just decided shows, if any. */
  private seen = NONE;
  private seenFillsArea = false;
  private work = 0;

  constructor(
    frame: Frame,
    private readonly polygons: ScreenTriangles,
    private readonly outlines: Outlines,
  ) {
    this.meter = frame.meter;
    this.surrounder = new Surrounder(this.polygons);
    this.picture = new Picture(frame, this.polygons);
    this.tracer = frame.trace && new Tracer(frame.trace, this.polygons);
    this.areas = [new Area().set(0, 0, frame.view.width - 1, frame.view.height - 1)];
    this.lists = this.meter.allocate(Int32Array, 2 * this.polygons.count);
  }

  *solve(): Steps<Counters> {
    const { count } = this.polygons;
    yield* fillInSteps(this.lists.subarray(0, count), (polygon) => entryOf(polygon, INTERSECTING));
    yield* this.solveAreas(0, 0, count);
    const depthTests = this.counters.depthTests + this.surrounder.depthTests;
    return { ...this.counters, depthTests, writes: this.picture.writes };
  }

  /**
   * Solves the parts of the area one level up, whose list runs from `start` to `end`; at level 0, the whole picture. Each
   * level halves the longer side, so the recursion is at most 15 deep, whatever the scene.
   */
  private *solveAreas(level: number, start: number, end: number): Steps {
    const parent: Area | undefined = level ? this.areas[level - 1] : undefined;
    const area = (this.areas[level] ??= new Area());
    for (let i = 0, parts = parent?.partCount ?? 1; i < parts; i++) {
      parent?.part(i, area);
      this.seen = NONE;
      const ownEnd = this.decide(level, start, end);
      for (let y = area.top; this.seen !== NONE && y <= area.bottom; y++) {
        this.drawRow(area, y);
        if (this.shouldYield()) yield;
      }
      if (this.shouldYield()) yield;
      if (ownEnd === undefined) continue;
      this.counters.splits++;
      this.tracer?.split(area);
      yield* this.solveAreas(level + 1, end, ownEnd);
    }
  }

  /**
   * Settles what an area shows if that is easy, and otherwise returns where its list ends. The parent's list runs from
   * `parentStart` up to `start`, where this area's own goes.
   */
  private decide(level: number, parentStart: number, start: number): number | undefined {
    const area = this.areas[level];
    this.counters.areas++;
    this.tracer?.area(area, level);
    if (area.width === 1 && area.height === 1) return void this.solvePixel(area, parentStart, start);

    const classifiedEnd = this.classify(area, parentStart, start);
    if (classifiedEnd === start) return void this.tracer?.decided('all-disjoint');

    const first = this.lists[start];
    if (classifiedEnd === start + 1) {
      if (surrounds(first)) return void this.show(polygonOf(first), 'one-surrounding');
      return void this.show(polygonOf(first), 'one-polygon');
    }

    const end = this.dropHidden(area, start, classifiedEnd);
    if (end === start + 1) return void this.show(polygonOf(this.lists[start]), 'surrounder-in-front');
    return end;
  }

  /** Makes an area's list from its parent's, without the disjoint polygons, and returns where it ends. */
  private classify(area: Area, parentStart: number, start: number): number {
    const room = start + (start - parentStart);
    if (room > this.lists.length) this.lists = this.meter.grow(this.lists, room);
    const { lists, outlines, counters, tracer } = this;
    let end = start;
    for (let i = parentStart; i < start; i++) {
      this.work += 1;
      const polygon = polygonOf(lists[i]);
      const inherited = surrounds(lists[i]);
      if (!inherited) counters.classifications++;
      const polygonClass = inherited ? SURROUNDING : outlines.classify(polygon, area);
      tracer?.classified(polygon, polygonClass, inherited);
      if (polygonClass !== DISJOINT) lists[end++] = entryOf(polygon, polygonClass);
    }
    return end;
  }

  /** Takes what the front surrounder hides out of a list, and returns the list's new end. */
  private dropHidden(area: Area, start: number, end: number): number {
    const front = this.frontSurrounder(area, start, end);
    if (front === NONE) return end;
    const { lists, surrounder, tracer } = this;
    surrounder.set(front, area);
    let kept = start;
    for (let i = start; i < end; i++) {
      this.work += 1;
      const polygon = polygonOf(lists[i]);
      if (polygon === front) lists[kept++] = lists[i];
      else if (surrounder.hidesNearestVertex(polygon)) tracer?.hidden(polygon, front, 'nearest-vertex');
      else if (surrounder.hidesAtCorners(polygon, area)) tracer?.hidden(polygon, front, 'corners');
      else lists[kept++] = lists[i];
    }
    this.counters.hidden += end - kept;
    return kept;
  }

  /** Only the surrounder that is nearest at the middle of the area can be in front of all the others. */
  private frontSurrounder({ left, top, right, bottom }: Area, start: number, end: number): number {
    const { lists, polygons } = this;
    let front = NONE;
    let frontZ = -Infinity;
    for (let i = start; i < end; i++) {
      if (!surrounds(lists[i])) continue;
      const reversedZ = planeZ(polygons, polygonOf(lists[i]), (left + right) / 2, (top + bottom) / 2);
      if (front !== NONE) this.counters.depthTests++;
      if (reversedZ <= frontZ) continue;
      front = polygonOf(lists[i]);
      frontZ = reversedZ;
    }
    return front;
  }

  /** A pixel cannot be split. Each polygon surrounds its centre or is disjoint from it, and the nearest wins. */
  private solvePixel(area: Area, parentStart: number, parentEnd: number): void {
    const { lists, polygons, outlines, counters, tracer } = this;
    const { left: x, top: y } = area;
    let nearest = NONE;
    let greatestZ = -Infinity;
    for (let i = parentStart; i < parentEnd; i++) {
      this.work += 1;
      const polygon = polygonOf(lists[i]);
      const inherited = surrounds(lists[i]);
      if (!inherited) counters.classifications++;
      const covers = inherited || outlines.covers(polygon, x, y);
      tracer?.classified(polygon, covers ? SURROUNDING : DISJOINT, inherited);
      if (!covers) continue;
      const reversedZ = pixelZ(polygons, polygon, x, y);
      if (nearest !== NONE) counters.depthTests++;
      if (reversedZ <= greatestZ) continue;
      nearest = polygon;
      greatestZ = reversedZ;
    }
    if (nearest === NONE) tracer?.decided('all-disjoint');
    else this.show(nearest, 'pixel');
  }

  private show(polygon: number, decision: Decision): void {
    this.tracer?.decided(decision, polygon);
    this.seen = polygon;
    this.seenFillsArea = decision !== 'one-polygon';
  }

  /** An intersecting or contained polygon is scan converted. The rest of its area is background already. */
  private drawRow(area: Area, y: number): void {
    const { seen } = this;
    this.work += area.width;
    this.picture.writeRow(seen, this.seenFillsArea ? area : this.outlines.span(seen, area, y, this.span), y);
  }

  private shouldYield(): boolean {
    if (this.work < WORK_BETWEEN_CHECKS) return false;
    this.work = 0;
    return this.meter.shouldYield();
  }
}
