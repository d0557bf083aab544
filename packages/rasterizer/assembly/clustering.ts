// Cuts a mesh into clusters along a Morton curve: Lauterbach et al., "Fast BVH construction on GPUs", 2009. A kernel
// exports all of this, and `storeClusters` calls it, a range at a time.

import {
  CLUSTER_BYTES,
  CLUSTER_CORNERS,
  CLUSTER_MAX,
  CLUSTER_MIN,
  CLUSTER_NUMBERS,
  CLUSTER_POSITIONS,
  CLUSTER_TRIANGLE_COUNT,
  CLUSTER_TRIANGLES,
  CLUSTER_VERTEX_COUNT,
  CLUSTER_VERTICES,
  CODE_DIGIT_BITS,
  CODE_DIGITS,
  ENTRY_BYTES,
  VERTEX_BYTES,
} from '../src/layout';

const CELL_BITS = 10;
const CELLS = 1 << CELL_BITS;
const RADIX = 1 << CODE_DIGIT_BITS;

/** Two vertices of a cluster seldom take the same slot, and then one is merely copied twice. */
const SLOT_BITS = 13;

/** The kernel sets up four triangles at a time, so it may follow the corners of three more than there are. */
const OVERREAD_CORNER_BYTES = 18;

@unmanaged
class Clustering {
  /** The box around the mesh's vertices. The fourth lanes mean nothing. */
  least: v128;
  greatest: v128;
  positions: usize;
  indices: usize;
}

// After the fields: a counter for each value of each digit, the vertices of the cluster in hand, and a table of their places.
const COUNTERS = 64;
const OWN_VERTICES = COUNTERS + CODE_DIGITS * RADIX * 4;
const SLOTS = OWN_VERTICES + (CLUSTER_VERTICES + 1) * 4;

export function clusteringBytes(): i32 {
  return SLOTS + (2 << SLOT_BITS);
}

/** 16 bytes are read at each position. */
export function beginClustering(mesh: Clustering, positions: usize, indices: usize, willSort: bool): void {
  mesh.positions = positions;
  mesh.indices = indices;
  mesh.least = f32x4.splat(Infinity);
  mesh.greatest = f32x4.splat(-Infinity);
  if (willSort) memory.fill(changetype<usize>(mesh) + COUNTERS, 0, OWN_VERTICES - COUNTERS);
}

export function measureVertices(mesh: Clustering, start: usize, end: usize): void {
  let least = mesh.least;
  let greatest = mesh.greatest;
  for (let at = mesh.positions + start * 12, stop = mesh.positions + end * 12; at < stop; at += 12) {
    least = f32x4.pmin(least, v128.load(at));
    greatest = f32x4.pmax(greatest, v128.load(at));
  }
  mesh.least = least;
  mesh.greatest = greatest;
}

function greatestOfThree(values: v128): v128 {
  const x = v128.shuffle<f32>(values, values, 0, 0, 0, 0);
  const y = v128.shuffle<f32>(values, values, 1, 1, 1, 1);
  return f32x4.pmax(f32x4.pmax(x, y), v128.shuffle<f32>(values, values, 2, 2, 2, 2));
}

function spreadBy(bits: v128, shift: i32, mask: v128): v128 {
  return v128.and(v128.or(bits, i32x4.shl(bits, shift)), mask);
}

/** Fills in the entries of some triangles, and counts their digits. */
export function encodeTriangles(mesh: Clustering, entries: usize, start: usize, end: usize): void {
  const positions = mesh.positions;
  const origin = mesh.least;
  const toCells = f32x4.div(f32x4.splat(f32(CELLS - 1)), greatestOfThree(f32x4.sub(mesh.greatest, origin)));
  const counters = changetype<usize>(mesh) + COUNTERS;
  for (let triangle = start, corners = mesh.indices + start * 12; triangle < end; triangle++, corners += 12) {
    const a = v128.load(positions + load<usize>(corners) * 12);
    const b = v128.load(positions + load<usize>(corners, 4) * 12);
    const c = v128.load(positions + load<usize>(corners, 8) * 12);
    const low = f32x4.mul(f32x4.sub(f32x4.pmin(f32x4.pmin(a, b), c), origin), toCells);
    const high = f32x4.mul(f32x4.sub(f32x4.pmax(f32x4.pmax(a, b), c), origin), toCells);
    // Adding 2^24 leaves half the sum in the low bits.
    let bits = v128.and(f32x4.add(f32x4.add(low, high), f32x4.splat(16777216)), i32x4.splat(CELLS - 1));
    bits = spreadBy(spreadBy(bits, 16, i32x4.splat(0x030000ff)), 8, i32x4.splat(0x0300f00f));
    bits = spreadBy(spreadBy(bits, 4, i32x4.splat(0x030c30c3)), 2, i32x4.splat(0x09249249));
    const place = i32x4.extract_lane(bits, 0) | (i32x4.extract_lane(bits, 1) << 1) | (i32x4.extract_lane(bits, 2) << 2);
    // One large triangle would stretch the box of a group of small ones, so size comes before place.
    const size = f32x4.extract_lane(greatestOfThree(f32x4.sub(high, low)), 0);
    const code = u32(place | ((i32(size >= f32(CELLS / 32)) + i32(size >= f32(CELLS / 8))) << (3 * CELL_BITS)));
    store<u32>(entries + triangle * ENTRY_BYTES, code);
    store<u32>(entries + triangle * ENTRY_BYTES, triangle, 4);
    increment(counterOf(counters, code, 0));
    increment(counterOf(counters, code, 1));
    increment(counterOf(counters, code, 2));
  }
}

