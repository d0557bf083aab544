import type { GLTF } from '@gltf-transform/core';
import { ZbError } from '@zb/geometry';
import { isFiniteList, runSteps, type Steps } from '@zb/geometry/internal';
import { parseJson } from '../../json';
import { printable } from '../../quote';
import { asUtf8, decodeText } from '../../text';
import { refuseImpostor } from '../impostors';
import type { Source } from '../source';

const HEADER_SIZE = 12;
const CHUNK_HEADER_SIZE = 8;
const GLB_MAGIC = 0x46546c67;
const JSON_CHUNK = 0x4e4f534a;
const BINARY_CHUNK = 0x004e4942;

type Lists = Required<Omit<GLTF.IGLTF, 'asset' | 'scene' | 'extras' | 'extensions' | `extensions${string}`>>;

/** A glTF file's JSON, and checked ways into it: nothing in it is known to have the type that it should. */
export class GltfFile {
  private readonly checked = new Set<keyof Lists>();

  private constructor(
    readonly source: Source,
    readonly json: GLTF.IGLTF,
    /** The binary chunk of a GLB. */
    readonly binary: Uint8Array | undefined,
  ) {}

  static async read(source: Source): Promise<GltfFile> {
    const { bytes } = source;
    const isBinary = bytes.length >= 4 && viewOf(bytes).getUint32(0, true) === GLB_MAGIC;
    if (!isBinary) refuseImpostor(source);
    const chunks = isBinary ? readChunks(source) : new Map([[JSON_CHUNK, bytes]]);
    const text = chunks.get(JSON_CHUNK) ?? source.fail('malformed-file', 'header', 'there is no JSON chunk');
    return new GltfFile(source, await runSteps(parse(source, text), source.signal), chunks.get(BINARY_CHUNK));
  }

  list<Name extends keyof Lists>(name: Name): Lists[Name] {
    const items: unknown = this.json[name] ?? [];
    if (!this.checked.has(name) && !(Array.isArray(items) && items.every(isObject)))
      this.fail(name, 'it must be a list of objects');
    this.checked.add(name);
    return items as Lists[Name];
  }

  /** The item that `place` refers to. */
  item<Name extends keyof Lists>(name: Name, index: number | undefined, place: string): Lists[Name][number] {
    const item = Number.isInteger(index) ? this.json[name]?.[index as number] : undefined;
    if (isObject(item)) return item;
    this.fail(place, `it refers to ${name}[${isObject(index) ? '…' : index}], which the file does not have`);
  }

  number(value: unknown, fallback: number, place: string): number {
    return this.numbers([value ?? fallback], [fallback], place)[0];
  }

  /** As many finite numbers as `fallback` has. */
  numbers<List extends readonly number[]>(value: unknown, fallback: List, place: string): List {
    const list = value ?? fallback;
    if (Array.isArray(list) && isFiniteList(list, fallback.length)) return list as unknown as List;
    const expected = fallback.length === 1 ? 'a finite number' : `${fallback.length} finite numbers`;
    this.fail(place, `expected ${expected}, but found ${JSON.stringify(list).slice(0, 60)}`);
  }

  /** A count, length or offset. */
  size(value: unknown, place: string): number {
    if (Number.isSafeInteger(value) && (value as number) >= 0) return value as number;
    this.fail(place, `expected a whole number, 0 or more, but found ${String(JSON.stringify(value)).slice(0, 60)}`);
  }

  /** Runs code that trusts the JSON's shape, and puts its failure down to the file. */
  async guard<Result>(place: string, run: () => Result | Promise<Result>): Promise<Result> {
    try {
      return await run();
    } catch (cause) {
      if (cause instanceof ZbError) throw cause;
      const problem = `the data is damaged, or is not as glTF lays it out (${(cause as Error).message ?? cause})`;
      throw new ZbError('malformed-file', `${this.source.label}, ${place}: ${printable(problem)}.`, { cause });
    }
  }

  /** `guard`, for steps. */
  run<Result>(place: string, steps: Steps<Result>): Promise<Result> {
    return this.guard(place, () => runSteps(steps, this.source.signal));
  }

  fail(place: string, problem: string): never {
    this.source.fail('malformed-file', printable(place), printable(problem));
  }
}

function* parse(source: Source, chunk: Uint8Array): Steps<GLTF.IGLTF> {
  let bytes = yield* asUtf8(chunk);
  // Some exporters pad the chunk with zeros.
  for (let i = 0; i < 3 && bytes.at(-1) === 0; i++) bytes = bytes.subarray(0, -1);
  let json: Partial<GLTF.IGLTF> | null;
  try {
    json = (yield* parseJson(bytes)) as typeof json;
  } catch (error) {
    const [start, end] = [bytes.subarray(0, 1024), bytes.subarray(-1024)].map(decodeText);
    if (/^\s*\{/.test(start) && !end.trimEnd().endsWith('}')) source.truncated('JSON', 'it is not closed');
    source.fail('malformed-file', 'JSON', printable((error as Error).message));
  }
  if (json?.asset?.version === undefined)
    source.fail('malformed-file', 'JSON', 'there is no asset.version, so this is not glTF');
  checkVersion(source, parseInt(json.asset.version));
  return json as GLTF.IGLTF;
}

export function extensionOf<Extension>(owner: GLTF.IProperty | undefined, name: string): Extension | undefined {
  return (owner?.extensions?.[name] ?? undefined) as Extension | undefined;
}

export function nameOf(owner: { name?: unknown }): string | undefined {
  return typeof owner.name === 'string' && owner.name !== '' ? owner.name : undefined;
}

function isObject(value: unknown): value is object {
  return typeof value === 'object' && value !== null;
}

function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

function checkVersion(source: Source, version: number): void {
  if (version !== 2) source.fail('unknown-format', 'header', `this is glTF ${version}. Convert it to glTF 2`);
}

/** The first chunk of each type. */
function readChunks(source: Source): Map<number, Uint8Array> {
  const { bytes } = source;
  if (bytes.length < HEADER_SIZE) source.truncated(`byte ${bytes.length}`, 'the header is incomplete');
  const view = viewOf(bytes);
  checkVersion(source, view.getUint32(4, true));
  const length = view.getUint32(8, true);
  if (length > bytes.length) source.truncated(`byte ${bytes.length}`, `the header counts ${length} bytes`);

  const chunks = new Map<number, Uint8Array>();
  for (let at = HEADER_SIZE; at + CHUNK_HEADER_SIZE <= length;) {
    const start = at + CHUNK_HEADER_SIZE;
    const [size, type] = [view.getUint32(at, true), view.getUint32(at + 4, true)];
    if (start + size > bytes.length) source.truncated(`byte ${at}`, `a chunk counts ${size} bytes`);
    if (!chunks.has(type)) chunks.set(type, bytes.subarray(start, start + size));
    at = start + size;
  }
  return chunks;
}
