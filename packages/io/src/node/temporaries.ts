// A temporary's name says which process writes it, so that others can tell when it has been abandoned.

import { readlinkSync } from 'node:fs';
import { lstat, readdir, readFile, rm } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { systemCode } from './access-error';

const NAME = /^\.zb-(?<tag>\w*)(?:-(?<machine>\w+)-(?<pid>\d+))?-[\da-f-]{36}\.(?:new|old)$/;
/** No job is taken to last longer. */
const MAX_AGE_MS = 7 * 24 * 3600 * 1000;

let machine: string | undefined;

/** Processes that share it can see each other's ids. Containers may have one host name, and still cannot. */
function thisMachine(): string {
  try {
    machine ??= hostname().slice(0, 64) + readlinkSync('/proc/self/ns/pid');
  } catch {
    machine = hostname().slice(0, 64);
  }
  return machine.replace(/\W/g, '');
}

/** Without its ending, which is `.new` or `.old`. */
export function temporaryName(tag: string): string {
  return `.zb-${tag}-${thisMachine()}-${globalThis.process.pid}-${crypto.randomUUID()}`;
}

async function isRunning(pid: number): Promise<boolean> {
  try {
    globalThis.process.kill(pid, 0);
  } catch (error) {
    return systemCode(error) !== 'ESRCH';
  }
  // In a container with no init, a killed orphan stays as a zombie.
  return !/\) Z [^)]*$/.test(await readFile(`/proc/${pid}/stat`, 'latin1').catch(() => ''));
}

/**
 * Removes what `writeFiles` left in a folder when its process was killed. Whether a process on another machine still
 * runs cannot be told, so its temporaries go only if they have one of `tags`, or are a week old.
 */
export async function removeTemporaries(folder: string, tags: ReadonlySet<string> = new Set()): Promise<void> {
  const running = new Map<string, boolean>();
  for (const name of await readdir(folder).catch(() => [])) {
    const { tag, machine, pid } = NAME.exec(name)?.groups ?? {};
    if (tag === undefined) continue;
    const isHere = machine === thisMachine();
    if (isHere && !running.has(pid)) running.set(pid, await isRunning(Number(pid)));
    const path = join(folder, name);
    const isAbandoned = isHere ? !running.get(pid) : tags.has(tag);
    if (isAbandoned || (await isOld(path))) await rm(path).catch(() => {});
  }
}

function isOld(path: string): Promise<boolean> {
  return lstat(path).then(
    ({ ctimeMs }) => Date.now() - ctimeMs > MAX_AGE_MS,
    () => false,
  );
}
