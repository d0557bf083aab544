import type { Limits } from '@zb/geometry';
import { runStepsSync, type Steps } from '@zb/geometry/internal';
import { quote } from '../quote';
import { asUtf8, decodePath, decodeText } from '../text';
import { Bit, Byte } from './byte';
import type { TripleList } from './lists';
import type { Source } from './source';

/** A reader of text that states no counts checks its limits and its signal after so many bytes. */
export const STEP_BYTES = 2 ** 18;

/** Longer words are cut, so that a file of garbage makes no huge string. */
const LONGEST_TEXT = 1024;
/** With more digits or a larger exponent than this, a number is left to `Number`. */
const FAST_RANGE = 40;
const POWERS_OF_TEN = Float64Array.from({ length: FAST_RANGE + 1 }, (_, power) => Number(`1e${power}`));

const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?(?=$|#)/i;
/** As C libraries print them, Microsoft's "1.#QNAN" and "-1.#IND00" included. */
export const NOT_FINITE = /^[+-]?(nan(\(\w*\)|q)?|inf(inity)?|1\.#[a-z]+\d*(e[+-]?\d+)?)$/i;
const UNFINISHED_NUMBER = /^[+-]?[\d.]*(e[+-]?)?$/i;

/** A file's code page is unknown, so names that read alike may differ. */
export interface Name {
  readonly text: string;
  /** A character for each byte, to match it by. */
  readonly key: string;
}

/** The end of the file reads as the end of a line. */
function byteAt(bytes: Uint8Array, at: number): number {
  return at < bytes.length ? bytes[at] : Byte.LineFeed;
}

function isWhitespace(byte: number): boolean {
  return byte === Byte.Space || (byte <= Byte.Return && byte >= Byte.Tab);
}

function lineBreaksBefore(bytes: Uint8Array, end: number): number {
  const words = new DataView(bytes.buffer, bytes.byteOffset);
  let count = 0;
  for (let start = 0; start < end; start += 4) {
    // This is one step however long the file, so four bytes are passed over at once if none is a control character.
    const word = start + 4 <= end ? words.getInt32(start) : 0;
    if (((word - 0x0e0e0e0e) & ~word & 0x80808080) === 0) continue;
    for (let at = start; at < start + 4 && at < end; at++)
      if (bytes[at] === Byte.LineFeed || (bytes[at] === Byte.Return && bytes[at + 1] !== Byte.LineFeed)) count++;
  }
  return count;
}

export function endsWord(byte: number): boolean {
  return isWhitespace(byte) || byte === Byte.Hash || byte === Byte.Backslash;
}

/** Reads words and numbers straight from a text file's bytes. Lines end in LF, CRLF or CR; `#` starts a comment. */
export class TextScanner {
  readonly bytes: Uint8Array;
  /** The offset of the next byte. */
  at = 0;
  /** What `scanNumbers` read last. */
  private readonly numbers = new Float64Array(3);
  /** Called at each `#` that `seekWord` comes to. */
  onComment?: () => void;

  private constructor(
    readonly source: Source,
    bytes: Uint8Array,
    private readonly continuesLines = false,
  ) {
    // Files are padded to a block's size with these.
    let end = bytes.length;
    while (bytes[end - 1] === 0 || bytes[end - 1] === Byte.DosEndOfFile) end--;
    this.bytes = bytes.subarray(0, end);
    const hasByteOrderMark = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf;
    if (hasByteOrderMark) this.at = 3;
  }

  /** With `continuesLines`, a backslash at the end of a line joins the next one to it. */
  static *open(source: Source, { continuesLines = false } = {}): Steps<TextScanner> {
    return new TextScanner(source, yield* asUtf8(source.bytes), continuesLines);
  }

  /** Of no more than it takes to tell the file's format. */
  static ofStart(source: Source): TextScanner {
    return new TextScanner(source, runStepsSync(asUtf8(source.bytes.subarray(0, STEP_BYTES))));
  }

  get atEnd(): boolean {
    return this.at >= this.bytes.length;
  }

  peek(): number {
    return byteAt(this.bytes, this.at);
  }

  /** Moves to the next word on this line, if there is one. */
  hasWord(): boolean {
    const { bytes } = this;
    for (let at = this.at; ; at++) {
      const byte = byteAt(bytes, at);
      if (byte === Byte.Space || byte === Byte.Tab) continue;
      this.at = at;
      if (byte !== Byte.Backslash) return byte !== Byte.LineFeed && byte !== Byte.Return && byte !== Byte.Hash;
      const next = this.continuation(at);
      if (next === undefined) return true;
      at = next - 1;
    }
  }

  /** Moves to the next word, on this line or a later one, if one starts before `end`. */
  seekWord(end = this.bytes.length): boolean {
    const { bytes } = this;
    for (; this.at < end; this.at++) {
      const byte = bytes[this.at];
      if (byte === Byte.Hash) {
        this.onComment?.();
        this.skipLine();
      } else if (!isWhitespace(byte)) return true;
    }
    this.at = Math.min(this.at, bytes.length);
    return false;
  }

  /** Stops before the line break. */
  skipLine(): void {
    const { bytes } = this;
    let { at } = this;
    while (at < bytes.length && bytes[at] !== Byte.LineFeed && bytes[at] !== Byte.Return) at++;
    this.at = at;
  }

  /** Moves to the next whitespace or continuation. */
  skipWord(): void {
    const { bytes } = this;
    let at = this.at + 1;
    for (; at < bytes.length; at++) {
      const byte = bytes[at];
      if (isWhitespace(byte) || (byte === Byte.Backslash && this.continuation(at) !== undefined)) break;
    }
    this.at = at;
  }

  /** Unlike `skipLine`, this follows continuations. */
  skipWords(): void {
    while (this.hasWord()) this.skipWord();
  }

  /** Steps over the word here if it is `keyword`, which is given in lower case, in any letter case. */
  accept(keyword: string): boolean {
    const { bytes, at } = this;
    for (let i = 0; i < keyword.length; i++) {
      if ((byteAt(bytes, at + i) | Bit.LowerCase) !== (keyword.charCodeAt(i) | Bit.LowerCase)) return false;
    }
    if (!endsWord(byteAt(bytes, at + keyword.length))) return false;
    this.at += keyword.length;
    return true;
  }

  /** Steps over the word here if it is one byte long. */
  acceptLetter(): boolean {
    if (!endsWord(byteAt(this.bytes, this.at + 1))) return false;
    this.at++;
    return true;
  }

  /** The next word on this line, or '' if there is none. */
  word(): string {
    return this.hasWord() ? this.takeText() : '';
  }

  /** The rest of the line, with single spaces. Names such as "Box #2" are common, so only a lone `#` ends it. */
  name(): Name {
    const bytes: number[] = [];
    while (bytes.length < LONGEST_TEXT && (this.hasWord() || this.peek() === Byte.Hash)) {
      const word = this.takeBytes();
      if (word.length === 1 && word[0] === Byte.Hash) break;
      if (bytes.length > 0) bytes.push(Byte.Space);
      bytes.push(...word);
    }
    this.skipLine();
    return { text: decodeText(Uint8Array.from(bytes)), key: String.fromCharCode(...bytes) };
  }

  /** The rest of the line as it is written, since a path may hold any character. */
  rest(): string {
    this.hasWord();
    const start = this.at;
    this.skipLine();
    return decodePath(this.bytes.subarray(start, Math.min(this.at, start + LONGEST_TEXT))).trim();
  }

  /** The next number on this line, to within a few units in the last place of a float64. It may not be finite. */
  number(): number {
    this.scanNumbers(1);
    return this.numbers[0];
  }

  /** Appends the next three numbers. */
  triple(list: TripleList): void {
    const { numbers } = this;
    this.scanNumbers(3);
    list.push(numbers[0], numbers[1], numbers[2]);
  }

  /** A whole number, 0 or more. */
  count(what: string): number {
    if (!this.hasWord()) this.expected(what);
    const start = this.at;
    let value = 0;
    for (let byte = this.peek(); byte >= Byte.Zero && byte <= Byte.Nine; byte = byteAt(this.bytes, ++this.at)) {
      value = value * 10 + (byte - Byte.Zero);
    }
    if (this.at === start || !endsWord(this.peek())) this.expected(what, start);
    return value;
  }

  /** Fails on the word at `at`. A file that ends where the word should be is reported as truncated. */
  expected(what: string, at = this.at): never {
    this.at = at;
    const found = this.word();
    if (this.atEnd && UNFINISHED_NUMBER.test(found) && !DECIMAL.test(found)) this.truncated(`expected ${what}`);
    const remedy = /^[+-]?\d+,\d+(e[+-]?\d+)?$/i.test(found) ? '. Export with decimal points, not commas' : '';
    this.fail(`expected ${what}, but found ${found ? quote(found) : 'the end of the line'}${remedy}`);
  }

  fail(problem: string, at = this.at): never {
    this.source.fail('malformed-file', this.place(at), problem);
  }

  truncated(problem: string): never {
    this.source.truncated(this.place(Math.min(this.at, this.bytes.length - 1)), problem);
  }

  limit(name: keyof Limits, amount: number): void {
    if (amount > this.source.limits[name]) this.source.limit(name, amount, this.place());
  }

  warn(problem: string, topic?: string): void {
    this.source.warn(() => this.place(), problem, topic);
  }

  /** Lines are counted only when a message needs one. */
  place(offset = this.at): string {
    return `line ${1 + lineBreaksBefore(this.bytes, offset)}`;
  }

  /** One loop with no calls on its usual path, because most of a file's bytes pass through it. */
  private scanNumbers(count: number): void {
    const { bytes, numbers } = this;
    const end = bytes.length;
    let { at } = this;
    for (let i = 0; i < count; i++) {
      let byte = at < end ? bytes[at] : Byte.LineFeed;
      while (byte === Byte.Space || byte === Byte.Tab) byte = ++at < end ? bytes[at] : Byte.LineFeed;
      const start = at;
      const sign = byte === Byte.Minus ? -1 : 1;
      if (byte === Byte.Minus) byte = ++at < end ? bytes[at] : Byte.LineFeed;

      const firstDigit = at;
      let mantissa = 0;
      let point = -1;
      for (; ; byte = ++at < end ? bytes[at] : Byte.LineFeed) {
        if (byte >= Byte.Zero && byte <= Byte.Nine) mantissa = mantissa * 10 + (byte - Byte.Zero);
        else if (byte === Byte.Dot && point < 0) point = at;
        else break;
      }
      let digits = at - firstDigit - (point < 0 ? 0 : 1);
      let exponent = point < 0 ? 0 : point + 1 - at;

      if ((byte | Bit.LowerCase) === Byte.LowerE) {
        byte = byteAt(bytes, ++at);
        const powerSign = byte === Byte.Minus ? -1 : 1;
        if (byte === Byte.Minus || byte === Byte.Plus) byte = byteAt(bytes, ++at);
        if (byte < Byte.Zero || byte > Byte.Nine) digits = 0;
        let power = 0;
        for (; byte >= Byte.Zero && byte <= Byte.Nine; byte = byteAt(bytes, ++at))
          power = power * 10 + (byte - Byte.Zero);
        exponent += powerSign * power;
      }

      if (digits > 0 && digits <= FAST_RANGE && Math.abs(exponent) <= FAST_RANGE && isWhitespace(byte)) {
        numbers[i] = sign * (exponent < 0 ? mantissa / POWERS_OF_TEN[-exponent] : mantissa * POWERS_OF_TEN[exponent]);
      } else {
        this.at = start;
        numbers[i] = this.unusualNumber();
        at = this.at;
      }
    }
    this.at = at;
  }

  private unusualNumber(): number {
    if (!this.hasWord()) this.expected('a number');
    const start = this.at;
    const word = this.takeText();
    if (NOT_FINITE.test(word)) return NaN;
    const decimal = DECIMAL.exec(word)?.[0];
    if (decimal === undefined || decimal.length === LONGEST_TEXT) this.expected('a number', start);
    this.at = start + decimal.length;
    return Number(decimal);
  }

  private takeText(): string {
    return decodeText(this.takeBytes());
  }

  private takeBytes(): Uint8Array {
    const start = this.at;
    this.skipWord();
    return this.bytes.subarray(start, Math.min(this.at, start + LONGEST_TEXT));
  }

  /** Where the line goes on, if the backslash at `backslash` continues it. */
  private continuation(backslash: number): number | undefined {
    if (!this.continuesLines) return undefined;
    const { bytes } = this;
    let at = backslash + 1;
    while (byteAt(bytes, at) === Byte.Space || byteAt(bytes, at) === Byte.Tab) at++;
    const byte = byteAt(bytes, at);
    if (byte !== Byte.LineFeed && byte !== Byte.Return) return undefined;
    return Math.min(at + (byte === Byte.Return && byteAt(bytes, at + 1) === Byte.LineFeed ? 2 : 1), bytes.length);
  }
}
