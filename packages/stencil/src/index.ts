export { StencilBuffer, type StencilBufferOptions } from './buffer';
export { compare, COMPARISONS, type Comparison } from './compare';
export { StencilError } from './error';
export { checkMask, maskFromImage, type Mask } from './mask';
export {
  resolveFace,
  STENCIL_OPERATIONS,
  type ResolvedFace,
  type StencilBits,
  type StencilFace,
  type StencilOperation,
  type StencilState,
  type StencilTest,
} from './state';
export { nextStencil, passesStencil } from './unit';
