// The libraries that write curves, dashes and layers bring fonts and parsers with them, and install as 10 to 30 MB.
// One page of strokes needs only what is here: ISO 32000-1, sections 7.5, 8.5, 8.11 and 9.

import { checkSignal } from '@zb/geometry/internal';
import type { Drawing, Path, Point } from '../paths/path';
import type { Label } from '../sheet/sheet';
import { movesOf } from './moves';
import { CAP_HEIGHT, pageOf, printable, short, shortName, type Layer, type Page, type PageOptions } from './page';
import { PAPER_SIZES } from './paper';
import { Fonts, hex } from './pdf-fonts';

export interface PdfOptions extends PageOptions {
  readonly signal?: AbortSignal;
  /** Is told of text that the file has no shapes for. */
  readonly onWarning?: (text: string) => void;
}

const POINTS_PER_MM = 72 / 25.4;

const FIRST_LAYER = 6;

/** One page, with a layer for each kind of line and each pen. Default paper: A4. */
export async function toPdf(drawing: Drawing, options: PdfOptions = {}): Promise<Uint8Array> {
  const { paper = PAPER_SIZES.a4, title, signal, onWarning } = options;
  const page = pageOf(drawing, { ...options, paper });
  const fonts = await Fonts.of(page.layers.flatMap(({ labels }) => labels.map(({ text }) => text)));
  if (fonts.lacking.length > 0) {
    const lacking = JSON.stringify(fonts.lacking.slice(0, 20).join(''));
    onWarning?.(
      `The PDF holds no shapes for ${lacking}, which some viewers leave blank. Give another title, or write SVG.`,
    );
  }
  const { strToU8, Zlib } = await import('fflate');
  const stream: Uint8Array[] = [];
  const deflater = new Zlib((chunk) => stream.push(chunk));
  const [width, height] = [page.width, page.height].map((side) => short(side * POINTS_PER_MM));
  // From here on, units are millimetres from the top left.
  const lines = [`${POINTS_PER_MM} 0 0 ${-POINTS_PER_MM} 0 ${height} cm 1 J 1 j`];
  for (const [i, layer] of page.layers.entries()) {
    lines.push(`/OC /L${i} BDC ${styleOf(layer)}`);
    for (const path of layer.paths) {
      if (lines.push(strokeOf(path, page)) < 1024) continue;
      deflater.push(strToU8(`${lines.splice(0).join('\n')}\n`));
      await checkSignal(signal);
    }
    lines.push(...layer.labels.map((label) => textOf(label, page, fonts)), 'EMC');
  }
  deflater.push(strToU8(lines.join('\n')), true);
  await checkSignal(signal);

  const layers = page.layers.map((_, i) => `${FIRST_LAYER + i} 0 R`);
  const ofFonts: string[] = [];
  const resources = fonts.resources((object) => `${FIRST_LAYER + layers.length + ofFonts.push(object) - 1} 0 R`);
  const objects = [
    `<< /Type /Catalog /Pages 2 0 R /ViewerPreferences << /PrintScaling /None >> ` +
      `/OCProperties << /OCGs [${layers.join(' ')}] /D << /Order [${layers.join(' ')}] >> >> >>`,
    '<< /Type /Pages /Kids [3 0 R] /Count 1 >>',
    `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 ${width} ${height}] /Contents 4 0 R /Resources << ` +
      `/Font << ${resources} >> ` +
      `/Properties << ${layers.map((layer, i) => `/L${i} ${layer}`).join(' ')} >> >> >>`,
    [`<< /Length ${sizeOf(stream)} /Filter /FlateDecode >>\nstream\n`, ...stream, '\nendstream'],
    `<< /Producer (zb)${title === undefined ? '' : ` /Title ${asText(title)}`} >>`,
    ...page.layers.map(({ kind, pen }) => {
      const name = pen === undefined ? kind : `${kind} ${pen + 1} ${shortName(drawing.pens?.[pen].name ?? '')}`;
      return `<< /Type /OCG /Name ${asText(name)} >>`;
    }),
    ...ofFonts,
  ];

  // Latin-1, so that a character is a byte.
  const parts: (string | Uint8Array)[] = ['%PDF-1.5\n%\xe2\xe3\xcf\xd3\n'];
  let size = sizeOf(parts);
  const table = objects.map((object, i) => {
    const own = [`${i + 1} 0 obj\n`, object, '\nendobj\n'].flat();
    const entry = `${String(size).padStart(10, '0')} 00000 n \n`;
    parts.push(...own);
    size += sizeOf(own);
    return entry;
  });
  parts.push(
    `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n${table.join('')}`,
    `trailer\n<< /Size ${objects.length + 1} /Root 1 0 R /Info 5 0 R >>\nstartxref\n${size}\n%%EOF\n`,
  );
  const file = new Uint8Array(sizeOf(parts));
  let at = 0;
  for (const part of parts) {
    file.set(typeof part === 'string' ? strToU8(part, true) : part, at);
    at += part.length;
  }
  return file;
}

function sizeOf(parts: readonly ArrayLike<unknown>[]): number {
  return parts.reduce((sum, { length }) => sum + length, 0);
}

function styleOf({ color, width, dashes }: Layer): string {
  const channels = [1, 3, 5].map((at) => short(parseInt(color.slice(at, at + 2), 16) / 255));
  return `${channels.join(' ')} RG ${short(width)} w [${dashes?.map(short).join(' ') ?? ''}] 0 d`;
}

function strokeOf(path: Path, { place }: Page): string {
  const at = (point: Point): string => place(point).map(short).join(' ');
  // A cubic keeps within five millionths of the radius of an eighth of a circle.
  const moves = movesOf(path, () => Math.PI / 4);
  const operators = moves.map(({ to, arc }, i) => {
    if (!arc) return `${at(to)} ${i ? 'l' : 'm'}`;
    const { centre, sweep } = arc;
    const handle = ([x, y]: Point, reach: number): string =>
      at([x - reach * (y - centre[1]), y + reach * (x - centre[0])]);
    const reach = (4 / 3) * Math.tan(sweep / 4);
    return `${handle(moves[i - 1].to, reach)} ${handle(to, -reach)} ${at(to)} c`;
  });
  return `${operators.join(' ')} S`;
}

function textOf({ text, at, height, isCentred, isTurned }: Label, { place, scale }: Page, fonts: Fonts): string {
  const size = (scale * height) / CAP_HEIGHT;
  const runs = fonts.runsOf(text);
  const shown = runs.map(({ font, codes }) => `/${font} ${short(size)} Tf <${codes}> Tj`);
  const [x, y] = place(at).map(short);
  const shift = isCentred ? `${short((-size * widthOf(text)) / 2)} 0 Td` : '';
  // What is copied or searched for is then the text itself, whatever a viewer's fonts lack.
  const [start, end] = runs.some(({ font }) => font !== 'Latin')
    ? [`/Span << /ActualText ${asText(text)} >> BDC`, 'EMC']
    : ['', ''];
  return `BT ${isTurned ? '0 -1 -1 0' : '1 0 0 -1'} ${x} ${y} Tm ${shift} ${start} ${shown.join(' ')} ${end} ET`;
}

/** In Helvetica, for a size of 1: right for numbers, and near enough for the capitals of a caption. */
function widthOf(text: string): number {
  return [...text].reduce((sum, mark) => sum + (/\d/.test(mark) ? 0.556 : /[ .:I-]/.test(mark) ? 0.278 : 0.69), 0);
}

/** As UTF-16 in hexadecimal, where nothing needs escaping. */
function asText(text: string): string {
  return `<feff${hex(printable(text), 4)}>`;
}
