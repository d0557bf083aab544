import { signal } from '@preact/signals';
import type { Sweep, SweepName } from '@zb/hsr-compare';
import { ChartSpline } from 'lucide-preact';
import type { VNode } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { JobRunner, type JobState } from '../../jobs/runner';
import { CURVE_COLORS, LogChart } from '../../ui/chart';
import { keysOf } from '../../ui/controls';
import { Panel, Table } from '../../ui/page';
import { count, digits, time } from '../../ui/words';
import { CONTENDERS, type Contender } from './methods';
import type { SweepInput, SweepResult } from './sweep.worker';
import SweepWorker from './sweep.worker?worker';

export const SWEEPS: Readonly<Record<SweepName, string>> = {
  triangles: 'Triangles',
  resolution: 'Pixels',
  depth: 'Depth complexity',
};

interface Sweeper {
  readonly state: JobState<SweepResult> | undefined;
  start(input: SweepInput): void;
  cancel(): void;
}

/** It outlasts the page, since it takes a while to make. */
const latest = signal<JobState<SweepResult> | undefined>(undefined);
const runner = new JobRunner<SweepInput, SweepResult>(SweepWorker, (state) => {
  latest.value = state;
  if (state.status !== 'working') runner.stop();
});

/** A sweep runs only when it is asked for, and afresh each time. Other pages would spoil its times, so leaving stops it. */
export function useSweeper(): Sweeper {
  useLayoutEffect(
    () => () => {
      if (latest.peek()?.status === 'working') runner.cancel();
    },
    [],
  );
  return {
    state: latest.value,
    start(input) {
      runner.stop();
      runner.run(input);
    },
    cancel: () => runner.cancel(),
  };
}

const labelOf = (name: string): string => CONTENDERS[name as Contender];

export function SweepFigure({ state }: Pick<Sweeper, 'state'>): VNode {
  const { sweep, progress } = state?.result ?? {};
  if (sweep) {
    const curves = sweep.growth.map(({ name }) => ({
      label: labelOf(name),
      color: CURVE_COLORS[keysOf(CONTENDERS).indexOf(name as Contender)],
      style: 'dotted' as const,
      // A time too short for the browser's clock has no logarithm.
      values: sweep.points.map(({ methods }) => methods.find((method) => method.name === name)?.medianMs || null),
    }));
    const x = { label: SWEEPS[sweep.name], values: sweep.points.map(({ x }) => x), format: count };
    const y = { label: 'Time of a frame', format: (value: number) => `${digits(value)} ms` };
    return (
      <div class="panel sweep">
        <LogChart
          label={`The time of a frame against ${x.label.toLowerCase()}`}
          x={x}
          y={y}
          curves={curves}
          namesEnds
        />
      </div>
    );
  }
  const { point = 1, points = 1 } = progress?.sweep ?? {};
  return (
    <div class="panel sweep waiting" role="status">
      <ChartSpline size={44} />
      {state?.status === 'working' ? (
        <>
          <progress max={points} value={point - 1} aria-label="The sweep" />
          {progress ? `Point ${point} of ${points}: ${labelOf(progress.method)}` : 'Starting…'}
        </>
      ) : (
        (state?.error ?? 'Run a sweep to chart how the time of each method grows, on scenes of scattered cubes.')
      )}
    </div>
  );
}

export function Growth({ sweep: { growth, points } }: { sweep: Sweep }): VNode {
  const results = points.flatMap(({ methods }) => methods);
  const rows = growth.map(({ name, exponent }) => {
    const last = results.findLast((result) => result.name === name);
    const ending =
      last?.medianMs == null ? (
        <span title={last?.message ?? ''}>{last?.status === 'failed' ? 'failed' : 'over budget'}</span>
      ) : (
        time(last.medianMs)
      );
    return { cells: [labelOf(name), exponent?.toFixed(2) ?? '–', ending] };
  });
  return (
    <Panel title="Growth">
      <Table label="Growth" columns={['Method', 'Exponent', 'Last point']} rows={rows} />
      <p class="aside">
        At an exponent of 1, twice the work takes twice the time. A method drops out past 2 s a frame.
      </p>
    </Panel>
  );
}
