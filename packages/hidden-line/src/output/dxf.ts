import type { DxfWriter } from '@tarikjabiri/dxf';
import { checkSignal } from '@zb/geometry/internal';
import type { Drawing, Path, Point } from '../paths/path';
import { isClosed, movesOf } from './moves';
import { pageOf, printable, shortName, type Layer, type PageOptions } from './page';

export interface DxfOptions extends PageOptions {
  /** The scene's. With no paper, a parallel view is written at the model's own size: in millimetres, if this is given. */
  readonly metresPerUnit?: number;
  readonly signal?: AbortSignal;
}

// Codes of the format.
const [UNITLESS, MILLIMETRES] = [0, 4];
const [CLOSED, CONTINUOUS_DASHES] = [1, 128];
const CENTRED = 1;
const LINEWEIGHT = 370;
const COLORS = { visible: 7, hidden: 8, section: 4, hatch: 8, slices: 5, centres: 1, dimensions: 3, frame: 7 };

/** In hundredths of a millimetre. The format has no others. */
const LINEWEIGHTS = [5, 9, 13, 15, 18, 20, 25, 30, 35, 40, 50, 53, 60, 70, 80, 90, 100, 106, 120, 140, 158, 200, 211];

/** A pen of 1.5 pixels prints as one of 0.35 mm. */
const MM_PER_PIXEL = 0.35 / 1.5;

/** AutoCAD 2007's DXF, with a layer for each kind of line and each pen. */
export async function toDxf(drawing: Drawing, options: DxfOptions = {}): Promise<string> {
  const { metresPerUnit, signal } = options;
  const page = pageOf(drawing, options);
  const trueSize = page.isPaper ? undefined : drawing.pixelSize;
  const unit = trueSize ? trueSize * (metresPerUnit ? 1000 * metresPerUnit : 1) : 1;
  const place = (point: Point): Vector => {
    const [x, y] = page.place(point);
    return { x: rounded(unit * x), y: rounded(unit * (page.height - y)), z: 0 };
  };

  const dxf = new (await import('@tarikjabiri/dxf')).DxfWriter();
  const isMetric = page.isPaper || Boolean(trueSize && metresPerUnit);
  dxf.setUnits(isMetric ? MILLIMETRES : UNITLESS);
  dxf.setVariable('$MEASUREMENT', { 70: 1 });
  // The text is UTF-8 whatever this says, but a reader that finds no code page may not look at the version.
  dxf.setVariable('$DWGCODEPAGE', { 3: 'ANSI_1252' });
  const dashes = page.layers.find((layer) => layer.dashes)?.dashes;
  if (dashes) dxf.addLType('HIDDEN', 'Hidden __ __ __', [rounded(unit * dashes[0]), -rounded(unit * dashes[1])]);

  for (const layer of page.layers) {
    const layerName = addLayer(dxf, layer, drawing, layer.width * (page.isPaper ? 1 : MM_PER_PIXEL));
    for (const [i, path] of layer.paths.entries()) {
      if (i % 1024 === 0) await checkSignal(signal);
      addPath(dxf, path, place, unit * page.scale, layerName);
    }
    for (const { text, at, height, isCentred, isTurned } of layer.labels) {
      dxf.addText(place(at), rounded(unit * page.scale * height), asText(text), {
        layerName,
        rotation: isTurned ? 90 : 0,
        ...(isCentred && { horizontalAlignment: CENTRED, secondAlignmentPoint: place(at) }),
      });
    }
  }
  return `${dxf.stringify()}\n`;
}

interface Vector {
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

function addLayer(dxf: DxfWriter, { kind, pen, color, dashes }: Layer, { pens }: Drawing, width: number): string {
  const penName = pen === undefined ? '' : `-${pen + 1}-${shortName(pens?.[pen].name ?? '')}`;
  const name = (kind + penName).replace(/[<>/\\":;?*|=`,^]/g, '_').trim();
  const layer = dxf.addLayer(name, COLORS[kind], dashes ? 'HIDDEN' : 'Continuous');
  // Black is left to the colour 7, which is white on a dark screen.
  if (pen !== undefined && color !== '#000000') layer.trueColor = parseInt(color.slice(1), 16);
  const weight = LINEWEIGHTS.find((each) => each >= 100 * width - 1) ?? LINEWEIGHTS[LINEWEIGHTS.length - 1];
  // The library has no setting for a layer's lineweight, and writes 0.
  const write = layer.dxfy.bind(layer);
  layer.dxfy = (out) => {
    write(out);
    out.lines[out.lines.lastIndexOf(LINEWEIGHT) + 1] = weight;
  };
  return name;
}

/** Angles are counter-clockwise here, since y runs up. */
function addPath(dxf: DxfWriter, path: Path, place: (point: Point) => Vector, scale: number, layerName: string): void {
  const { points, arcs: [arc] = [] } = path;
  if (arc?.first === 0 && arc.last === points.length - 1) {
    const { centre, sweep } = arc;
    const radius = rounded(scale * arc.radius);
    const [from, to] = [points[0], points[arc.last]].map(
      ([x, y]) => ((Math.atan2(centre[1] - y, x - centre[0]) * 180) / Math.PI + 360) % 360,
    );
    if (isClosed(points)) dxf.addCircle(place(centre), radius, { layerName });
    else dxf.addArc(place(centre), radius, sweep < 0 ? from : to, sweep < 0 ? to : from, { layerName });
  } else if (points.length === 2) {
    dxf.addLine(place(points[0]), place(points[1]), { layerName });
  } else {
    const moves = movesOf(path, () => Math.PI);
    const vertices = moves.slice(0, isClosed(points) ? -1 : undefined).map(({ to }, i) => {
      const sweep = moves[i + 1]?.arc?.sweep;
      return { point: place(to), bulge: sweep && rounded(-Math.tan(sweep / 4)) };
    });
    dxf.addLWPolyline(vertices, { layerName, flags: CONTINUOUS_DASHES | (isClosed(points) ? CLOSED : 0) });
  }
}

function rounded(value: number): number {
  return Number(value.toPrecision(9));
}

/** `^`, `%%` and `\U+` start codes in a TEXT. Readers agree on no escape for the second, so a space parts it. */
function asText(text: string): string {
  return printable(text)
    .replace(/\^/g, '^ ')
    .replace(/%(?=[%<])/g, '% ')
    .replace(/\\(?=[UM]\+)/gi, '\\U+005C');
}
