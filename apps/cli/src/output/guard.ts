// A name that zb chooses, or takes from an input's, never replaces a file that zb did not write.

import { lstat, readFile, stat } from 'node:fs/promises';
import { ZbError } from '@zb/geometry';
import type { OutputFile } from '@zb/io/node';
import { hasOwnLayout } from './camera-layout';

export interface Guarding {
  /** Given if the name came from an input's, or is BOP's: the last folder of the path that the user typed. */
  readonly derivedIn?: string;
  /** Whether it has its format's own name, in a folder that the user typed. */
  readonly isInCameraFolder?: boolean;
}

export interface Output extends OutputFile, Guarding {}

/** Whether `present`, which stands where `output` is to go, may be replaced. */
export type Ownership = (output: Output, present: Buffer) => Promise<boolean>;

/** The file to write, or an error if another's is in the way. */
export async function guard(output: Output, isOurs: Ownership): Promise<OutputFile> {
  const { path, bytes, derivedIn, isInCameraFolder } = output;
  if (derivedIn === undefined && !isInCameraFolder) return output;
  if (!(await lstat(path).catch(() => undefined))) return { path, bytes, exclusive: true };
  // `writeFiles` refuses a folder, and replaces no pipe or device.
  if ((await stat(path).catch(() => undefined))?.isFile() === false) return output;
  const present = await readFile(path).catch(() => undefined);
  if (present?.equals(bytes)) return output;
  if (present && (isInCameraFolder ? hasOwnLayout(present) : await isOurs(output, present))) return output;
  throw new ZbError(
    'file-access',
    `${path} is there already, and is not as zb left it. Move or delete it, or choose another name.`,
  );
}
