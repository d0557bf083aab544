// `JSON.parse` cannot be stopped, so a long text is cut between its values and given to it in pieces.

import { ZbError } from '@zb/geometry';
import type { Steps } from '@zb/geometry/internal';
import type { Source } from './models/source';
import { printable } from './quote';
import { asUtf8, decodeText } from './text';

/** So many bytes take some milliseconds. */
const PIECE = 2 ** 20;
/** What is long and lies deeper than this is parsed at once, since each level looks at its first piece again. */
const DEEPEST = 32;

const [QUOTE, COMMA, COLON, BACKSLASH] = [0x22, 0x2c, 0x3a, 0x5c];
const [OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [0x5b, 0x5d, 0x7b, 0x7d];

/** As UTF-8. */
export function* textBytesOf(source: Source): Steps<Uint8Array> {
  const bytes = yield* asUtf8(source.bytes);
  return bytes.includes(0) ? source.fail('malformed-file', 'byte 0', 'this is no text. Save it as UTF-8') : bytes;
}

export function* jsonOf(source: Source): Steps<unknown> {
  const bytes = yield* textBytesOf(source);
  try {
    return yield* parseJson(bytes);
  } catch (cause) {
    const reason = printable((cause as Error).message);
    throw new ZbError('malformed-file', `${source.label} is not valid JSON: ${reason}.`, { cause });
  }
}

/** Of UTF-8. It throws a `SyntaxError`, as `JSON.parse` does. */
export function* parseJson(bytes: Uint8Array, piece = PIECE): Steps<unknown> {
  if (bytes.length <= 8 * piece) return JSON.parse(decodeText(bytes));
  const parser = new PieceParser(bytes, piece);
  const value = yield* parser.value(0);
  if (parser.next() !== undefined) parser.fail();
  return value;
}

class PieceParser {
  private at: number;

  constructor(
    private readonly bytes: Uint8Array,
    private readonly piece: number,
  ) {
    this.at = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? 3 : 0;
  }

  *value(depth: number): Steps<unknown> {
    const first = this.next();
    if (first === QUOTE) return yield* this.string();
    if ((first === OPEN_LIST || first === OPEN_OBJECT) && depth < DEEPEST) return yield* this.container(first, depth);
    const end = depth > 0 ? this.lastBreak(Infinity, true) : undefined;
    const values = this.parse(OPEN_LIST, end ?? this.bytes.length) as unknown[];
    return values.length === 1 ? values[0] : this.fail();
  }

  /** Passes over white space, and gives the byte after it. */
  next(): number | undefined {
    const { bytes } = this;
    for (let byte; (byte = bytes[this.at]) === 0x20 || byte === 0x0a || byte === 0x0d || byte === 0x09;) this.at++;
    return bytes[this.at];
  }

  fail(end = this.at): never {
    throw new SyntaxError(
      `it is not valid JSON, ${end > this.at ? `between bytes ${this.at} and ${end}` : `at byte ${end}`}`,
    );
  }

  private *container(open: number, depth: number): Steps<unknown> {
    const list: unknown[] = [];
    const close = open === OPEN_LIST ? CLOSE_LIST : CLOSE_OBJECT;
    this.at++;
    for (let isFirst = true; !(isFirst && this.next() === close); isFirst = false, this.at++, yield) {
      const end = this.lastBreak(this.at + this.piece);
      if (end !== undefined) {
        const some = this.parse(open, end) as object;
        for (const item of Array.isArray(some) ? some : Object.entries(some)) list.push(item);
      } else if (open === OPEN_LIST) list.push(yield* this.value(depth + 1));
      else {
        const key = this.next() === QUOTE ? yield* this.string() : this.fail();
        if (this.next() !== COLON) this.fail();
        this.at++;
        list.push([key, yield* this.value(depth + 1)]);
      }
      if (this.next() === close) break;
      if (this.next() !== COMMA) this.fail();
    }
    this.at++;
    return open === OPEN_LIST ? list : Object.fromEntries(list as [string, unknown][]);
  }

  private *string(): Steps<string> {
    const { bytes } = this;
    let text = '';
    for (this.at++; bytes[this.at] !== QUOTE; yield) {
      const end = this.at < bytes.length ? stringBreak(bytes, this.at, this.at + this.piece) : this.fail();
      text += this.parse(QUOTE, end) as string;
    }
    this.at++;
    return text;
  }

  /** The end of the container that reading stands in, or else its last comma before `limit`, or its first. */
  private lastBreak(limit: number, takesFirst = false): number | undefined {
    const { bytes } = this;
    let comma: number | undefined;
    for (let at = this.at, end = Math.min(limit, bytes.length), depth = 0; at < end; at++) {
      const byte = bytes[at];
      if (byte === QUOTE) {
        for (at++; at < end && bytes[at] !== QUOTE; at++) if (bytes[at] === BACKSLASH) at++;
      } else if (byte === OPEN_LIST || byte === OPEN_OBJECT) depth++;
      else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) {
        if (depth-- === 0) return at;
      } else if (byte === COMMA && depth === 0) {
        if (takesFirst) return at;
        comma = at;
      }
    }
    return comma;
  }

  /** Takes the bytes as far as `end`, as the contents of a list, an object or a string. */
  private parse(open: number, end: number): unknown {
    if (open !== QUOTE && (this.next(), this.at >= end)) this.fail();
    const text = new Uint8Array(end - this.at + 2);
    text.set(this.bytes.subarray(this.at, end), 1);
    text[0] = open;
    text[text.length - 1] = open === OPEN_LIST ? CLOSE_LIST : open === OPEN_OBJECT ? CLOSE_OBJECT : QUOTE;
    try {
      const value: unknown = JSON.parse(decodeText(text));
      this.at = end;
      return value;
    } catch {
      this.fail(end);
    }
  }
}

/** The end of the string, or else the first place from `limit` that is within no escape or character. */
function stringBreak(bytes: Uint8Array, start: number, limit: number): number {
  let at = start;
  while (at < bytes.length && bytes[at] !== QUOTE && (at < limit || (at < limit + 4 && bytes[at] >> 6 === 2))) {
    at += bytes[at] !== BACKSLASH ? 1 : bytes[at + 1] === 0x75 ? 6 : 2;
  }
  return Math.min(at, bytes.length);
}
