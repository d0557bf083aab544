import { ZbError, type Method } from '@zb/geometry';
import { createMethod, METHOD_NAMES } from '@zb/hsr-compare';
import { findAdapter, webGpu, type Adapter } from '@zb/webgpu';
import { printProgress, UsageError } from '../terminal';
import type { CompareFlags } from './flags';

export function checkMethods({ methods, depthFormat }: CompareFlags): void {
  if (depthFormat && !methods.some((name) => name === 'all' || name.startsWith('zbuffer'))) {
    throw new UsageError('--depth-format needs a Z-buffer method on the CPU, and --methods names none.');
  }
}

/** `all` takes in `webgpu` where there is an adapter. If it is named, to have none is an error. */
export async function chooseMethods(flags: CompareFlags): Promise<{ methods: Method[]; adapter: Adapter | null }> {
  const { methods: given, depthFormat: format, threads } = flags;
  const adapter = given.includes('webgpu') ? await findAdapter() : given.includes('all') ? await adapterIfAny() : null;
  const all = adapter ? [...METHOD_NAMES, 'webgpu' as const] : METHOD_NAMES;
  const names = [...new Set(given.flatMap((name) => (name === 'all' ? all : name)))];
  const methods = names.map((name) => (name === 'webgpu' ? webGpu() : createMethod(name, { format, threads })));
  return { methods, adapter };
}

export function describeAdapter({ name, isSoftware }: Adapter): string {
  return `webgpu ran on ${name}${isSoftware ? ". That is software, so its times say nothing of a graphics card's" : ''}.`;
}

async function adapterIfAny(): Promise<Adapter | null> {
  try {
    return await findAdapter();
  } catch (error) {
    if (!(error instanceof ZbError && error.code === 'no-gpu')) throw error;
    printProgress(`Leaving out webgpu. ${error.message}`);
    return null;
  }
}
