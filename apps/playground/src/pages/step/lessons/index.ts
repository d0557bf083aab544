import type { Lesson } from '../lesson';
import type { TracedMethod } from '../record';
import { bsp } from './bsp';
import { aBuffer, rayCasting, zBuffer } from './per-pixel';
import { scanLine, spanning } from './scan-lines';
import { backFaces, newell, painter } from './sorted-list';
import { warnock } from './warnock';

export const LESSONS: Readonly<Record<TracedMethod, Lesson>> = {
  'zbuffer-reference': zBuffer,
  scanline: scanLine,
  spanning,
  backface: backFaces,
  painter,
  newell,
  bsp,
  warnock,
  abuffer: aBuffer,
  raycast: rayCasting,
};
