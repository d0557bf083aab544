import type { Mat4, Vec3 } from '@zb/math';
import type { Mesh, Scene } from './scene';
import { VertexBlocks, type Interval } from './vertex-blocks';

export interface Bounds {
  readonly min: Vec3;
  readonly max: Vec3;
}

export type { Interval };

interface MeasuredScene extends Scene {
  readonly vertexBlocks?: Map<Mesh, VertexBlocks>;
}

/** The same scene, for a caller that will measure it many times while its meshes stay as they are. */
export function measured(scene: MeasuredScene): Scene {
  return scene.vertexBlocks ? scene : ({ ...scene, vertexBlocks: new Map() } as MeasuredScene);
}

/** Returns a function that gives the blocks of a mesh. */
function blocksIn(scene: MeasuredScene, trianglesOnly: boolean): (mesh: Mesh) => VertexBlocks {
  const known = (!trianglesOnly && scene.vertexBlocks) || new Map<Mesh, VertexBlocks>();
  return (mesh) => {
    let blocks = known.get(mesh);
    if (!blocks) known.set(mesh, (blocks = new VertexBlocks(mesh, trianglesOnly)));
    return blocks;
  };
}

/** The least and greatest dot product of each direction with the vertices that are drawn, in world space. */
export function extentsAlong(scene: Scene, directions: readonly Vec3[], trianglesOnly = false): Interval[] {
  const blocksOf = blocksIn(scene, trianglesOnly);
  const extents = directions.map(() => ({ min: Infinity, max: -Infinity }));
  for (const { mesh, transform: m } of scene.instances) {
    const blocks = blocksOf(mesh);
    for (let i = 0; i < directions.length; i++) {
      const way = directions[i];
      blocks.widen(extents[i], along(m, 0, way), along(m, 4, way), along(m, 8, way), along(m, 12, way));
    }
  }
  return extents;
}

function along(m: Mat4, column: number, direction: Vec3): number {
  return m[column] * direction[0] + m[column + 1] * direction[1] + m[column + 2] * direction[2];
}

/** Visits the vertices that are drawn, in world space. */
export function forEachVertex(scene: Scene, visit: (x: number, y: number, z: number) => void): void {
  const blocksOf = blocksIn(scene, false);
  for (const { mesh, transform: m } of scene.instances) {
    const corners = blocksOf(mesh).positions;
    for (let i = 0; i < corners.length; i += 3) {
      const x = corners[i];
      const y = corners[i + 1];
      const z = corners[i + 2];
      visit(
        m[0] * x + m[4] * y + m[8] * z + m[12],
        m[1] * x + m[5] * y + m[9] * z + m[13],
        m[2] * x + m[6] * y + m[10] * z + m[14],
      );
    }
  }
}

const AXES: readonly Vec3[] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

/** The world-space box around the scene's triangles, lines and points; null when it has none. */
export function sceneBounds(scene: Scene, { trianglesOnly = false } = {}): Bounds | null {
  const [x, y, z] = extentsAlong(scene, AXES, trianglesOnly);
  return x.min > x.max ? null : { min: [x.min, y.min, z.min], max: [x.max, y.max, z.max] };
}
