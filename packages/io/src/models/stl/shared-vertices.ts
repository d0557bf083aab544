/** So many slots stay in the processor's cache, and serve a file whose neighbouring triangles are near in it. */
const FIRST_SLOT_BITS = 16;

/** A closed surface has a vertex for each six corners. */
const USUAL_SHARE = 0.2;

const CORNERS_BETWEEN_REVIEWS = 2 ** 16;

/**
 * STL repeats a vertex for each of its six or so triangles, and every later copy of the mesh would too. This keeps most
 * of them once. It is a cache, which forgets a vertex when another takes its slot, so no file can make it slow.
 */
export class SharedVertices {
  private count = 0;
  private bits: Int32Array<ArrayBuffer>;
  /** Vertex numbers plus one. */
  private slots: Int32Array;
  private shift: number;
  private untilReview = CORNERS_BETWEEN_REVIEWS;
  private countAtReview = 0;

  constructor(private readonly corners: number) {
    this.bits = new Int32Array(3 * Math.ceil(USUAL_SHARE * corners));
    this.shift = Math.max(this.leastShift, 32 - FIRST_SLOT_BITS);
    this.slots = new Int32Array(2 ** (32 - this.shift));
  }

  /** Takes the bits of three float32, and gives the vertex's number. */
  add(x: number, y: number, z: number): number {
    if (--this.untilReview === 0) this.review();
    const { bits } = this;
    const slot = hash(x, y, z) >>> this.shift;
    const known = this.slots[slot] - 1;
    if (known >= 0 && bits[3 * known] === x && bits[3 * known + 1] === y && bits[3 * known + 2] === z) return known;
    return this.append(slot, x, y, z);
  }

  positions(): Float32Array {
    const used = new Float32Array(this.bits.buffer, 0, 3 * this.count);
    // Posting a view to a worker copies its whole buffer.
    return 2 * used.length < this.bits.length ? used.slice() : used;
  }

  private get leastShift(): number {
    return Math.clz32((this.corners >> 2) | 0xff);
  }

  private append(slot: number, x: number, y: number, z: number): number {
    const at = 3 * this.count;
    if (at === this.bits.length) {
      // Room for the worst case. Pages cost nothing until they are touched.
      const longer = new Int32Array(3 * this.corners);
      longer.set(this.bits);
      this.bits = longer;
    }
    this.bits[at] = x;
    this.bits[at + 1] = y;
    this.bits[at + 2] = z;
    return (this.slots[slot] = ++this.count) - 1;
  }

  /** Takes the largest table once the file proves to need a longer memory. */
  private review(): void {
    const share = (this.count - this.countAtReview) / CORNERS_BETWEEN_REVIEWS;
    this.untilReview = CORNERS_BETWEEN_REVIEWS;
    this.countAtReview = this.count;
    if (share < USUAL_SHARE || this.shift === this.leastShift) return;
    const { bits } = this;
    this.shift = this.leastShift;
    this.slots = new Int32Array(2 ** (32 - this.shift));
    for (let vertex = 0; vertex < this.count; vertex++) {
      this.slots[hash(bits[3 * vertex], bits[3 * vertex + 1], bits[3 * vertex + 2]) >>> this.shift] = vertex + 1;
    }
  }
}

function hash(x: number, y: number, z: number): number {
  return mix(mix(mix(0, x), y), z);
}

function mix(hash: number, value: number): number {
  const mixed = hash ^ value;
  return Math.imul(mixed ^ (mixed >>> 15), 0x9e3779b1);
}
