import type { Steps } from '@zb/geometry/internal';

const STEP_BYTES = 2 ** 20;

/** Gives how many bytes it wrote, or −1 if the block does not fit or is damaged. */
export function* unpackLz4(block: Uint8Array, out: Uint8Array): Steps<number> {
  const reader = new BlockReader(block, out);
  for (; reader.readUpTo(reader.to + STEP_BYTES); yield) if (reader.isDone) return reader.to;
  return -1;
}

/** A block is a row of sequences: some bytes as they are, and then a repeat of earlier ones. */
class BlockReader {
  to = 0;
  private from = 0;
  /** Of the repeat that is under way, which may be as long as all the data. */
  private repeatEnd = 0;
  private distance = 0;

  constructor(
    private readonly block: Uint8Array,
    private readonly out: Uint8Array,
  ) {}

  get isDone(): boolean {
    return this.from >= this.block.length && this.to >= this.repeatEnd;
  }

  /** Whether all is well. */
  readUpTo(stop: number): boolean {
    const { block, out } = this;
    let { to, distance, repeatEnd } = this;
    for (;;) {
      for (const end = Math.min(repeatEnd, stop); to < end; to++) out[to] = out[to - distance];
      if (to >= stop || this.from >= block.length) break;
      const token = block[this.from++];
      const literals = this.extended(token >> 4);
      let { from } = this;
      if (!(from + literals <= block.length && to + literals <= out.length)) return false;
      if (literals < 64) for (const end = to + literals; to < end;) out[to++] = block[from++];
      else out.set(block.subarray(from, (from += literals)), (to += literals) - literals);
      this.from = from;
      if (from === block.length) break;
      distance = block[this.from++] + 256 * block[this.from++];
      repeatEnd = to + this.extended(token & 15) + 4;
      if (!(distance > 0 && distance <= to && repeatEnd <= out.length)) return false;
    }
    [this.to, this.distance, this.repeatEnd] = [to, distance, repeatEnd];
    return true;
  }

  private extended(length: number): number {
    for (let more = length === 15; more; more = this.block[this.from++] === 255) length += this.block[this.from];
    return length;
  }
}
