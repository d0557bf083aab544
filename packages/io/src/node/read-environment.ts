import type { EnvironmentMap } from '@zb/geometry';
import { limitsOf } from '@zb/geometry/internal';
import { readEnvironment, type ReadEnvironmentOptions } from '../environment/read-environment';
import { checkWithin } from './confine';
import { readBytes, type FileAccess } from './read-bytes';

/** `readEnvironment` on a file. */
export async function readEnvironmentFile(
  path: string,
  options: ReadEnvironmentOptions & FileAccess = {},
): Promise<EnvironmentMap> {
  const limits = limitsOf(options);
  await checkWithin('read', path, options);
  return readEnvironment(await readBytes(path, limits, options.signal, options.onRead), { name: path, ...options });
}
