// The page's side of a job.

import type { Reply, Request } from './messages';

export interface JobState<Result> {
  readonly status: 'working' | 'done' | 'failed' | 'cancelled';
  /** While it works, this may be for earlier input. Once it stops, it is for the latest, the camera aside, or missing. */
  readonly result?: Result;
  readonly error?: string;
}

/** A worker that has been silent for this long is not waited for, when other work is wanted. */
const PATIENCE_MS = 1000;

/** Owns a worker. Nothing can interrupt a method's loop, so work is stopped by ending the worker. */
export class JobRunner<Input extends object, Result> {
  private worker: Worker | undefined;
  private sent: Partial<Input> = {};
  private turn = 0;
  private silentSince = Infinity;
  private result: Result | undefined;
  /** The turn that the result answers, and the latest in which more changed than the camera. */
  private answered = 0;
  private asked = 0;
  private isWithdrawn = false;
  /** The input that a worker died of, or could not be loaded for. */
  private fatal: Partial<Input> | undefined;

  constructor(
    private readonly JobWorker: new () => Worker,
    private readonly tell: (state: JobState<Result>) => void,
  ) {}

  run(input: Input): void {
    const changesSince = (before: Partial<Input>): [string, unknown][] =>
      Object.entries(input).filter(([name, value]) => value !== before[name as keyof Input]);
    const changes = changesSince(this.fatal ?? this.sent);
    // A move of the camera is no reason to throw away a tree that is half built, or to try a dead worker again.
    const isOtherWork = changes.some(([name]) => name !== 'shot');
    if (this.fatal ? !isOtherWork : this.worker && !changes.length) return;
    if (isOtherWork && performance.now() - this.silentSince > PATIENCE_MS) this.endWorker();

    const request = { turn: ++this.turn, changes: Object.fromEntries(changesSince(this.sent)) } as Request<Input>;
    if (isOtherWork) this.asked = this.turn;
    (this.worker ??= this.startWorker()).postMessage(request);
    this.sent = input;
    this.fatal = undefined;
    this.silentSince = Math.min(this.silentSince, performance.now());
    this.report('working');
  }

  cancel(): void {
    this.endWorker();
    this.report('cancelled');
  }

  /** Frees everything, silently. It can be run again. */
  stop(): void {
    this.endWorker();
    this.result = undefined;
  }

  private report(status: JobState<Result>['status'], error?: string): void {
    if (status !== 'working') this.isWithdrawn = this.answered < this.asked;
    this.tell({ status, result: this.isWithdrawn ? undefined : this.result, error });
  }

  private startWorker(): Worker {
    const worker = new this.JobWorker();
    worker.onmessage = ({ data }: MessageEvent<Reply<Result>>) => this.receive(data);
    worker.onerror = ({ message }) => {
      const { sent } = this;
      this.endWorker();
      this.fatal = sent;
      this.report('failed', message || 'The worker could not be loaded. Check the connection.');
    };
    return worker;
  }

  private endWorker(): void {
    this.worker?.terminate();
    this.worker = undefined;
    this.sent = {};
    this.fatal = undefined;
    this.silentSince = Infinity;
  }

  private receive(reply: Reply<Result>): void {
    this.silentSince = performance.now();
    if ('result' in reply) {
      this.result = { ...this.result, ...reply.result } as Result;
      this.answered = reply.turn;
      this.isWithdrawn = false;
      this.report('working');
    } else if (reply.turn === this.turn) {
      this.silentSince = Infinity;
      this.report(reply.error ? 'failed' : 'done', reply.error);
    }
  }
}
