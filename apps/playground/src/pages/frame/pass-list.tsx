import { useId } from 'preact/hooks';
import { useJob } from '../../jobs/use-job';
import type { StageInput } from '../../stage/shot';
import { Viewport } from '../../stage/viewport';
import { Panel } from '../../ui/page';
import { Picture } from '../../ui/picture';
import { time } from '../../ui/words';
import { PASSES } from './passes';
import type { PassesResult } from './passes.worker';
import PassesWorker from './passes.worker?worker';
import type { Topic, TopicProps } from './settings';

export function usePasses({ settings, update, stage }: TopicProps): Topic {
  const job = useJob<StageInput, PassesResult>(PassesWorker, settings.topic === 'passes' ? stage.input : undefined);
  const { image, passes = [] } = job.result ?? {};
  const total = passes.reduce((sum, { milliseconds }) => sum + milliseconds, 0);
  const chosen = passes.find(({ name }) => name === settings.pass);
  const [title, text] = PASSES[chosen?.name ?? 'shading'];
  // While the camera moves there is only the draft.
  const shown = job.status === 'done' && chosen?.name !== 'shading' ? chosen?.image : undefined;
  const group = useId();

  return {
    title: 'Take a frame apart',
    hint: 'A picture is a list of passes, and several of them are the Z-buffer again, from somewhere else. Choose a pass to see what it made, and what it cost.',
    figure: (
      <>
        <Viewport stage={stage} job={job}>
          <div class="pass-picture">
            <Picture image={shown ?? image} label={shown ? 'What the pass made' : 'The picture'} />
          </div>
        </Viewport>
        <p class="panel pass-text" aria-live="polite">
          <span>
            <b>{title}.</b> {text}
          </span>
        </p>
      </>
    ),
    panel: (
      <Panel title="The passes, in order" action={<span class="aside">{time(total || undefined)} in all</span>}>
        <div class="passes" role="radiogroup" aria-label="Pass">
          {passes.map(({ name, milliseconds, image }) => (
            <label key={name} style={{ '--share': `${(100 * milliseconds) / total}%` }}>
              <input
                type="radio"
                name={group}
                checked={name === settings.pass}
                onChange={() => update({ pass: name })}
              />
              <span class="pass-picture" aria-hidden>
                <Picture image={image} label={PASSES[name][0]} />
              </span>
              <b>{PASSES[name][0]}</b>
              <span>{time(milliseconds)}</span>
            </label>
          ))}
        </div>
      </Panel>
    ),
  };
}
