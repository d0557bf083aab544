import type { SceneObject } from '@zb/geometry';
import type { Drawing, Path, Point } from '../paths/path';
import type { Label } from '../sheet/sheet';
import { movesOf } from './moves';
import { CAP_HEIGHT, pageOf, printable, short, shortName, type Layer, type PageOptions } from './page';

export interface SvgOptions extends PageOptions {
  /** The scene's. Each path then names its object in `data-object`. */
  readonly objects?: readonly SceneObject[];
}

/** Absolute coordinates and no transforms, in a group for each kind of line. Each, or each pen, is an Inkscape layer. */
export function toSvg(drawing: Drawing, options: SvgOptions = {}): string {
  const { title, objects = [] } = options;
  const { width, height, isPaper, scale, place, layers } = pageOf(drawing, options);
  const names = objects.map(({ name }) => ` data-object="${asText(shortName(name))}"`);
  const at = (point: Point): string => {
    const placed = place(point);
    return `${short(placed[0])} ${short(placed[1])}`;
  };

  const curve = (path: Path): string =>
    movesOf(path)
      .map(({ to, arc }, i) => {
        const radius = arc && short(scale * arc.radius);
        return (arc ? `A${radius} ${radius} 0 0 ${Number(arc.sweep > 0)} ` : i ? 'L' : 'M') + at(to);
      })
      .join('');
  const pathElement = (path: Path): string =>
    `<path d="${path.arcs ? curve(path) : `M${path.points.map(at).join('L')}`}"${names[path.object - 1] ?? ''}/>\n`;
  const textElement = ({ text, at: point, height, isCentred, isTurned }: Label): string => {
    const [x, y] = place(point).map(short);
    return (
      `<text x="${x}" y="${y}" font-family="Helvetica, Arial, sans-serif" font-size="${short((scale * height) / CAP_HEIGHT)}" ` +
      `fill="black" stroke="none"${isCentred ? ' text-anchor="middle"' : ''}` +
      `${isTurned ? ` transform="rotate(-90 ${x} ${y})"` : ''}>${asText(text)}</text>\n`
    );
  };
  const group = ({ kind, pen, color, width, dashes, paths, labels }: Layer): string =>
    `<g ${pen === undefined ? asLayer(kind, kind) : `id="${kind}-${pen + 1}" class="${kind}"`} fill="none" ` +
    `stroke="${pen === undefined ? 'black' : asText(color)}" stroke-linecap="round" stroke-linejoin="round" ` +
    `stroke-width="${short(width)}"${dashes ? ` stroke-dasharray="${dashes.map(short).join(' ')}"` : ''}>\n` +
    `${paths.map(pathElement).join('')}${labels.map(textElement).join('')}</g>\n`;
  // Plotter drivers choose a layer by the number that its name starts with.
  const withinPen = (layer: Layer, i: number): string => {
    const { pen } = layer;
    if (pen === undefined) return group(layer);
    const name = `${pen + 1} ${shortName(drawing.pens?.[pen].name ?? '')}`;
    const start = layers[i - 1]?.pen === pen ? '' : `<g ${asLayer(`pen-${pen + 1}`, name)}>\n`;
    return start + group(layer) + (layers[i + 1]?.pen === pen ? '' : '</g>\n');
  };

  const unit = isPaper ? 'mm' : '';
  return (
    '<?xml version="1.0" encoding="UTF-8"?>\n' +
    '<svg xmlns="http://www.w3.org/2000/svg" xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape" ' +
    `width="${width}${unit}" height="${height}${unit}" viewBox="0 0 ${width} ${height}">\n` +
    (title === undefined ? '' : `<title>${asText(title)}</title>\n`) +
    layers.map(withinPen).join('') +
    '</svg>\n'
  );
}

function asLayer(id: string, name: string): string {
  return `id="${id}" inkscape:groupmode="layer" inkscape:label="${asText(name)}"`;
}

function asText(text: string): string {
  return printable(text).replace(/[<>&"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
}
