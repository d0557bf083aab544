import { clipLine, type CullMode, project, type Scene, type View, type ViewName } from '@zb/geometry';
import {
  checkChoice,
  checkSection,
  checkSignal,
  extentsAlong,
  fitCameraInSteps,
  runSteps,
  type Steps,
} from '@zb/geometry/internal';
import { dot, type Plane, type Vec3 } from '@zb/math';
import { drawModel } from '../draw-lines';
import type { Model } from '../model/model';
import { fail, type DrawOptions } from '../options';
import { densityFor, PAPER_SIZES, type Paper } from '../output/paper';
import type { Drawing, Path, Point } from '../paths/path';
import { prepare } from '../solve';
import { addCaption, addCentreMarks, addCuttingLine, addDimension, outlineOf } from './annotations';
import {
  asRatio,
  Layout,
  PROJECTION_ANGLES,
  SHEET_VIEWS,
  SIDE_VIEWS,
  standardScale,
  type ProjectionAngle,
} from './layout';
import { Notes, type Box, type Sheet } from './sheet';
import { addFrame } from './title-block';

const MILLIMETRES = { mm: 1, cm: 10, m: 1000, in: 25.4 };

/** Left blank about each view's own picture, in pixels. */
const BORDER = 8;

/** A plane is edge-on when the cosine between its normal and the line of sight is less than this. */
const EDGE_ON = 1e-6;

/** An outline this near to the model's bounds reaches them, in millimetres on the paper. */
const REACH = 0.2;

export interface SheetOptions extends DrawOptions {
  /** Default: front, top and right. */
  readonly views?: readonly (typeof SHEET_VIEWS)[number][];
  /** Of the projection. Default: third, in which the top view is above the front one. */
  readonly angle?: ProjectionAngle;
  /** Default: A4 on its side, or the least A size that holds the views at `scale`. */
  readonly paper?: Paper;
  /** Default: the largest of 1, 2 or 5 times a power of ten that fits. */
  readonly scale?: number;
  /** What one unit of the model is. Default: what the scene says, or else mm. */
  readonly units?: keyof typeof MILLIMETRES;
  readonly title?: string;
  /** Adds the overall dimensions and the centre marks. Default: true. */
  readonly dimensions?: boolean;
  /** Default: the scene's. */
  readonly up?: Vec3;
  readonly cull?: CullMode;
  readonly signal?: AbortSignal;
}

/** Several parallel views on one sheet, aligned and at one scale, with a frame, a title block and dimensions. */
export async function drawSheet(scene: Scene, options: SheetOptions = {}): Promise<Sheet> {
  await checkSignal(options?.signal);
  return runSteps(sheetOf(scene, options), options?.signal);
}

/** A view of the sheet. */
interface Panel {
  readonly name: ViewName;
  /** Right, up and towards the eye, in world space. */
  readonly axes: readonly Vec3[];
  /** At full size, in millimetres. */
  readonly size: Point;
}

interface DrawnPanel extends Panel {
  readonly view: View;
  readonly at: Point;
  /** In the sheet's pixels. */
  readonly drawing: Drawing;
  /** About the whole model, in millimetres on the paper. */
  readonly box: Box;
}

function* sheetOf(scene: Scene, options: SheetOptions): Steps<Sheet> {
  const warnings: string[] = [];
  const model = yield* prepare(scene, undefined, options, warnings);
  const { views = ['front', 'top', 'right'], angle = 'third', units, title = '' } = options;
  checkSheetOptions(views, angle, options);
  if (!units && !scene.metresPerUnit) warnings.push('The model does not say what its unit is, so it is taken as mm.');
  const unit = units ? MILLIMETRES[units] : 1000 * (scene.metresPerUnit ?? 0.001);

  const panels: Panel[] = [];
  for (const name of new Set(views)) {
    const m = (yield* fitCameraInSteps(model.scene, 1, { view: name, up: options.up, projection: 'orthographic' }))
      .view;
    const axes = [0, 1, 2].map((row): Vec3 => [m[row], m[row + 4], m[row + 8]]);
    const [width, height] = (yield* extentsAlong(model.scene, axes.slice(0, 2))).map(
      ({ min, max }) => (max - min) * unit,
    );
    panels.push({ name, axes, size: [width, height] });
    yield;
  }
  const layout = new Layout(panels, angle);
  const { paper, scale } = choosePaper(layout, options);
  const notes = new Notes(densityFor(paper));
  const pixelSize = 1 / (unit * scale * notes.density);

  const drawn: DrawnPanel[] = [];
  for (const [i, centre] of layout.centres(paper, scale).entries()) {
    drawn.push(yield* drawPanel(model, panels[i], centre, scale, pixelSize, notes.density, options));
  }
  const isInches = Math.abs(unit - MILLIMETRES.in) < 1e-6;
  annotate(notes, drawn, options, (length) => {
    const real = length / scale / (isInches ? unit : 1);
    return String(Number(real < 1 ? real.toPrecision(3) : real.toFixed(isInches ? 3 : 2)));
  });
  const block = { title, scale: asRatio(scale), units: isInches ? 'in' : 'mm', size: nameOf(paper) };
  addFrame(notes, paper, { ...block, isFirstAngle: angle === 'first' });

  const drawings = drawn.map(({ drawing }) => drawing);
  const cut = drawings.find(({ caps }) => caps);
  if (options.section && !cut) warnings.push('No view of the sheet looks at the cut. Add one, or turn the plane over.');
  const { centres, dimensions, frame, labels, density } = notes;
  return {
    ...Object.fromEntries(LAYERS.map((layer) => [layer, merged(drawings, layer)])),
    visible: merged(drawings, 'visible') ?? [],
    ...{ width: paper.width * density, height: paper.height * density, pixelSize, paper, scale },
    ...{ centres, dimensions, frame, labels, pens: drawings[0].pens, caps: cut?.caps },
    views: drawn.map(({ name, view, at }) => ({ name, view, at })),
    warnings: [...warnings, ...(cut?.warnings ?? [])],
  };
}

