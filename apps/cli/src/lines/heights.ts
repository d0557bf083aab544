import { createScene, heightMesh, type HeightGrid, type Scene } from '@zb/geometry';
import { readHeightsFile } from '@zb/io/node';
import type { LinesFlags } from './flags';
import { UsageError } from '../terminal';

const GRID_NAME = /\.(png|jpe?g|webp|csv|tsv|txt)$/i;

/** Finer detail than this is lost on any paper. */
const MAX_LINES = 1024;

export interface HeightModel {
  readonly grid: HeightGrid;
  /** The grid as a mesh. */
  readonly scene: Scene;
  readonly warnings: string[];
}

export function isHeightGrid(source: string, flags: LinesFlags): boolean {
  const isGrid = Boolean(flags.horizon || flags.heightMesh) || GRID_NAME.test(source);
  if (isGrid && source.startsWith('scene:')) {
    throw new UsageError(`${source} is not a grid of heights. Give an image, or a text file of numbers.`);
  }
  const idle = (['curves', 'relief', 'cell'] as const).find((flag) => flags[flag] !== undefined);
  if (idle && !isGrid) throw new UsageError(`--${idle} is for a grid of heights. If ${source} is one, add --horizon.`);
  if (isGrid && flags.camera !== undefined) throw new UsageError('--camera: a grid of heights has no camera.');
  if (isGrid && !flags.heightMesh && flags.crease !== undefined) {
    throw new UsageError('--crease: the floating horizon draws no creases. Add --height-mesh.');
  }
  const solid = (['section', 'views', 'hatch', 'slices', 'layers'] as const).find((flag) => flags[flag]);
  if (isGrid && !flags.heightMesh && solid) {
    throw new UsageError(`--${solid}: the floating horizon draws only its curves. Add --height-mesh.`);
  }
  return isGrid;
}

export async function loadHeights(path: string, flags: LinesFlags): Promise<HeightModel> {
  const { relief = 0.2, cell } = flags;
  const whole = await readHeightsFile(path);
  const [columns, rows] = [Math.min(whole.columns, MAX_LINES), Math.min(whole.rows, MAX_LINES)];
  const warnings =
    columns * rows < whole.heights.length
      ? [`${path}: its ${whole.columns}×${whole.rows} heights are resampled to ${columns}×${rows}.`]
      : [];

  let heights = resample(whole, columns, rows);
  const [width, depth] = [(whole.columns - 1) * (cell ?? 1), (whole.rows - 1) * (cell ?? 1)];
  if (cell === undefined) {
    const known = heights.filter((height) => !Number.isNaN(height));
    const lowest = known.reduce((a, b) => Math.min(a, b), Infinity);
    const range = known.reduce((a, b) => Math.max(a, b), -Infinity) - lowest;
    heights = heights.map((height) => ((height - lowest) / (range || 1)) * relief * Math.max(width, depth));
  }
  const grid: HeightGrid = { columns, rows, heights, x: [0, width], z: [0, depth] };
  // The floating horizon needs uprights to stay upright in the picture, so its default view is parallel.
  const camera = flags.heightMesh || flags.fov ? undefined : ({ projection: 'orthographic' } as const);
  return { grid, scene: createScene([{ name: 'heights', mesh: heightMesh(grid) }], { camera }), warnings };
}

/** Bilinear. */
function resample(grid: HeightGrid, columns: number, rows: number): Float64Array {
  const { heights } = grid;
  return new Float64Array(columns * rows).map((_, i) => {
    const x = ((i % columns) * (grid.columns - 1)) / (columns - 1);
    const z = (Math.floor(i / columns) * (grid.rows - 1)) / (rows - 1);
    const along = (row: number): number => {
      const left = heights[row * grid.columns + Math.floor(x)];
      return left + (heights[row * grid.columns + Math.ceil(x)] - left) * (x % 1);
    };
    return along(Math.floor(z)) * (1 - (z % 1)) + along(Math.ceil(z)) * (z % 1);
  });
}
