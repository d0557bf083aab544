import {
  clipLine,
  distanceAt,
  ZbError,
  type FaceIndex,
  type Instance,
  type Scene,
  type View,
  type Visibility,
} from '@zb/geometry';
import { forEachPlacement, SUBPIXELS, type Placement } from '@zb/geometry/internal';

export interface MarkSizes {
  /** In pixels. Default: 1.5, and 1 for a wireframe. */
  readonly lineWidth?: number;
  /** The diameter, in pixels. Default: 4. */
  readonly pointSize?: number;
}

const MAX_SIZE = 256;

/** A mark shows on a surface that it lies in, even one that slopes away by this many pixels of depth for each pixel. */
const SLOPE = 2;

export function checkMarkSizes(sizes: MarkSizes): void {
  for (const key of ['lineWidth', 'pointSize'] as const) {
    const size = sizes[key] ?? 1;
    if (!(size > 0 && size <= MAX_SIZE)) {
      throw new ZbError('invalid-option', `${key} must be above 0 and at most ${MAX_SIZE} pixels, not ${size}.`);
    }
  }
}

/** Draws a scene's lines and points into the visibility of its triangles, with a depth test. */
export function drawLinesAndPoints(
  scene: Scene,
  faces: FaceIndex,
  view: View,
  visibility: Visibility,
  sizes: MarkSizes,
): void {
  if (faces.firstCapId === faces.firstLineId) return;
  const [linePen, pointPen] = pensFor(faces, view, visibility, sizes);
  const count = scene.instances.length;
  forEachPlacement(scene, view, 'reversed', (placement, instance) => {
    const { positions, lines = [], points = [] } = scene.instances[instance].mesh;
    const shows = showsTest(scene.instances[instance]);
    const [start, end] = [
      [0, 0, 0, 0, 0],
      [0, 0, 0, 0, 0],
    ];
    for (let i = 0; i < lines.length; i += 2) {
      if (!shows(lines[i]) && !shows(lines[i + 1])) continue;
      const id = faces.firstIds[count + instance] + i / 2;
      linePen.line(
        project(placement, positions, lines[i], start),
        project(placement, positions, lines[i + 1], end),
        id,
      );
    }
    for (let i = 0; i < points.length; i++) {
      if (!shows(points[i])) continue;
      pointPen.point(project(placement, positions, points[i], start), faces.firstIds[2 * count + instance] + i);
    }
  });
}

/** For each pixel, the z from which see-through surfaces are hidden. A mark hides those that it lies in. */
export function hidingDepth(faces: FaceIndex, view: View, visibility: Visibility, sizes: MarkSizes): Float32Array {
  const depth = visibility.depth.slice();
  if (faces.firstCapId === faces.firstLineId) return depth;
  const [linePen, pointPen] = pensFor(faces, view, visibility, sizes);
  visibility.ids.forEach((id, pixel) => {
    if (id < faces.firstLineId || id >= faces.firstCapId) return;
    const z = depth[pixel];
    depth[pixel] = Math.max(z - (id < faces.firstPointId ? linePen : pointPen).slackAt(z), z / 2);
  });
  return depth;
}

function pensFor(faces: FaceIndex, view: View, visibility: Visibility, sizes: MarkSizes): Pen[] {
  const { lineWidth = 1.5, pointSize = 4 } = sizes;
  return [lineWidth, pointSize].map((size) => new Pen(view, visibility, faces.firstLineId, size));
}

/** Marks are not blended. Alpha decides only whether a vertex shows at all. */
function showsTest({ mesh, material = {} }: Instance): (vertex: number) => boolean {
  const { alphaMode = 'opaque', alpha = 1, alphaCutoff = 0.5 } = material;
  if (alphaMode === 'opaque') return () => true;
  const least = alphaMode === 'mask' ? alphaCutoff : Number.MIN_VALUE;
  return (vertex) => alpha * (mesh.alphas?.[vertex] ?? 1) >= least;
}

/** To homogeneous pixels, nearness, and the distance from the clip plane. */
function project(
  { toScreen: m, clipPlane: cut }: Placement,
  positions: Float32Array,
  vertex: number,
  out: number[],
): number[] {
  const x = positions[3 * vertex];
  const y = positions[3 * vertex + 1];
  const z = positions[3 * vertex + 2];
  for (let row = 0; row < 4; row++) {
    out[row] = (m[row] * x + m[row + 4] * y + m[row + 8] * z + m[row + 12]) / (row < 2 ? SUBPIXELS : 1);
  }
  out[4] = cut[0] * x + cut[1] * y + cut[2] * z + cut[3];
  return out;
}

