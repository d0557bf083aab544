import type { Mesh } from '@zb/geometry';
import { fillInSteps, type Steps } from '@zb/geometry/internal';

enum Mode {
  Points,
  Lines,
  LineLoop,
  LineStrip,
  Triangles,
  TriangleStrip,
  TriangleFan,
}

type Topology = Pick<Mesh, 'indices' | 'lines' | 'points'>;

/** How many triangles, lines or points so many vertices make. */
export function elementCount(vertices: number, mode: Mode = Mode.Triangles): number {
  const counts = [vertices, vertices / 2, vertices, vertices - 1, vertices / 3, vertices - 2, vertices - 2];
  return Math.max(Math.floor(counts[mode]) || 0, 0);
}

/** Lists the triangles, lines or points that a primitive's vertices make. Gives nothing for an unknown mode. */
export function* topologyOf(vertices: Uint32Array, mode: Mode = Mode.Triangles): Steps<Topology | undefined> {
  const { length } = vertices;
  const none = new Uint32Array();
  const list = (count: number, size: number, pick: (element: number, corner: number) => number): Steps<Uint32Array> =>
    fillInSteps(new Uint32Array(Math.max(count, 0) * size), (i) => vertices[pick(Math.floor(i / size), i % size)]);
  switch (mode) {
    case Mode.Points:
      return { indices: none, points: vertices };
    case Mode.Lines:
      return { indices: none, lines: vertices.subarray(0, length - (length % 2)) };
    case Mode.LineLoop:
      return { indices: none, lines: yield* list(length > 1 ? length : 0, 2, (line, end) => (line + end) % length) };
    case Mode.LineStrip:
      return { indices: none, lines: yield* list(length - 1, 2, (line, end) => line + end) };
    case Mode.Triangles:
      return { indices: vertices.subarray(0, length - (length % 3)) };
    case Mode.TriangleStrip:
      // Every other triangle of a strip runs backwards.
      return { indices: yield* list(length - 2, 3, (face, corner) => face + (face % 2 ? (3 - corner) % 3 : corner)) };
    case Mode.TriangleFan:
      return { indices: yield* list(length - 2, 3, (face, corner) => (corner === 2 ? 0 : face + corner + 1)) };
    default:
      return undefined;
  }
}
