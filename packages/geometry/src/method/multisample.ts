import { multiply, windowToViewport } from '@zb/math';
import { checkView, type View } from '../camera/view';
import { checkChoice, ZbError } from '../error';
import { SAMPLE_COUNTS, SAMPLE_PLACES, type SamplePlace } from '../screen/samples';
import type { SampleOptions, Samples, Solver } from './method';

export function checkBand(view: View, { count, top, rows }: SampleOptions): void {
  checkChoice('sample count', JSON.stringify(count), SAMPLE_COUNTS.map(String));
  checkRows(view, top, rows);
}

export function checkRows({ height }: Pick<View, 'height'>, top: number, rows: number): void {
  if (!(Number.isInteger(top) && Number.isInteger(rows) && top >= 0 && rows > 0 && top + rows <= height)) {
    throw new ZbError('invalid-option', `${rows} rows from row ${top} do not lie within a view of ${height}.`);
  }
}

/** What each sample of a band sees. A solver that cannot multisample solves once for each place in the pixel. */
export async function solveSamples(solver: Solver, view: View, options: SampleOptions): Promise<Samples> {
  if (solver.multisample) return solver.multisample(view, options);
  checkView(view);
  checkBand(view, options);
  const { count, top, rows, signal } = options;
  const ids = new Uint32Array(view.width * rows * count);
  const depth = options.depth ? new Float32Array(ids.length) : undefined;
  for (const [sample, place] of SAMPLE_PLACES[count].entries()) {
    const { visibility } = await solver.solve(bandAt(view, top, rows, place), { signal });
    interleave(visibility.ids, ids, sample, count);
    if (depth) interleave(visibility.depth, depth, sample, count);
  }
  return { ids, depth };
}

function interleave<Values extends Uint32Array | Float32Array>(
  from: Values,
  to: Values,
  first: number,
  step: number,
): void {
  for (let i = 0; i < from.length; i++) to[first + i * step] = from[i];
}

/** The view of some whole rows, whose pixel centres lie at a place in the pixels of the whole view. */
export function bandAt(view: View, firstRow: number, rows: number, { x, y }: SamplePlace): View {
  const { camera, width, height } = view;
  if (rows === height && x === 0.5 && y === 0.5) return view;
  const [shift, top] = [(2 * x - 1) / width, firstRow + y - 0.5];
  const crop = windowToViewport(
    { left: shift - 1, right: shift + 1, bottom: 1 - (2 * (top + rows)) / height, top: 1 - (2 * top) / height },
    { left: -1, right: 1, bottom: -1, top: 1 },
  );
  const mask = view.mask?.subarray(firstRow * width, (firstRow + rows) * width);
  return { ...view, height: rows, mask, camera: { view: camera.view, projection: multiply(crop, camera.projection) } };
}
