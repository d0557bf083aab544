import { fail } from '../options';
import type { Drawing, Path, Point } from '../paths/path';
import type { Label, Sheet } from '../sheet/sheet';
import { cutDashes } from './dashes';
import { flattened } from './moves';
import { printableArea, type Paper } from './paper';

export interface PageOptions {
  /** Centres the picture on paper, as large as the margins allow. The units are then millimetres. A sheet has its own. */
  readonly paper?: Paper;
  /** The width of visible lines. Default: 0.35 mm on paper, otherwise 1.5 pixels. The others are half as wide. */
  readonly pen?: number;
  /** Makes each dash of a hidden line a path of its own, for plotters that ignore dashed strokes. */
  readonly cutDashes?: boolean;
  readonly title?: string;
}

/** In the order in which they are written. */
const KINDS = ['visible', 'hidden', 'section', 'hatch', 'slices', 'centres', 'dimensions', 'frame'] as const;

// In widths of the pen.
const [THIN, DASH, GAP] = [0.5, 6, 3];

/** The lines of one kind and one pen. */
export interface Layer {
  readonly kind: (typeof KINDS)[number];
  /** Its index in the drawing's `pens`. */
  readonly pen?: number;
  readonly color: string;
  /** In the page's units, like the dashes. */
  readonly width: number;
  readonly dashes?: readonly [dash: number, gap: number];
  /** In pixels, like the labels. */
  readonly paths: readonly Path[];
  readonly labels: readonly Label[];
}

/** What all formats write. */
export interface Page {
  readonly width: number;
  readonly height: number;
  readonly isPaper: boolean;
  /** Its units for each pixel. */
  readonly scale: number;
  /** From the picture to the page, whose y also runs down. */
  readonly place: (point: Point) => Point;
  readonly layers: readonly Layer[];
}

export function pageOf(drawing: Drawing & Partial<Sheet>, options: PageOptions): Page {
  const paper = drawing.paper ? { ...drawing.paper, margin: 0 } : options.paper;
  const { pen = paper ? 0.35 : 1.5 } = options;
  if (!(pen >= 0.01 && pen < Infinity)) fail(`The pen must be at least 0.01 wide, not ${pen}.`);
  const { width, height } = paper ?? drawing;
  const scale = paper ? printableArea(paper, drawing.width / drawing.height).width / drawing.width : 1;
  const [left, top] = [(width - scale * drawing.width) / 2, (height - scale * drawing.height) / 2];

  const layers = KINDS.flatMap((kind) => {
    const paths = drawing[kind];
    if (!paths) return [];
    const isCut = kind === 'hidden' && options.cutDashes;
    const cut = (path: Path): Path[] => cutDashes(flattened(path), (DASH * pen) / scale, (GAP * pen) / scale);
    return Array.from(byPen(paths, drawing), ([index, own]): Layer => ({
      kind,
      pen: index,
      color: drawing.pens?.[index ?? -1]?.color ?? '#000000',
      width: kind === 'visible' || kind === 'frame' ? pen : THIN * pen,
      dashes: kind === 'hidden' && !isCut ? [DASH * pen, GAP * pen] : undefined,
      paths: isCut ? own.flatMap(cut) : own,
      labels: drawing.labels?.filter(({ layer }) => layer === kind) ?? [],
    }));
  });
  return {
    width,
    height,
    isPaper: Boolean(paper),
    scale,
    place: ([x, y]) => [left + scale * x, top + scale * y],
    // The pen changes as seldom as it can.
    layers: layers.sort((a, b) => (a.pen ?? 2 ** 32) - (b.pen ?? 2 ** 32)),
  };
}

function byPen(paths: readonly Path[], { pens }: Drawing): Map<number | undefined, readonly Path[]> {
  if (!pens) return new Map([[undefined, paths]]);
  const lists = new Map<number | undefined, Path[]>();
  for (const path of paths) if (!lists.get(path.pen)?.push(path)) lists.set(path.pen, [path]);
  return lists;
}

/** A name is repeated on each of its object's paths. */
const LONGEST_NAME = 200;

/** Without the characters that no format allows, even escaped. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, '\ufffd');
}

export function shortName(name: string): string {
  return printable(name.slice(0, LONGEST_NAME));
}

/** The height of Helvetica's capitals, as a share of its size. */
export const CAP_HEIGHT = 0.718;

export function short(value: number): number {
  return Math.round(value * 1000) / 1000;
}
