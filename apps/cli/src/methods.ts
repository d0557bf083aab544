import { zBuffer, type DepthFormat } from '@zb/depth-buffer';
import type { Method } from '@zb/geometry';
import { METHOD_NAMES } from '@zb/hsr-compare/names';
import type { Plane } from '@zb/math';
import { UsageError } from './terminal';

export const METHODS = [...METHOD_NAMES, 'webgpu'] as const;

export type MethodName = (typeof METHODS)[number];

export interface MethodFlags {
  readonly method: MethodName;
  readonly depthFormat?: DepthFormat;
  readonly threads?: number;
  readonly mask?: string;
  readonly section?: Plane;
}

export async function chooseMethod(flags: MethodFlags): Promise<Method> {
  const { method, depthFormat: format, threads, mask, section } = flags;
  if (method === 'webgpu') {
    if (format)
      throw new UsageError('--depth-format needs a Z-buffer method on the CPU; webgpu stores float32-reversed.');
    return (await import('@zb/webgpu')).webGpu();
  }
  for (const [flag, value] of Object.entries({ 'depth-format': format, mask, section })) {
    if (value !== undefined && !method.startsWith('zbuffer')) {
      throw new UsageError(`--${flag} needs a Z-buffer method, and ${method} is not one.`);
    }
  }
  if (method === 'zbuffer') return zBuffer({ format, threads });
  return (await import('@zb/hsr-compare')).createMethod(method, { format, threads });
}

/** Throws if the method needs an adapter and this machine has none. Returns warnings. */
export async function checkAdapter({ method }: MethodFlags): Promise<string[]> {
  if (method !== 'webgpu') return [];
  const { name, isSoftware } = await (await import('@zb/webgpu')).findAdapter();
  return isSoftware ? [`The WebGPU adapter, ${name}, is software. The default method is faster.`] : [];
}
