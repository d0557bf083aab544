// The package's own glue keeps one instance for good, and each damaged file leaks stack and memory from it until no
// PNG can be read. So this binds the module directly, which is why @zb/vendor pins its version.

import type { Pixels } from './codecs';

interface Exports {
  readonly memory: WebAssembly.Memory;
  __wbindgen_malloc(size: number, alignment: number): number;
  __wbindgen_free(at: number, size: number, alignment: number): void;
  decode(at: number, size: number): void;
  encode(resultAt: number, at: number, size: number, width: number, height: number, bitDepth: number): void;
}

export interface PngCodec {
  decode(bytes: Uint8Array): Pixels | undefined;
  encode(rgba: Uint8Array, width: number, height: number): Uint8Array;
}

/** A codec with a memory of its own, which goes when the codec does. It must not be used after it has thrown. */
export async function startPngCodec(): Promise<PngCodec> {
  const compiled = await (await import('@zb/vendor/png')).compile();
  let decoded: Pixels | undefined;
  const keepImage = (at: number, size: number, width: number, height: number): void => {
    decoded = { width, height, data: new Uint8ClampedArray(take(at, size).buffer) };
  };
  const fail = (): never => {
    throw new Error('The PNG codec failed.');
  };
  const wbg = Object.fromEntries(
    WebAssembly.Module.imports(compiled).map(({ name }) => [name, name.includes('u8clampedarray') ? keepImage : fail]),
  );
  const codec = (await WebAssembly.instantiate(compiled, { wbg })).exports as unknown as Exports;

  function give(bytes: Uint8Array): number {
    const at = codec.__wbindgen_malloc(bytes.length, 1) >>> 0;
    new Uint8Array(codec.memory.buffer).set(bytes, at);
    return at;
  }
  function take(at: number, size: number): Uint8Array<ArrayBuffer> {
    const bytes = new Uint8Array(codec.memory.buffer, at >>> 0, size).slice();
    codec.__wbindgen_free(at, size, 1);
    return bytes;
  }
  return {
    decode(bytes) {
      codec.decode(give(bytes), bytes.length);
      return decoded;
    },
    encode(rgba, width, height) {
      const resultAt = codec.__wbindgen_malloc(8, 4) >>> 0;
      codec.encode(resultAt, give(rgba), rgba.length, width, height, 8);
      const [at, size] = new Uint32Array(codec.memory.buffer, resultAt, 2);
      return take(at, size);
    },
  };
}
