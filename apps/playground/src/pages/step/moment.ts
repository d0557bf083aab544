import type { Step } from '@zb/geometry';
import type { Recording } from './record';

export type StepOf<Kind extends Step['kind']> = Extract<Step, { kind: Kind }>;

/**
 * A recording, folded up to one of its steps. The grid, the structures, the words and the line of code all come from
 * here. Only a `write` changes a pixel or a buffer, so nothing can show before its step.
 */
export class Moment {
  readonly past: readonly Step[];
  /** The face that each pixel has been given. */
  readonly picture: Uint32Array;
  /** By pixel, what the depth buffer holds that it was not cleared to. A scan line's buffer lasts for one line. */
  readonly depths = new Map<number, number>();
  /** The polygons whose pixels have all been written, and the BSP nodes whose polygons have. */
  readonly painted: StepOf<'paint'>[] = [];
  readonly paintedNodes = new Set<number>();

  private tested: StepOf<'depth-test'> | undefined;
  private painting: StepOf<'paint'> | undefined;

  constructor(
    readonly recording: Recording,
    taken: number,
  ) {
    this.past = recording.steps.slice(0, taken);
    this.picture = new Uint32Array(recording.width * recording.height);
    for (const step of this.past) this.take(step);
    if (taken >= recording.steps.length) this.endPainting();
  }

  private take(step: Step): void {
    if (step.kind === 'write') {
      const row = step.y * this.recording.width;
      this.picture.fill(step.id, row + step.start, row + step.end);
      if (this.tested) this.depths.set(row + step.start, this.tested.depth);
      return;
    }
    this.endPainting();
    if (step.kind === 'paint') this.painting = step;
    if (step.kind === 'depth-test') this.tested = step;
    if (step.kind === 'active-edges') this.depths.clear();
    if (step.kind === 'bsp-walk' && step.stage === 'near') this.paintedNodes.add(step.node);
  }

  private endPainting(): void {
    if (this.painting) this.painted.push(this.painting);
    this.painting = undefined;
  }

  get step(): Step | undefined {
    return this.past.at(-1);
  }

  /** The current step, if it is of this kind. */
  now<Kind extends Step['kind']>(kind: Kind): StepOf<Kind> | undefined {
    return this.step?.kind === kind ? (this.step as StepOf<Kind>) : undefined;
  }

  last<Kind extends Step['kind']>(kind: Kind): StepOf<Kind> | undefined {
    return this.past.findLast((step): step is StepOf<Kind> => step.kind === kind);
  }

  /** The steps of a kind so far, or only those after the latest step of the kind `since`. */
  all<Kind extends Step['kind']>(kind: Kind, since?: Step['kind']): StepOf<Kind>[] {
    const steps = since ? this.past.slice(this.past.findLastIndex((step) => step.kind === since) + 1) : this.past;
    return steps.filter((step): step is StepOf<Kind> => step.kind === kind);
  }
}
