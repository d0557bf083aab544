import { copyInto, runSteps } from '@zb/geometry/internal';
import type { Task } from '@zb/vendor/support/task';
import { onThread, ThreadFailure } from './thread';

interface Answer<Output> {
  readonly output?: Output;
}

/** Runs a library's code, which cannot pause: short jobs here, and long ones where the signal can end them. */
export class TaskRunner<Input extends object, Output> {
  private started?: (input: Input) => Output;

  constructor(
    private readonly load: () => Promise<{ task: Task<Input, Output> }>,
    private readonly signal: AbortSignal | undefined,
  ) {}

  /** Gives nothing if the library fails on the input. */
  async run(input: Input, isLong: boolean): Promise<Output | undefined> {
    const answer = isLong && this.signal && (await this.runApart(input));
    if (answer) return answer.output;
    const run = (this.started ??= await this.start());
    try {
      return run(input);
    } catch {
      // A codec that fails stops in mid-call, and is not used again.
      return (this.started = undefined);
    }
  }

  private async start(): Promise<(input: Input) => Output> {
    const { task } = await this.load();
    return task.start(await task.compile());
  }

  /** Gives nothing where no thread can be had, as on a page whose policy forbids them. */
  private async runApart(given: Input): Promise<Answer<Output> | undefined> {
    const { task } = await this.load();
    const input = { ...given } as Record<string, unknown>;
    const moved: ArrayBuffer[] = [];
    // Posting a view would copy its whole buffer, and in one step.
    for (const [name, value] of Object.entries(input)) {
      if (!ArrayBuffer.isView(value)) continue;
      const bytes = new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
      const { buffer } = await runSteps(copyInto(new Uint8Array(bytes.length), bytes), this.signal);
      input[name] = new (value instanceof Float64Array ? Float64Array : Uint8Array)(buffer);
      moved.push(buffer);
    }
    try {
      return await onThread(workOf(task.script), { input, module: await task.compile() }, moved, this.signal);
    } catch (error) {
      if (error instanceof ThreadFailure) return undefined;
      throw error;
    }
  }
}

function workOf(script: string): string {
  return `async ({ input, module }, answer) => {
    const run = await (() => { ${script}; return library.task; })().start(module);
    const buffersIn = (value) =>
      ArrayBuffer.isView(value) ? [value.buffer] : Object(value) === value ? Object.values(value).flatMap(buffersIn) : [];
    try {
      const output = run(input);
      answer({ output }, [...new Set(buffersIn(output))]);
    } catch {
      answer({});
    }
  }`;
}
