import type { VNode } from 'preact';
import { useJob } from '../../jobs/use-job';
import { choice } from '../../link/fields';
import { useSettings } from '../../link/use-settings';
import { ProjectionSelect, SceneSelect } from '../../stage/scene-controls';
import { stageFields, useStage } from '../../stage/use-stage';
import { Viewport } from '../../stage/viewport';
import { keysOf, Select } from '../../ui/controls';
import { Controls, Page } from '../../ui/page';
import { playerFields, PseudoCode, SPEEDS, Transport, UNCHOSEN, usePlayer } from '../../ui/player';
import { METHOD_LABELS } from '../../ui/words';
import { Board } from './board';
import { narrate } from './lesson';
import { LESSONS } from './lessons';
import { Moment } from './moment';
import type { TracedMethod } from './record';
import { STEPPED_SCENES } from './scenes';
import './step.css';
import type { TraceInput, TraceResult } from './trace.worker';
import TraceWorker from './trace.worker?worker';

const METHODS = Object.fromEntries(keysOf(LESSONS).map((name) => [name, METHOD_LABELS[name]])) as Record<
  TracedMethod,
  string
>;
const GRIDS = { '16x12': '16 × 12', '24x16': '24 × 16', '32x24': '32 × 24', '48x32': '48 × 32' };

/** Until a step is chosen, the page shows the method this far through its work. */
const OPENING_SHARE = 0.88;

const FIELDS = {
  ...stageFields('planes'),
  method: choice(keysOf(METHODS), 'zbuffer-reference'),
  grid: choice(keysOf(GRIDS), '24x16'),
  ...playerFields('10'),
};

export default function StepPage(): VNode {
  const [settings, update] = useSettings(FIELDS);
  const { method, grid, speed } = settings;
  const [width, height] = grid.split('x').map(Number);
  const stage = useStage(settings, update, () => ({ width, height }));
  const job = useJob<TraceInput, TraceResult>(TraceWorker, stage.input && { ...stage.input, method });
  const recording = job.status === 'failed' ? undefined : job.result;
  const player = usePlayer(recording?.steps.length ?? 0, OPENING_SHARE, settings, update);

  const moment = recording && new Moment(recording, player.taken);
  const lesson = LESSONS[recording?.method ?? method];
  const [line, text] = moment ? narrate(lesson, moment) : [0, ''];
  return (
    <Page
      title="Watch a method think"
      hint="This is the real algorithm, replayed on a coarse grid. Play or scrub through it, and drag the grid to turn the scene. Then watch Newell’s method untangle the Cycle scene."
      figure={
        <>
          <Viewport stage={stage} job={job} shape={recording ?? { width, height }}>
            {moment && <Board moment={moment} lesson={lesson} />}
          </Viewport>
          <Transport player={player} narration={text} />
        </>
      }
    >
      <Controls>
        <Select
          label="Method"
          options={METHODS}
          value={method}
          onChange={(method) => update({ method, step: UNCHOSEN })}
        />
        <SceneSelect
          stage={stage}
          offers={(name) => STEPPED_SCENES.includes(name)}
          onChange={() => update({ step: UNCHOSEN })}
        />
        <ProjectionSelect stage={stage} />
        <Select label="Grid" options={GRIDS} value={grid} onChange={(grid) => update({ grid, step: UNCHOSEN })} />
        <Select label="Speed" options={SPEEDS} value={speed} onChange={(speed) => update({ speed })} />
      </Controls>
      <PseudoCode code={lesson.code} line={line} />
      {moment && lesson.structures(moment)}
    </Page>
  );
}
