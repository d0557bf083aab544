import type { HeightGrid, LimitOptions } from '@zb/geometry';
import { checkSignal, limitsOf, runSteps } from '@zb/geometry/internal';
import { Source } from '../models/source';
import { readHeightImage } from './image';

const IMAGE_EXTENSIONS = ['png', 'jpg', 'jpeg', 'webp'];

export interface ReadHeightsOptions extends LimitOptions {
  /** Stops the reading, which then rejects with the signal's reason. */
  readonly signal?: AbortSignal;
}

/** A height-map image if `name` ends as one does, and otherwise rows of numbers. The first row has the least z. */
export async function readHeights(
  bytes: Uint8Array,
  name = 'heights',
  options: ReadHeightsOptions = {},
): Promise<HeightGrid> {
  const source = new Source(bytes, name, limitsOf(options), options.signal);
  await checkSignal(source.signal);
  const grid = IMAGE_EXTENSIONS.includes(source.extension)
    ? await readHeightImage(source)
    : await runSteps((await import('./table')).readHeightTable(source), source.signal);
  if (grid.columns < 2 || grid.rows < 2) {
    source.fail('malformed-file', `${grid.columns}×${grid.rows} heights`, 'a grid needs at least 2 columns and 2 rows');
  }
  return grid;
}
