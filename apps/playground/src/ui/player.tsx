// Plays an algorithm's recorded steps.

import { ChevronLeft, ChevronRight, Pause, Play, SkipBack } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { choice, number, type Field, type Settings } from '../link/fields';
import { IconButton, keysOf } from './controls';
import { Panel } from './page';
import './player.css';
import { useFrames } from './use-frames';
import { count } from './words';

/** The line of the pseudo-code, from 1, and what happens there. */
export type Narration = readonly [line: number, text: string];

export const SPEEDS = {
  '2': '2 steps a second',
  '10': '10 steps a second',
  '50': '50 steps a second',
  '250': '250 steps a second',
};

export const UNCHOSEN = -1;

type Speed = keyof typeof SPEEDS;
type PlayerFields = { readonly speed: Field<Speed>; readonly step: Field<number> };

export function playerFields(speed: Speed): PlayerFields {
  return { speed: choice(keysOf(SPEEDS), speed), step: number(UNCHOSEN, 1e6, UNCHOSEN) };
}

interface Player {
  readonly taken: number;
  readonly total: number;
  readonly isPlaying: boolean;
  goTo(step: number): void;
  togglePlay(): void;
}

/** Until a step is chosen, it stands `openingShare` of the way through. */
export function usePlayer(
  total: number,
  openingShare: number,
  { speed, step }: Settings<PlayerFields>,
  update: (place: { step: number }) => void,
): Player {
  // While it plays, the place is kept here, with its fraction. The link gets it on a pause.
  const [playhead, setPlayhead] = useState<number>();
  const isPlaying = playhead !== undefined;

  // From another side the same work takes another number of steps. What was finished stays so.
  const totalBefore = useRef(0);
  const place = totalBefore.current > 0 && step >= totalBefore.current ? total : step;
  useLayoutEffect(() => {
    if (!total) return;
    totalBefore.current = total;
    if (place !== step) update({ step: place });
  }, [total]);

  const taken = Math.min(total, Math.floor(playhead ?? (step < 0 ? openingShare * total : place)));
  const goTo = (step: number): void => {
    setPlayhead(undefined);
    update({ step: Math.min(total, Math.max(0, step)) });
  };
  useFrames(isPlaying, (seconds) =>
    taken < total ? setPlayhead((at) => (at === undefined ? at : at + seconds * Number(speed))) : goTo(total),
  );
  const togglePlay = (): void => (isPlaying ? goTo(taken) : setPlayhead(taken < total ? taken : 0));
  return { taken, total, isPlaying, goTo, togglePlay };
}

export function Transport({ player, narration }: { player: Player; narration: string }): VNode {
  const { taken, total, isPlaying, goTo, togglePlay } = player;
  return (
    <div class="panel transport">
      <p class="narration" aria-live={isPlaying ? 'off' : 'polite'}>
        {narration}
      </p>
      <div>
        <IconButton label="Back to the start" Icon={SkipBack} onClick={() => goTo(0)} />
        <IconButton label="Step back" Icon={ChevronLeft} onClick={() => goTo(taken - 1)} />
        <IconButton
          label={isPlaying ? 'Pause' : 'Play'}
          Icon={isPlaying ? Pause : Play}
          isPrimary
          onClick={togglePlay}
        />
        <IconButton label="Step forward" Icon={ChevronRight} onClick={() => goTo(taken + 1)} />
        <input
          type="range"
          aria-label="Step"
          max={total}
          value={taken}
          onInput={(event) => goTo(event.currentTarget.valueAsNumber)}
        />
        <span>
          {count(taken)} / {count(total)}
        </span>
      </div>
    </div>
  );
}

export function PseudoCode({
  code,
  line,
  children,
}: {
  code: string;
  line: number;
  children?: ComponentChildren;
}): VNode {
  return (
    <Panel title="Pseudo-code">
      <ol class="pseudo-code">
        {code.split('\n').map((text, i) => (
          <li aria-current={i + 1 === line ? 'step' : undefined}>
            <code>{text}</code>
          </li>
        ))}
      </ol>
      {children}
    </Panel>
  );
}
