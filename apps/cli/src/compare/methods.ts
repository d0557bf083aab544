import { ZbError, type Method } from '@zb/geometry';
import { createMethod } from '@zb/hsr-compare';
import { findAdapter, webGpu, type Adapter } from '@zb/webgpu';
import { METHODS } from '../methods';
import { printProgress, UsageError } from '../terminal';
import type { CompareFlags } from './flags';

export function chooseMethods({ methods, depthFormat: format, threads }: CompareFlags): Method[] {
  const names = [...new Set(methods.flatMap((name) => (name === 'all' ? METHODS : name)))];
  if (format && !names.some((name) => name.startsWith('zbuffer'))) {
    throw new UsageError('--depth-format needs a Z-buffer method on the CPU, and --methods names none.');
  }
  return names.map((name) => (name === 'webgpu' ? webGpu() : createMethod(name, { format, threads })));
}

/** To have no adapter is an error only if `webgpu` is named. `all` does without it. */
export async function adapterFor({ methods }: CompareFlags): Promise<Adapter | null> {
  if (methods.includes('webgpu')) return findAdapter();
  if (!methods.includes('all')) return null;
  return findAdapter().catch((error: unknown) => {
    if (!(error instanceof ZbError && error.code === 'no-gpu')) throw error;
    printProgress(`Leaving out webgpu. ${error.message}`);
    return null;
  });
}

export function describeAdapter({ name, isSoftware }: Adapter): string {
  return `webgpu ran on ${name}${isSoftware ? ". That is software, so its times say nothing of a graphics card's" : ''}.`;
}
