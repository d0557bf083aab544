import { LONGEST_MATCH, matchSymbol, SHORTEST_MATCH } from './png/huffman';

/** A zlib stream. The platforms' own would give other bytes in Node than in each browser. */
export async function deflate(bytes: Uint8Array): Promise<Uint8Array> {
  const { zlibSync } = await import('fflate');
  return zlibSync(bytes, { level: 4 });
}

const ADLER_MODULUS = 65521;

/**
 * A zlib stream of runs of equal bytes, in RFC 1951's fixed codes. Its time goes by the runs, not by the bytes: a view
 * has dozens of masks, and a library takes as long over each as the whole view takes to draw.
 */
export class RunDeflater {
  /** The header, and then three bits that open the last block, with fixed codes. */
  private readonly bytes = [0x78, 0x01];
  private bits = 0b011;
  private bitCount = 3;
  private value = 0;
  private length = 0;
  private sum = 1;
  private sumOfSums = 0;

  add(value: number, length: number): void {
    if (value !== this.value) this.flush();
    this.value = value;
    this.length += length;
  }

  finish(): Uint8Array {
    this.flush();
    this.writeSymbol(256);
    this.writeBits(0, -this.bitCount & 7);
    for (const half of [this.sumOfSums, this.sum]) this.bytes.push(half >> 8, half & 255);
    return Uint8Array.from(this.bytes);
  }

  private flush(): void {
    const { value, length } = this;
    this.length = 0;
    this.sumOfSums = (this.sumOfSums + length * this.sum + (value * length * (length + 1)) / 2) % ADLER_MODULUS;
    this.sum = (this.sum + value * length) % ADLER_MODULUS;
    for (let left = length; left > 0;) {
      const taken = left === length || left < SHORTEST_MATCH ? 1 : Math.min(left, LONGEST_MATCH);
      if (taken === 1) this.writeSymbol(value);
      else this.repeatLast(taken);
      left -= taken;
    }
  }

  private repeatLast(length: number): void {
    const { symbol, extra } = matchSymbol(length);
    this.writeSymbol(symbol);
    // Five zeros follow, for a distance of 1.
    this.writeBits(extra.bits, extra.length + 5);
  }

  private writeSymbol(symbol: number): void {
    if (symbol < 144) this.writeCode(symbol + 48, 8);
    else if (symbol < 256) this.writeCode(symbol + 256, 9);
    else if (symbol < 280) this.writeCode(symbol - 256, 7);
    else this.writeCode(symbol - 88, 8);
  }

  /** Huffman codes go highest bit first. */
  private writeCode(code: number, count: number): void {
    let reversed = 0;
    for (let i = 0; i < count; i++) reversed = (reversed << 1) | ((code >> i) & 1);
    this.writeBits(reversed, count);
  }

  private writeBits(bits: number, count: number): void {
    this.bits |= bits << this.bitCount;
    for (this.bitCount += count; this.bitCount >= 8; this.bitCount -= 8, this.bits >>= 8)
      this.bytes.push(this.bits & 255);
  }
}
