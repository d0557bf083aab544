import type { VNode } from 'preact';
import { useJob } from '../../jobs/use-job';
import { choice, flag, number, optional } from '../../link/fields';
import { useSettings } from '../../link/use-settings';
import { ProjectionSelect, SceneSelect } from '../../stage/scene-controls';
import { stageFields, useStage } from '../../stage/use-stage';
import { keysOf, Segments, Select, Switch } from '../../ui/controls';
import { Controls, Page } from '../../ui/page';
import './compare.css';
import { Duel, Scores } from './duel';
import type { DuelInput, DuelResult } from './duel.worker';
import DuelWorker from './duel.worker?worker';
import { CONTENDERS } from './methods';
import { Growth, SweepFigure, SWEEPS, useSweeper } from './sweep';
import { useAdapter } from './use-adapter';

const LAYOUTS = { wipe: 'Wipe', apart: 'Side by side', sweep: 'Sweep' };

const DUEL_HINT =
  'Painting from back to front fails where surfaces overlap in depth: the hatched pixels are wrong. Drag the wipe, then try Newell’s method, which splits them, or race your graphics card.';
const SWEEP_HINT =
  'Some methods pay for each triangle, and some for each pixel. Sweep one thing while the others hold still, and see where the curves cross.';

const FIELDS = {
  ...stageFields('piercing'),
  layout: choice(keysOf(LAYOUTS), 'wipe'),
  left: choice(keysOf(CONTENDERS), 'painter'),
  right: choice(keysOf(CONTENDERS), 'zbuffer'),
  wipe: optional(number(0, 1, 0.5)),
  marks: flag(true),
  sweep: choice(keysOf(SWEEPS), 'triangles'),
  all: flag(false),
};

export default function ComparePage(): VNode {
  const [settings, update] = useSettings(FIELDS);
  const { layout, left, right, wipe, marks, sweep, all } = settings;
  const isSweep = layout === 'sweep';
  const stage = useStage(settings, update, (room) => (layout === 'apart' ? { ...room, width: room.width >> 1 } : room));
  const job = useJob<DuelInput, DuelResult>(
    DuelWorker,
    isSweep ? undefined : stage.input && { ...stage.input, left, right },
  );
  const adapter = useAdapter();
  const offered = keysOf(CONTENDERS).filter((name) => name !== 'webgpu' || adapter || name === left || name === right);
  const options = Object.fromEntries(offered.map((name) => [name, CONTENDERS[name]])) as typeof CONTENDERS;
  const { state, start, cancel } = useSweeper();
  const isSweeping = state?.status === 'working';
  const run = (): void => start({ name: sweep, methods: all ? offered : [...new Set([left, right])] });

  return (
    <Page
      title="Two methods, one scene"
      hint={isSweep ? SWEEP_HINT : DUEL_HINT}
      figure={
        isSweep ? (
          <SweepFigure state={state} />
        ) : (
          <Duel
            stage={stage}
            job={job}
            showsMarks={marks}
            wipe={layout === 'wipe' ? (wipe ?? job.result?.wipe ?? 0.5) : undefined}
            onWipe={(wipe) => update({ wipe })}
          />
        )
      }
    >
      <Controls>
        <Segments label="Layout" options={LAYOUTS} value={layout} onChange={(layout) => update({ layout })} />
        <Select label="Left" options={options} value={left} onChange={(left) => update({ left })} />
        <Select label="Right" options={options} value={right} onChange={(right) => update({ right })} />
        {isSweep ? (
          <>
            <Select label="Vary" options={SWEEPS} value={sweep} onChange={(sweep) => update({ sweep })} />
            <button type="button" class="primary run" onClick={isSweeping ? cancel : run}>
              {isSweeping ? 'Cancel' : 'Run the sweep'}
            </button>
            <Switch label="All methods, not just these two" value={all} onChange={(all) => update({ all })} />
          </>
        ) : (
          <>
            <SceneSelect stage={stage} />
            <ProjectionSelect stage={stage} />
            <Switch label="Mark the wrong pixels" value={marks} onChange={(marks) => update({ marks })} />
          </>
        )}
        {adapter?.info.isFallbackAdapter && (left === 'webgpu' || right === 'webgpu' || (isSweep && all)) && (
          <p class="aside wide">This browser runs WebGPU in software, so its times are not a graphics card’s.</p>
        )}
      </Controls>
      {isSweep
        ? state?.result?.sweep && <Growth sweep={state.result.sweep} />
        : job.result && <Scores scores={job.result.scores} />}
    </Page>
  );
}
