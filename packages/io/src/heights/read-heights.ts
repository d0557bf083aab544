import type { HeightGrid, LimitOptions } from '@zb/geometry';
import { limitsOf } from '@zb/geometry/internal';
import { Source } from '../models/source';
import { readHeightImage } from './image';
import { readHeightTable } from './table';

const IMAGE_EXTENSIONS = ['png', 'jpg', 'jpeg', 'webp'];

/** A height-map image if `name` ends as one does, and otherwise rows of numbers. The first row has the least z. */
export async function readHeights(
  bytes: Uint8Array,
  name = 'heights',
  options: LimitOptions = {},
): Promise<HeightGrid> {
  const source = new Source(bytes, name, limitsOf(options));
  const grid = IMAGE_EXTENSIONS.includes(source.extension) ? await readHeightImage(source) : readHeightTable(source);
  if (grid.columns < 2 || grid.rows < 2) {
    source.fail('malformed-file', `${grid.columns}×${grid.rows} heights`, 'a grid needs at least 2 columns and 2 rows');
  }
  return grid;
}
