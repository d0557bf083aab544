import { quote } from '../../quote';
import type { Source } from '../source';
import type { TextScanner } from '../text-scanner';
import type { Element } from './header';
import { Kind, type ValueType } from './value-types';

/** The values after the header, in either encoding. */
export interface Body {
  startRecord(element: Element, record: number): void;
  endRecord(element: Element): void;
  value(type: ValueType): number;
  /** Checks that nothing is left. */
  finish(): void;
  /** Names where reading stands. */
  place(): string;
}

function shortfall({ name, count }: Element, found: number): string {
  return `the header counts ${count} of element ${quote(name)}, but only ${found} follow`;
}

/** One record to a line, which shows up wrong counts and missing values where they are. */
export class TextBody implements Body {
  constructor(private readonly text: TextScanner) {}

  startRecord(element: Element, record: number): void {
    if (!this.text.seekWord()) this.text.truncated(shortfall(element, record));
  }

  endRecord({ name }: Element): void {
    if (this.text.hasWord()) this.text.fail(`there are more values than the header gives element ${quote(name)}`);
  }

  value(): number {
    return this.text.number();
  }

  finish(): void {
    if (this.text.seekWord()) this.text.fail('there are more lines than the header counts');
  }

  place(): string {
    return this.text.place();
  }
}

/** Exporters may end a binary file with a line break. */
const SPARE_BYTES = 2;

export class BinaryBody implements Body {
  private readonly view: DataView;
  private readonly end: number;
  private element?: Element;
  private record = 0;
  private recordStart: number;

  constructor(
    private readonly source: Source,
    private at: number,
    private readonly littleEndian: boolean,
  ) {
    const { bytes } = source;
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.end = bytes.length;
    this.recordStart = at;
  }

  startRecord(element: Element, record: number): void {
    this.element = element;
    this.record = record;
  }

  endRecord(): void {
    this.element = undefined;
    this.recordStart = this.at;
  }

  value(type: ValueType): number {
    const { view, at, littleEndian } = this;
    this.at += type.bytes;
    if (this.at > this.end) this.ranOut();
    switch (type.kind) {
      case Kind.Float32:
        return view.getFloat32(at, littleEndian);
      case Kind.Int32:
        return view.getInt32(at, littleEndian);
      case Kind.Uint32:
        return view.getUint32(at, littleEndian);
      case Kind.Uint8:
        return view.getUint8(at);
      case Kind.Float64:
        return view.getFloat64(at, littleEndian);
      case Kind.Int8:
        return view.getInt8(at);
      case Kind.Int16:
        return view.getInt16(at, littleEndian);
      case Kind.Uint16:
        return view.getUint16(at, littleEndian);
      case Kind.Int64:
        return Number(view.getBigInt64(at, littleEndian));
      case Kind.Uint64:
        return Number(view.getBigUint64(at, littleEndian));
    }
  }

  finish(): void {
    const left = this.end - this.at;
    if (left <= SPARE_BYTES) return;
    this.source.warn(() => this.place(), `${left} bytes follow what the header counts, and are left out`);
  }

  place(): string {
    const { element } = this;
    return `byte ${this.recordStart}${element ? ` (element ${quote(element.name)}, number ${this.record + 1})` : ''}`;
  }

  private ranOut(): never {
    this.source.truncated(this.place(), this.element ? shortfall(this.element, this.record) : 'a value is missing');
  }
}
