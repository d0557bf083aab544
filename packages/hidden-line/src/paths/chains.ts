import type { Steps } from '@zb/geometry/internal';
import type { Sight } from '../sight';
import type { Work } from '../work';
import type { Path, Point } from './path';

/** Gathers the straight pieces of a layer, and links those that share a point in space with no third. */
export class Chains {
  /** x, y, z for each end. Ends 2i and 2i + 1 are those of piece i. */
  private readonly points: number[] = [];
  private readonly objects: number[] = [];

  add(ends: Float64Array, object: number): void {
    this.points.push(ends[0], ends[1], ends[2], ends[3], ends[4], ends[5]);
    this.objects.push(object);
  }

  *paths(sight: Sight, work: Work): Steps<Path[]> {
    const { points, objects } = this;
    const rings = yield* this.ringsOfEnds(work);
    const partnerOf = (end: number): number => (rings[end] !== end && rings[rings[end]] === end ? rings[end] : -1);
    const used = new Uint8Array(objects.length);
    const paths: Path[] = [];
    // Open chains first. What is left is loops.
    for (const isLoop of [false, true]) {
      yield* work.over(rings.length, (first, last) => {
        for (let start = first; start < last; start++) {
          if (used[start >> 1] || (!isLoop && partnerOf(start) >= 0)) continue;
          const chain: Point[] = [sight.toPicture(points, start * 3)];
          for (let end = start; end >= 0 && !used[end >> 1]; end = partnerOf(end ^ 1)) {
            used[end >> 1] = 1;
            chain.push(sight.toPicture(points, (end ^ 1) * 3));
          }
          work.tests += 8 * chain.length;
          paths.push({ points: chain, object: objects[start >> 1] });
        }
      });
    }
    return paths;
  }

  /** For each end, the next that is at the same place and of the same object. */
  private *ringsOfEnds(work: Work): Steps<Uint32Array> {
    const { points, objects } = this;
    const rings = new Uint32Array(2 * objects.length);
    // An open-addressed table of each ring's first end, plus one.
    const table = new Uint32Array(2 ** Math.ceil(Math.log2(2 * rings.length + 1)));
    const mask = table.length - 1;
    const mixed = new Float64Array(1);
    const bits = new Int32Array(mixed.buffer);
    yield* work.over(rings.length, (start, last) => {
      for (let end = start; end < last; end++) {
        const x = points[end * 3];
        const y = points[end * 3 + 1];
        const z = points[end * 3 + 2];
        mixed[0] = x * Math.PI + y * Math.E + z * Math.SQRT2;
        const hash = Math.imul(bits[0] ^ bits[1] ^ objects[end >> 1], 0x9e3779b1);
        for (let slot = (hash ^ (hash >>> 15)) & mask; ; slot = (slot + 1) & mask) {
          const first = (table[slot] ||= end + 1) - 1;
          if (points[first * 3] !== x || points[first * 3 + 1] !== y || points[first * 3 + 2] !== z) continue;
          if (objects[first >> 1] !== objects[end >> 1]) continue;
          rings[end] = rings[first];
          rings[first] = end;
          break;
        }
      }
    });
    return rings;
  }
}
