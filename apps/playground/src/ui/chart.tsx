import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import uPlot from 'uplot';
import 'uplot/dist/uPlot.min.css';

export interface Curve {
  readonly label: string;
  readonly color: string;
  readonly values: readonly (number | null)[];
  readonly style?: 'dotted' | 'dashed' | 'thin' | 'bold';
}

interface Axis {
  readonly label: string;
  readonly format: (value: number) => string;
}

interface ChartProps {
  readonly label: string;
  readonly x: Axis & { readonly values: readonly number[] };
  readonly y: Axis & { readonly range?: [number, number] };
  readonly curves: readonly Curve[];
  /** Writes each curve's name at its end, in place of a key. */
  readonly namesEnds?: boolean;
}

/** Each of these, and the greys below, can be read on both themes. */
export const CURVE_COLORS = [
  ...['#ec6a3c', '#3b82e6', '#d9a014', '#1fa683', '#a565d9', '#e2559b'],
  ...['#20aec9', '#85a824', '#a8774f', '#7b7fe8', '#d94040', '#8792a2', '#b04fb0'],
];
const INK = '#7d8696';
const GRID = '#8792a230';
const FONT = '12px "Inter Variable", sans-serif';

/** Round values from `min` to `max`: 1, 2 and 5 in each decade of a short range, and some decades of a long one. */
function ticks(min: number, max: number): number[] {
  const [first, last] = [Math.floor(Math.log10(min)), Math.ceil(Math.log10(max))];
  const stride = Math.ceil((last - first) / 5) || 1;
  const steps = last - first > 2 ? [1] : [1, 2, 5];
  return Array.from({ length: last - first + 1 }, (_, i) => first + i)
    .filter((power) => power % stride === 0)
    .flatMap((power) => steps.map((step) => Number(`${step}e${power}`)))
    .filter((value) => value >= min && value <= max);
}

function axisOf({ label, format }: Axis, size: number): uPlot.Axis {
  return {
    label,
    size,
    stroke: INK,
    font: FONT,
    labelFont: FONT,
    labelSize: 18,
    ticks: { show: false },
    grid: { stroke: GRID, width: 1 },
    splits: (_chart, _axis, min, max) => ticks(min, max),
    filter: (_, splits) => splits,
    values: (_, splits) => splits.map((value) => format(value)),
  };
}

/** The room for a curve's name, in CSS pixels. */
const NAME = { width: 124, height: 15 };

/** Names that would overlap are moved up, and then down again if they have left the chart. */
function nameEnds(chart: uPlot, curves: readonly Curve[]): void {
  const ends = curves
    .flatMap((curve) => {
      const last = curve.values.findLastIndex((value) => value !== null);
      if (last < 0) return [];
      return { ...curve, x: chart.valToPos(chart.data[0][last], 'x'), y: chart.valToPos(curve.values[last] ?? 0, 'y') };
    })
    .sort((a, b) => b.y - a.y);
  const beside = (end: { x: number }, others: typeof ends): typeof ends =>
    others.filter(({ x }) => Math.abs(x - end.x) < NAME.width);
  ends.forEach((end, i) => (end.y = Math.min(end.y, ...beside(end, ends.slice(0, i)).map(({ y }) => y - NAME.height))));
  const names = ends.reverse().map((end, i) => {
    end.y = Math.max(0, end.y, ...beside(end, ends.slice(0, i)).map(({ y }) => y + NAME.height));
    const name = Object.assign(document.createElement('span'), { className: 'curve-name', textContent: end.label });
    Object.assign(name.style, { left: `${end.x}px`, top: `${end.y}px`, borderColor: end.color });
    return name;
  });
  chart.over.replaceChildren(...names);
}

/** Curves on two logarithmic axes. It fills the room that its parent gives it. */
export function LogChart({ label, x, y, curves, namesEnds }: ChartProps): VNode {
  const room = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = room.current;
    if (!element) return undefined;
    const size = (): { width: number; height: number } => ({
      width: element.clientWidth,
      height: element.clientHeight,
    });
    const series = curves.map(({ color, style }) => ({
      stroke: color,
      width: { bold: 3.5, dotted: 2.5, dashed: 1.5, thin: 1.25 }[style ?? 'thin'],
      dash: style === 'dashed' ? [6, 5] : undefined,
      points: { show: style === 'dotted', size: 8, fill: color },
    }));
    const options: uPlot.Options = {
      ...size(),
      padding: [10, namesEnds ? NAME.width : 22, 0, 0],
      hooks: { draw: namesEnds ? [(chart) => nameEnds(chart, curves)] : [] },
      legend: { show: false },
      cursor: { show: false },
      scales: {
        x: { time: false, distr: 3, range: (_, min, max) => [min, max] },
        y: { distr: 3, ...(y.range && { range: y.range }) },
      },
      axes: [axisOf(x, 28), axisOf(y, 62)],
      series: [{}, ...series],
    };
    const chart = new uPlot(options, [[...x.values], ...curves.map(({ values }) => [...values])], element);
    const observer = new ResizeObserver(() => chart.setSize(size()));
    observer.observe(element);
    return () => {
      observer.disconnect();
      chart.destroy();
    };
  }, [JSON.stringify([x, y, curves])]);

  return (
    <figure class="chart">
      <div ref={room} role="img" aria-label={label} />
      <figcaption hidden={namesEnds}>
        {curves.map((curve) => (
          <span>
            <i style={{ background: curve.color }} />
            {curve.label}
          </span>
        ))}
      </figcaption>
    </figure>
  );
}
