// A kernel of its own, which derives a mesh's normals: smooth across gentle edges, and sharp across creases. It welds the
// vertices as `weld` of @zb/geometry does, links the corners at each, and averages the triangles around it.

import { CORNER, CORNER_NORMAL_BYTES, LIST_LENGTH, VERTEX_NORMAL_BYTES } from './derived-normals';

/** Of 42°: between the 30° of a coarse cylinder, which should look round, and the 45° of a chamfer, which should not. */
const CREASE_COSINE: f64 = 0.7431448254773942;

/** A vertex with more triangles than this is the hub of a fan. Averaging there costs its square, and gains nothing. */
const MAX_VALENCE = 512;

/** Places are compared on a grid with about this many cells across the mesh. */
const CELLS: f64 = 1048576;

/** Vertices in one call. */
const PIECE: u32 = 1024;

/** A triangle around the vertex in hand. */
@unmanaged
class Neighbour {
  x: f64;
  y: f64;
  z: f64;
  weight: f64;
  corner: u32;
}
const NEIGHBOUR_BYTES = 40;

@unmanaged
class Smoothing {
  toCells: f64;
  positions: usize;
  indices: usize;
  vertices: u32;
  corners: u32;
  normals: usize;
  workspaces: usize;
  /** An open-addressed table of vertex numbers plus one. */
  slots: usize;
  slotMask: u32;
  /** For each vertex, the one that stands for all at its place. */
  welded: usize;
  /** Linked lists of corner numbers plus one: for each welded vertex its last corner, and for each corner the one before. */
  heads: usize;
  links: usize;
  // Threads share these, through atomics.
  next: u32;
  listsEnd: usize;

  @inline
  claim(count: u32): u32 {
    return atomic.add<u32>(changetype<usize>(this) + offsetof<Smoothing>('next'), count);
  }
}

const WORKSPACE_BYTES = MAX_VALENCE * NEIGHBOUR_BYTES;
const WORKSPACES = 128;

export function jobBytes(threads: i32): i32 {
  return WORKSPACES + threads * WORKSPACE_BYTES;
}

export function setMesh(
  job: Smoothing,
  positions: usize,
  vertices: u32,
  indices: usize,
  corners: u32,
  normals: usize,
): void {
  job.positions = positions;
  job.vertices = vertices;
  job.indices = indices;
  job.corners = corners;
  job.normals = normals;
  job.workspaces = changetype<usize>(job) + WORKSPACES;
  let least = v128.load(positions);
  let greatest = least;
  for (let at = positions, end = positions + vertices * 12; at < end; at += 12) {
    least = f32x4.pmin(least, v128.load(at));
    greatest = f32x4.pmax(greatest, v128.load(at));
  }
  v128.store(job.workspaces, least);
  v128.store(job.workspaces, greatest, 16);
  let size: f64 = 0;
  for (let axis: usize = 0; axis < 12; axis += 4) {
    const first = f64(load<f32>(positions + axis));
    size = max(size, max(first - load<f32>(job.workspaces + axis), load<f32>(job.workspaces + axis, 16) - first));
  }
  job.toCells = CELLS / (size ? size : 1);
}

/** `slots` holds zeros, and its length is a power of two above the number of vertices. */
export function beginWelding(job: Smoothing, welded: usize, slots: usize, slotCount: u32): void {
  job.welded = welded;
  job.slots = slots;
  job.slotMask = slotCount - 1;
  job.next = 0;
}

function cell(job: Smoothing, vertex: u32, axis: u32): f64 {
  return floor(f64(load<f32>(job.positions + vertex * 12 + axis * 4)) * job.toCells + 0.5);
}

function mix(hash: u32, value: f64): u32 {
  const product = (hash ^ u32(i64(value))) * 0x9e3779b1;
  return product ^ (product >> 15);
}

/** Which vertex comes to stand for a place depends on the threads, but no normal does. */
export function weldVertices(_thread: i32, job: Smoothing): bool {
  const start = job.claim(PIECE);
  const end = min(start + PIECE, job.vertices);
  // Reading all the slots first lets their cache misses overlap.
  let read: u32 = 0;
  for (let vertex = start; vertex < end; vertex++) {
    const slot = mix(mix(mix(0, cell(job, vertex, 0)), cell(job, vertex, 1)), cell(job, vertex, 2)) & job.slotMask;
    store<u32>(job.welded + vertex * 4, slot);
    read |= load<u32>(job.slots + slot * 4);
  }
  store<u32>(job.workspaces, read);
  for (let vertex = start; vertex < end; vertex++) {
    for (let slot = load<u32>(job.welded + vertex * 4); ; slot = (slot + 1) & job.slotMask) {
      const taken = atomic.cmpxchg<u32>(job.slots + slot * 4, 0, vertex + 1);
      if (taken && !areAtOnePlace(job, vertex, taken - 1)) continue;
      store<u32>(job.welded + vertex * 4, taken ? taken - 1 : vertex);
      break;
    }
  }
  return end < job.vertices;
}

function areAtOnePlace(job: Smoothing, a: u32, b: u32): bool {
  return cell(job, a, 0) == cell(job, b, 0) && cell(job, a, 1) == cell(job, b, 1) && cell(job, a, 2) == cell(job, b, 2);
}

/** `heads` holds zeros. */
export function beginLinking(job: Smoothing, heads: usize, links: usize): void {
  job.heads = heads;
  job.links = links;
  job.next = 0;
}

