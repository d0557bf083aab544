import { quote } from '../../quote';
import { decodeText } from '../../text';
import type { Source } from '../source';

/** Just under the longest string of V8. */
const MAX_TEXT_BYTES = 500e6;

/** As C's printf writes them on Windows too. */
const NOT_FINITE = /^[+-]?(1[.,]#|nan|inf)/i;

export function textOf(source: Source, bytes = source.bytes): string {
  if (bytes.length > MAX_TEXT_BYTES)
    source.fail(
      'limit-exceeded',
      'line 1',
      `a file of text may have at most ${MAX_TEXT_BYTES / 1e6} MB in this format`,
    );
  return decodeText(bytes);
}

/** Gives nothing for a word that is no number. */
export function numberOf(word: string): number | undefined {
  const value = Number(word);
  return Number.isNaN(value) && !NOT_FINITE.test(word) ? undefined : value;
}

/** A list of numbers that grows. */
export class NumberList {
  length = 0;
  private items = new Float64Array(16);

  push(value: number): void {
    if (this.length === this.items.length) {
      const full = this.items;
      (this.items = new Float64Array(2 * full.length)).set(full);
    }
    this.items[this.length++] = value;
  }

  toArray(): Float64Array {
    return this.items.slice(0, this.length);
  }
}

/** A place in a text of nested blocks. Each pattern must be sticky, and blank space before it is passed over. */
export class Cursor {
  at = 0;
  private stepEnd = 0;

  constructor(
    private readonly source: Source,
    readonly text: string,
    /** One run of blank space, or one comment. */
    private readonly blank: RegExp,
    /** Leads the place, for a file other than the model. */
    private readonly within = '',
  ) {}

  get place(): string {
    const lineEnd = /\r\n?|\n/g;
    let line = 1;
    while (lineEnd.test(this.text) && lineEnd.lastIndex <= this.at) line++;
    return `${this.within}line ${line}`;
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
    this.stepEnd = this.at + 2 ** 17;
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
}
