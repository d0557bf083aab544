import type { Animation } from '@zb/geometry';
import { Pause, Play } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { IconButton, Select, Slider } from '../../ui/controls';
import { useFrames } from '../../ui/use-frames';

interface Place {
  /** From 1. At 0, none plays. */
  readonly animation: number;
  readonly time: number;
}

export interface Playback extends Place {
  readonly controls: VNode;
  pause(): void;
}

/** While it plays, the time is kept here. The link gets it on a pause. */
export function usePlayback(animations: readonly Animation[], linked: Place, update: (place: Place) => void): Playback {
  const [playhead, setPlayhead] = useState<number>();
  const animation = animations[linked.animation - 1] ? linked.animation : 0;
  const seconds = animations[animation - 1]?.seconds ?? 0;
  const time = Math.min(playhead ?? linked.time, seconds);
  const isPlaying = playhead !== undefined;
  useFrames(isPlaying, (passed) => setPlayhead((at) => (at === undefined ? at : (at + passed) % (seconds || 1))));

  const pauseAt = (time: number, chosen = animation): void => {
    setPlayhead(undefined);
    update({ animation: chosen, time: Number(time.toFixed(2)) });
  };
  const play = (): void => {
    update({ animation: animation || 1, time });
    setPlayhead(time);
  };
  const names = Object.fromEntries(['None', ...animations.map(({ name }) => name)].entries());
  const controls = (
    <div class="panel playback" hidden={!animations.length}>
      <IconButton
        label={isPlaying ? 'Pause' : 'Play'}
        Icon={isPlaying ? Pause : Play}
        isPrimary
        onClick={isPlaying ? () => pauseAt(time) : play}
      />
      <Select<string>
        label="Animation"
        options={names}
        value={`${animation}`}
        onChange={(chosen) => pauseAt(0, Number(chosen))}
      />
      <Slider
        label="Time"
        min={0}
        max={seconds}
        step={0.01}
        value={time}
        text={`${time.toFixed(2)} s`}
        onChange={(time) => pauseAt(time)}
      />
    </div>
  );
  return { animation, time, controls, pause: () => isPlaying && pauseAt(time) };
}
