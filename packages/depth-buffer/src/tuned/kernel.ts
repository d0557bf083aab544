import type { ClusteringKernel } from '@zb/rasterizer';
import type { Device, LoadedKernel } from '@zb/runtime';
import { zBufferKernel } from '../generated/kernels';

/** The exports of assembly/z-buffer/index.ts. */
export interface Kernel extends ClusteringKernel {
  jobBytes(clusters: number, threads: number): number;
  createJob(job: number, clusters: number, threads: number, reversed: boolean, levels: number): void;
  setInstances(
    job: number,
    count: number,
    instances: number,
    placements: number,
    firstClusters: number,
    view: number,
  ): void;
  setBand(
    job: number,
    width: number,
    top: number,
    rows: number,
    samples: number,
    offsets: number,
    tiles: number,
    tileCount: number,
  ): void;
  setArrays(job: number, ids: number, depths: number, mask: number, hidden: number): void;
  begin(job: number, a: number, b: number, c: number, d: number): void;
  listDraws(thread: number, job: number): boolean;
  sortNearToFar(job: number): void;
  drawTiles(thread: number, job: number): boolean;
  clustersDrawn(job: number): number;
  clustersHidden(job: number): number;
}

export function kernelOn(device: Device): LoadedKernel<Kernel> {
  return device.kernel(zBufferKernel);
}
