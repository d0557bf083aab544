// An entry of its own, for a program that lists the methods before it knows which to load.

export const METHOD_NAMES = [
  'zbuffer',
  'zbuffer-reference',
  'scanline',
  'spanning',
  'backface',
  'painter',
  'newell',
  'bsp',
  'warnock',
  'abuffer',
  'raycast',
] as const;

export type MethodName = (typeof METHOD_NAMES)[number];
