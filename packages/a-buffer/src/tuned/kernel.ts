import type { Device, LoadedKernel } from '@zb/runtime';
import { aBufferKernel } from '../generated/kernels';

/** The exports of assembly/index.ts. */
interface Exports {
  scratchBytes(): number;
  binTriangles(thread: number, job: number): number;
  workspaceBytes(samples: number, width: number, spans: number, fragments: number): number;
  beginBand(job: number, spans: number, fragments: number): void;
  sweepRows(thread: number, job: number): number;
}

export type Kernel = LoadedKernel<Exports>;

export function kernelOf(device: Device): Kernel {
  return device.kernel(aBufferKernel);
}
