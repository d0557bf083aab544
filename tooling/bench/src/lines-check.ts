import { depthRange, pixelRays, type Scene, type View } from '@zb/geometry';
import { drawLines, solveSegments, type Path, type Point } from '@zb/hidden-line';
import {
  add,
  cross,
  dot,
  length,
  multiply,
  normalize,
  scaleVector,
  subtract,
  transformHomogeneous,
  transformPoint,
  type Vec3,
} from '@zb/math';
import { RayCaster } from '@zb/raycast';

/** In pixels: a surface hides a point only if the ray meets it this far before the point. */
const DEPTH_SLACK = 0.01;

/** In pixels: a ray that passes this near to the edge of a nearer face is as right to meet it as to miss it. */
const GRAZE = 0.01;
const AROUND = Array.from({ length: 8 }, (_, i): Point => [
  GRAZE * Math.cos((i * Math.PI) / 4),
  GRAZE * Math.sin((i * Math.PI) / 4),
]);

/** In pixels: how far the drawing may be from a point that it shows. */
const REACH = 1;

export interface LineCheck {
  /** Points along the solved lines, and those at which the ray caster says otherwise. */
  readonly samples: number;
  readonly wrong: number;
  /** Those of the wrong that lie straight behind an edge, as is common in a square-on view, so that the ray grazes. */
  readonly grazing: number;
  /** Points that the ray caster sees on creases and silhouettes found here, and those with no visible path near. */
  readonly featureSamples: number;
  readonly missing: number;
  /** Points along visible paths with no visible solved line near. */
  readonly stray: number;
  readonly paths: number;
  /** Paths shorter than half a pixel. */
  readonly specks: number;
}

/** Checks a drawing against the ray caster, at a point for each `spacing` pixels of line. */
export function checkLines(scene: Scene, view: View, spacing = 1): LineCheck {
  const { project, isVisible, sampler } = oracle(scene, view, spacing);
  const segments = solveSegments(scene, view, { hidden: true, crease: 30 });
  const { visible, hidden = [] } = drawLines(scene, view, { hidden: true, crease: 30 });
  const counts = { samples: 0, wrong: 0, grazing: 0, featureSamples: 0, missing: 0, stray: 0 };

  for (const segment of segments) {
    for (const point of sampler(segment.from, segment.to)) {
      counts.samples++;
      if (isVisible(point) === segment.visible) continue;
      counts.wrong++;
      if (segment.visible && AROUND.some((shift) => isVisible(point, shift))) counts.grazing++;
      if (!segment.visible && AROUND.every((shift) => !isVisible(point, shift))) counts.grazing++;
    }
  }
  const isDrawn = nearTo(visible.map(({ points }) => points));
  for (const [from, to] of featureEdges(scene, view)) {
    for (const point of sampler(from, to).filter((each) => isVisible(each))) {
      counts.featureSamples++;
      if (!isDrawn(project(point))) counts.missing++;
    }
  }
  const isSolved = nearTo(segments.filter((each) => each.visible).map(({ from, to }) => [project(from), project(to)]));
  for (const { points } of visible) counts.stray += dotted(points, spacing).filter((point) => !isSolved(point)).length;

  const paths = [...visible, ...hidden];
  return { ...counts, paths: paths.length, specks: paths.filter((path) => pathLength(path) < 0.5).length };
}

/** The share of the hatching's length at which the ray caster sees the object that the stroke is for. */
export function checkHatching(scene: Scene, view: View): number {
  const [caster, rayAt] = [new RayCaster(scene), pixelRays(view)];
  const range = { ...depthRange(view.camera.projection), cull: view.cull };
  let [total, right] = [0, 0];
  for (const {
    points: [from, to],
    object,
  } of drawLines(scene, view, { hatch: true }).hatch ?? []) {
    const count = Math.ceil(distance(from, to));
    for (let i = 0.5; i < count; i++) {
      const ray = rayAt(from[0] + ((to[0] - from[0]) * i) / count, from[1] + ((to[1] - from[1]) * i) / count);
      if (caster.cast(ray, range)?.object === object) right += distance(from, to) / count;
    }
    total += distance(from, to);
  }
  return right / total;
}

