/** A union of intervals along a line. */
export class Intervals {
  /** The start and end of each, in order. */
  readonly ends: number[] = [];

  /** Intervals no farther apart than `gap` become one. */
  constructor(private readonly gap: number) {}

  add(start: number, end: number): void {
    const { ends, gap } = this;
    const first = this.firstReaching(start - gap);
    let last = first;
    while (last < ends.length && ends[last] <= end + gap) last += 2;
    if (last > first) {
      start = Math.min(start, ends[first]);
      end = Math.max(end, ends[last - 1]);
    }
    if (last === first + 2) {
      ends[first] = start;
      ends[first + 1] = end;
    } else {
      ends.splice(first, last - first, start, end);
    }
  }

  /** Visits the parts of the union that lie between two places. */
  forEachWithin(start: number, end: number, visit: (start: number, end: number) => void): void {
    const { ends } = this;
    for (let i = this.firstReaching(start); i < ends.length && ends[i] < end; i += 2) {
      if (ends[i + 1] > start) visit(Math.max(start, ends[i]), Math.min(end, ends[i + 1]));
    }
  }

  /** Cuts the range from 0 to `length` into the pieces that are in the union and those that are not, in order. */
  forEachPiece(length: number, visit: (start: number, end: number, inside: boolean) => void): void {
    const { ends, gap } = this;
    let reached = 0;
    for (let i = 0; i < ends.length; i += 2) {
      const start = ends[i] <= gap ? 0 : ends[i];
      const end = ends[i + 1] >= length - gap ? length : ends[i + 1];
      if (end - start <= gap && end - start < length) continue;
      if (start > reached) visit(reached, start, false);
      visit(start, end, true);
      reached = end;
    }
    if (reached < length) visit(reached, length, false);
  }

  /** The index in `ends` of the first interval that does not end before a place. */
  private firstReaching(place: number): number {
    let low = 0;
    for (let high = this.ends.length / 2; low < high;) {
      const middle = (low + high) >>> 1;
      if (this.ends[2 * middle + 1] < place) low = middle + 1;
      else high = middle;
    }
    return 2 * low;
  }
}
