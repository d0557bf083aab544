import type { Heap } from './heap';

export interface LoadedKernel<Exports> {
  readonly module: WebAssembly.Module;
  readonly memory: WebAssembly.Memory;
  readonly exports: Exports;
}

const compiled = { plain: new Map<string, WebAssembly.Module>(), shared: new Map<string, WebAssembly.Module>() };

/** The import of the memory, up to the flags of its limits. */
const MEMORY_IMPORT = '\x03env\x06memory\x02';
const SHARED_FLAG = 2;

/** `Uint8Array.from` takes ten times as long, which shows in a short command. */
function bytesOf(base64: string, isShared: boolean): Uint8Array<ArrayBuffer> {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  // A build for shared memory would differ in this one bit, so only the plain one is shipped.
  if (isShared) bytes[text.indexOf(MEMORY_IMPORT) + MEMORY_IMPORT.length] |= SHARED_FLAG;
  return bytes;
}

/** Instantiates a kernel on a heap. It is compiled once for each kind of memory, shared or not. */
export function loadKernel<Exports>(
  base64: string,
  heap: Heap,
  imports: WebAssembly.ModuleImports = {},
): LoadedKernel<Exports> {
  const modules = heap.shared ? compiled.shared : compiled.plain;
  const module = modules.get(base64) ?? new WebAssembly.Module(bytesOf(base64, heap.shared));
  modules.set(base64, module);
  return {
    module,
    memory: heap.memory,
    exports: new WebAssembly.Instance(module, { env: { ...imports, memory: heap.memory } }).exports as Exports,
  };
}
