import type { ClearCommand, DrawCommand } from './commands';
import type { FragmentCounters } from './options';

export type PlaneName = 'words' | 'stencil' | 'color' | 'overdraw';

/** What carries out a `DepthBuffer`'s commands: the reference, or the kernel. */
export interface Unit {
  readonly counters: FragmentCounters;
  clear(command: ClearCommand): void;
  draw(command: DrawCommand): void;
  /** Also zeroes the overdraw. */
  resetCounters(): void;
  /** A copy, row after row. */
  read(plane: PlaneName, top?: number, rows?: number): Uint32Array<ArrayBuffer>;
}
