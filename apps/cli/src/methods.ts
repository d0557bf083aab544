import { zBuffer, type DepthFormat } from '@zb/depth-buffer';
import type { Method } from '@zb/geometry';
import type { MethodName } from '@zb/hsr-compare/names';
import type { Plane } from '@zb/math';
import { UsageError } from './terminal';

export interface MethodFlags {
  readonly method: MethodName;
  readonly depthFormat?: DepthFormat;
  readonly threads?: number;
  readonly mask?: string;
  readonly section?: Plane;
}

export async function chooseMethod(flags: MethodFlags): Promise<Method> {
  const { method, depthFormat: format, threads, mask, section } = flags;
  for (const [flag, value] of Object.entries({ 'depth-format': format, mask, section })) {
    if (value !== undefined && !method.startsWith('zbuffer')) {
      throw new UsageError(`--${flag} needs a Z-buffer method, and ${method} is not one.`);
    }
  }
  if (method === 'zbuffer') return zBuffer({ format, threads });
  return (await import('@zb/hsr-compare')).createMethod(method, { format, threads });
}
