import type { VNode } from 'preact';
import { useSavingJob } from '../../jobs/use-saving';
import type { Size } from '../../stage/shot';
import { Viewport } from '../../stage/viewport';
import { Select } from '../../ui/controls';
import { PseudoCode, SPEEDS, Transport, UNCHOSEN, usePlayer } from '../../ui/player';
import type { HorizonInput, HorizonResult } from './horizon.worker';
import HorizonWorker from './horizon.worker?worker';
import { pathData } from './plot';
import { CODE, narrate, replay, type Replay } from './replay';
import { CURVES, type MethodParts, type MethodProps } from './settings';
import { Sheet } from './sheet';
import { SURFACES, type SurfaceName } from './surfaces';

/** The same on every screen, so that a link's step is too. */
export const HORIZON_SIZE: Size = { width: 960, height: 540 };

const OPENING_SHARE = 0.62;
const SURFACE_LABELS = Object.fromEntries(Object.entries(SURFACES).map(([name, { label }]) => [name, label]));

export function useHorizon({ settings, update, stage }: MethodProps): MethodParts {
  const { method, surface, curves, hidden, paper, dashes, speed } = settings;
  const shot = method === 'horizon' ? stage.input?.shot : undefined;
  const job = useSavingJob<HorizonInput, HorizonResult>(
    HorizonWorker,
    shot && { shot, surface, curves: Number(curves), hidden, paper, cutDashes: dashes, name: surface },
  );
  const { steps = [], plot } = (shot && job.result) ?? {};
  const player = usePlayer(steps.length, OPENING_SHARE, settings, update);
  const state = replay(steps.slice(0, player.taken));
  const isOver = player.taken === player.total;
  const [line, text] = plot ? narrate(state, steps[player.taken - 2]) : [0, ''];

  return {
    title: 'Float a horizon',
    hint: 'Curves are drawn from near to far, each only where it clears those before it. Play to the end, step through a crossing, or drag the surface to see its underside.',
    figure: (
      <>
        <Viewport stage={stage} job={job} shape={HORIZON_SIZE}>
          {plot && (
            <Sheet size={plot} visible={pathData(state.visible)} hidden={hidden ? pathData(state.hidden) : undefined}>
              {!isOver && <Marks {...state} />}
            </Sheet>
          )}
        </Viewport>
        <Transport player={player} narration={plot && isOver ? 'The plot is finished.' : text} />
      </>
    ),
    controls: (
      <>
        <Select
          label="Surface"
          options={SURFACE_LABELS as Record<SurfaceName, string>}
          value={surface}
          onChange={(surface) => update({ surface, camera: null, step: UNCHOSEN })}
        />
        <Select
          label="Curves"
          options={CURVES}
          value={curves}
          onChange={(curves) => update({ curves, step: UNCHOSEN })}
        />
        <div class="wide">
          <Select label="Speed" options={SPEEDS} value={speed} onChange={(speed) => update({ speed })} />
        </div>
      </>
    ),
    panels: (
      <PseudoCode code={CODE} line={line}>
        <p class="aside horizon-key">
          {Object.entries({ upper: 'Upper horizon', lower: 'Lower horizon', curve: 'This curve' }).map(
            ([mark, name]) => (
              <span>
                <i class={`swatch ${mark}`} />
                {name}
              </span>
            ),
          )}
        </p>
      </PseudoCode>
    ),
    plot,
    save: job.save,
  };
}

function Marks({ step, curve, crossings, upper, lower }: Replay): VNode {
  return (
    <g class="marks">
      {upper.length > 0 && (
        <>
          <path class="covered" d={pathData([[...upper, ...lower.toReversed()]])} />
          <path class="lower" d={pathData([lower])} />
          <path class="upper" d={pathData([upper])} />
        </>
      )}
      {curve && <path class="curve" d={pathData([curve.points])} />}
      {crossings.map(([x, y]) => (
        <circle class="curve" cx={x} cy={y} r={5} />
      ))}
      {step && 'from' in step && <path class="curve piece" d={pathData([[step.from, step.to]])} />}
    </g>
  );
}