const LAYERS = ['visible', 'hidden', 'section', 'hatch', 'slices'] as const;

function merged(drawings: readonly Drawing[], layer: (typeof LAYERS)[number]): Path[] | undefined {
  return drawings.some((drawing) => drawing[layer]) ? drawings.flatMap((drawing) => drawing[layer] ?? []) : undefined;
}

function checkSheetOptions(views: readonly string[], angle: string, { scale, units, title }: SheetOptions): void {
  if (!Array.isArray(views) || !views.length) fail("views must be a list, such as ['front', 'top'].");
  for (const name of views) checkChoice('view for a sheet', name, SHEET_VIEWS);
  checkChoice('angle of projection', angle, PROJECTION_ANGLES);
  if (units !== undefined) checkChoice('unit', units, Object.keys(MILLIMETRES));
  if (scale !== undefined && !(scale > 0 && scale < Infinity)) fail(`The scale must be above 0, not ${scale}.`);
  if (title !== undefined && typeof title !== 'string') fail('The title must be a string.');
}

function choosePaper(layout: Layout, { paper: given, scale }: SheetOptions): { paper: Paper; scale: number } {
  const series = (['a4', 'a3', 'a2', 'a1', 'a0'] as const).map((name) => PAPER_SIZES[name]);
  const papers = given ? [given] : series.map(({ width, height }) => ({ width: height, height: width }));
  const paper = papers.find((each) => layout.largestScale(each) >= (scale ?? Number.MIN_VALUE));
  const largest = layout.largestScale(paper ?? papers[papers.length - 1]);
  if (paper) return { paper, scale: scale ?? (largest < Infinity ? standardScale(largest) : 1) };
  const name = nameOf(papers[papers.length - 1]);
  return fail(
    scale && largest > 0
      ? `At ${asRatio(scale)} the views do not fit on ${name}. They would at ${asRatio(standardScale(largest))}.`
      : `The views and the title block do not fit on ${name}. Use larger paper, or fewer views.`,
  );
}

function nameOf({ width, height }: Paper): string {
  const [short, long] = [Math.min(width, height), Math.max(width, height)];
  const found = Object.entries(PAPER_SIZES).find(([, size]) => size.width === short && size.height === long);
  return found ? found[0].toUpperCase() : `${width}×${height}`;
}

function isSide({ name }: Panel): boolean {
  return (SIDE_VIEWS as readonly string[]).includes(name);
}

/** The cosine between a section's normal and the way to the eye. */
function facingOf(section: Plane, { axes }: Panel): number {
  const [a, b, c] = checkSection(section);
  return dot([a, b, c], axes[2]);
}

/** By custom, only the views that look at a cut are cut, and a pictorial view has no hidden lines. */
function* drawPanel(
  model: Model,
  panel: Panel,
  [x, y]: Point,
  scale: number,
  pixelSize: number,
  density: number,
  options: SheetOptions,
): Steps<DrawnPanel> {
  const [across, down] = panel.size.map((side) => (side * scale) / 2);
  const [width, height] = [across, down].map((half) => Math.ceil(2 * half * density) + 2 * BORDER);
  const camera = yield* fitCameraInSteps(model.scene, width / height, {
    view: panel.name,
    up: options.up,
    orthoHeight: height * pixelSize,
  });
  const view = { camera, width, height, cull: options.cull };
  const section = options.section && facingOf(options.section, panel) > EDGE_ON ? options.section : undefined;
  const own = yield* drawModel(model, view, { ...options, section, hidden: options.hidden && isSide(panel) });

  const at: Point = [x * density - width / 2, y * density - height / 2];
  const move = (point: Point): Point => [point[0] + at[0], point[1] + at[1]];
  const movePath = (path: Path): Path => ({
    ...path,
    points: path.points.map(move),
    ...(path.arcs && { arcs: path.arcs.map((arc) => ({ ...arc, centre: move(arc.centre) })) }),
  });
  const drawing = { ...own, ...Object.fromEntries(LAYERS.map((layer) => [layer, own[layer]?.map(movePath)])) };
  return { ...panel, view, at, drawing, box: [x - across, y - down, x + across, y + down] };
}

