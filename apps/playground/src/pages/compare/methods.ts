import type { MethodName } from '@zb/hsr-compare';
import { METHOD_LABELS } from '../../ui/words';

export type Contender = MethodName | 'webgl' | 'webgpu';

export const CONTENDERS: Readonly<Record<Contender, string>> = {
  ...METHOD_LABELS,
  webgl: 'Z-buffer, WebGL 2',
  webgpu: 'Z-buffer, WebGPU',
};
