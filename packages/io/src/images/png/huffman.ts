// The codes of a Deflate block, by RFC 1951.

export interface Code {
  /** Lowest bit first, as it is written. */
  readonly bits: number;
  readonly length: number;
}

/** Huffman's, with the rarest symbols counted as commoner until no code is too long. At least two must have a count. */
export function codeLengths(counts: readonly number[], longest: number): number[] {
  const used = counts.flatMap((count, symbol) => (count > 0 ? [symbol] : [])).sort((a, b) => counts[a] - counts[b]);
  for (let least = counts.reduce((sum, count) => sum + count) / 2 ** (longest + 1); ; least *= 2) {
    // The leaves are in order, and so are the branches as they are made: the two lightest are always at their fronts.
    const weights = used.map((symbol) => Math.max(counts[symbol], least));
    const parents: number[] = [];
    let [leaf, branch] = [0, used.length];
    const takeLightest = (): number => {
      const node = leaf < used.length && !(weights[branch] < weights[leaf]) ? leaf++ : branch++;
      parents[node] = weights.length;
      return weights[node];
    };
    while (weights.length < 2 * used.length - 1) weights.push(takeLightest() + takeLightest());
    const depths = weights.map(() => 0);
    for (let node = weights.length - 2; node >= 0; node--) depths[node] = depths[parents[node]] + 1;
    if (Math.max(...depths) > longest) continue;
    const lengths = counts.map(() => 0);
    used.forEach((symbol, i) => (lengths[symbol] = depths[i]));
    return lengths;
  }
}

export function canonicalCodes(lengths: readonly number[]): Code[] {
  const next = Array<number>(17).fill(0);
  for (const length of lengths) if (length > 0) next[length + 1]++;
  for (let length = 2; length < next.length; length++) next[length] = 2 * (next[length - 1] + next[length]);
  return lengths.map((length) => {
    const code = next[length]++;
    let bits = 0;
    for (let i = 0; i < length; i++) bits = (bits << 1) | ((code >> i) & 1);
    return { bits, length };
  });
}

export const SHORTEST_MATCH = 3;
export const LONGEST_MATCH = 258;

/** The symbol for a match's length, and the bits that follow it. */
export function matchSymbol(length: number): { symbol: number; extra: Code } {
  if (length === LONGEST_MATCH) return { symbol: 285, extra: { bits: 0, length: 0 } };
  const over = length - SHORTEST_MATCH;
  const count = Math.max(0, 29 - Math.clz32(over));
  return { symbol: 257 + 4 * count + (over >> count), extra: { bits: over & ((1 << count) - 1), length: count } };
}

const LENGTH_ORDER = [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15];
/** Stands for 11 to 138 lengths of 0. */
const MANY_ZEROS = 18;

/** An empty block with fixed codes, marked as the last. */
export const LAST_BLOCK: Code = { bits: 0b011, length: 10 };

/** Opens a block whose literals and lengths have these codes. Its one distance, 1, is the bit 0. */
export function blockHeader(lengths: readonly number[]): Code[] {
  const all = [...lengths, 1, 1];
  const items: { symbol: number; extra: Code }[] = [];
  for (let at = 0; at < all.length;) {
    let zeros = 0;
    while (zeros < 138 && all[at + zeros] === 0) zeros++;
    if (zeros < 11) items.push({ symbol: all[at++], extra: { bits: 0, length: 0 } });
    else items.push({ symbol: MANY_ZEROS, extra: { bits: zeros - 11, length: 7 } });
    if (zeros >= 11) at += zeros;
  }
  const counts = LENGTH_ORDER.map(() => 0);
  for (const { symbol } of items) counts[symbol]++;
  const codes = canonicalCodes(codeLengths(counts, 7));
  return [
    { bits: 0b100, length: 3 },
    { bits: lengths.length - 257, length: 5 },
    { bits: all.length - lengths.length - 1, length: 5 },
    { bits: LENGTH_ORDER.length - 4, length: 4 },
    ...LENGTH_ORDER.map((symbol) => ({ bits: codes[symbol].length, length: 3 })),
    ...items.flatMap(({ symbol, extra }) => [codes[symbol], extra]),
  ];
}
