// What earlier runs have left in a batch's folder: whose it is, and what of it has gone stale.

import { lstat, readFile, rm, rmdir } from 'node:fs/promises';
import { dirname, join, relative, resolve } from 'node:path';
import { setImmediate as turn } from 'node:timers/promises';
import { is } from 'valibot';
import { fileIdentity, isBelow, realPathOf } from '../same-file';
import { UsageError } from '../terminal';
import { claimPath, claimPaths, type Claim } from './claims';
import type { FoundModel } from './inputs';
import type { OutputPlan } from './plan';
import { CLAIM, parseJson } from './shapes';
import { isUnchanged, regularFile, Spellings, type Stamp } from './stamps';
import type { DoneRecord, ModelRecord, Task } from './task';
import { isUpToDate } from './up-to-date';

/** An earlier drawing of a model: a record, or the claim of a run that was killed. */
type Drawing = DoneRecord | (Claim & { readonly file: string });

interface Past {
  /** The files that zb wrote where the model's will go. */
  readonly inTheWay: Stamp[];
  /** The drawings that the next one takes the place of. */
  readonly superseded: Drawing[];
}

export class History {
  private readonly pasts = new Map<string, Past>();
  private readonly spellings = new Spellings();

  private constructor(private readonly out: string) {}

  /** Refuses a plan that would replace the output of another model. */
  static async of(
    records: readonly ModelRecord[],
    { out, options }: Pick<Task, 'out' | 'options'>,
    plan: OutputPlan,
    signal: AbortSignal,
  ): Promise<History> {
    const history = new History(out);
    const claims = await Promise.all((await claimPaths(out)).map(readClaim));
    for (const drawing of [...records.filter((record) => record.status === 'done'), ...claims.flat()]) {
      const heirs = new Set<Past>();
      if (drawing.options === options) heirs.add(history.pastOf({ ...drawing, source: resolve(out, drawing.source) }));
      const ofFirst = plan.isOpenEnded && drawing.outputs[0] ? plan.writerOf(drawing.outputs[0].path) : undefined;
      drawing.outputs.forEach((stamp, index) => {
        const writer = plan.writerOf(stamp.path) ?? ofFirst;
        if (!writer || !history.mayTakeOver(writer, drawing, stamp)) return;
        history.pastOf(writer).inTheWay.push(stamp);
        // A batch that writes other files than the picture adds to it, even if both save the cameras.
        if (index === 0) heirs.add(history.pastOf(writer));
      });
      for (const past of heirs) past.superseded.push(drawing);
      await turn(0, { signal });
    }
    return history;
  }

  /** The task with what it may replace, or nothing if it is up to date. */
  async outstanding(task: Task, force: boolean, signal: AbortSignal): Promise<Task | undefined> {
    const { inTheWay, superseded } = this.pastOf(task);
    for (const drawing of force ? [] : superseded) {
      if ('file' in drawing || !(await isUpToDate(task, drawing, this.spellings, signal))) continue;
      if (superseded.length > 1) await rm(claimPath(task), { force: true });
      return undefined;
    }
    return { ...task, earlier: inTheWay.map(({ path, sha256 }) => ({ path, sha256 })) };
  }

  /** Removes the outputs that `record` makes stale, has it kept, and then drops the claims that it answers. */
  async settle(task: Task, record: ModelRecord, keep: (record: ModelRecord) => Promise<void>): Promise<void> {
    const isDone = record.status === 'done';
    const drawings = [...this.pastOf(task).superseded, ...(isDone ? [] : await readClaim(claimPath(task)))];
    const inUse = new Set(isDone ? [...record.inputs, ...record.outputs].map((stamp) => this.identityOf(stamp)) : []);
    const removed: string[] = [];
    for (const stamp of drawings.flatMap(({ outputs }) => outputs)) {
      if (!inUse.has(this.identityOf(stamp)) && (await this.remove(stamp))) removed.push(stamp.path);
    }
    await keep(removed.length ? { ...record, removed } : record);
    const claims = drawings.flatMap((drawing) => ('file' in drawing ? drawing.file : []));
    for (const file of [claimPath(task), ...claims]) await rm(file, { force: true });
  }

  private pastOf({ source, model }: FoundModel): Past {
    const key = `${source}\0${model}`;
    const past = this.pasts.get(key) ?? { inTheWay: [], superseded: [] };
    this.pasts.set(key, past);
    return past;
  }

  /** A model that is no longer there may have been moved or renamed, so its outputs pass to whichever has its names. */
  private mayTakeOver(writer: FoundModel, drawing: Drawing, { path }: Stamp): boolean {
    const owner = resolve(this.out, drawing.source);
    if (owner === writer.source || !regularFile(owner) || fileIdentity(owner) === fileIdentity(writer.source)) {
      return true;
    }
    if (!regularFile(resolve(this.out, path))) return false;
    const [output, first, second] = [join(this.out, path), owner, writer.source].map((each) => relative('.', each));
    throw new UsageError(
      `${output} was drawn from ${first}, and ${second} would replace it. Choose another --out or other names, or delete it.`,
    );
  }

  private identityOf({ path }: Stamp): string {
    return fileIdentity(resolve(this.out, path));
  }

  /** Only a plain file below the batch's folder, and only as zb left it. Folders go with their last file. */
  private async remove(stamp: Stamp): Promise<boolean> {
    const path = resolve(this.out, stamp.path);
    const isPlain = (await lstat(path).catch(() => undefined))?.isFile();
    if (!isPlain || !isBelow(realPathOf(this.out), realPathOf(path))) return false;
    if (!(await isUnchanged(this.out, stamp)) || !(await succeeds(rm(path)))) return false;
    let folder = dirname(path);
    while (folder !== this.out && (await succeeds(rmdir(folder)))) folder = dirname(folder);
    return true;
  }
}

const succeeds = (step: Promise<unknown>): Promise<boolean> =>
  step.then(
    () => true,
    () => false,
  );

async function readClaim(file: string): Promise<Drawing[]> {
  const claim = parseJson(await readFile(file, 'utf8').catch(() => ''));
  return is(CLAIM, claim) ? [{ ...claim, file }] : [];
}
