// Parallel strokes are laid on the faces as lines in space, so that the eye's view and the light's can both cut them
// exactly. Darker tones add strokes to those of lighter ones, which keeps each long: Winkenbach and Salesin,
// "Computer-generated pen-and-ink illustration", 1994.

import type { Steps } from '@zb/geometry/internal';
import type { Vec3 } from '@zb/math';
import { byShape } from '../edges/features';
import { place } from '../model/shape';
import { between, distance, type Path, type Point } from '../paths/path';
import { Lines } from '../visibility/lines';
import { CULLED, facingOf, MAY_SHOW } from '../visibility/projector';
import { hideLines, type Cover } from '../visibility/roberts';
import type { Seen, Survey } from '../visibility/survey';
import { KEY_SHARE, lightsOf, surveyFrom, type Lights } from './light';
import { cornerNormals } from './normals';

/**
 * The hatching, then the cross-hatching: the unit vector across the strokes, and the darkness from which each of four
 * in turn is drawn. Neither is at 45°, like a section's, or at 30°, like an isometric view's edges.
 */
const FAMILIES = [
  { across: [0.8, 0.6], thresholds: [0.3, 0.58, 0.44, 0.58] },
  { across: [-0.6, 0.8], thresholds: [0.72, 0.92, 0.82, 0.92] },
] as const;

/** In pixels: pieces of a stroke that are this near to each other meet. */
const ROUNDING = 0.01;

/** A label is twice the number of the stroke, plus this if the piece is drawn only where it is in shadow. */
const IF_SHADOWED = 1;

export interface ToneSettings {
  /** Between the closest strokes, in pixels. */
  readonly spacing: number;
  readonly crease: number;
  readonly light?: Vec3;
  /** What to put as the `object` of the strokes on each instance. */
  readonly groups: ArrayLike<number>;
}

export function* hatch(survey: Survey, caps: Cover | undefined, settings: ToneSettings): Steps<Path[]> {
  const { sight, work } = survey;
  const lights = lightsOf(sight.view.camera, settings.light);
  const lines = new Lines(survey);
  for (const [shape, copies] of byShape(survey.seen.filter(({ mayShow }) => mayShow))) {
    const normals = yield* cornerNormals(shape, settings.crease);
    for (const copy of copies) {
      const pen = new FaceHatcher(lines, survey, copy, normals, lights, settings.spacing);
      survey.projector.project(copy.placement);
      yield* work.over(shape.faceCount, (start, end) => {
        for (let face = start; face < end; face++) pen.hatch(face);
      });
    }
  }
  if (!lines.count) return [];
  yield* hideLines(lines, survey, caps);

  const strokes = new Map<number, Path[]>();
  const draw = (ends: Float64Array, label: number, instance: number): void => {
    const piece = { points: [sight.toPicture(ends), sight.toPicture(ends, 3)], object: settings.groups[instance] };
    if (!strokes.get(label >> 1)?.push(piece)) strokes.set(label >> 1, [piece]);
  };
  const fromLight = yield* surveyFrom(lights.key, survey);
  const unsure = new Lines(fromLight);
  yield* lines.forEachPiece((ends, isVisible, label, instance) => {
    if (!isVisible) return;
    if (!(label & IF_SHADOWED)) return draw(ends, label, instance);
    unsure.ends.set(ends);
    unsure.add(label, instance, true);
  });
  yield* hideLines(unsure, fromLight);
  yield* unsure.forEachPiece((ends, isLit, label, instance) => isLit || draw(ends, label, instance));

  const paths: Path[] = [];
  for (const [stroke, pieces] of strokes) {
    for (const path of merge(pieces, FAMILIES[stroke & 1].across)) {
      if (distance(path.points[0], path.points[1]) >= settings.spacing / 2) paths.push(path);
    }
    if (work.spend(64 * pieces.length)) yield;
  }
  return paths;
}

/** The pieces of one stroke, joined where they meet, with none over another. */
function merge(pieces: readonly Path[], [x, y]: Point): Path[] {
  const along = (point: Point): number => point[0] * y - point[1] * x;
  const sorted = pieces
    .map(({ points: [a, b], object }) => ({ points: along(a) < along(b) ? [a, b] : [b, a], object }))
    .sort((a, b) => along(a.points[0]) - along(b.points[0]));
  const merged: typeof sorted = [];
  for (const piece of sorted) {
    const last = merged.at(-1);
    const [start, end, reached] = [
      along(piece.points[0]),
      along(piece.points[1]),
      last ? along(last.points[1]) : -Infinity,
    ];
    if (end <= reached) continue;
    if (last?.object === piece.object && start <= reached + ROUNDING) {
      last.points[1] = piece.points[1];
      continue;
    }
    if (start < reached) piece.points[0] = between(piece.points[0], piece.points[1], (reached - start) / (end - start));
    merged.push(piece);
  }
  return merged;
}

// A point of a face has x, y, z, and then:
/** Its darkness, from 0 to 1, in the key light and out of it. */
const [LIT, SHADOWED] = [3, 4];
/** Its x and y in the picture, before they are divided by w. */
const [X, Y, W] = [5, 6, 7];
const POINT_SIZE = 8;

