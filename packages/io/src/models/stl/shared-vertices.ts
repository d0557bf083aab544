/** So many slots stay in the processor's cache, and serve a file whose neighbouring triangles are near in it. */
const FIRST_SLOT_BITS = 16;

/** A closed surface has a vertex for each six corners. */
const USUAL_SHARE = 0.2;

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

  constructor(private readonly corners: number) {
    this.bits = new Int32Array(3 * Math.ceil(USUAL_SHARE * corners));
    this.shift = Math.max(this.leastShift, 32 - FIRST_SLOT_BITS);
    this.slots = new Int32Array(2 ** (32 - this.shift));
  }

  /** Writes the vertex numbers of some triangles, whose corners are nine float32 every `stride` bytes from `offset`. */
  add(view: DataView, offset: number, stride: number, indices: Uint32Array): void {
    this.makeRoom(indices.length);
    const { bits, slots, shift, count: before } = this;
    let count = before;
    for (let corner = 0; corner < indices.length; offset += stride) {
      for (let at = offset; at < offset + 36; at += 12) {
        const x = view.getInt32(at, true);
        const y = view.getInt32(at + 4, true);
        const z = view.getInt32(at + 8, true);
        const slot = hash(x, y, z) >>> shift;
        let vertex = slots[slot] - 1;
        if (vertex < 0 || bits[3 * vertex] !== x || bits[3 * vertex + 1] !== y || bits[3 * vertex + 2] !== z) {
          vertex = count++;
          slots[slot] = count;
          bits[3 * vertex] = x;
          bits[3 * vertex + 1] = y;
          bits[3 * vertex + 2] = z;
        }
        indices[corner++] = vertex;
      }
    }
    this.count = count;
    if (count - before > USUAL_SHARE * indices.length) this.takeLargestTable();
  }

  positions(): Float32Array {
    const used = new Float32Array(this.bits.buffer, 0, 3 * this.count);
    // Posting a view to a worker copies its whole buffer.
    return 2 * used.length < this.bits.length ? used.slice() : used;
  }

  private get leastShift(): number {
    return Math.clz32((this.corners >> 2) | 0xff);
  }

  private makeRoom(vertices: number): void {
    if (3 * (this.count + vertices) <= this.bits.length) return;
    // Room for the worst case. Pages cost nothing until they are touched.
    const longer = new Int32Array(3 * this.corners);
    longer.set(this.bits.subarray(0, 3 * this.count));
    this.bits = longer;
  }

  /** For a file that proves to need a longer memory. */
  private takeLargestTable(): void {
    if (this.shift === this.leastShift) return;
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
