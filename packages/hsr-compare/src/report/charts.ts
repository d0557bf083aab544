// ECharts draws the SVG. Its colours are the page's CSS variables, so one drawing serves light and dark.

import type { EChartsCoreOption } from '@zb/vendor/echarts';
import { printable } from '../tables/format';
import { html, Markup } from './html';

/** Narrow enough that the text can still be read when a phone shrinks it. */
const WIDTH = 390;
const FONT = { fontFamily: 'system-ui, sans-serif', fontSize: 13 };
const LABEL_WIDTH = 124;
const LONGEST_LABEL = 18;

const BAR_HEIGHT = 28;
const LINES_HEIGHT = 330;

export interface Chart {
  readonly title: string;
  readonly height: number;
  readonly option: EChartsCoreOption;
}

export type DrawChart = (chart: Chart) => Markup;

export interface Bar {
  readonly name: string;
  readonly color: string;
  readonly value: number | null;
  readonly text: string;
}

export interface Line {
  readonly name: string;
  readonly color: string;
  readonly dashed?: boolean;
  readonly points: readonly (readonly [x: number, y: number])[];
}

export async function loadCharts(): Promise<DrawChart> {
  const { init } = await import('@zb/vendor/echarts');

  return ({ title, height, option }) => {
    const chart = init(null, null, { renderer: 'svg', ssr: true, width: WIDTH, height });
    try {
      chart.setOption({ ...option, animation: false, textStyle: FONT });
      return html`<figure class="chart">
        <figcaption>${title}</figcaption>
        <div role="img" aria-label="${title}">${new Markup(chart.renderToSVGString())}</div>
      </figure>`;
    } finally {
      chart.dispose();
    }
  };
}

/** Names reach ECharts only through functions that return this, since it would read a plain string as a template. */
function label(name: string): string {
  const signs = [...printable(name)];
  return signs.length > LONGEST_LABEL ? `${signs.slice(0, LONGEST_LABEL - 1).join('')}…` : signs.join('');
}

const STILL = { silent: true, emphasis: { disabled: true } };

export function barChart(title: string, bars: readonly Bar[]): Chart {
  const option = {
    grid: { left: LABEL_WIDTH + 8, right: 84, top: 0, bottom: 0, outerBoundsMode: 'none' },
    xAxis: { type: 'value', show: false, min: 0, max: Math.max(...bars.map(({ value }) => value ?? 0)) || 1 },
    yAxis: {
      type: 'category',
      inverse: true,
      data: bars.map((_, i) => i),
      axisLine: { lineStyle: { color: 'var(--rule)' } },
      axisLabel: { ...FONT, color: 'var(--ink)', interval: 0, formatter: (i: string) => label(bars[Number(i)].name) },
    },
    series: {
      ...STILL,
      type: 'bar',
      barWidth: 16,
      data: bars.map(({ value, color }) => ({ value: value ?? 0, itemStyle: { color, borderRadius: [0, 3, 3, 0] } })),
      label: {
        ...FONT,
        show: true,
        position: 'right',
        color: 'var(--muted)',
        formatter: ({ dataIndex }: { dataIndex: number }) => bars[dataIndex].text,
      },
    },
  };
  return { title, height: bars.length * BAR_HEIGHT, option };
}

/** Both axes are logarithmic, so a line's slope is its exponent. They are fitted to `extent`. */
export function lineChart(title: string, xName: string, lines: readonly Line[], extent = lines): Chart {
  const points = extent.flatMap((line) => line.points);
  const option = {
    grid: { left: 38, right: LABEL_WIDTH + 6, top: 14, bottom: 50, outerBoundsMode: 'none' },
    xAxis: {
      ...logAxis(
        points.map(([x]) => x),
        4,
      ),
      name: xName,
      nameLocation: 'middle',
      nameGap: 30,
      nameTextStyle: { ...FONT, color: 'var(--muted)' },
    },
    yAxis: logAxis(
      points.map(([, y]) => y),
      8,
    ),
    series: lines.map(({ name, color, dashed, points: data }) => ({
      ...STILL,
      type: 'line',
      data,
      clip: false,
      symbol: 'circle',
      symbolSize: 6,
      itemStyle: { color },
      lineStyle: { color, width: 2, type: dashed ? 'dashed' : 'solid' },
      endLabel: { ...FONT, show: true, color, fontWeight: 600, formatter: () => label(name) },
      labelLayout: { moveOverlap: 'shiftY' },
    })),
  };
  return { title, height: LINES_HEIGHT, option };
}

/** The finest round ticks of which there are no more than `mostTicks`, or else the powers of ten. */
function logAxis(values: readonly number[], mostTicks: number): object {
  const [min, max] = [Math.min(...values) / 1.15, Math.max(...values) * 1.15];
  const powers: number[] = [];
  for (let power = Math.floor(Math.log10(min)); 10 ** power <= max; power++) powers.push(10 ** power);
  const ticksAt = (steps: readonly number[]): number[] =>
    powers.flatMap((power) => steps.map((step) => step * power)).filter((tick) => tick >= min && tick <= max);
  const finer = [ticksAt([1, 1.5, 2, 3, 4, 5, 7]), ticksAt([1, 2, 5]), ticksAt([1, 3])];
  const ticks = finer.find(({ length }) => length <= mostTicks) ?? ticksAt([1]);
  const formatter = (value: number): string =>
    value.toLocaleString('en-US', { notation: 'compact', maximumSignificantDigits: 2 });
  return {
    type: 'log',
    min,
    max,
    axisLine: { show: false },
    axisTick: { show: false, customValues: ticks },
    axisLabel: { ...FONT, color: 'var(--muted)', customValues: ticks, formatter },
    splitLine: { lineStyle: { color: 'var(--rule)' } },
  };
}
