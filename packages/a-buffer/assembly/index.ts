// The kernel of `FragmentBuffer`. Its arguments arrive in a job: see src/tuned/layout.ts.

import { JOB_SAMPLES, JOB_THREADS, JOB_WORKSPACE_BYTES, JOB_WORKSPACES } from '../src/tuned/layout';
import { Workspace } from './sweep';
import { THREAD_SCRATCH_BYTES } from './triangles';

export { binTriangles } from './triangles';

export function scratchBytes(): i32 {
  return THREAD_SCRATCH_BYTES;
}

export function workspaceBytes(samples: i32, width: i32, spans: i32, fragments: i32): f64 {
  if (samples == 1) return Workspace.bytes<u8>(width, spans, fragments);
  return samples == 4 ? Workspace.bytes<u32>(width, spans, fragments) : Workspace.bytes<u64>(width, spans, fragments);
}

function workspaceOf(job: usize, thread: i32): Workspace {
  return changetype<Workspace>(
    load<usize>(job, JOB_WORKSPACES) + usize(thread) * load<usize>(job, JOB_WORKSPACE_BYTES),
  );
}

export function beginBand(job: usize, spans: i32, fragments: i32): void {
  const samples = load<i32>(job, JOB_SAMPLES);
  for (let thread = 0; thread < load<i32>(job, JOB_THREADS); thread++) {
    if (samples == 1) workspaceOf(job, thread).begin<u8>(job, spans, fragments);
    else if (samples == 4) workspaceOf(job, thread).begin<u32>(job, spans, fragments);
    else workspaceOf(job, thread).begin<u64>(job, spans, fragments);
  }
}

/** Every thread calls this, until it returns false. */
export function sweepRows(thread: i32, job: usize): bool {
  if (thread >= load<i32>(job, JOB_THREADS)) return false;
  const samples = load<i32>(job, JOB_SAMPLES);
  const workspace = workspaceOf(job, thread);
  if (samples == 1) return workspace.sweep<u8>(thread);
  return samples == 4 ? workspace.sweep<u32>(thread) : workspace.sweep<u64>(thread);
}
