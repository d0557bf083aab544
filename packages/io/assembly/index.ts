// The inner loops of PNG. They work on rows that the caller lays out, each with 16 bytes to spare after it.

export { adler32, crc32 } from './checksums';
export { countSymbols, writeBits, writeRow } from './deflate';
export { addAlpha, filterRow, unfilterRow } from './filters';

export function firstFreeByte(): usize {
  return __heap_base;
}
