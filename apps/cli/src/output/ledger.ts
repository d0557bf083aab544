import { appendFile, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { sha256 } from '../hash';
import type { Output } from './guard';
import { canCarryMark, hasMark } from './mark';

const NAME = '.zb-written';

/** What zb wrote under derived names, outside batches. A file that can carry no mark has its hash in a hidden list. */
export class Ledger {
  private readonly listed = new Map<string, Set<string>>();
  private readonly fresh = new Map<string, string[]>();

  async has({ path, derivedIn = '.' }: Output, present: Uint8Array): Promise<boolean> {
    return canCarryMark(path) ? hasMark(path, present) : (await this.hashesIn(derivedIn)).has(sha256(present));
  }

  async add({ path, bytes, derivedIn }: Output): Promise<void> {
    if (derivedIn === undefined || canCarryMark(path)) return;
    const hash = sha256(bytes);
    if ((await this.hashesIn(derivedIn)).has(hash)) return;
    if (!this.fresh.get(derivedIn)?.push(hash)) this.fresh.set(derivedIn, [hash]);
  }

  /** Before the files take their places, so that a kill leaves none unlisted. */
  async save(): Promise<void> {
    for (const [folder, hashes] of this.fresh) await appendFile(join(folder, NAME), `\n${hashes.join('\n')}`);
  }

  private async hashesIn(folder: string): Promise<Set<string>> {
    const hashes =
      this.listed.get(folder) ?? new Set((await readFile(join(folder, NAME), 'latin1').catch(() => '')).split(/\s+/));
    this.listed.set(folder, hashes);
    return hashes;
  }
}
