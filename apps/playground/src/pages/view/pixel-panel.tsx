import { ArrowDown, Crosshair, X } from 'lucide-preact';
import type { Plane } from '@zb/math';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { IconButton } from '../../ui/controls';
import { Panel } from '../../ui/page';
import { count, digits, toldApart } from '../../ui/words';
import type { Explanation, Surface } from './explain';

interface PixelPanelProps {
  readonly pixel: readonly [x: number, y: number] | undefined;
  /** The latest, which may be of the pixel before. */
  readonly explanation: Explanation | undefined;
  readonly onPick: (x: number, y: number) => void;
  readonly onClose: () => void;
}

/** D is rounded by the size of the view, which `depth` stands for. */
function equation([a, b, c, d]: Plane, depth: number): string {
  const [x, y, z] = [a, b, c].map((value) => Number(value.toFixed(3)));
  return `${digits(x)}x + ${digits(y)}y + ${digits(z)}z + ${digits(Math.abs(d) < 1e-6 * depth ? 0 : d, 4)} = 0`.replaceAll(
    '+ −',
    '− ',
  );
}

const outcomeOf = ({ share }: Surface): string => (share === 1 ? 'Won' : share > 0 ? 'Blended' : 'Lost');

/** What is being typed stands until it is entered, whatever else changes meanwhile. */
function Coordinate({ label, value, onEnter }: { label: string; value: number; onEnter(value: number): void }): VNode {
  const [typed, setTyped] = useState<string>();
  return (
    <label>
      {label}
      <input
        type="number"
        min={0}
        value={typed ?? value}
        onInput={(event) => setTyped(event.currentTarget.value)}
        onChange={(event) => {
          setTyped(undefined);
          onEnter(Math.floor(event.currentTarget.valueAsNumber) || 0);
        }}
      />
    </label>
  );
}

export function PixelPanel({ pixel, explanation, onPick, onClose }: PixelPanelProps): VNode {
  if (!pixel) {
    return (
      <Panel title="Under the pixel">
        <p class="empty">
          <Crosshair size={22} />
          Click the picture, or press Enter on it, to see which surface wins a pixel and why.
        </p>
      </Panel>
    );
  }
  const [x, y] = pixel;
  const { surfaces = [], total } = explanation ?? {};
  const depths = toldApart(
    surfaces.map(({ z }) => Math.fround(z)),
    6,
  );
  const place = (
    <span class="place">
      <Coordinate label="x" value={x} onEnter={(x) => onPick(x, y)} />
      <Coordinate label="y" value={y} onEnter={(y) => onPick(x, y)} />
      <IconButton label="Stop explaining" Icon={X} onClick={onClose} />
    </span>
  );
  return (
    <Panel title="Under the pixel" action={place}>
      {total === 0 && <p class="aside">No triangle covers this pixel’s centre, so it keeps the cleared depth.</p>}
      <ol class="surfaces">
        {surfaces.map((surface, i) => (
          <li class={surface.share ? 'won' : undefined}>
            <header>
              <bdi>{surface.name}</bdi>
              <small>face {count(surface.id)}</small>
              <span class="badge">{outcomeOf(surface)}</span>
            </header>
            <p>{surface.reason}</p>
            <code>{equation(surface.plane, surface.z)}</code>
            <code>
              z = {depths[i]}, stored as {surface.stored}
            </code>
          </li>
        ))}
      </ol>
      {(total ?? 0) > surfaces.length && (
        <p class="aside">And {count((total ?? 0) - surfaces.length)} more behind those.</p>
      )}
    </Panel>
  );
}

/** On a phone the panel is below the fold, so this stands on the picture and leads there. */
export function PixelCue({ total }: Explanation): VNode {
  const show = (): void => document.querySelector('.place')?.closest('.panel')?.scrollIntoView();
  return (
    <button type="button" class="primary cue" onClick={show}>
      {total === 1 ? '1 surface' : `${count(total)} surfaces`} here
      <ArrowDown size={17} />
    </button>
  );
}
