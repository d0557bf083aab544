import { pngKernel } from '../../generated/kernels';

/** See assembly/. */
interface Exports {
  firstFreeByte(): number;
  filterRow(filter: number, row: number, above: number, length: number, out: number): void;
  unfilterRow(filter: number, row: number, above: number, length: number, step: number, out: number): void;
  addAlpha(row: number, pixels: number, out: number): void;
  countSymbols(row: number, length: number, table: number): void;
  writeBits(writer: number, value: number, length: number): void;
  writeRow(writer: number, row: number, length: number, table: number): number;
  adler32(checksum: number, at: number, length: number): number;
  crc32(checksum: number, at: number, length: number): number;
}

export interface PngKernel extends Exports {
  /** Gives the memory, and the addresses of blocks of these sizes. They are the caller's until it awaits or calls this again. */
  lend(...sizes: number[]): [heap: Uint8Array, ...addresses: number[]];
}

const PAGE_BYTES = 2 ** 16;
/** Vectors run past the end of a row. */
const SPARE_BYTES = 32;

let kernel: PngKernel | undefined;

/** It holds only a few rows, and nothing between calls, so one serves every picture. */
export function loadKernel(): PngKernel {
  if (kernel) return kernel;
  const memory = new WebAssembly.Memory({ initial: 1, maximum: 2 ** 16 });
  const module = new WebAssembly.Module(Uint8Array.from(atob(pngKernel), (character) => character.charCodeAt(0)));
  const exports = new WebAssembly.Instance(module, { env: { memory } }).exports as unknown as Exports;
  const lend: PngKernel['lend'] = (...sizes) => {
    let end = exports.firstFreeByte();
    const addresses = sizes.map((size) => {
      const address = 16 * Math.ceil(end / 16);
      end = address + size + SPARE_BYTES;
      return address;
    });
    if (end > memory.buffer.byteLength) memory.grow(Math.ceil((end - memory.buffer.byteLength) / PAGE_BYTES));
    return [new Uint8Array(memory.buffer), ...addresses];
  };
  return (kernel = { ...exports, lend });
}
