// A scene's lines and points, which no method solves: they are drawn into what the triangles left, with a depth test.

import type { ExtraFragments } from '@zb/a-buffer/internal';
import type { FaceIndex, Instance, Scene, View } from '@zb/geometry';
import { type Placement, placements, type Steps, SUBPIXELS } from '@zb/geometry/internal';
import { Pen, type Sampling, type Touch } from './pen';

/** So many of the longest and widest take some tens of milliseconds. */
const MARKS_IN_A_STEP = 16;

export interface MarkSizes {
  readonly lineWidth?: number;
  readonly pointSize?: number;
}

/** For each sample of each pixel. A heap may move between steps, so these are read again after each. */
interface Target {
  readonly ids: Uint32Array;
  readonly depth: Float32Array;
}

export function hasMarks(faces: FaceIndex): boolean {
  return faces.firstCapId > faces.firstLineId;
}

export class Marks {
  private readonly linePen: Pen;
  private readonly pointPen: Pen;

  constructor(
    private readonly scene: Scene,
    private readonly faces: FaceIndex,
    private readonly view: View,
    private readonly sampling: Sampling,
    { lineWidth = 1.5, pointSize = 4 }: MarkSizes,
  ) {
    [this.linePen, this.pointPen] = [lineWidth, pointSize].map((size) => new Pen(view, sampling, size));
  }

  /** Draws the marks of the instances that are not hidden as if they were opaque. */
  *draw(target: Target, hidden: Uint8Array | undefined): Steps {
    const { firstLineId } = this.faces;
    const { top, places } = this.sampling;
    const mask = this.view.mask?.subarray(top * this.view.width);
    yield* this.trace(hidden, (pen, id) => {
      const { ids, depth } = target;
      return (pixel, sample, exactZ) => {
        const z = Math.fround(exactZ);
        const at = pixel * places.length + sample;
        const stored = ids[at];
        if (mask?.[pixel] === 0) return;
        if (stored >= firstLineId) {
          if (z > depth[at] || (z === depth[at] && id > stored)) return;
        } else if (stored && z > depth[at] + pen.slackAt(z)) return;
        ids[at] = id;
        depth[at] = z;
      };
    });
  }

  /** Lists them as see-through fragments instead. `counted` hears how many there are as they grow. */
  *list(hidden: Uint8Array, counted: (fragments: number) => void): Steps<ExtraFragments> {
    const [pixels, ids, masks, depths]: number[][] = [[], [], [], []];
    const latest = new Int32Array(this.view.width * this.sampling.rows).fill(-1);
    yield* this.trace(hidden, (pen, id) => {
      counted(ids.length);
      return (pixel, sample, z) => {
        if (latest[pixel] < 0 || ids[latest[pixel]] !== id) {
          latest[pixel] = ids.length;
          pixels.push(pixel);
          ids.push(id);
          masks.push(0);
          depths.push(pen.forward(z));
        }
        masks[latest[pixel]] |= 1 << sample;
      };
    });
    return {
      pixels: new Uint32Array(pixels),
      ids: new Uint32Array(ids),
      masks: new Uint8Array(masks),
      depths: new Float32Array(depths),
    };
  }

  /** The depth from which see-through surfaces are hidden. A mark hides those that it lies in. */
  hidingDepth({ ids, depth }: Target, start = 0, end = ids.length): Float32Array {
    const { firstLineId, firstPointId, firstCapId } = this.faces;
    return depth.subarray(start, end).map((z, at) => {
      const id = ids[start + at];
      return id < firstLineId || id >= firstCapId ? z : (id < firstPointId ? this.linePen : this.pointPen).forward(z);
    });
  }

  private *trace(hidden: Uint8Array | undefined, begin: (pen: Pen, id: number) => Touch): Steps {
    const { scene, linePen, pointPen } = this;
    const { firstIds } = this.faces;
    const count = scene.instances.length;

    const [start, end] = [
      [0, 0, 0, 0, 0],
      [0, 0, 0, 0, 0],
    ];
    let [placed, drawn] = [0, 0];
    for (const [placement, instance] of placements(scene, { ...this.view, hidden }, 'reversed')) {
      if (++placed % MARKS_IN_A_STEP ** 2 === 0) yield;
      const { positions, lines = [], points = [] } = scene.instances[instance].mesh;
      if (!lines.length && !points.length) continue;
      const shows = showsTest(scene.instances[instance]);
      for (let i = 0; i < lines.length; i += 2) {
        if (++drawn % MARKS_IN_A_STEP === 0) yield;
        if (!shows(lines[i]) && !shows(lines[i + 1])) continue;
        const touch = begin(linePen, firstIds[count + instance] + i / 2);
        linePen.line(
          project(placement, positions, lines[i], start),
          project(placement, positions, lines[i + 1], end),
          touch,
        );
      }
      for (let i = 0; i < points.length; i++) {
        if (++drawn % MARKS_IN_A_STEP ** 2 === 0) yield;
        if (!shows(points[i])) continue;
        pointPen.point(
          project(placement, positions, points[i], start),
          begin(pointPen, firstIds[2 * count + instance] + i),
        );
      }
    }
  }
}

/** Whether alpha leaves anything of a vertex. */
function showsTest({ mesh, material = {} }: Instance): (vertex: number) => boolean {
  const { alphaMode = 'opaque', alpha = 1, alphaCutoff = 0.5 } = material;
  if (alphaMode === 'opaque') return () => true;
  const least = alphaMode === 'mask' ? alphaCutoff : Number.MIN_VALUE;
  return (vertex) => alpha * (mesh.alphas?.[vertex] ?? 1) >= least;
}

/** To homogeneous pixels, reversed Z, and the distance from the clip plane. */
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
