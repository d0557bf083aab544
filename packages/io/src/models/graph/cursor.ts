import { type Steps } from '@zb/geometry/internal';
import { quote } from '../../quote';
import { asUtf8, decodeText } from '../../text';
import type { Source } from '../source';

/** Just under the longest string of V8. */
const MAX_TEXT_BYTES = 500e6;

const PIECE_BYTES = 2 ** 22;
const BLOCK = 2 ** 16;
const STEP_CHARACTERS = 2 ** 17;

/** As C's printf writes them on Windows too. */
const NOT_FINITE = /^[+-]?(1[.,]#|nan|inf)/i;

/** Gives nothing for a word that is no number. */
export function numberOf(word: string): number | undefined {
  const value = Number(word);
  return Number.isNaN(value) && !NOT_FINITE.test(word) ? undefined : value;
}

/** A list of numbers that grows. A long one is in blocks, since moving it all would take too long. */
export class NumberList {
  length = 0;
  private readonly blocks: Float64Array[] = [];
  private items = new Float64Array(8);
  private used = 0;

  push(value: number): void {
    if (this.used === this.items.length) this.grow();
    this.items[this.used++] = value;
    this.length++;
  }

  *toArray(): Steps<Float64Array> {
    const last = this.items.slice(0, this.used);
    if (this.blocks.length === 0) return last;
    const all = new Float64Array(this.length);
    for (const [i, block] of [...this.blocks, last].entries()) {
      all.set(block, BLOCK * i);
      yield;
    }
    return all;
  }

  private grow(): void {
    const full = this.items;
    this.items = new Float64Array(Math.min(2 * full.length, BLOCK));
    if (full.length < BLOCK) return this.items.set(full);
    this.blocks.push(full);
    this.used = 0;
  }
}

/** A place in a text of nested blocks. Each pattern must be sticky, and blank space before it is passed over. */
export class Cursor {
  text = '';
  at = 0;
  private stepEnd = 0;
  /** The number of a line that has been passed, so that a fault far into the text is soon placed. */
  private counted = { at: 0, line: 1 };

  constructor(
    private readonly source: Source,
    /** One run of blank space, or one comment. */
    private readonly blank: RegExp,
    /** Leads the place, for a file other than the model. */
    private readonly within = '',
  ) {}

  *open(bytes: Uint8Array): Steps {
    if (bytes.length > MAX_TEXT_BYTES)
      this.source.fail(
        'limit-exceeded',
        'line 1',
        `a file of text may have at most ${MAX_TEXT_BYTES / 1e6} MB in this format`,
      );
    const utf8 = yield* asUtf8(bytes);
    const pieces = [];
    for (let start = 0, end; start < utf8.length; start = end, yield) {
      // A decoder that streams is slow, so each piece ends between two characters.
      for (end = start + PIECE_BYTES; utf8[end] >= 0x80 && end < start + 2 * PIECE_BYTES;) end++;
      pieces.push(decodeText(utf8.subarray(start, end)));
    }
    this.text = pieces.join('');
  }

  get place(): string {
    return `${this.within}line ${this.line()}`;
  }

  /** The next character, or '' at the end. */
  peek(): string {
    for (this.blank.lastIndex = this.at; this.blank.test(this.text);) this.at = this.blank.lastIndex;
    return this.text.charAt(this.at);
  }

  skip(character: string): boolean {
    if (this.peek() !== character) return false;
    this.at++;
    return true;
  }

  expect(character: string): void {
    if (!this.skip(character)) this.expected(`"${character}"`);
  }

  take(pattern: RegExp): string | undefined {
    this.peek();
    pattern.lastIndex = this.at;
    return pattern.test(this.text) ? this.text.slice(this.at, (this.at = pattern.lastIndex)) : undefined;
  }

  /** Whether enough has been read since it last said so that the signal should be heard. */
  isDue(): boolean {
    if (this.at < this.stepEnd) return false;
    this.stepEnd = this.at + STEP_CHARACTERS;
    this.counted = { at: this.at, line: this.line() };
    return true;
  }

  nest(depth: number): void {
    if (depth > this.source.limits.nesting) this.source.limit('nesting', depth, this.place);
  }

  expected(what: string): never {
    if (this.peek() === '') this.source.truncated(this.place, `expected ${what}, but the text ends`);
    this.fail(`expected ${what}, but found ${quote(this.text.slice(this.at, this.at + 50).split(/\s/)[0])}`);
  }

  fail(problem: string): never {
    this.source.fail('malformed-file', this.place, problem);
  }

  truncated(problem: string): never {
    this.source.truncated(this.place, problem);
  }

  private line(): number {
    const lineEnd = /\r(?!\n)|\n/g;
    let { line } = this.counted;
    const passed = this.text.slice(this.counted.at, this.at + 1);
    while (lineEnd.test(passed) && this.counted.at + lineEnd.lastIndex <= this.at) line++;
    return line;
  }
}
