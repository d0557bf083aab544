import type { Steps } from '@zb/geometry/internal';
import { SaxesParser } from 'saxes';
import { printable, quote } from '../../quote';
import { xmlDecoderFor } from '../../text';
import type { SceneBuilder } from '../graph/builder';
import { NumberList, numberOf } from '../graph/cursor';
import { addTo } from '../graph/multimap';
import type { Source } from '../source';

export interface Element {
  readonly name: string;
  readonly attributes: Readonly<Partial<Record<string, string>>>;
  readonly children: Element[];
  readonly line: number;
  text: string;
}

const PIECE_BYTES = 2 ** 17;
const ELEMENT_BYTES = 256;

/** Faults that exporters make, which leave the elements as they were meant. */
const HARMLESS = /disallowed character\.|duplicate attribute|XML declaration/;

export function all(parent: Element | undefined, name: string): Element[] {
  return parent?.children.filter((each) => each.name === name) ?? [];
}

/** Follows a path of names, by the first child of each. */
export function first(parent: Element | undefined, ...path: string[]): Element | undefined {
  return path.reduce((at, name) => at?.children.find((each) => each.name === name), parent);
}

export function* descendants(parent: Element | undefined): Generator<Element> {
  const pending = parent ? parent.children.toReversed() : [];
  for (let next; (next = pending.pop());) {
    yield next;
    for (let i = next.children.length - 1; i >= 0; i--) pending.push(next.children[i]);
  }
}

export function findBelow(parent: Element | undefined, name: string): Element | undefined {
  for (const each of descendants(parent)) if (each.name === name) return each;
  return undefined;
}

/** An address as it was meant. Some exporters escape theirs, and others do not. */
export function unescaped(address: string): string {
  try {
    return decodeURIComponent(address);
  } catch {
    return address;
  }
}

export class Document {
  readonly source: Source;
  readonly root: Element = { name: '', attributes: {}, children: [], line: 1, text: '' };
  /** Exporters reuse an id for elements of different kinds. */
  private readonly ids = new Map<string, Element[]>();
  private readonly lists = new Map<Element, Float64Array>();

  constructor(private readonly builder: SceneBuilder) {
    this.source = builder.source;
  }

  *parse(): Steps {
    const { source } = this;
    const parser = new SaxesParser({ xmlns: false });
    const place = (): string => `line ${parser.line}`;
    const open = [this.root];
    parser.on('opentag', ({ name, attributes }) => {
      const element = {
        name: name.slice(name.indexOf(':') + 1),
        attributes,
        children: [],
        line: parser.line,
        text: '',
      };
      if (open.length === 1 && element.name !== 'COLLADA')
        this.fail(element, `this is XML that starts with ${quote(name)}, not COLLADA`);
      source.limit('nesting', open.length, place());
      this.builder.spend(ELEMENT_BYTES, place());
      open[open.length - 1].children.push(element);
      open.push(element);
      const { id } = attributes;
      if (id !== undefined) addTo(this.ids, id, element);
    });
    parser.on('closetag', () => open.pop());
    for (const event of ['text', 'cdata'] as const) parser.on(event, (text) => (open[open.length - 1].text += text));
    parser.on('error', ({ message }) => {
      const problem = printable(message.replace(/^[\d:]+ |\.$/g, '').slice(0, 100));
      if (!HARMLESS.test(message)) source.fail('malformed-file', place(), `the XML is not well formed: ${problem}`);
    });
    const decoder = xmlDecoderFor(source.bytes);
    for (let at = 0; at < source.bytes.length; at += PIECE_BYTES) {
      parser.write(decoder.decode(source.bytes.slice(at, at + PIECE_BYTES), { stream: true }));
      yield;
    }
    if (open.length > 1 || this.root.children.length === 0) source.truncated(place(), 'an element is not closed');
  }

  /** The element of one of these kinds that an address or a bare id names. */
  find(address: string | undefined, ...names: string[]): Element | undefined {
    const id = address?.trim().replace(/^#/, '') ?? '';
    return (this.ids.get(id) ?? this.ids.get(unescaped(id)))?.find(
      ({ name }) => names.length === 0 || names.includes(name),
    );
  }

  /** Like `find`, for what the model cannot do without. */
  follow(from: Element, attribute: string, ...names: string[]): Element {
    const address = from.attributes[attribute] ?? '';
    const elsewhere =
      address.indexOf('#') > 0 ? 'is in another document. Export the model as one' : 'the file does not have';
    return (
      this.find(address, ...names) ??
      this.fail(from, `<${printable(from.name)}> names ${quote(address)}, which ${elsewhere}`)
    );
  }

  /** Blank space alone separates them, so a comma can only be a decimal one. */
  *numbers(element: Element | undefined): Steps<Float64Array> {
    const known = element ? this.lists.get(element) : new Float64Array();
    if (known || !element) return known as Float64Array;
    const { text } = element;
    const list = new NumberList();
    for (let start = 0, end = 0; start < text.length; start = ++end) {
      while (text.charCodeAt(end) > 32) end++;
      if (end === start) continue;
      const word = text.slice(start, end);
      list.push(
        numberOf(word) ??
          numberOf(word.replace(',', '.')) ??
          this.fail(element, `expected a number, but found ${quote(word)}`),
      );
      if (list.length % 2 ** 15 === 0) yield;
    }
    this.lists.set(element, yield* list.toArray());
    return this.lists.get(element) as Float64Array;
  }

  /** For a colour or a transform. */
  fewNumbers(element: Element | undefined): number[] {
    const words = element?.text.trim().split(/\s+/, 16).filter(Boolean) ?? [];
    return words.map(
      (word) =>
        numberOf(word.replace(',', '.')) ??
        this.fail(element as Element, `expected a number, but found ${quote(word)}`),
    );
  }

  /** The numbers of a <source>, and how many make an element. */
  *values(source: Element): Steps<{ values: Float64Array; stride: number }> {
    const accessor = first(source, 'technique_common', 'accessor');
    const array =
      first(source, 'float_array') ??
      first(source, 'int_array') ??
      this.find(accessor?.attributes.source, 'float_array', 'int_array');
    const stride = this.count(accessor, 'stride', Math.max(all(accessor, 'param').length, 1)) || 1;
    return { values: (yield* this.numbers(array)).subarray(this.count(accessor, 'offset', 0)), stride };
  }

  /** The words of a <source>. */
  *names(source: Element | undefined): Steps<string[]> {
    const text = source?.children.find(({ name }) => /^(Name|IDREF|SIDREF)_array$/.test(name))?.text ?? '';
    const names: string[] = [];
    const word = /\S+/g;
    for (let found; (found = word.exec(text));) if (names.push(found[0]) % 2 ** 15 === 0) yield;
    return names;
  }

  /** The <source> of one of an element's inputs. */
  input(parent: Element | undefined, semantic: string): Element | undefined {
    const input = all(parent, 'input').find(({ attributes }) => attributes.semantic === semantic);
    return input && this.follow(input, 'source', 'source');
  }

  count(element: Element | undefined, attribute: string, fallback: number): number {
    const text = element?.attributes[attribute];
    if (!element || text === undefined) return fallback;
    return /^\s*\d{1,9}\s*$/.test(text)
      ? Number(text)
      : this.fail(element, `expected a whole number for ${attribute}, but found ${quote(text)}`);
  }

  fail({ line }: Element, problem: string): never {
    this.source.fail('malformed-file', `line ${line}`, problem);
  }

  warn({ line }: Element, problem: string): void {
    this.source.warn(() => `line ${line}`, problem);
  }
}
