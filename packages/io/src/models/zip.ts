import { ZbError } from '@zb/geometry';
import { checkSignal } from '@zb/geometry/internal';
import * as zip from '@zb/vendor/zip';
import { quotePath } from '../quote';
import { decodePath } from '../text';
import type { Source } from './source';

/** Each takes some kilobytes of memory, for fifty bytes of the file. */
const MAX_ENTRIES = 2 ** 16;

const PIECE_BYTES = 2 ** 16;

/** Nothing is written to a disk, so no name is unsafe. */
const OPTIONS = { useWebWorkers: false, strictness: 'tolerant' } as const;

/** Names match with either slash, in any letter case and with any form of accents. */
export function entryKey(name: string): string {
  return name
    .replaceAll('\\', '/')
    .replace(/^\.?\/+/, '')
    .normalize()
    .toLowerCase();
}

/** A ZIP archive. All that is taken from it counts towards the limits, and no entry may outgrow the size that it states. */
export class ZipArchive {
  private unpacked = 0;

  private constructor(
    private readonly source: Source,
    private readonly entries: ReadonlyMap<string, zip.FileEntry>,
    private readonly keyOf: (name: string) => string,
  ) {}

  /** Names that have one key are the same. */
  static async open(source: Source, keyOf = entryKey): Promise<ZipArchive> {
    const { bytes } = source;
    if (bytes[0] !== 0x50 || bytes[1] !== 0x4b) source.fail('malformed-file', 'byte 0', 'this is not a ZIP archive');
    const entries = new Map<string, zip.FileEntry>();
    let count = 0;
    try {
      for await (const entry of new zip.ZipReader(new zip.Uint8ArrayReader(bytes), OPTIONS).getEntriesGenerator()) {
        if (++count > MAX_ENTRIES) source.fail('limit-exceeded', 'directory', `it has over ${MAX_ENTRIES} entries`);
        if (!entry.directory) entries.set(keyOf(entry.filename), entry);
        await checkSignal(source.signal);
      }
    } catch (cause) {
      throw explained(source, 'directory', cause);
    }
    return new ZipArchive(source, entries, keyOf);
  }

  /** Of its files, as they are written. */
  get names(): string[] {
    return [...this.entries.values()].map(({ filename }) => filename);
  }

  /** How a text file in the archive's own code page would name the entry. */
  spellingOf(name: string): string {
    const entry = this.entries.get(this.keyOf(name));
    return entry ? decodePath(entry.rawFilename) : name;
  }

  has(name: string): boolean {
    return this.entries.has(this.keyOf(name));
  }

  /** What the entry states that it unpacks to. */
  sizeOf(name: string): number | undefined {
    return this.entries.get(this.keyOf(name))?.uncompressedSize;
  }

  /** Hands over an entry piece by piece. What `take` throws is passed on. */
  async stream(name: string, take: (piece: Uint8Array) => void): Promise<void> {
    const { source } = this;
    const place = quotePath(name);
    const entry = this.entries.get(this.keyOf(name)) ?? source.fail('malformed-file', place, 'the archive lacks it');
    const size = entry.uncompressedSize;
    source.limitUnpacked(source.bytes.length, (this.unpacked += size), place);

    let seen = 0;
    let stopped: { reason: unknown } | undefined;
    const write = async (piece: Uint8Array): Promise<void> => {
      try {
        if ((seen += piece.length) > size) throw wrongSize(source, place, size);
        for (let at = 0; at < piece.length; at += PIECE_BYTES) {
          take(piece.subarray(at, at + PIECE_BYTES));
          await checkSignal(source.signal);
        }
      } catch (reason) {
        stopped = { reason };
        throw reason;
      }
    };
    try {
      await entry.getData(new WritableStream({ write }));
    } catch (cause) {
      throw stopped ? stopped.reason : explained(source, place, cause, size);
    }
    if (seen < size) throw wrongSize(source, place, size);
  }

  async read(name: string): Promise<Uint8Array> {
    let bytes: Uint8Array | undefined;
    let length = 0;
    await this.stream(name, (piece) => {
      (bytes ??= new Uint8Array(this.sizeOf(name) ?? 0)).set(piece, length);
      length += piece.length;
    });
    return bytes ?? new Uint8Array();
  }
}

function wrongSize({ label }: Source, place: string, size: number): ZbError {
  return new ZbError('malformed-file', `${label}, ${place}: it does not unpack to the ${size} bytes that it states.`);
}

function explained(source: Source, place: string, cause: unknown, size = 0): ZbError {
  if (cause instanceof ZbError) return cause;
  switch (cause instanceof Error && cause.message) {
    case zip.ERR_EOCDR_NOT_FOUND:
      return source.truncated(`byte ${source.bytes.length}`, 'the archive has no directory');
    case zip.ERR_ENCRYPTED:
    case zip.ERR_UNSUPPORTED_COMPRESSION:
      return source.fail('malformed-file', place, 'it is encrypted, or compressed with something other than Deflate');
    case zip.ERR_INVALID_UNCOMPRESSED_SIZE:
      return wrongSize(source, place, size);
    default:
      return new ZbError('malformed-file', `${source.label}, ${place}: the archive is damaged.`, { cause });
  }
}
