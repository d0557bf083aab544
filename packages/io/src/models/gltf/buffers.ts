import type { GLTF } from '@gltf-transform/core';
import { checkSignal, eachInSteps, runSteps, type Steps } from '@zb/geometry/internal';
import { printable, quotePath } from '../../quote';
import { decodeText } from '../../text';
import { pathsFor, type SideFiles } from '../side-files';
import { isLocalFault } from '../source';
import { extensionOf, type GltfFile } from './file';

const URI_PIECE = 2 ** 20;

/** A stretch of a buffer, as a buffer view or its compressed form states it. */
export interface Stretch {
  readonly buffer: number;
  readonly byteOffset?: number;
  readonly byteLength: number;
}

export interface MeshoptStretch extends Stretch {
  readonly count: number;
  readonly byteStride: number;
  readonly mode: string;
  readonly filter?: string;
}

/** The two extensions are laid out alike, and one decoder reads both. */
export function meshoptOf(view: GLTF.IBufferView): MeshoptStretch | undefined {
  return extensionOf(view, 'KHR_meshopt_compression') ?? extensionOf(view, 'EXT_meshopt_compression');
}

export function isDataUri(uri: string): boolean {
  return /^data:/i.test(uri);
}

/** A URI should be percent-encoded, but exporters also write a file's name as it is. */
export function pathsOfUri(uri: string): string[] {
  const decoded = uri.replace(/(%[\da-f]{2})+/gi, (escapes) => decodeText(unescaped(escapes)));
  return [...new Set([...pathsFor(decoded), ...pathsFor(uri)])];
}

export function decodeDataUri(file: GltfFile, uri: string, place: string): Promise<Uint8Array> {
  return runSteps(decodeInPieces(file, uri, place), file.source.signal);
}

function* decodeInPieces(file: GltfFile, uri: string, place: string): Steps<Uint8Array> {
  const comma = uri.indexOf(',');
  const isBase64 = /;base64$/i.test(uri.slice(0, comma));
  const bytes = new Uint8Array(Math.ceil((uri.length - comma) * (isBase64 ? 0.75 : 1)));
  let [length, held] = [0, ''];
  for (let at = comma + 1; at < uri.length; yield) {
    let text = held + uri.slice(at, (at += URI_PIECE));
    if (isBase64) text = text.replace(/[\t\n\f\r ]+/g, '');
    // What starts a group or an escape waits for its end.
    const open = isBase64 ? text.length % 4 : (/%.?$/.exec(text.slice(-2))?.[0].length ?? 0);
    const end = text.length - (at < uri.length ? open : 0);
    [text, held] = [text.slice(0, end), text.slice(end)];
    try {
      const piece = isBase64 ? latin1(atob(text)) : unescaped(text);
      bytes.set(piece, length);
      length += piece.length;
    } catch {
      file.fail(place, 'its data URI is not valid base64');
    }
  }
  return bytes.subarray(0, length);
}

function unescaped(text: string): Uint8Array {
  return latin1(text.replace(/%([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16))));
}

function latin1(text: string): Uint8Array {
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

/** The bytes of a file's buffers. */
export class Buffers {
  private constructor(
    private readonly file: GltfFile,
    /** Empty for one that no view needs, such as meshopt's fallback. */
    private readonly all: readonly Uint8Array[],
  ) {}

  static async load(file: GltfFile, files: SideFiles): Promise<Buffers> {
    const needed = new Set<number>();
    const listing = eachInSteps(file.list('bufferViews'), (view) => needed.add((meshoptOf(view) ?? view).buffer));
    await runSteps(listing, file.source.signal);
    const byUri = new Map<string | undefined, Uint8Array>();
    const all = [];
    for (const [index, { uri }] of file.list('buffers').entries()) {
      await checkSignal(file.source.signal);
      const place = `buffers[${index}]`;
      if (uri !== undefined && typeof uri !== 'string') file.fail(place, 'its uri must be text');
      if (needed.has(index) && !byUri.has(uri)) byUri.set(uri, await readBuffer(file, files, uri, place));
      else if (uri !== undefined && !isDataUri(uri)) await files.note(pathsOfUri(uri));
      all.push(byUri.get(uri) ?? new Uint8Array());
    }
    return new Buffers(file, all);
  }

  /** Of all of them together. */
  get size(): number {
    return [...new Set(this.all)].reduce((sum, { length }) => sum + length, 0);
  }

  bytesOf({ buffer, byteOffset = 0, byteLength }: Stretch, place: string): Uint8Array {
    const { file } = this;
    const stated = file.item('buffers', buffer, place).byteLength;
    const bytes = this.all[buffer];
    const end = file.size(byteOffset, `${place}.byteOffset`) + file.size(byteLength, `${place}.byteLength`);
    if (end <= bytes.length) return bytes.subarray(byteOffset, end);
    const problem = `it ends at byte ${end}, but buffers[${buffer}] has ${bytes.length}`;
    return end <= stated ? file.source.truncated(place, problem) : file.fail(place, problem);
  }
}

async function readBuffer(
  file: GltfFile,
  files: SideFiles,
  uri: string | undefined,
  place: string,
): Promise<Uint8Array> {
  if (uri === undefined) return file.binary ?? file.fail(place, 'it has no uri, and the file has no binary chunk');
  if (isDataUri(uri)) return decodeDataUri(file, uri, place);
  try {
    return (await files.read(pathsOfUri(uri))).bytes;
  } catch (error) {
    if (!isLocalFault(error)) throw error;
    const reason = printable(error.message);
    file.source.fail('file-access', place, `cannot read ${quotePath(uri)}, because ${reason}`);
  }
}
