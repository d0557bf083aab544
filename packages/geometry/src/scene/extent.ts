import type { Mat4, Vec3 } from '@zb/math';
import { eachInPieces, runStepsSync, type Steps } from '../steps';
import type { Mesh, Scene } from './scene';
import { VertexBlocks, type Interval } from './vertex-blocks';

export interface Bounds {
  readonly min: Vec3;
  readonly max: Vec3;
}

export type { Interval };

const INSTANCES_IN_A_STEP = 2 ** 15;

interface MeasuredScene extends Scene {
  readonly vertexBlocks?: Map<Mesh, VertexBlocks>;
}

/** The same scene, for a caller that will measure it many times while its meshes stay as they are. */
export function measured(scene: MeasuredScene): Scene {
  return scene.vertexBlocks ? scene : ({ ...scene, vertexBlocks: new Map() } as MeasuredScene);
}

/** Those of each instance's mesh. */
function* blocksIn(scene: MeasuredScene, trianglesOnly: boolean): Steps<VertexBlocks[]> {
  const known = (!trianglesOnly && scene.vertexBlocks) || new Map<Mesh, VertexBlocks>();
  const all = new Array<VertexBlocks>(scene.instances.length);
  for (let next = 0; (next = lookUp(scene, known, all, next)) < all.length;) {
    const { mesh } = scene.instances[next];
    if (!known.has(mesh)) known.set(mesh, yield* VertexBlocks.of(mesh, trianglesOnly));
    yield;
  }
  return all;
}

/** Fills in some of `all`, and gives the index at which it stopped. */
function lookUp({ instances }: Scene, known: Map<Mesh, VertexBlocks>, all: VertexBlocks[], start: number): number {
  const end = Math.min(start + INSTANCES_IN_A_STEP, all.length);
  for (let i = start; i < end; i++) {
    const blocks = i > 0 && instances[i].mesh === instances[i - 1].mesh ? all[i - 1] : known.get(instances[i].mesh);
    if (!blocks) return i;
    all[i] = blocks;
  }
  return end;
}

/** The least and greatest dot product of each direction with the vertices that are drawn, in world space. */
export function* extentsAlong(scene: Scene, directions: readonly Vec3[], trianglesOnly = false): Steps<Interval[]> {
  const extents = directions.map(() => ({ min: Infinity, max: -Infinity }));
  yield* eachInPieces(
    yield* blocksIn(scene, trianglesOnly),
    (blocks) => blocks.count,
    (blocks, start, end, instance) => {
      const m = scene.instances[instance].transform;
      for (let i = 0; i < directions.length; i++) {
        const way = directions[i];
        blocks.widen(extents[i], start, end, along(m, 0, way), along(m, 4, way), along(m, 8, way), along(m, 12, way));
      }
    },
  );
  return extents;
}

function along(m: Mat4, column: number, direction: Vec3): number {
  return m[column] * direction[0] + m[column + 1] * direction[1] + m[column + 2] * direction[2];
}

/** Visits the vertices that are drawn, in world space. */
export function* forEachVertex(scene: Scene, visit: (x: number, y: number, z: number) => void): Steps {
  yield* eachInPieces(
    yield* blocksIn(scene, false),
    ({ positions }) => positions.length / 3,
    ({ positions: corners }, start, end, instance) => {
      const m = scene.instances[instance].transform;
      for (let i = 3 * start; i < 3 * end; i += 3) {
        const x = corners[i];
        const y = corners[i + 1];
        const z = corners[i + 2];
        visit(
          m[0] * x + m[4] * y + m[8] * z + m[12],
          m[1] * x + m[5] * y + m[9] * z + m[13],
          m[2] * x + m[6] * y + m[10] * z + m[14],
        );
      }
    },
  );
}

const AXES: readonly Vec3[] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

/** The world-space box around the scene's triangles, lines and points; null when it has none. */
export function sceneBounds(scene: Scene, { trianglesOnly = false } = {}): Bounds | null {
  return runStepsSync(boundsInSteps(scene, trianglesOnly));
}

export function* boundsInSteps(scene: Scene, trianglesOnly = false): Steps<Bounds | null> {
  const [x, y, z] = yield* extentsAlong(scene, AXES, trianglesOnly);
  return x.min > x.max ? null : { min: [x.min, y.min, z.min], max: [x.max, y.max, z.max] };
}
