import type { Mesh } from '@zb/geometry';
import { runSteps, weld } from '@zb/geometry/internal';
import { Arena, type Device } from '@zb/runtime';
import { smoothingKernel } from '../generated/kernels';

/** A large mesh is sampled in so many runs, of so many coordinates. */
const SAMPLE_RUNS = 64;
const RUN_LENGTH = 9 * 1024;

/** As in assembly/derived-normals.ts. */
const VERTEX_NORMAL_BYTES = 8;
const CORNER_NORMAL_BYTES = 12;

/** A mesh with fewer corners is done before a worker has woken; one with more than `LARGE` repays starting them. */
const SMALL = 2 ** 13;
const LARGE = 2 ** 21;

type Stage = 'weldVertices' | 'linkCorners' | 'averageNormals';
type Direct = 'jobBytes' | 'setMesh' | 'beginWelding' | 'beginLinking' | 'beginAveraging' | 'listsEnd';

/** The exports of assembly/smoothing.ts, which names their arguments. */
type Exports = Record<Stage | Direct, (...args: number[]) => number>;

/**
 * Stores normals that are smooth across gentle edges and sharp across creases. Gives their address, or 0 for a mesh of
 * loose triangles, since the shading kernel knows each one's own normal. `retain` is as the device's `retainLater`.
 */
export async function deriveNormals(
  device: Device,
  arena: Arena,
  mesh: Mesh,
  retain: (array: ArrayBufferView) => number,
  signal: AbortSignal | undefined,
): Promise<number> {
  if (isLoose(mesh)) return 0;
  const { heap } = device;
  const [vertices, corners] = [mesh.positions.length / 3, mesh.indices.length];
  if (corners > LARGE) device.startWorkers();
  const kernel = device.kernel<Exports>(smoothingKernel);
  const { exports } = kernel;
  const [positions, indices] = [retain(mesh.positions), retain(mesh.indices)];
  await runSteps(device.copyRetained(), signal);
  const normals = arena.allocate(vertices * VERTEX_NORMAL_BYTES);
  const temporary = new Arena(heap);
  try {
    const job = temporary.reserve(exports.jobBytes(device.threads));
    const run = async (stage: Stage): Promise<void> => {
      if (corners > SMALL) await device.run(kernel, stage, [job], signal);
      else while (exports[stage](0, job));
    };
    exports.setMesh(job, positions, vertices, indices, corners, normals);

    const [welded, heads] = [temporary.reserve(4 * vertices), temporary.allocate(4 * vertices)];
    const slotCount = 2 ** Math.ceil(Math.log2(1.5 * vertices + 1));
    // The table of slots is done with before the links are needed, so they share a block.
    const links = temporary.allocate(4 * Math.max(slotCount, corners));
    exports.beginWelding(job, welded, links, slotCount);
    await run('weldVertices');
    exports.beginLinking(job, heads, links);
    await run('linkCorners');

    const lists = arena.reserve(corners * CORNER_NORMAL_BYTES);
    exports.beginAveraging(job, lists);
    await run('averageNormals');
    heap.shrink(lists, (exports.listsEnd(job) >>> 0) - lists);
    return normals;
  } finally {
    temporary.free();
  }
}

export function onlyCounts(indices: Uint32Array): boolean {
  for (let corner = 0; corner < indices.length; corner++) if (indices[corner] !== corner) return false;
  return true;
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
