import { inPieces, type Steps } from '@zb/geometry/internal';

/** The corner that comes `steps` after another in the same face. Half-edge i runs from corner i to the next. */
export function cornerAfter(corner: number, steps: number): number {
  return corner - (corner % 3) + ((corner + steps) % 3);
}

/** For each half-edge, the next between the same two vertices, in a ring. That of an open edge is itself. */
export function* ringsOf(from: Uint32Array, to: Uint32Array, vertexCount: number): Steps<Uint32Array> {
  const next = new Uint32Array(from.length);
  // An open-addressed table of each ring's first half-edge, plus one. Slots follow the vertices, as faces tend to.
  const table = new Uint32Array(2 ** Math.ceil(Math.log2(1.25 * from.length + 1)));
  const mask = table.length - 1;
  const spread = Math.floor(table.length / vertexCount);
  yield* inPieces(from.length, (start, end) => {
    for (let half = start; half < end; half++) {
      const a = from[half];
      const b = to[half];
      const stride = (Math.imul(a ^ b, 0x9e3779b1) >>> 8) | 1;
      for (let slot = ((a > b ? a : b) * spread + ((stride >>> 21) & 3)) & mask; ; slot = (slot + stride) & mask) {
        const first = (table[slot] ||= half + 1) - 1;
        if (from[first] === b ? to[first] !== a : from[first] !== a || to[first] !== b) continue;
        next[half] = next[first];
        next[first] = half;
        break;
      }
    }
  });
  return next;
}
