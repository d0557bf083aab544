import type { Outline, Step } from '@zb/geometry';
import type { ComponentChildren, VNode } from 'preact';
import { Table } from '../../ui/page';
import type { Narration } from '../../ui/player';
import { count, toldApart } from '../../ui/words';
import type { Moment, StepOf } from './moment';

export interface Lesson {
  readonly code: string;
  /** For each kind of step that the method tells. */
  readonly narrate: { readonly [Kind in Step['kind']]?: (step: StepOf<Kind>, moment: Moment) => Narration };
  /** SVG for the grid, in pixels. */
  marks(moment: Moment): ComponentChildren;
  /** Panels of the method's own structures. */
  structures(moment: Moment): ComponentChildren;
}

export function narrate({ narrate: narrators }: Lesson, moment: Moment): Narration {
  const { step } = moment;
  const narrator = step && (narrators[step.kind] as ((step: Step, moment: Moment) => Narration) | undefined);
  return step && narrator ? narrator(step, moment) : [0, 'Nothing has been drawn yet.'];
}

export function written({ id, y, start, end }: StepOf<'write'>): string {
  return `Face ${id} gets ${end - start > 1 ? `pixels ${start} to ${end - 1} of line ${y}` : `pixel (${start}, ${y})`}.`;
}

export const reached = ({ id }: StepOf<'polygon'>): string => `Face ${id} is projected onto the screen.`;

export function chip({ recording }: Moment, id: number, text: string | number = id): VNode {
  const { name, color } = recording.faces[id];
  return (
    <span class="chip" style={{ background: color }} title={name}>
      {text}
    </span>
  );
}

export function shape(outline: Outline | undefined, look: 'focus' | 'rival' | 'faint' = 'focus'): VNode | undefined {
  return outline && <polygon class={look} points={outline.join(' ')} />;
}

export function box(x: number, y: number, width = 1, height = 1, look = 'cursor'): VNode {
  return <rect class={look} {...{ x, y, width, height }} />;
}

/** Writes in a pixel. */
export function label(x: number, y: number, text: string | number, isOnColor: boolean): VNode {
  return (
    <text class={isOnColor ? 'on-color' : undefined} x={x + 0.5} y={y + 0.5}>
      {text}
    </text>
  );
}

/** All of them as one path, since a model has thousands. */
export function faintShapes(polygons: readonly { readonly outline: Outline }[]): VNode {
  return <path class="faint" d={polygons.map(({ outline }) => `M${outline.join(' ')}Z`).join('')} />;
}

/** Writes what the depth buffer holds in the pixels of some rows. Only a cleared pixel reads 1. */
export function bufferLabels({ depths, recording: { width } }: Moment, top: number, rows: number): VNode[] {
  return Array.from({ length: rows * width }, (_, i) => {
    const depth = depths.get(top * width + i);
    const text = depth === undefined ? '1' : Math.min(depth, 0.99).toFixed(2).slice(1);
    return label(i % width, top + Math.floor(i / width), text, depth !== undefined);
  });
}

export const testedDepths = ({ depth, stored }: StepOf<'depth-test'>): string[] => toldApart([depth, stored], 3);

export function tested(step: StepOf<'depth-test'>): string {
  const { id, x, y, depth, stored, passed } = step;
  const [z, buffer] = testedDepths(step);
  const tie = passed ? 'a tie, which the lower id wins' : 'a tie, so the pixel stays as it is';
  const outcome = depth === stored ? tie : `so it is ${passed ? 'nearer' : 'hidden'}`;
  return `At (${x}, ${y}) face ${id} has z = ${z} and the buffer ${buffer}, ${outcome}.`;
}

type Rows = Parameters<typeof Table>[0]['rows'];

/** A table that shows only the rows around the current one. */
export function excerpt(label: string, columns: readonly string[], rows: Rows, shown = 7): VNode {
  if (!rows.length) return <p class="aside">Empty.</p>;
  const current = rows.findIndex(({ state }) => state === 'current');
  const focus = current < 0 ? rows.findIndex(({ state }, i) => state !== 'spent' || i === rows.length - 1) : current;
  const first = Math.max(0, Math.min(focus - 2, rows.length - shown));
  return (
    <>
      <Table label={label} columns={columns} rows={rows.slice(first, first + shown)} />
      {rows.length > shown && (
        <p class="aside">
          Rows {count(first + 1)} to {count(first + shown)} of {count(rows.length)}
        </p>
      )}
    </>
  );
}
