import type { LucideIcon } from 'lucide-preact';
import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';

interface HandleProps {
  readonly label: string;
  readonly Icon: LucideIcon;
  /** From 0 to 1. */
  readonly value: number;
  /** The way that it goes from 0 to 1, as shares of the picture's width and height. */
  readonly track: readonly [across: number, down: number];
  readonly onChange: (value: number) => void;
}

const KEY_STEPS: Readonly<Record<string, number | undefined>> = {
  ArrowLeft: -0.02,
  ArrowDown: -0.02,
  ArrowRight: 0.02,
  ArrowUp: 0.02,
  Home: -1,
  End: 1,
};

/** In CSS pixels. A track that is seen nearly end on is dragged as if it were this long. */
const SHORTEST_TRACK = 120;
const POINT = 12;

/** What a drag of one pixel to the right, and of one down, adds to the value. */
function gainsAlong(x: number, y: number): [number, number] {
  const length = Math.hypot(x, y);
  // A mere point has no direction, so it moves as by the keys: right and up add.
  if (length < POINT) return [0.5 / SHORTEST_TRACK, -0.5 / SHORTEST_TRACK];
  const scale = length * Math.max(length, SHORTEST_TRACK);
  return [x / scale, y / scale];
}

/** A knob in a viewport's overlay, to be dragged or moved by the arrow keys. */
export function Handle({ label, Icon, value, track, onChange }: HandleProps): VNode {
  const set = (wanted: number): void => onChange(Number(Math.min(1, Math.max(0, wanted)).toFixed(3)));
  const valueAt = useRef((_x: number, _y: number) => value);
  return (
    <span
      class="handle"
      role="slider"
      tabIndex={0}
      aria-label={label}
      aria-valuenow={Math.round(100 * value)}
      onPointerDown={({ currentTarget, pointerId, clientX, clientY }) => {
        currentTarget.setPointerCapture(pointerId);
        const { clientWidth, clientHeight } = currentTarget.closest('.frame') ?? currentTarget;
        const [right, down] = gainsAlong(track[0] * clientWidth, track[1] * clientHeight);
        valueAt.current = (x, y) => value + right * (x - clientX) + down * (y - clientY);
      }}
      onPointerMove={({ currentTarget, pointerId, clientX, clientY }) => {
        if (currentTarget.hasPointerCapture(pointerId)) set(valueAt.current(clientX, clientY));
      }}
      onKeyDown={(event) => {
        const step = KEY_STEPS[event.key];
        if (!step) return;
        event.preventDefault();
        set(value + step);
      }}
    >
      <Icon size={18} />
    </span>
  );
}
