// Open CASCADE, through occt-import-js. It is under the LGPL, so it is never built in: it is loaded from its own files.

import { ZbError } from '@zb/geometry';
import { copyInto, runSteps } from '@zb/geometry/internal';
import { IS_NODE, onThread, ThreadFailure } from '../../threads/thread';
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

const IN_NODE = `(job, answer) => {
  const script = process.getBuiltinModule('node:path').resolve(job.script);
  return (${WORK})(process.getBuiltinModule('node:module').createRequire(script)(script), job, answer);
}`;

const IN_BROWSER = `async (job, answer) => {
  importScripts(job.script);
  return (${WORK})(occtimportjs, job, answer);
}`;

export async function tessellate(
  source: Source,
  text: Uint8Array,
  files: OcctFiles | undefined,
): Promise<Tessellation> {
  const places = IS_NODE ? pathsOf(source, files) : addressesOf(source, files);
  const bytes = await runSteps(copyInto(new Uint8Array(text.length), text), source.signal);
  try {
    return await onThread(IS_NODE ? IN_NODE : IN_BROWSER, { ...places, bytes }, [bytes.buffer], source.signal);
  } catch (error) {
    if (!(error instanceof ThreadFailure)) throw error;
    const { cause } = error;
    throw new ZbError('worker-failed', `${source.label}: the STEP reader could not start, or stopped.`, { cause });
  }
}

function pathsOf(source: Source, files: OcctFiles | undefined): Partial<OcctFiles> {
  const { fileURLToPath } = globalThis.process.getBuiltinModule('node:url');
  const pathOf = (file: string | URL): string =>
    String(file).startsWith('file:') ? fileURLToPath(file) : String(file);
  return files ? { script: pathOf(files.script), wasm: pathOf(files.wasm) } : { script: installed(source) };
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

function addressesOf(source: Source, files: OcctFiles | undefined): OcctFiles {
  if (!files)
    source.fail(
      'unknown-format',
      'STEP',
      'reading it needs occt-import-js. Give the addresses of its files as the option occt',
    );
  return { script: new URL(files.script, location.href).href, wasm: new URL(files.wasm, location.href).href };
}
