import { keepLast } from '../../jobs/keep';
import { serve } from '../../jobs/serve';
import { frame } from '../../stage/frame';
import type { Pose, StageInput } from '../../stage/shot';
import { record, solverOf, type Recording, type TracedMethod } from './record';

export interface TraceInput extends StageInput {
  readonly method: TracedMethod;
}

export interface TraceResult extends Recording {
  readonly pose: Pose;
}

const solverFor = keepLast(solverOf);

serve<TraceInput, TraceResult>(async (input, { send }) => {
  const { method } = input;
  const { scene, view, pose } = frame(input);
  send({ pose, ...(await record(scene, view, method, await solverFor(scene, method))) });
});
