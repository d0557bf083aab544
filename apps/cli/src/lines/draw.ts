import { depthRange, type HeightGrid, type Scene, type View } from '@zb/geometry';
import {
  drawLines,
  drawSheet,
  floatingHorizon,
  pictureSize,
  printableArea,
  type Drawing,
  type DrawOptions,
  type Paper,
} from '@zb/hidden-line';
import { UsageError } from '../terminal';
import { millimetresPerUnit } from '../units';
import type { LinesFlags } from './flags';
import { frame, paperOf, withParallelSides } from './framing';

export type Format = 'svg' | 'dxf' | 'pdf';

/** Of a DXF at the model's own size. Detail of less than half a pixel is left out. */
const DXF_SIZE = { width: 2048, height: 2048 };

/** A sheet's pixels to the millimetre, unless it is over three metres long. */
const SHEET_DENSITY = 5;

export interface Drawn {
  readonly drawing: Drawing;
  readonly paper?: Paper;
  readonly scale?: number;
  /** For `--json`. */
  readonly cameras: object;
  readonly warnings: readonly string[];
}

export async function drawAsSheet(scene: Scene, flags: LinesFlags, title: string): Promise<Drawn> {
  const { views, angle, scale, units, dimensions, up, cull, projection = 'orthographic' } = flags;
  if (projection !== 'orthographic')
    throw new UsageError(`--projection ${projection}: a sheet's views are orthographic.`);
  if (scale !== undefined && !millimetresPerUnit(scene, units)) {
    throw new UsageError('--scale: the file does not say what its unit is. Add --units mm, cm, m or in.');
  }
  const isChosen = flags.paper !== undefined || flags.margin !== undefined;
  const paper = isChosen ? paperOf({ ...flags, landscape: flags.landscape || flags.paper === undefined }) : undefined;
  const options = { views, angle, paper, scale, units, title, dimensions, up, cull };
  const sheet = await drawSheet(scene, { ...drawOptions(flags, SHEET_DENSITY), ...options });
  const described = sheet.views.map(({ name, view, at }) => ({ name, at, ...describe(view) }));
  return {
    drawing: sheet,
    paper: sheet.paper,
    scale: sheet.scale,
    cameras: { width: sheet.width, height: sheet.height, camera: null, views: described },
    warnings: [],
  };
}

/** With a grid, by the floating horizon. */
export function drawOneView(
  scene: Scene,
  grid: HeightGrid | undefined,
  given: LinesFlags,
  format: Format,
  isSizeGiven: boolean,
): Drawn {
  const paper = paperOf(format === 'pdf' ? { ...given, paper: given.paper ?? 'a4' } : given);
  const fitted = paper ? pictureSize(paper) : format === 'dxf' ? DXF_SIZE : undefined;
  const flags = fitted ? { ...withParallelSides(given), size: isSizeGiven ? given.size : fitted } : given;
  const { view, scale, warnings } = frame(scene, flags, paper);
  const density = paper ? view.width / printableArea(paper, view.width / view.height).width : 1;
  const drawing = grid
    ? floatingHorizon(grid, view, { hidden: flags.hidden, curves: flags.curves ?? 80 })
    : drawLines(scene, view, drawOptions(flags, density));
  // A fitted scale means nothing to CAD or to a cutter.
  const isTrueSize = format === 'dxf' && flags.scale === undefined && drawing.pixelSize !== undefined;
  const knownScale = millimetresPerUnit(scene, flags.units) ? 1 : undefined;
  return { drawing, cameras: describe(view), warnings, ...(isTrueSize ? { scale: knownScale } : { paper, scale }) };
}

/** `density` is the pixels in the unit of `--hatch-spacing`. */
function drawOptions(flags: LinesFlags, density: number): DrawOptions {
  const { hidden, crease, section, arcs, hatch, hatchSpacing, light, slices, sliceAxis, layers } = flags;
  return {
    hidden,
    crease,
    section,
    arcs,
    hatch,
    light,
    slices,
    sliceAxis,
    layers,
    hatchSpacing: hatchSpacing && hatchSpacing * density,
  };
}

function describe({ width, height, camera: { view, projection } }: View): object {
  return {
    width,
    height,
    camera: { view: Array.from(view), projection: Array.from(projection), ...depthRange(projection) },
  };
}
