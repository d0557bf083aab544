// The shapes that USD gives by their measures.

import { box, lathe, type MeshArrays } from '@zb/geometry';
import type { Polygons } from '../graph/polygons';
import type { Prim } from './prim';

const SEGMENTS = 48;

type Profile = (readonly [radius: number, height: number])[];
type Measure = (name: string, fallback: number) => number;

/** A quarter of a circle, from the axis below or to the axis above. */
function quarter(radius: number, centre: number, side: -1 | 1): Profile {
  return Array.from({ length: SEGMENTS / 4 + 1 }, (_, i) => {
    const angle = (2 * Math.PI * i) / SEGMENTS;
    return side < 0
      ? [radius * Math.sin(angle), centre - radius * Math.cos(angle)]
      : [i === SEGMENTS / 4 ? 0 : radius * Math.cos(angle), centre + radius * Math.sin(angle)];
  });
}

/** Each stands along y. */
const SHAPES = new Map<string, (measure: Measure) => MeshArrays>(
  Object.entries({
    Cube: (measure: Measure) => box([measure('size', 2), measure('size', 2), measure('size', 2)]),
    Sphere: (measure: Measure) =>
      lathe([...quarter(measure('radius', 1), 0, -1), ...quarter(measure('radius', 1), 0, 1).slice(1)], SEGMENTS),
    Capsule(measure: Measure) {
      const [radius, half] = [measure('radius', 0.5), measure('height', 1) / 2];
      return lathe(
        [...quarter(measure('radiusBottom', radius), -half, -1), ...quarter(measure('radiusTop', radius), half, 1)],
        SEGMENTS,
      );
    },
    Cylinder(measure: Measure) {
      const [radius, half] = [measure('radius', 1), measure('height', 2) / 2];
      return lathe(
        [
          [0, -half],
          [measure('radiusBottom', radius), -half],
          [measure('radiusTop', radius), half],
          [0, half],
        ],
        SEGMENTS,
      );
    },
    Cone(measure: Measure) {
      const half = measure('height', 2) / 2;
      return lathe(
        [
          [0, -half],
          [measure('radius', 1), -half],
          [0, half],
        ],
        SEGMENTS,
      );
    },
  }),
);

/** `data` is all that the shape depends on. */
export function shapeOf(prim: Prim): { polygons: Polygons; data: unknown[] } | undefined {
  const type = prim.type.replace(/_1$/, '');
  const axis = prim.text('axis') ?? 'Z';
  const data: unknown[] = [axis];
  const measure: Measure = (name, fallback) => data[data.push(prim.numbers(name)?.[0] ?? fallback) - 1] as number;
  const mesh =
    type === 'Plane' ? plane(measure('width', 2) / 2, measure('length', 2) / 2, axis) : SHAPES.get(type)?.(measure);
  if (!mesh?.indices) return undefined;
  // Taking the axes round in turn keeps the winding.
  const turn = type === 'Plane' || axis === 'Y' ? 0 : axis === 'X' ? 1 : 2;
  const positions = Float64Array.from(mesh.positions, (_, i) => mesh.positions[i - (i % 3) + ((i + turn) % 3)]);
  return {
    data,
    polygons: { positions, corners: mesh.indices, sizes: new Uint8Array(mesh.indices.length / 3).fill(3) },
  };
}

function plane(halfWidth: number, halfLength: number, axis: string): MeshArrays {
  const corners = [
    [-1, -1],
    [1, -1],
    [1, 1],
    [-1, 1],
  ].map(([u, v]) => [u * halfWidth, v * halfLength]);
  return {
    positions: corners.flatMap(([u, v]) => (axis === 'X' ? [0, v, -u] : axis === 'Y' ? [u, 0, -v] : [u, v, 0])),
    indices: [0, 1, 2, 0, 2, 3],
  };
}
