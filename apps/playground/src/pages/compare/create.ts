import type { Method } from '@zb/geometry';
import { createMethod } from '@zb/hsr-compare';
import type { Contender } from './methods';
import { webglZBuffer } from './webgl';

export async function createContender(name: Contender): Promise<Method> {
  if (name === 'webgpu') return (await import('@zb/webgpu')).webGpu();
  return name === 'webgl' ? webglZBuffer() : createMethod(name);
}
