import { bufferMemory, depthResolution, type DepthFormat } from '@zb/depth-buffer';
import type { VNode } from 'preact';
import { useJob } from '../../jobs/use-job';
import { choice, number } from '../../link/fields';
import { useSettings } from '../../link/use-settings';
import type { Lens } from '../../stage/shot';
import { stageFields, useStage } from '../../stage/use-stage';
import { Viewport } from '../../stage/viewport';
import { CURVE_COLORS, LogChart, type Curve } from '../../ui/chart';
import { keysOf, Segments, Slider } from '../../ui/controls';
import { Controls, Figures, Page, Panel, Table } from '../../ui/page';
import { Picture } from '../../ui/picture';
import { count, digits, FORMAT_LABELS, memory } from '../../ui/words';
import type { FightInput, FightResult } from './fight.worker';
import FightWorker from './fight.worker?worker';

const FORMATS = keysOf(FORMAT_LABELS);
const SHORT_LABELS = { unorm16: '16-bit', unorm24: '24-bit', float32: 'Float', 'float32-reversed': 'Reversed float' };
const NEAR = { min: 1e-4, max: 10 };
const FAR = { min: 10.5, max: 1e6 };
const CURVE_POINTS = 120;

const FIELDS = {
  ...stageFields('z-fighting'),
  scene: choice<string>(['z-fighting'], 'z-fighting'),
  projection: choice<Lens>(['perspective'], 'perspective'),
  format: choice(FORMATS, 'unorm16'),
  near: number(NEAR.min, NEAR.max, 0.1),
  far: number(FAR.min, FAR.max, 100),
};

const UNITS = [
  [1e3, 'km'],
  [1, 'm'],
  [1e-3, 'mm'],
  [1e-6, 'µm'],
  [1e-9, 'nm'],
  [1e-12, 'pm'],
] as const;

function metres(value: number | undefined): string {
  if (value === undefined) return '–';
  if (value === Infinity) return '∞';
  const [size, unit] = UNITS.find(([size]) => value >= 0.9999 * size) ?? UNITS[UNITS.length - 1];
  return `${digits(value / size)} ${unit}`;
}

/** Why the wall, or the figure for it, is not as one would expect. */
function remarksOn([nearest, farthest]: FightResult['reach'], near: number, far: number, step?: number): string[] {
  return [
    step === Infinity &&
      'The wall gets the last value that this format has. Nothing behind it, however far, can be told from it, or it from the far plane.',
    near > nearest &&
      `The wall comes as near as ${metres(Math.max(0, nearest))}, so the near plane cuts ${near > farthest ? 'all' : 'part'} of it away. That is the price of pushing it out.`,
    far < farthest &&
      `The wall reaches to ${metres(farthest)}, so the far plane cuts ${far < nearest ? 'all' : 'part'} of it away.`,
  ].filter((remark) => remark !== false);
}

export default function PrecisionPage(): VNode {
  const [settings, update] = useSettings(FIELDS);
  const { format, near, far } = settings;
  const stage = useStage(settings, update);
  const job = useJob<FightInput, FightResult>(FightWorker, stage.input && { ...stage.input, near, far, format });
  const { image, distance, reach, gap, wrongPixels } = job.result ?? {};

  const resolution = (format: DepthFormat, distance = NaN): number | undefined =>
    distance >= near && distance <= far ? depthResolution({ format, near, far, distance }) : undefined;
  const stepAtWall = (format: DepthFormat): string =>
    distance !== undefined && (distance < near || distance > far) ? 'cut away' : metres(resolution(format, distance));
  const distances = Array.from({ length: CURVE_POINTS + 1 }, (_, i) =>
    Math.min(far, near * (far / near) ** (i / CURVE_POINTS)),
  );
  const curves = FORMATS.map((each, i): Curve => ({
    label: SHORT_LABELS[each],
    color: CURVE_COLORS[i],
    // Over most of the range, forward float lies on the curve of 24 bits.
    style: each === format ? 'bold' : each === 'float32' ? 'dashed' : 'thin',
    values: distances.map((at) => [resolution(each, at)].find(Number.isFinite) ?? null),
  }));
  if (gap)
    curves.push({ label: 'The posters’ gap', color: '#8792a2', style: 'thin', values: distances.map(() => gap) });

  const plane = (label: string, name: 'near' | 'far', { min, max }: typeof NEAR): VNode => (
    <Slider
      label={label}
      min={Math.floor(Math.log10(min))}
      max={Math.log10(max)}
      step={0.05}
      value={Math.log10(settings[name])}
      text={metres(settings[name])}
      onChange={(power) => update({ [name]: Math.max(min, Number((10 ** power).toPrecision(2))) })}
    />
  );
  return (
    <Page
      title="Why surfaces fight"
      hint="Three posters hang 6 mm off a wall, closer than 16 bits can tell apart. Push the near plane out and the fighting stops; the far plane hardly matters. Then pull it right in, and try the other formats."
      figure={
        <Viewport stage={stage} job={job}>
          <Picture image={image} label="Posters on a wall" />
        </Viewport>
      }
    >
      <Controls>
        <Segments
          label="Depth format"
          options={SHORT_LABELS}
          value={format}
          onChange={(format) => update({ format })}
        />
        {plane('Near plane', 'near', NEAR)}
        {plane('Far plane', 'far', FAR)}
        <div class="wide">
          <Figures
            of={{
              'Wrong pixels': image && wrongPixels === undefined ? '…' : count(wrongPixels),
              'Step at the wall': stepAtWall(format),
              Distance: metres(distance),
            }}
          />
        </div>
        {reach &&
          remarksOn(reach, near, far, resolution(format, distance)).map((remark) => (
            <p class="aside wide" role="note">
              {remark}
            </p>
          ))}
      </Controls>
      <Panel title="The smallest gap that a format resolves">
        <LogChart
          label="The resolution of each format against distance"
          x={{ label: 'Distance from the eye', values: distances, format: metres }}
          y={{ label: 'Gap', format: metres, range: [1e-9, 1e3] }}
          curves={curves}
        />
        <Table
          label="Formats"
          columns={['Format', 'Step at the wall', 'Memory, 1080p']}
          rows={FORMATS.map((each) => ({
            state: each === format ? 'current' : undefined,
            cells: [
              FORMAT_LABELS[each],
              stepAtWall(each),
              memory(bufferMemory({ width: 1920, height: 1080, format: each }).total),
            ],
          }))}
        />
      </Panel>
    </Page>
  );
}
