// Open CASCADE, through occt-import-js. It is under the LGPL, so it is never built in: it is loaded from its own files.
// It runs on a thread that lives for one model, so that a signal can end it and its memory goes with it.

import { ZbError } from '@zb/geometry';
import type { Source } from '../source';

/** The addresses of the two files in the `dist` folder of occt-import-js. */
export interface OcctFiles {
  readonly script: string | URL;
  readonly wasm: string | URL;
}

export interface Solid {
  readonly name: string;
  /** Linear. */
  readonly color?: [number, number, number];
  /** The triangles of each face, the last included. */
  readonly faces: readonly { first: number; last: number; color: [number, number, number] | null }[];
  readonly positions: Float64Array;
  readonly normals?: Float32Array;
  readonly indices: Uint32Array;
}

export interface Assembly {
  readonly name: string;
  readonly meshes: readonly number[];
  readonly children: readonly Assembly[];
}

export interface Tessellation {
  /** Both are missing if it failed. */
  readonly root?: Assembly;
  readonly solids?: readonly Solid[];
  /** What it printed. */
  readonly remarks: readonly string[];
}

/** The source of a function of the library's factory, a job, and the way to answer. */
const WORK = `async (start, { bytes, wasm }, answer) => {
  const remarks = [];
  const print = (line) => void (remarks.length < 100 && remarks.push(String(line)));
  const occt = await start({ print, printErr: print, ...(wasm && { locateFile: () => wasm }) });
  try {
    const { success, root, meshes } = occt.ReadStepFile(bytes, { linearUnit: 'millimeter' });
    if (!success) return answer({ remarks });
    const solids = meshes.map(({ name, color, brep_faces, attributes: { position, normal }, index }) => ({
      name,
      color,
      faces: brep_faces,
      positions: new Float64Array(position.array),
      normals: normal && new Float32Array(normal.array),
      indices: new Uint32Array(index.array),
    }));
    answer({ root, solids, remarks }, solids.flatMap(({ positions, indices }) => [positions.buffer, indices.buffer]));
  } catch {
    answer({ remarks });
  }
}`;

interface Events {
  answer(result: Tessellation): void;
  fail(cause: unknown): void;
}

export async function tessellate(
  source: Source,
  bytes: Uint8Array,
  files: OcctFiles | undefined,
): Promise<Tessellation> {
  const { signal } = source;
  let stop = (): void => {};
  let onAbort = (): void => {};
  try {
    return await new Promise((answer, reject) => {
      const fail = (cause: unknown): void =>
        reject(
          new ZbError('worker-failed', `${source.label}: the STEP reader could not start, or stopped.`, { cause }),
        );
      signal?.throwIfAborted();
      signal?.addEventListener('abort', (onAbort = () => reject(signal.reason)));
      const start = typeof globalThis.process?.getBuiltinModule === 'function' ? startInNode : startInBrowser;
      stop = start(source, bytes.slice(), files, { answer, fail });
    });
  } finally {
    signal?.removeEventListener('abort', onAbort);
    stop();
  }
}

function startInNode(
  source: Source,
  bytes: Uint8Array,
  files: OcctFiles | undefined,
  { answer, fail }: Events,
): () => void {
  const { getBuiltinModule } = globalThis.process;
  const pathOf = (file: string | URL): string =>
    String(file).startsWith('file:') ? getBuiltinModule('node:url').fileURLToPath(file) : String(file);
  const job = files ? { script: pathOf(files.script), wasm: pathOf(files.wasm) } : { script: installed(source) };
  const code = `const { parentPort, workerData } = process.getBuiltinModule('node:worker_threads');
    const script = process.getBuiltinModule('node:path').resolve(workerData.script);
    const start = process.getBuiltinModule('node:module').createRequire(script)(script);
    (${WORK})(start, workerData, (result, moved) => parentPort.postMessage(result, moved));`;
  const worker = new (getBuiltinModule('node:worker_threads').Worker)(code, {
    eval: true,
    execArgv: [],
    workerData: { ...job, bytes },
  });
  worker.on('message', answer).on('error', fail).on('exit', fail);
  return () => void worker.terminate();
}

function installed(source: Source): string {
  try {
    // A CommonJS bundle has no `import.meta`.
    return globalThis.process
      .getBuiltinModule('node:module')
      .createRequire(import.meta.url ?? __filename)
      .resolve('occt-import-js');
  } catch {
    source.fail('unknown-format', 'STEP', 'reading it needs the package occt-import-js. Install that');
  }
}

function startInBrowser(
  source: Source,
  bytes: Uint8Array,
  files: OcctFiles | undefined,
  { answer, fail }: Events,
): () => void {
  if (!files)
    source.fail(
      'unknown-format',
      'STEP',
      'reading it needs occt-import-js. Give the addresses of its files as the option occt',
    );
  const code = `onmessage = ({ data }) => {
    importScripts(data.script);
    (${WORK})(occtimportjs, data, (result, moved) => postMessage(result, moved)).catch(reportError);
  };`;
  const address = URL.createObjectURL(new Blob([code], { type: 'text/javascript' }));
  const worker = new Worker(address);
  worker.onmessage = ({ data }) => answer(data as Tessellation);
  worker.onerror = (event) => (event.preventDefault(), fail(event.message));
  const [script, wasm] = [files.script, files.wasm].map((file) => new URL(file, location.href).href);
  worker.postMessage({ script, wasm, bytes });
  return () => {
    worker.terminate();
    URL.revokeObjectURL(address);
  };
}
