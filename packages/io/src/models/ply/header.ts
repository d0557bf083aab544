import { quote } from '../../quote';
import { Byte } from '../byte';
import type { Source } from '../source';
import { TextScanner } from '../text-scanner';
import { VALUE_TYPES, type ValueType } from './value-types';

const ENCODINGS = ['ascii', 'binary_little_endian', 'binary_big_endian'] as const;

export interface Property {
  /** In lower case. */
  readonly name: string;
  readonly type: ValueType;
  /** Set when the property is a list. */
  readonly lengthType?: ValueType;
}

export interface Element {
  /** In lower case. */
  readonly name: string;
  readonly count: number;
  readonly properties: Property[];
}

export interface Header {
  readonly encoding: (typeof ENCODINGS)[number];
  readonly elements: readonly Element[];
  /** What MeshLab's `comment TextureFile` lines name. */
  readonly textureFiles: readonly string[];
}

export function isPly(source: Source): boolean {
  const text = TextScanner.ofStart(source);
  return text.seekWord() && text.accept('ply') && !text.hasWord();
}

/** Leaves the scanner at the first byte of the body. */
export function readHeader(text: TextScanner): Header {
  if (!(text.seekWord() && text.accept('ply'))) text.expected('"ply"');
  text.skipLine();
  const linesEndInCr = text.peek() === Byte.Return && text.bytes[text.at + 1] !== Byte.LineFeed;

  let encoding: Header['encoding'] | undefined;
  const elements: Element[] = [];
  const textureFiles: string[] = [];
  for (startLine(text); !text.accept('end_header'); text.skipLine(), startLine(text)) {
    const element = elements.at(-1);
    if (text.accept('comment') || text.accept('obj_info')) {
      if (text.hasWord() && text.accept('texturefile')) textureFiles.push(text.rest());
    } else if (text.accept('format')) {
      text.hasWord();
      encoding = ENCODINGS.find((name) => text.accept(name)) ?? text.expected(ENCODINGS.join(' or '));
    } else if (text.accept('element')) {
      elements.push({ name: nameOf(text), count: text.count('the number of elements'), properties: [] });
    } else if (text.accept('property')) {
      if (!element) text.fail('a property comes before any element');
      element.properties.push(readProperty(text));
    } else if (element) {
      text.expected('"element", "property" or "end_header"');
    } else {
      // Some exporters sign their files without "comment".
      text.warn(`the header line that starts with ${quote(text.word())} is skipped`, 'unknown header line');
    }
  }
  if (!encoding) text.fail('the header has no "format" line');

  // A binary body may itself start with the byte of a line feed.
  text.hasWord();
  if (text.peek() === Byte.Return) text.at++;
  if (text.peek() === Byte.LineFeed && !linesEndInCr && text.at < text.source.bytes.length) text.at++;
  return { encoding, elements, textureFiles };
}

/** Moves to the next line, which is whole unless it is the header's last. */
function startLine(text: TextScanner): void {
  text.seekWord();
  const start = text.at;
  const last = text.accept('end_header');
  text.skipLine();
  if (text.atEnd && !last) text.truncated('the header has no "end_header"');
  text.at = start;
}

function readProperty(text: TextScanner): Property {
  const lengthType = text.hasWord() && text.accept('list') ? readType(text) : undefined;
  return { lengthType, type: readType(text), name: nameOf(text) || text.expected("the property's name") };
}

/** Writers of fixed-width text leave a NUL after it. */
function nameOf(text: TextScanner): string {
  return text.word().replaceAll('\0', '').toLowerCase();
}

function readType(text: TextScanner): ValueType {
  const start = text.at;
  return VALUE_TYPES.get(text.word().toLowerCase()) ?? text.expected('a type such as "float" or "uchar"', start);
}