/** A round pen. It marks the pixel centres within its radius of a point or a segment. */
class Pen {
  private readonly radius: number;
  private readonly projection: Float64Array;
  /** The picture, with a margin from which the pen can still reach it. */
  private readonly volume: number[][];
  private readonly slack: number;
  private readonly slackGrowth: number;

  constructor(
    private readonly view: View,
    private readonly visibility: Visibility,
    private readonly firstMarkId: number,
    size: number,
  ) {
    const { width, height, camera } = view;
    const margin = (this.radius = size / 2) + 1;
    const p = (this.projection = Float64Array.from(camera.projection));
    this.volume = [
      [1, 0, 0, margin, 0],
      [-1, 0, 0, width + margin, 0],
      [0, 1, 0, margin, 0],
      [0, -1, 0, height + margin, 0],
      [0, 0, 1, 0, 0],
      [0, 0, -1, 1, 0],
      [0, 0, 0, 0, -1],
    ];
    const reach = (SLOPE * Math.max(this.radius, 0.75) * 2) / height / Math.abs(p[5]);
    [this.slack, this.slackGrowth] = [reach * p[15], -reach * p[11]];
  }

  /** How far a mark at z may lie behind a triangle, and still show. */
  slackAt(z: number): number {
    return this.slack + z * this.slackGrowth;
  }

  /** A point too small to be sure of a pixel centre as a disc is a square, which always has one if its size is 1. */
  point(place: readonly number[], id: number): void {
    if (!(place[2] >= 0 && place[2] <= place[3] && place[4] <= 0)) return;
    const { radius, view } = this;
    const x = place[0] / place[3] - 0.5;
    const y = place[1] / place[3] - 0.5;
    const z = distanceAt(this.projection, place[2] / place[3]);
    for (let row = Math.max(Math.ceil(y - radius), 0); row < Math.min(y + radius, view.height); row++) {
      const half = radius < 0.75 ? radius : Math.sqrt(radius * radius - (row - y) * (row - y));
      for (let column = Math.max(Math.ceil(x - half), 0); column < Math.min(x + half, view.width); column++) {
        this.mark(row * view.width + column, z, id);
      }
    }
  }

  line(start: readonly number[], end: readonly number[], id: number): void {
    const clipped = clipLine(start, end, this.volume);
    if (!clipped) return;
    const { radius, view } = this;
    const [[x, y, from], [endX, endY, to]] = clipped.map((v) => [v[0] / v[3] - 0.5, v[1] / v[3] - 0.5, v[2] / v[3]]);
    const [dx, dy] = [endX - x, endY - y];
    const length = Math.hypot(dx, dy);
    const bottom = Math.min(Math.max(y, endY) + radius, view.height);
    for (let row = Math.max(Math.ceil(Math.min(y, endY) - radius), 0); row < bottom; row++) {
      // Only the part of the row within the endless line's width can be near the segment.
      const [middle, half] = dy ? [x + ((row - y) * dx) / dy, (radius * length) / Math.abs(dy)] : [x, Infinity];
      const right = Math.min(middle + half, Math.max(x, endX) + radius, view.width);
      for (let column = Math.ceil(Math.max(middle - half, Math.min(x, endX) - radius, 0)); column < right; column++) {
        const along = length ? ((column - x) * dx + (row - y) * dy) / (length * length) : Number(to > from);
        const t = Math.min(Math.max(along, 0), 1);
        if ((column - x - t * dx) ** 2 + (row - y - t * dy) ** 2 > radius * radius) continue;
        this.mark(row * view.width + column, distanceAt(this.projection, from + t * (to - from)), id);
      }
    }
  }

  private mark(pixel: number, exactZ: number, id: number): void {
    const { ids, depth } = this.visibility;
    const z = Math.fround(exactZ);
    const stored = ids[pixel];
    if (this.view.mask?.[pixel] === 0) return;
    if (stored >= this.firstMarkId) {
      if (z > depth[pixel] || (z === depth[pixel] && id > stored)) return;
    } else if (stored && z > depth[pixel] + this.slackAt(z)) return;
    ids[pixel] = id;
    depth[pixel] = z;
  }
}
