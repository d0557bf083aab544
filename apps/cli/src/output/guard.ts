// A name that zb takes from an input's never replaces a file that zb did not write.

import { lstat, readFile, stat } from 'node:fs/promises';
import { ZbError } from '@zb/geometry';
import type { OutputFile } from '@zb/io/node';

export interface Output extends OutputFile {
  /** Given if the name came from an input's: the last folder of the path that the user typed. */
  readonly derivedIn?: string;
}

/** Whether `present`, which stands where `output` is to go, may be replaced. */
export type Ownership = (output: Output, present: Buffer) => Promise<boolean>;

/** The file to write, or an error if another's is in the way. */
export async function guard(output: Output, isOurs: Ownership): Promise<OutputFile> {
  const { path, bytes, derivedIn } = output;
  if (derivedIn === undefined) return output;
  if (!(await lstat(path).catch(() => undefined))) return { path, bytes, exclusive: true };
  // `writeFiles` refuses a folder, and replaces no pipe or device.
  if ((await stat(path).catch(() => undefined))?.isFile() === false) return output;
  const present = await readFile(path).catch(() => undefined);
  if (present && (present.equals(bytes) || (await isOurs(output, present)))) return output;
  throw new ZbError(
    'file-access',
    `${path} is there already, and is not as zb left it. Move or delete it, or choose another name.`,
  );
}