function oracle(
  scene: Scene,
  view: View,
  spacing: number,
): {
  project: (point: Vec3) => Point;
  isVisible: (point: Vec3, shift?: Point) => boolean;
  sampler: (from: Vec3, to: Vec3) => Vec3[];
} {
  const { camera, width, height, cull, clipPlane } = view;
  const [caster, rayAt, { near, far }] = [new RayCaster(scene), pixelRays(view), depthRange(camera.projection)];
  const toClip = multiply(camera.projection, camera.view);
  const project = (point: Vec3): Point => {
    const [x, y] = transformPoint(toClip, point);
    return [((1 + x) * width) / 2, ((1 - y) * height) / 2];
  };
  const isVisible = (point: Vec3, shift: Point = [0, 0]): boolean => {
    const [x, y, z, w] = transformHomogeneous(toClip, [...point, 1]);
    if (Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) > w * (1 + 1e-9)) return false;
    const slack = (DEPTH_SLACK * 2 * w) / (height * camera.projection[5]);
    const depth = -transformPoint(camera.view, point)[2];
    const [across, down] = project(point);
    return !caster.cast(rayAt(across + shift[0], down + shift[1]), {
      near,
      far: Math.min(far, depth - slack),
      cull,
      clipPlane,
    });
  };
  // The spacing runs on from line to line, so that short lines get their share of points and no more.
  let phase = 0.5;
  const sampler = (from: Vec3, to: Vec3): Vec3[] => {
    const count = Math.min(width + height, distance(project(from), project(to)) / spacing) || 0;
    const points: Vec3[] = [];
    for (; phase < count; phase++) points.push(add(from, scaleVector(subtract(to, from), phase / count)));
    phase -= count;
    return points;
  };
  return { project, isVisible, sampler };
}

/** The textbook's way, by normals, which is right for edges that two consistently wound faces share exactly. */
function featureEdges({ instances }: Scene, view: View): [Vec3, Vec3][] {
  const { origin, direction } = pixelRays(view)(view.width / 2, view.height / 2);
  const features: [Vec3, Vec3][] = [];
  for (const { mesh, transform } of instances) {
    const { positions: p, indices } = mesh;
    const normals = new Map<string, Vec3>();
    for (let i = 0; i < indices.length; i += 3) {
      const corners = Array.from(indices.subarray(i, i + 3), (v) =>
        transformPoint(transform, [p[v * 3], p[v * 3 + 1], p[v * 3 + 2]]),
      );
      const sides = [subtract(corners[1], corners[0]), subtract(corners[2], corners[0])];
      const area = cross(sides[0], sides[1]);
      if (length(area) <= 1e-4 * length(sides[0]) * length(sides[1])) continue;
      const normal = normalize(area);
      corners.forEach((from, corner) => {
        const to = corners[(corner + 1) % 3];
        const other = normals.get(`${to} ${from}`);
        normals.set(`${from} ${to}`, normal);
        if (!other) return;
        const sight = view.camera.projection[11] ? subtract(from, origin) : direction;
        const isCrease = dot(normal, other) < Math.cos((30.1 * Math.PI) / 180);
        if (isCrease || dot(normal, sight) * dot(other, sight) < 0) features.push([from, to]);
      });
    }
  }
  return features;
}

function distance(a: Point, b: Point): number {
  return Math.hypot(b[0] - a[0], b[1] - a[1]);
}

function pathLength({ points }: Path): number {
  return points.reduce((sum, point, i) => sum + distance(points[Math.max(0, i - 1)], point), 0);
}

function dotted(line: readonly Point[], spacing: number): Point[] {
  return line.flatMap((to, i) => {
    const from = line[Math.max(0, i - 1)];
    const count = Math.ceil(distance(from, to) / spacing) || 1;
    return Array.from({ length: count }, (_, k): Point => [
      to[0] + ((from[0] - to[0]) * k) / count,
      to[1] + ((from[1] - to[1]) * k) / count,
    ]);
  });
}

/** Tells whether a point is within a pixel of some polylines. */
export function nearTo(lines: readonly (readonly Point[])[]): (point: Point) => boolean {
  const cells = new Map<number, Point[]>();
  const key = (x: number, y: number): number => Math.floor(x / REACH) * 65536 + Math.floor(y / REACH);
  for (const line of lines) {
    for (const dot of dotted(line, REACH / 4)) if (!cells.get(key(...dot))?.push(dot)) cells.set(key(...dot), [dot]);
  }
  const steps = [0, -REACH, REACH];
  return (point) =>
    steps.some((x) =>
      steps.some((y) => cells.get(key(point[0] + x, point[1] + y))?.some((dot) => distance(dot, point) <= REACH)),
    );
}
