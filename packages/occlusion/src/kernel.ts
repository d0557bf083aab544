import type { ClusteringKernel } from '@zb/rasterizer';
import { loadKernel, type Heap } from '@zb/runtime';
import { occlusionKernel } from './generated/kernels';

/** The exports of assembly/index.ts. */
export interface Kernel extends ClusteringKernel {
  frameBytes(width: number, height: number): number;
  createFrame(frame: number, width: number, height: number): void;
  begin(frame: number, zeroToOne: number, reversed: number): number;
  draw(frame: number, clusters: number, count: number, culledFaces: number, innerFaces: number, isBox: number): number;
  flush(frame: number): void;
  depthAt(frame: number, x: number, y: number): number;
  testBoxes(frame: number, count: number, wereFloat32: number, hasMatrix: number): void;
  testSpheres(frame: number, count: number, wereFloat32: number): void;
}

export function startKernel(heap: Heap): Kernel {
  return loadKernel<Kernel>(occlusionKernel, heap).exports;
}