function counterOf(counters: usize, code: u32, digit: u32): usize {
  return counters + (digit * RADIX + ((code >> (digit * CODE_DIGIT_BITS)) & (RADIX - 1))) * 4;
}

function increment(counter: usize): u32 {
  const value = load<u32>(counter);
  store<u32>(counter, value + 1);
  return value;
}

/** Part of one pass of a radix sort. The lowest digit goes first, so that triangles of one code stay in order. */
export function sortEntries(mesh: Clustering, from: usize, to: usize, digit: u32, start: usize, end: usize): void {
  const counters = changetype<usize>(mesh) + COUNTERS;
  for (let value = 0, sum: u32 = 0, counter = counterOf(counters, 0, digit); !start && value < RADIX; value++) {
    const count = load<u32>(counter + value * 4);
    store<u32>(counter + value * 4, sum);
    sum += count;
  }
  for (let at = from + start * ENTRY_BYTES, stop = from + end * ENTRY_BYTES; at < stop; at += ENTRY_BYTES) {
    const entry = load<u64>(at);
    store<u64>(to + increment(counterOf(counters, u32(entry), digit)) * ENTRY_BYTES, entry);
  }
}

/** Splits a range of sorted entries until each part is a cluster. Adds where each ends to the `count` u32 at `ends`. */
export function splitEntries(entries: usize, start: u32, end: u32, ends: usize, count: u32): u32 {
  if (end - start <= u32(CLUSTER_TRIANGLES)) {
    store<u32>(ends + count * 4, end);
    return count + 1;
  }
  const middle = widestGap(entries, start, end);
  return splitEntries(entries, middle, end, ends, splitEntries(entries, start, middle, ends, count));
}

/** Where the highest bit in which a range's codes differ changes, or its middle if they are all the same. */
function widestGap(entries: usize, start: u32, end: u32): u32 {
  const difference = load<u32>(entries + start * ENTRY_BYTES) ^ load<u32>(entries + (end - 1) * ENTRY_BYTES);
  if (difference == 0) return (start + end) >> 1;
  const bit = u32(1) << (31 - clz(difference));
  let high = end - 1;
  for (let low = start; high - low > 1;) {
    const middle = (low + high) >> 1;
    if (load<u32>(entries + middle * ENTRY_BYTES) & bit) high = middle;
    else low = middle;
  }
  return high;
}

/** Builds some clusters, with their arrays from `data` on. Returns how many bytes those take. */
export function buildClusters(
  mesh: Clustering,
  entries: usize,
  ends: usize,
  clusters: usize,
  start: usize,
  end: usize,
  data: usize,
): usize {
  let top = data;
  for (let i = start; i < end; i++) {
    const first = i ? load<u32>(ends + i * 4 - 4) : 0;
    const count = load<u32>(ends + i * 4) - first;
    for (let k: u32 = 0; k < count; k++) store<u32>(top + k * 4, load<u32>(entries + (first + k) * ENTRY_BYTES, 4));
    top = buildCluster(mesh, clusters + i * CLUSTER_BYTES, top, count);
  }
  return top - data;
}

/** The same for a mesh that is one cluster. */
export function buildOnlyCluster(mesh: Clustering, cluster: usize, count: u32, data: usize): usize {
  for (let k: u32 = 0; k < count; k++) store<u32>(data + k * 4, k);
  return buildCluster(mesh, cluster, data, count) - data;
}

/** Adds the corners and positions after the triangles' numbers, and returns where they end. */
function buildCluster(mesh: Clustering, cluster: usize, numbers: usize, count: u32): usize {
  const base = changetype<usize>(mesh);
  const corners = numbers + count * 4;
  let corner = corners;
  let vertices: u32 = 0;
  for (let number = numbers; number < corners; number += 4) {
    const indices = mesh.indices + load<usize>(number) * 12;
    for (let i: usize = 0; i < 12; i += 4, corner += 2) {
      const vertex = load<u32>(indices + i);
      const slot = base + ((vertex * 0x9e3779b1) >> (32 - SLOT_BITS)) * 2;
      // A slot is never cleared. It holds if it names a vertex of this cluster, and that is the one.
      store<u32>(base + vertices * 4, vertex, OWN_VERTICES);
      const guess = min<u32>(load<u16>(slot, SLOTS), vertices);
      const own = select<u32>(guess, vertices, load<u32>(base + guess * 4, OWN_VERTICES) == vertex);
      vertices += u32(own == vertices);
      store<u16>(slot, own, SLOTS);
      store<u16>(corner, own * VERTEX_BYTES);
    }
  }
  v128.store(corner, i32x4.splat(0));
  store<u16>(corner, 0, 16);

  const positions = (corner + OVERREAD_CORNER_BYTES + 3) & ~3;
  let least = f32x4.splat(Infinity);
  let greatest = f32x4.splat(-Infinity);
  for (let i: u32 = 0; i < vertices; i++) {
    const position = v128.load(mesh.positions + load<usize>(base + i * 4, OWN_VERTICES) * 12);
    v128.store(positions + i * 12, position);
    least = f32x4.pmin(least, position);
    greatest = f32x4.pmax(greatest, position);
  }
  // Each store's fourth lane falls on the next field.
  v128.store(cluster, least, CLUSTER_MIN);
  v128.store(cluster, greatest, CLUSTER_MAX);
  store<usize>(cluster, positions, CLUSTER_POSITIONS);
  store<u32>(cluster, vertices, CLUSTER_VERTEX_COUNT);
  store<usize>(cluster, corners, CLUSTER_CORNERS);
  store<usize>(cluster, numbers, CLUSTER_NUMBERS);
  store<u32>(cluster, count, CLUSTER_TRIANGLE_COUNT);
  return positions + vertices * 12;
}