/** One thread does it all, so that sums are always taken in one order. */
export function linkCorners(thread: i32, job: Smoothing): bool {
  if (thread) return false;
  const start = job.claim(32 * PIECE);
  const end = min(start + 32 * PIECE, job.corners);
  for (let corner = start; corner < end; corner++) {
    const head = job.heads + load<u32>(job.welded + load<u32>(job.indices + corner * 4) * 4) * 4;
    store<u32>(job.links + corner * 4, load<u32>(head));
    store<u32>(head, corner + 1);
  }
  return end < job.corners;
}

/** `lists` has room for an entry for each corner. */
export function beginAveraging(job: Smoothing, lists: usize): void {
  job.listsEnd = lists;
  job.next = 0;
}

export function listsEnd(job: Smoothing): usize {
  return job.listsEnd;
}

export function averageNormals(thread: i32, job: Smoothing): bool {
  const around = job.workspaces + thread * WORKSPACE_BYTES;
  const start = job.claim(PIECE);
  const end = min(start + PIECE, job.vertices);
  for (let vertex = start; vertex < end; vertex++) {
    let aroundEnd = around;
    let link = load<u32>(job.heads + vertex * 4);
    for (; link && aroundEnd < around + WORKSPACE_BYTES; aroundEnd += NEIGHBOUR_BYTES) {
      measure(job, link - 1, changetype<Neighbour>(aroundEnd));
      link = load<u32>(job.links + (link - 1) * 4);
    }
    if (link || aroundEnd == around) continue;
    const entry = isSmooth(around, aroundEnd)
      ? average(around, around, aroundEnd)
      : listCorners(job, around, aroundEnd);
    for (let at = around; at < aroundEnd; at += NEIGHBOUR_BYTES) {
      const own = load<u32>(job.indices + changetype<Neighbour>(at).corner * 4);
      store<u64>(job.normals + own * VERTEX_NORMAL_BYTES, entry);
    }
  }
  return end < job.vertices;
}

function positionAt(job: Smoothing, corner: u32): usize {
  return job.positions + load<u32>(job.indices + corner * 4) * 12;
}

function difference(to: usize, from: usize): f64 {
  return f64(load<f32>(to)) - f64(load<f32>(from));
}

/** Finds the unit normal of a corner's triangle, and the corner's weight. */
function measure(job: Smoothing, corner: u32, out: Neighbour): void {
  const place = corner % 3;
  const a = positionAt(job, corner);
  const b = positionAt(job, corner + select<u32>(-2, 1, place == 2));
  const c = positionAt(job, corner + select<u32>(2, -1, place == 0));
  const ux = difference(b, a);
  const uy = difference(b + 4, a + 4);
  const uz = difference(b + 8, a + 8);
  const vx = difference(c, a);
  const vy = difference(c + 4, a + 4);
  const vz = difference(c + 8, a + 8);
  const x = uy * vz - uz * vy;
  const y = uz * vx - ux * vz;
  const z = ux * vy - uy * vx;
  const area = sqrt(x * x + y * y + z * z);
  out.x = x / area;
  out.y = y / area;
  out.z = z / area;
  // The angle makes the result blind to how a face was split; the area keeps a large flat face flat beside a fillet.
  out.weight = area * Math.atan2(area, ux * vx + uy * vy + uz * vz);
  out.corner = corner;
}

function isGentle(first: usize, second: usize): bool {
  const a = changetype<Neighbour>(first);
  const b = changetype<Neighbour>(second);
  return a.x * b.x + a.y * b.y + a.z * b.z > CREASE_COSINE;
}

function isSmooth(around: usize, end: usize): bool {
  for (let a = around + NEIGHBOUR_BYTES; a < end; a += NEIGHBOUR_BYTES) {
    for (let b = around; b < a; b += NEIGHBOUR_BYTES) if (!isGentle(a, b)) return false;
  }
  return true;
}

/** Of the triangles that meet `own` at a gentle angle, as three i16. */
function average(own: usize, around: usize, end: usize): u64 {
  let x: f64 = 0;
  let y: f64 = 0;
  let z: f64 = 0;
  for (let at = around; at < end; at += NEIGHBOUR_BYTES) {
    if (!isGentle(own, at)) continue;
    const other = changetype<Neighbour>(at);
    x += other.weight * other.x;
    y += other.weight * other.y;
    z += other.weight * other.z;
  }
  const scale = 32767 / max(max(abs(x), abs(y)), max(abs(z), 1e-300));
  return u64(u16(i32(x * scale))) | (u64(u16(i32(y * scale))) << 16) | (u64(u16(i32(z * scale))) << 32);
}

/** Gives each corner of a vertex on a crease its own normal, and returns the vertex's entry. */
function listCorners(job: Smoothing, around: usize, end: usize): u64 {
  const count = (end - around) / NEIGHBOUR_BYTES;
  const list = atomic.add<usize>(changetype<usize>(job) + offsetof<Smoothing>('listsEnd'), count * CORNER_NORMAL_BYTES);
  for (let at = around, entry = list; at < end; at += NEIGHBOUR_BYTES, entry += CORNER_NORMAL_BYTES) {
    store<u64>(entry, average(at, around, end));
    store<u32>(entry, changetype<Neighbour>(at).corner, CORNER);
  }
  return u64(list) | (u64(count) << (8 * LIST_LENGTH));
}