/** `measure` gives the text for a length on the paper. */
function annotate(
  notes: Notes,
  panels: readonly DrawnPanel[],
  options: SheetOptions,
  measure: (length: number) => string,
): void {
  const sides = SIDE_VIEWS.flatMap((name) => panels.filter((panel) => panel.name === name));
  const outlines = sides.map(({ drawing }) => outlineOf(drawing.visible, notes));
  // An arc bulges past the mesh that was made from it, so each length is given in the view where it is greatest.
  const spans = sides.flatMap((panel, i) => {
    const box = widened(panel.box, outlines[i]);
    const outline = outlines[i];
    return [0, 1].map((axis) => {
      // A section may have cut away an end that the dimension would point to.
      const isWhole = [axis, axis + 2].every((end) =>
        outline.some((point) => Math.abs(point[axis] - box[end]) < REACH),
      );
      return { panel, box, outline, axis, isWhole, length: box[axis + 2] - box[axis] };
    });
  });
  const given: typeof spans = [];
  for (const span of options.dimensions === false ? [] : spans) {
    const alike = spans.filter(({ panel, axis }) => Math.abs(dot(panel.axes[axis], span.panel.axes[span.axis])) > 0.5);
    const whole = alike.filter(({ isWhole }) => isWhole);
    const best = (whole.length ? whole : alike).reduce((a, b) => (b.length > a.length + 1e-3 ? b : a));
    if (best !== span || span.length < 1e-3) continue;
    given.push(span);
    addDimension(notes, span.box, span.outline, span.axis, measure(span.length));
  }

  const { section } = options;
  const edgeOn = section && panels.some(({ drawing }) => drawing.caps) ? sides : [];
  const marked = edgeOn.find((panel) => section && Math.abs(facingOf(section, panel)) <= EDGE_ON);
  const line = section && marked && cuttingLineOf(marked, section, notes.density);
  for (const panel of panels) {
    const { name, drawing, box } = panel;
    if (isSide(panel) && options.dimensions !== false)
      addCentreMarks(notes, [...drawing.visible, ...(drawing.hidden ?? [])]);
    const caption = (name === 'iso' ? 'isometric' : name).toUpperCase();
    const suffix = drawing.caps && isSide(panel) ? ` SECTION${line ? ' A-A' : ''}` : '';
    addCaption(
      notes,
      box,
      caption + suffix,
      given.some((span) => span.panel === panel && span.axis === 0),
    );
  }
  // Last, so that its letters can keep clear of the rest.
  if (line) addCuttingLine(notes, ...line);
}

function widened(box: Box, points: readonly Point[]): Box {
  const side = (i: number, pick: typeof Math.min): number =>
    points.reduce((most, point) => pick(most, point[i % 2]), box[i]);
  return [side(0, Math.min), side(1, Math.min), side(2, Math.max), side(3, Math.max)];
}

/** The line of a section across a view that sees it edge-on, if it passes through that view. */
function cuttingLineOf(
  { view, at, axes, box }: DrawnPanel,
  section: Plane,
  density: number,
): [from: Point, to: Point, way: Point] | undefined {
  const [a, b, c, d] = checkSection(section);
  const way: Point = [-dot([a, b, c], axes[0]), dot([a, b, c], axes[1])];
  const [x, y] = project(view, [-a * d, -b * d, -c * d]).map((value, i) => (value + (at[i] ?? 0)) / density);
  const reach = Math.hypot(x - box[0], y - box[1]) + Math.hypot(box[2] - box[0], box[3] - box[1]) + 10;
  const borders = [
    [1, 0, 4 - box[0]],
    [0, 1, 4 - box[1]],
    [-1, 0, box[2] + 4],
    [0, -1, box[3] + 4],
  ];
  const ends = clipLine(
    [x - reach * way[1], y + reach * way[0], 1],
    [x + reach * way[1], y - reach * way[0], 1],
    borders,
  );
  return ends && [[ends[0][0], ends[0][1]], [ends[1][0], ends[1][1]], way];
}
