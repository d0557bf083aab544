// Without a handler, Ctrl-C and `kill` end the process at once, however busy it is. So a command asks for
// `catchStop` only once it has something to tidy up, and from then on leaves long work to other threads or processes.

/** The exit status after Ctrl-C, as shells give it. */
export const STOPPED = 130;

const SIGNALS = ['SIGINT', 'SIGTERM'] as const;
const LINGER_MS = 200;

/** A command was stopped, and has tidied up. */
export class StoppedError extends Error {
  readonly code = 'stopped';
}

export interface Stop {
  /** Aborts at the first Ctrl-C or `kill`. A second one ends the process at once. */
  readonly signal: AbortSignal;
  /** There is nothing left to tidy up. */
  release(): void;
}

export function catchStop(): Stop {
  const controller = new AbortController();
  // Libraries' listeners go too, since any listener keeps a signal from ending the process.
  const uncatch = (): void => SIGNALS.forEach((name) => process.removeAllListeners(name));
  const stop = (name: NodeJS.Signals): void => {
    setImmediate(uncatch);
    controller.abort(name);
  };
  for (const name of SIGNALS) process.on(name, stop);
  const { signal } = controller;
  return {
    signal,
    release() {
      uncatch();
      // A system call that hangs would hold up even `process.exit`.
      if (signal.aborted) setTimeout(() => process.kill(process.pid, signal.reason), LINGER_MS).unref();
    },
  };
}
