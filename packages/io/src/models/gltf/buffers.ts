import type { GLTF } from '@gltf-transform/core';
import { printable, quotePath } from '../../quote';
import { decodeText } from '../../text';
import { pathsFor, type SideFiles } from '../side-files';
import { isLocalFault } from '../source';
import { extensionOf, type GltfFile } from './file';

/** A stretch of a buffer, as a buffer view or its compressed form states it. */
export interface Stretch {
  readonly buffer: number;
  readonly byteOffset?: number;
  readonly byteLength: number;
}

export interface MeshoptStretch extends Stretch {
  readonly count: number;
  readonly byteStride: number;
}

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

export function decodeDataUri(file: GltfFile, uri: string, place: string): Uint8Array {
  const comma = uri.indexOf(',');
  const data = uri.slice(comma + 1);
  if (!/;base64$/i.test(uri.slice(0, comma))) return unescaped(data);
  try {
    return latin1(atob(data));
  } catch {
    file.fail(place, 'its data URI is not valid base64');
  }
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
    readonly all: readonly Uint8Array[],
  ) {}

  static async load(file: GltfFile, files: SideFiles): Promise<Buffers> {
    const needed = new Set(file.list('bufferViews').map((view) => (meshoptOf(view) ?? view).buffer));
    const byUri = new Map<string | undefined, Uint8Array>();
    const all = [];
    for (const [index, { uri }] of file.list('buffers').entries()) {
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
