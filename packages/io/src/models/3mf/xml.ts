import { SaxesParser } from 'saxes';
import type { Limits } from '@zb/geometry';
import { printable, quote, quotePath } from '../../quote';
import { xmlDecoderFor } from '../../text';
import type { Source } from '../source';
import { NOT_FINITE } from '../text-scanner';
import type { ZipArchive } from '../zip';

export type Attributes = Readonly<Partial<Record<string, string>>>;

/** A displaced mesh is drawn as it is before that. */
const KNOWN_NAMESPACE = /\/3dmanufacturing\/(core|material|production|displacement)\//;

/**
 * Streams one XML part of a package. Elements go by their local names, since files choose their own prefixes. Those of
 * a foreign namespace are passed over, with all that they hold.
 */
export class XmlReader {
  private readonly parser = new SaxesParser({ xmlns: false });

  constructor(
    private readonly source: Source,
    private readonly part: string,
  ) {}

  async read(
    archive: ZipArchive,
    open: (name: string, attributes: Attributes) => void,
    close?: (name: string) => void,
  ): Promise<void> {
    const { parser } = this;
    const local = (name: string): string => name.slice(name.indexOf(':') + 1);
    // The parser's own tracking of namespaces is slower, and refuses a prefix that a file forgot to declare.
    const path: Attributes[] = [];
    const namespaceOf = (name: string): string | undefined => {
      const colon = name.indexOf(':');
      const key = colon < 0 ? 'xmlns' : `xmlns:${name.slice(0, colon)}`;
      let namespace;
      for (let i = path.length - 1; i >= 0 && namespace === undefined; i--) namespace = path[i][key];
      return namespace;
    };
    let own: string | undefined;
    let foreignDepth = Infinity;
    parser.on('opentag', ({ name, attributes }) => {
      const depth = path.push(attributes);
      this.limit('nesting', depth);
      if (depth > foreignDepth) return;
      const namespace = namespaceOf(name);
      if (depth === 1) own = namespace;
      if (namespace === own || !namespace || KNOWN_NAMESPACE.test(namespace)) open(local(name), attributes);
      else foreignDepth = depth;
    });
    parser.on('closetag', ({ name }) => {
      if (path.length < foreignDepth) close?.(local(name));
      else if (path.length === foreignDepth) foreignDepth = Infinity;
      path.pop();
    });
    parser.on('error', ({ message }) =>
      this.fail(`the XML is not well formed: ${printable(message.replace(/^[\d:]+ |\.$/g, '').slice(0, 100))}`),
    );
    let decoder: TextDecoder | undefined;
    await archive.stream(this.part, (piece) => {
      if (piece.length === 0) return;
      decoder ??= xmlDecoderFor(piece);
      parser.write(decoder.decode(piece, { stream: true }));
    });
    parser.close();
  }

  get place(): string {
    return `${quotePath(this.part)}, line ${this.parser.line}`;
  }

  limit(name: keyof Limits, amount: number): void {
    if (amount > this.source.limits[name]) this.source.limit(name, amount, this.place);
  }

  number(text: string | undefined, what: string): number {
    const value = Number(text);
    return Number.isFinite(value) && (value !== 0 || text?.trim()) ? value : this.expected('a number', what, text);
  }

  /** Unlike `number`, it may not be finite. */
  coordinate(text: string | undefined, what: string): number {
    const value = Number(text);
    if (value) return value;
    return NOT_FINITE.test(text?.trim() ?? '') ? NaN : this.number(text, what);
  }

  index(text: string | undefined, what: string): number {
    const value = this.number(text, what);
    return value >= 0 && value < 2 ** 31 && Number.isInteger(value) ? value : this.expected('an index', what, text);
  }

  numbers(text: string | undefined, what: string): number[] {
    return (text ?? '')
      .trim()
      .split(/\s+/)
      .map((word) => this.number(word, what));
  }

  expected(kind: string, what: string, found: string | undefined): never {
    const remedy = /\d,\d/.test(found ?? '') ? '. Export with decimal points, not commas' : '';
    this.fail(`expected ${kind} for ${what}, but found ${found === undefined ? 'none' : quote(found)}${remedy}`);
  }

  fail(problem: string): never {
    this.source.fail('malformed-file', this.place, problem);
  }
}
