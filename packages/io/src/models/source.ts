import { DEFAULT_LIMITS, ZbError, type Limits, type ZbErrorCode } from '@zb/geometry';
import { checkLimit } from '@zb/geometry/internal';
import { printable } from '../quote';

const MIB = 2 ** 20;
const ALWAYS_UNPACKED = 256 * MIB;
const MAX_EXPANSION = 200;

/** Whether an error is about one side file or texture, so that the model can still be read without that. */
export function isLocalFault(error: unknown): error is ZbError {
  return error instanceof ZbError && error.code !== 'limit-exceeded';
}

/** A file being read: its bytes, its names, its limits, and the way that its faults are told. */
export class Source {
  readonly bytes: Uint8Array;
  /** Leads every message. */
  readonly label: string;
  /** The name without folders or extension; objects that have no name of their own take it. */
  readonly stem: string;
  /** In lower case, without the dot. */
  readonly extension: string;
  readonly warnings: string[] = [];
  private readonly warned = new Set<string>();

  constructor(
    bytes: Uint8Array,
    name = 'model',
    readonly limits = DEFAULT_LIMITS,
    readonly signal?: AbortSignal,
  ) {
    if (!ArrayBuffer.isView(bytes)) {
      throw new ZbError('invalid-option', 'A model is read from a Uint8Array; wrap an ArrayBuffer in one.');
    }
    if (typeof name !== 'string') throw new ZbError('invalid-option', "A file's name must be a string.");
    // A plain view, so that the scanners are compiled for one kind of array.
    this.bytes = new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength);
    this.label = printable(name);
    const file = name.slice(Math.max(name.lastIndexOf('/'), name.lastIndexOf('\\')) + 1);
    const dot = file.lastIndexOf('.');
    this.stem = dot > 0 ? file.slice(0, dot) : file;
    this.extension = dot < 0 ? '' : file.slice(dot + 1).toLowerCase();
    checkLimit(limits, 'fileBytes', bytes.byteLength, this.label);
  }

  limit(name: keyof Limits, amount: number, place: string): void {
    if (amount > this.limits[name]) checkLimit(this.limits, name, amount, `${this.label}, ${place}`);
  }

  /** For a header's count of faces. One that the file has no room for is a lie, and shows as a truncated file. */
  limitStated(faces: number): void {
    if (faces <= this.bytes.length) this.limit('triangles', faces, 'header');
  }

  get mostUnpacked(): number {
    return Math.min(this.limits.unpackedBytes, Math.max(ALWAYS_UNPACKED, MAX_EXPANSION * this.bytes.length));
  }

  /** Also refuses a small file that would unpack to something huge. */
  limitUnpacked(packed: number, unpacked: number, place: string): void {
    const most = Math.max(ALWAYS_UNPACKED, MAX_EXPANSION * packed);
    if (unpacked <= most) return this.limit('unpackedBytes', unpacked, place);
    const problem = `${packed} bytes would unpack to ${Math.ceil(unpacked / MIB)} MiB`;
    this.fail('limit-exceeded', place, `${problem}; the limit for that size is ${Math.floor(most / MIB)} MiB`);
  }

  fail(code: ZbErrorCode, place: string, problem: string): never {
    throw new ZbError(code, `${this.label}, ${place}: ${problem}.`);
  }

  truncated(place: string, problem: string): never {
    this.fail('truncated-file', place, `${problem}. The file seems truncated: export or copy it again`);
  }

  /** Keeps the first warning of each topic. `place` is a function because finding a line's number is slow. */
  warn(place: () => string, problem: string, topic = problem): void {
    if (this.warned.has(topic)) return;
    this.warned.add(topic);
    this.warnings.push(`${this.label}, ${place()}: ${problem}.`);
  }
}
