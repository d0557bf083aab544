import type { EnvironmentMap, LimitOptions } from '@zb/geometry';
import { checkSignal, limitsOf, runSteps } from '@zb/geometry/internal';
import { Source } from '../models/source';

export interface ReadEnvironmentOptions extends LimitOptions {
  /** The file's name or path, which leads every message. */
  readonly name?: string;
  /** Stops the reading, which then rejects with the signal's reason. */
  readonly signal?: AbortSignal;
}

/** An equirectangular Radiance (.hdr) or OpenEXR picture. One more than 4,096 pixels a side is averaged down. */
export async function readEnvironment(
  bytes: Uint8Array,
  options: ReadEnvironmentOptions = {},
): Promise<EnvironmentMap> {
  const limits = limitsOf(options);
  const { name = 'environment', signal } = options;
  await checkSignal(signal);
  const source: Source = new Source(bytes, name, limits, signal);
  const start = String.fromCharCode(...source.bytes.subarray(0, 4));
  if (start.startsWith('#?')) return runSteps((await import('./radiance')).readRadiance(source), signal);
  if (start === 'v/1\x01') return runSteps((await import('./exr')).readExr(source), signal);
  if (start.length < 4) source.truncated(`byte ${start.length}`, 'there is no header');
  source.fail('unknown-format', 'byte 0', 'an environment must be a Radiance .hdr or an OpenEXR file');
}
