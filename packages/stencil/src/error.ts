import { ZbError } from '@zb/math';

export class StencilError extends ZbError {
  override readonly name = 'StencilError';
}
