import { ChevronsLeftRight } from 'lucide-preact';
import type { VNode } from 'preact';
import type { Job } from '../../jobs/use-job';
import type { Stage } from '../../stage/use-stage';
import { Viewport } from '../../stage/viewport';
import { Handle } from '../../ui/handle';
import { Panel, Table } from '../../ui/page';
import { Picture } from '../../ui/picture';
import { count, memory, time } from '../../ui/words';
import type { DuelResult, Score } from './duel.worker';
import { CONTENDERS } from './methods';

interface DuelProps {
  readonly stage: Stage;
  readonly job: Job<DuelResult>;
  readonly showsMarks: boolean;
  /** From 0 to 1 across. Without it the two stand side by side. */
  readonly wipe: number | undefined;
  readonly onWipe: (wipe: number) => void;
}

export function Duel({ stage, job, showsMarks, wipe, onWipe }: DuelProps): VNode {
  const { result } = job;
  const handle = wipe !== undefined && (
    <div class="wipe-line" style={{ left: `${100 * wipe}%` }}>
      <Handle label="Wipe" Icon={ChevronsLeftRight} value={wipe} track={[1, 0]} onChange={onWipe} />
    </div>
  );
  return (
    <Viewport stage={stage} job={job} overlay={handle}>
      <div class={wipe === undefined ? 'duel apart' : 'duel wiped'} style={{ '--wipe': `${100 * (wipe ?? 0)}%` }}>
        {(['left', 'right'] as const).map((side, i) => (
          <div class={side}>
            <Picture image={result?.[`${side}Image`]} label={`The ${side} method’s picture`} />
            <Picture image={showsMarks ? result?.[`${side}Marks`] : undefined} label={`Wrong on the ${side}`} />
            {result && <span class="legend">{CONTENDERS[result.scores[i].method]}</span>}
          </div>
        ))}
      </div>
    </Viewport>
  );
}

const inWords = (name: string): string =>
  name[0].toUpperCase() + name.slice(1).replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);

export function Scores({ scores }: { scores: readonly Score[] }): VNode {
  const counters = [...new Set(scores.flatMap(({ counters }) => Object.keys(counters)))];
  const row = (name: string, cell: (score: Score) => VNode | string): { cells: (VNode | string)[] } => ({
    cells: [name, ...scores.map(cell)],
  });
  const verdict = ({ wrongPixels }: Score): VNode | string =>
    wrongPixels === undefined ? '…' : <b class={wrongPixels ? 'wrong' : 'right'}>{count(wrongPixels)}</b>;
  return (
    <Panel title="This frame">
      <Table
        label="Scores"
        columns={['Measure', ...scores.map(({ method }) => CONTENDERS[method])]}
        rows={[
          row('Wrong pixels', verdict),
          row('Time', ({ solveMs }) => time(solveMs)),
          row('Preparation', ({ prepareMs }) => time(prepareMs)),
          row('Memory', ({ bytes }) => memory(bytes)),
          ...counters.map((name) => row(inWords(name), ({ counters }) => count(counters[name]))),
        ]}
      />
      <p class="aside">
        A ray caster judges each pixel once the camera rests.{' '}
        {scores.some(({ method }) => method === 'webgl' || method === 'webgpu') &&
          'A graphics card’s time includes reading back. It may round corners more coarsely, and so be wrong along edges.'}
      </p>
    </Panel>
  );
}
