import { extname, join } from 'node:path';
import { summarizeScene, ZbError, type Scene, type SceneSummary } from '@zb/geometry';
import { MODEL_FORMATS } from '@zb/io';
import { readModelFile } from '@zb/io/node';
import type { Vec3 } from '@zb/math';

interface Entry {
  /** Relative to the folder. */
  readonly file: string;
  /** A clear refusal passes too. */
  readonly mayRefuse?: boolean;
}

/** One entry of a folder's manifest.json. */
interface ExactFigures extends Entry {
  readonly triangles: number;
  /** The bounds of the triangles; null when there are none. */
  readonly min: Vec3 | null;
  readonly max: Vec3 | null;
}

/** One entry of its sizes.json. */
interface RoughFigures extends Entry {
  /** Null where tessellation may differ. */
  readonly triangles: number | null;
  /** Width, depth and height in metres. The height is along the model's up, and the width is no less than the depth. */
  readonly size: Vec3;
}

export type Expectation = ExactFigures | RoughFigures;

export type Outcome =
  { readonly status: 'passed' | 'skipped' } | { readonly status: 'failed'; readonly reason: string };

/** Of the largest coordinate on an axis: half a unit in the manifest's seventh digit, and two roundings to float32. */
const TOLERANCE = 5e-7 + 2 * 2 ** -24;

const ROUGH_TOLERANCE = 0.02;

export async function checkModel(folder: string, expected: Expectation): Promise<Outcome> {
  const extension = extname(expected.file).slice(1).toLowerCase();
  if (!MODEL_FORMATS.some((format) => format === extension)) return { status: 'skipped' };
  try {
    const { scene } = await readModelFile(join(folder, expected.file));
    const reason = 'size' in expected ? roughDifference(scene, expected) : difference(summarizeScene(scene), expected);
    return reason ? { status: 'failed', reason } : { status: 'passed' };
  } catch (error) {
    const refused = error instanceof ZbError && error.code !== 'file-access';
    return refused && expected.mayRefuse ? { status: 'passed' } : { status: 'failed', reason: String(error) };
  }
}

function roughDifference(scene: Scene, expected: RoughFigures): string | undefined {
  const { triangles, bounds } = summarizeScene(scene);
  const isNear = (value: number, wanted: number): boolean => Math.abs(value - wanted) <= ROUGH_TOLERANCE * wanted;
  if (!bounds || !isNear(triangles, expected.triangles ?? triangles))
    return `${triangles} triangles, expected ${expected.triangles ?? 'some'}`;
  const { up = [0, 1, 0], metresPerUnit = 1 } = scene;
  const extents = [0, 1, 2].map((axis) => metresPerUnit * (bounds.max[axis] - bounds.min[axis]));
  const [height] = extents.splice(up.findIndex(Boolean), 1);
  const size = [...extents.sort((a, b) => b - a), height];
  return size.every((value, i) => isNear(value, expected.size[i]))
    ? undefined
    : `size ${JSON.stringify(size)}, expected ${JSON.stringify(expected.size)}`;
}

function difference({ triangles, bounds }: SceneSummary, expected: ExactFigures): string | undefined {
  if (triangles !== expected.triangles) return `${triangles} triangles, expected ${expected.triangles}`;
  const { min, max } = expected;
  const agree =
    bounds && min && max
      ? [0, 1, 2].every((axis) => {
          const slack = TOLERANCE * Math.max(Math.abs(min[axis]), Math.abs(max[axis]));
          return Math.abs(bounds.min[axis] - min[axis]) <= slack && Math.abs(bounds.max[axis] - max[axis]) <= slack;
        })
      : !bounds && !min && !max;
  return agree ? undefined : `bounds ${JSON.stringify(bounds)}, expected ${JSON.stringify({ min, max })}`;
}