/** Lays strokes on the faces of the placement that was last projected. */
class FaceHatcher {
  private readonly corners = new Float64Array(3 * POINT_SIZE);
  /** Where a stroke enters the face, and where it leaves. */
  private readonly span = new Float64Array(2 * POINT_SIZE);

  constructor(
    private readonly lines: Lines,
    private readonly survey: Survey,
    private readonly copy: Seen,
    private readonly normals: Float32Array,
    private readonly lights: Lights,
    private readonly spacing: number,
  ) {}

  hatch(face: number): void {
    const { projector, sight } = this.survey;
    const { placement, states } = this.copy;
    if ((states[face] & (MAY_SHOW | CULLED)) !== MAY_SHOW || !facingOf(states[face])) return;
    const count = projector.loadFace(face, states[face]);
    const { width, height } = sight.view;
    const instance = placement.instances[placement.shape.members[face]];
    let isLoaded = false;
    for (let family = 0; family < FAMILIES.length; family++) {
      const { across, thresholds } = FAMILIES[family];
      const x = across[0] / this.spacing;
      const y = across[1] / this.spacing;
      let least = Infinity;
      let most = -Infinity;
      for (let at = 0; at < count * 3; at += 3) {
        least = Math.min(least, x * projector.polygon[at] + y * projector.polygon[at + 1]);
        most = Math.max(most, x * projector.polygon[at] + y * projector.polygon[at + 1]);
      }
      most = Math.min(most, Math.max(0, x * width) + y * height);
      for (let k = Math.ceil(Math.max(least, Math.min(0, x * width))); k <= most; k++) {
        if (!isLoaded) this.load(face, facingOf(states[face]));
        isLoaded = true;
        if (this.cut(x, y, k)) this.addSpan(thresholds[k & 3], 2 * (2 * k + family), instance);
      }
    }
  }

  private load(face: number, facing: number): void {
    const { corners, normals } = this;
    const { key, fill } = this.lights;
    const { shape, transform, inverse: n } = this.copy.placement;
    const m = this.survey.sight.toPixels;
    for (let corner = face * 3, at = 0; at < corners.length; corner++, at += POINT_SIZE) {
      place(transform, shape.points, shape.corners[corner] * 3, corners, at);
      place(m, corners, at, corners, at + X);
      corners[at + W] = this.survey.sight.w(corners[at], corners[at + 1], corners[at + 2]);
      const [a, b, c] = [normals[corner * 3], normals[corner * 3 + 1], normals[corner * 3 + 2]];
      const [x, y, z] = [
        n[0] * a + n[1] * b + n[2] * c,
        n[4] * a + n[5] * b + n[6] * c,
        n[8] * a + n[9] * b + n[10] * c,
      ];
      const scale = facing / (Math.sqrt(x * x + y * y + z * z) || 1);
      corners[at + SHADOWED] = 1 - (1 - KEY_SHARE) * Math.max(0, scale * (x * fill[0] + y * fill[1] + z * fill[2]));
      corners[at + LIT] = corners[at + SHADOWED] - KEY_SHARE * scale * (x * key[0] + y * key[1] + z * key[2]);
    }
  }

  /** Finds where the face meets the plane that the eye sees as a stroke. */
  private cut(x: number, y: number, stroke: number): boolean {
    const { corners, span } = this;
    let found = 0;
    for (let to = 0, from = 2 * POINT_SIZE; to < corners.length; from = to, to += POINT_SIZE) {
      const start = x * corners[from + X] + y * corners[from + Y] - stroke * corners[from + W];
      const end = x * corners[to + X] + y * corners[to + Y] - stroke * corners[to + W];
      if (start < 0 === end < 0) continue;
      const t = start / (start - end);
      for (let i = 0; i <= SHADOWED; i++)
        span[found + i] = corners[from + i] + (corners[to + i] - corners[from + i]) * t;
      found += POINT_SIZE;
    }
    return found > 0;
  }

  /** Adds the part of the span that is dark enough even in the light, and the part that would be in a shadow. */
  private addSpan(threshold: number, label: number, instance: number): void {
    const [first, last] = this.darkerThan(threshold, SHADOWED);
    const [start, end] = this.darkerThan(threshold, LIT);
    this.addPiece(Math.max(first, start), Math.min(last, end), label, instance);
    this.addPiece(first, Math.min(last, start), label + IF_SHADOWED, instance);
    this.addPiece(Math.max(first, end), last, label + IF_SHADOWED, instance);
  }

  private darkerThan(threshold: number, field: number): [start: number, end: number] {
    const start = this.span[field] - threshold;
    const end = this.span[POINT_SIZE + field] - threshold;
    if (start < 0 === end < 0) return [0, start < 0 ? 0 : 1];
    return start < 0 ? [start / (start - end), 1] : [0, start / (start - end)];
  }

  private addPiece(start: number, end: number, label: number, instance: number): void {
    if (!(start < end)) return;
    const { span, lines } = this;
    for (let i = 0; i < 3; i++) {
      lines.ends[i] = span[i] + (span[POINT_SIZE + i] - span[i]) * start;
      lines.ends[i + 3] = span[i] + (span[POINT_SIZE + i] - span[i]) * end;
    }
    lines.add(label, instance, false);
  }
}
