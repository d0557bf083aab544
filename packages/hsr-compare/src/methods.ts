import { aBuffer } from '@zb/a-buffer';
import { zBuffer, zBufferReference, type ZBufferOptions } from '@zb/depth-buffer';
import type { Method } from '@zb/geometry';
import { checkChoice } from '@zb/geometry/internal';
import { backface, bsp, newell, painter } from '@zb/painter';
import { rayCasting } from '@zb/raycast';
import { scanline, spanningScanline } from '@zb/scanline';
import { warnock } from '@zb/warnock';
import { METHOD_NAMES, type MethodName } from './names';

/** `format` is for the two Z-buffers and `threads` for `zbuffer`. Other methods pass over them. */
export type MethodOptions = ZBufferOptions;

const FACTORIES: Readonly<Record<MethodName, (options: MethodOptions) => Method>> = {
  zbuffer: ({ format, threads }) => zBuffer({ format, threads }),
  'zbuffer-reference': ({ format }) => zBufferReference({ format }),
  scanline: () => scanline(),
  spanning: () => spanningScanline(),
  backface: () => backface(),
  painter: () => painter(),
  newell: () => newell(),
  bsp: () => bsp(),
  warnock: () => warnock(),
  abuffer: () => aBuffer(),
  raycast: () => rayCasting(),
};

export function createMethod(name: MethodName, options: MethodOptions = {}): Method {
  checkChoice('method', name, METHOD_NAMES);
  return FACTORIES[name](options);
}
