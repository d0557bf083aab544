// The ZIP container, after PKWARE's APPNOTE. fflate inflates; the directory is read here, so that an entry can be
// streamed, and stopped as soon as it outgrows the size that it states.

import { Inflate } from 'fflate';
import { ZbError } from '@zb/geometry';
import { runStepsSync, type Steps } from '@zb/geometry/internal';
import { quotePath } from '../../quote';
import type { Source } from '../source';

enum Signature {
  Entry = 0x02014b50,
  End = 0x06054b50,
  Zip64Locator = 0x07064b50,
}

enum Method {
  Stored = 0,
  Deflate = 8,
}

const END_SIZE = 22;
const LOCATOR_SIZE = 20;
/** In a 32-bit field, it says that the value is in a ZIP64 one. */
const ELSEWHERE = 0xffffffff;
/** Deflate expands at most about a thousandfold, so a piece of this size gives at most 16 MiB. */
const PIECE_SIZE = 16384;

interface Entry {
  readonly encrypted: boolean;
  readonly method: Method;
  readonly size: number;
  readonly packedSize: number;
  readonly headerAt: number;
}

/** Names in a package are URIs from its root, in any letter case. */
export function partKey(name: string): string {
  const bare = name.replaceAll('\\', '/').replace(/^\.?\/+/, '');
  try {
    return decodeURIComponent(bare).normalize().toLowerCase();
  } catch {
    return bare.toLowerCase();
  }
}

export class Archive {
  private readonly entries = new Map<string, Entry>();
  private readonly view: DataView;
  private unpacked = 0;

  constructor(private readonly source: Source) {
    const { bytes } = source;
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    if (bytes[0] !== 0x50 || bytes[1] !== 0x4b) source.fail('malformed-file', 'byte 0', 'a 3MF must be a ZIP archive');
    this.guard('directory', () => this.readDirectory());
  }

  get names(): string[] {
    return [...this.entries.keys()];
  }

  has(name: string): boolean {
    return this.entries.has(partKey(name));
  }

  /** Hands over an entry piece by piece. */
  *stream(name: string, take: (piece: Uint8Array) => void): Steps {
    const { source, view } = this;
    const place = quotePath(name);
    const entry = this.entries.get(partKey(name)) ?? source.fail('malformed-file', place, 'the archive lacks it');
    const { method, size, packedSize, headerAt } = entry;
    if (entry.encrypted || (method !== Method.Stored && method !== Method.Deflate)) {
      source.fail('malformed-file', place, 'it is encrypted, or compressed with something other than Deflate');
    }
    source.limitUnpacked(source.bytes.length, (this.unpacked += size), place);

    let seen = 0;
    const count = (piece: Uint8Array): void => {
      seen += piece.length;
      if (seen > size) source.fail('malformed-file', place, `it unpacks to more than the ${size} bytes that it states`);
      take(piece);
    };
    const gap = this.guard(place, () => view.getUint16(headerAt + 26, true) + view.getUint16(headerAt + 28, true));
    const start = headerAt + 30 + gap;
    const packed = source.bytes.subarray(start, start + packedSize);
    const inflate = method === Method.Deflate ? new Inflate(count) : undefined;
    for (let at = 0; at < packed.length; at += PIECE_SIZE) {
      const piece = packed.subarray(at, at + PIECE_SIZE);
      this.guard(place, () => (inflate ? inflate.push(piece, at + PIECE_SIZE >= packed.length) : count(piece)));
      yield;
    }
    if (seen < size) source.fail('malformed-file', place, `it unpacks to ${seen} of the ${size} bytes that it states`);
  }

  read(name: string): Uint8Array {
    const pieces: Uint8Array[] = [];
    runStepsSync(this.stream(name, (piece) => pieces.push(piece)));
    const bytes = new Uint8Array(pieces.reduce((sum, { length }) => sum + length, 0));
    pieces.reduce((at, piece) => (bytes.set(piece, at), at + piece.length), 0);
    return bytes;
  }

  private readDirectory(): void {
    const { source, view } = this;
    const u16 = (at: number): number => view.getUint16(at, true);
    const u32 = (at: number): number => view.getUint32(at, true);
    const u64 = (at: number): number => Number(view.getBigUint64(at, true));

    let end = view.byteLength - END_SIZE;
    while (end >= 0 && u32(end) !== Signature.End) end--;
    if (end < 0) source.truncated(`byte ${view.byteLength}`, 'the archive has no directory');
    const isZip64 = end >= LOCATOR_SIZE && u32(end - LOCATOR_SIZE) === Signature.Zip64Locator;

    for (let at = isZip64 ? u64(u64(end - LOCATOR_SIZE + 8) + 48) : u32(end + 16); u32(at) === Signature.Entry;) {
      const extrasAt = at + 46 + u16(at + 28);
      const extrasEnd = extrasAt + u16(at + 30);
      let extra = extrasAt;
      while (extra + 4 <= extrasEnd && u16(extra) !== 1) extra += 4 + u16(extra + 2);
      // The ZIP64 field holds, in this order, just those that did not fit.
      const [size, packedSize, headerAt] = [u32(at + 24), u32(at + 20), u32(at + 42)].map((value) =>
        value === ELSEWHERE ? u64((extra += 8) - 4) : value,
      );
      const name = new TextDecoder().decode(source.bytes.slice(at + 46, extrasAt));
      this.entries.set(partKey(name), {
        encrypted: (u16(at + 8) & 1) === 1,
        method: u16(at + 10),
        size,
        packedSize,
        headerAt,
      });
      at = extrasEnd + u16(at + 32);
    }
  }

  private guard<Result>(place: string, run: () => Result): Result {
    try {
      return run();
    } catch (cause) {
      if (cause instanceof ZbError) throw cause;
      throw new ZbError('malformed-file', `${this.source.label}, ${place}: the archive is damaged.`, { cause });
    }
  }
}
