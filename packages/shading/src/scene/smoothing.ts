import type { Mesh } from '@zb/geometry';
import { inPieces, weld, weldInSteps, type Steps } from '@zb/geometry/internal';
import type { Arena } from '@zb/runtime';

/** Between the 30° of a coarse cylinder, which should look round, and the 45° of a chamfer, which should not. */
const CREASE_COSINE = Math.cos((42 * Math.PI) / 180);

/** A vertex with more triangles than this is the hub of a fan. Averaging there costs its square, and gains nothing. */
const MAX_VALENCE = 512;

/** A large mesh is sampled in so many runs, of so many coordinates. */
const SAMPLE_RUNS = 64;
const RUN_LENGTH = 9 * 1024;

/** The kernel loads four numbers where it needs three. */
const OVERREAD_BYTES = 2;

/**
 * Stores x, y and z for each corner, as int16: smooth across gentle edges, sharp across creases, and zero where there is
 * none. Gives their address, or 0 for a mesh of loose triangles, since the kernel knows each one's own normal.
 */
export function* deriveNormals(mesh: Mesh, arena: Arena): Steps<number> {
  const { indices } = mesh;
  if (isLoose(mesh)) return 0;
  const welded = yield* weldInSteps(mesh.positions);
  // The corners at welded vertex v are corners[starts[v]] up to corners[starts[v + 1]].
  const starts = new Uint32Array(welded.length + 1);
  yield* inPieces(indices.length, (start, end) => {
    for (let corner = start; corner < end; corner++) starts[welded[indices[corner]]]++;
  });
  for (let vertex = 1; vertex < starts.length; vertex++) starts[vertex] += starts[vertex - 1];
  const corners = new Uint32Array(indices.length);
  yield* inPieces(indices.length, (start, end) => {
    for (let corner = start; corner < end; corner++) corners[--starts[welded[indices[corner]]]] = corner;
  });

  const address = arena.allocate(6 * indices.length + OVERREAD_BYTES);
  const around = new Float64Array(4 * MAX_VALENCE);
  yield* inPieces(welded.length, (start, end) => {
    const normals = new Int16Array(arena.heap.buffer, address, 3 * indices.length);
    for (let vertex = start; vertex < end; vertex++) {
      const valence = starts[vertex + 1] - starts[vertex];
      if (valence > MAX_VALENCE) continue;
      for (let i = 0; i < valence; i++) measure(mesh, corners[starts[vertex] + i], around, 4 * i);
      for (let i = 0; i < valence; i++) average(around, 4 * i, 4 * valence, normals, 3 * corners[starts[vertex] + i]);
    }
  });
  return address;
}

export function onlyCounts(indices: Uint32Array): boolean {
  return indices.every((vertex, corner) => vertex === corner);
}

/** Whether a sample of a large mesh finds no triangles that meet. Welding all would take much memory, to smooth nothing. */
function isLoose({ positions, indices }: Mesh): boolean {
  const stride = 3 * Math.floor(indices.length / SAMPLE_RUNS);
  if (positions.length !== 3 * indices.length || stride < 4 * RUN_LENGTH) return false;
  if (!onlyCounts(indices)) return false;
  const sample = new Float32Array(SAMPLE_RUNS * RUN_LENGTH);
  for (let run = 0; run < SAMPLE_RUNS; run++) {
    sample.set(positions.subarray(run * stride, run * stride + RUN_LENGTH), run * RUN_LENGTH);
  }
  return weld(sample).every((first, vertex) => first === vertex);
}

/** Writes the unit normal of a corner's triangle, and the corner's weight. */
function measure({ positions, indices }: Mesh, corner: number, out: Float64Array, at: number): void {
  const first = corner - (corner % 3);
  const a = indices[corner] * 3;
  const b = indices[first + ((corner + 1) % 3)] * 3;
  const c = indices[first + ((corner + 2) % 3)] * 3;
  const ux = positions[b] - positions[a];
  const uy = positions[b + 1] - positions[a + 1];
  const uz = positions[b + 2] - positions[a + 2];
  const vx = positions[c] - positions[a];
  const vy = positions[c + 1] - positions[a + 1];
  const vz = positions[c + 2] - positions[a + 2];
  const x = uy * vz - uz * vy;
  const y = uz * vx - ux * vz;
  const z = ux * vy - uy * vx;
  const area = Math.sqrt(x * x + y * y + z * z);
  out[at] = x / area;
  out[at + 1] = y / area;
  out[at + 2] = z / area;
  // The angle makes the result blind to how a face was split; the area keeps a large flat face flat beside a fillet.
  out[at + 3] = area * Math.atan2(area, ux * vx + uy * vy + uz * vz);
}

function average(around: Float64Array, own: number, end: number, out: Int16Array, at: number): void {
  let x = 0;
  let y = 0;
  let z = 0;
  for (let other = 0; other < end; other += 4) {
    const cosine =
      around[own] * around[other] + around[own + 1] * around[other + 1] + around[own + 2] * around[other + 2];
    if (!(cosine > CREASE_COSINE)) continue;
    x += around[other + 3] * around[other];
    y += around[other + 3] * around[other + 1];
    z += around[other + 3] * around[other + 2];
  }
  const scale = 32767 / Math.max(Math.abs(x), Math.abs(y), Math.abs(z), 1e-300);
  out[at] = x * scale;
  out[at + 1] = y * scale;
  out[at + 2] = z * scale;
}
