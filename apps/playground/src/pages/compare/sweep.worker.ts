import { runSweep, type Progress, type Sweep, type SweepName } from '@zb/hsr-compare';
import { serve } from '../../jobs/serve';
import { createContender } from './create';
import type { Contender } from './methods';

export interface SweepInput {
  readonly name: SweepName;
  readonly methods: readonly Contender[];
}

export interface SweepResult {
  readonly progress?: Progress;
  readonly sweep?: Sweep;
}

/** Smaller and shorter than the command line's, since a class is waiting. */
const QUICK = {
  frames: 3,
  warmUpMs: 30,
  budget: { milliseconds: 2000 },
  base: { side: 256 },
  reference: 'none',
} as const;

serve<SweepInput, SweepResult>(async ({ name, methods }, { send, signal }) => {
  const onProgress = (progress: Progress): void => send({ progress });
  send({
    sweep: await runSweep(name, await Promise.all(methods.map(createContender)), { ...QUICK, signal, onProgress }),
  });
});
