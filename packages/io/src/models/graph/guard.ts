import { ZbError } from '@zb/geometry';
import { printable } from '../../quote';
import type { Source } from '../source';

const NOT_OF_THE_FILE = ['invalid-scene', 'singular-matrix', 'zero-vector'];

/** Runs code that trusts a file's shape, a library's above all, and puts its failure down to the file. */
export async function guarded<Result>(source: Source, format: string, run: () => Promise<Result>): Promise<Result> {
  try {
    return await run();
  } catch (cause) {
    if (cause instanceof ZbError && !NOT_OF_THE_FILE.includes(cause.code)) throw cause;
    const reason = printable(String((cause as Error)?.message ?? cause).slice(0, 160)).replace(/\.$/, '');
    const problem = `the data is damaged, or is not as ${format} lays it out (${reason})`;
    throw new ZbError('malformed-file', `${source.label}, scene: ${problem}.`, { cause });
  }
}
