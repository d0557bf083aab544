// Growing typed arrays. Two classes rather than a generic one, so that each `push` sees one kind of array.

const FIRST_CAPACITY = 64;

export class IndexList {
  length = 0;
  private capacity = FIRST_CAPACITY;
  private items = new Uint32Array(FIRST_CAPACITY);

  push(index: number): void {
    if (this.length === this.capacity) this.grow();
    this.items[this.length++] = index;
  }

  /** Fills with 0. */
  padTo(length: number): void {
    if (this.length >= length) return;
    while (this.capacity < length) this.grow();
    this.items.fill(0, this.length, (this.length = length));
  }

  get(at: number): number {
    return this.items[at];
  }

  /** Valid until the list changes. */
  view(start = 0, end = this.length): Uint32Array {
    return this.items.subarray(start, end);
  }

  private grow(): void {
    this.capacity *= 2;
    this.items = moved(this.items, new Uint32Array(this.capacity));
  }
}

/** Positions, normals, colours or texture coordinates. */
export class TripleList {
  /** Of triples. */
  count = 0;
  private items = new Float64Array(3 * FIRST_CAPACITY);

  push(x: number, y: number, z: number): void {
    const at = 3 * this.count++;
    if (at === this.items.length) this.items = moved(this.items, new Float64Array(2 * at));
    this.items[at] = x;
    this.items[at + 1] = y;
    this.items[at + 2] = z;
  }

  /** Fills with NaN, for entries that the file does not give. */
  padTo(count: number): void {
    if (this.count >= count) return;
    const { items } = this;
    if (3 * count > items.length) this.items = moved(items, new Float64Array(Math.max(3 * count, 2 * items.length)));
    this.items.fill(NaN, 3 * this.count, 3 * (this.count = count));
  }

  /** Valid until the list changes. */
  view(): Float64Array {
    return this.items.subarray(0, 3 * this.count);
  }
}

function moved<T extends Uint32Array | Float64Array>(from: T, to: T): T {
  to.set(from);
  return to;
}
