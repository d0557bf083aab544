import { Arena, type Device, type LoadedKernel } from '@zb/runtime';
import { shadingKernel } from './generated/kernels';
import { Job } from './generated/structs';
import { storeStructs, writeStruct } from './structs';

type Shared =
  | 'buildLevel'
  | 'resampleSphere'
  | 'blurSphere'
  | 'convertShadowMap'
  | 'gatherOccluders'
  | 'drawSkyMap'
  | 'lightSurfels'
  | 'measureProbes'
  | 'blurProbes'
  | 'measureSsao'
  | 'paint'
  | 'dilateBackdrop'
  | 'blurBackdrop'
  | 'findNormals'
  | 'findSolid';
type Direct =
  | 'workspaceBytes'
  | 'mipmapBytes'
  | 'skyGroupBytes'
  | 'bounceBytes'
  | 'setLevel'
  | 'buildSphereTree'
  | 'placeSurfels'
  | 'colorSky'
  | 'skyViewAtEye'
  | 'skyViewOfProbes'
  | 'bounceLight';

/** The exports of assembly/index.ts, which names their arguments. */
type Exports = Record<Shared | Direct, (...args: number[]) => number>;

/** The shading kernel on a device, with a workspace for each thread. It does one job at a time. */
export class Kernel {
  readonly exports: Exports;
  /** What lasts as long as this does. */
  readonly arena: Arena;
  readonly job: number;
  private readonly loaded: LoadedKernel<Exports>;
  private cameras = 0;

  constructor(readonly device: Device) {
    this.loaded = device.kernel<Exports>(shadingKernel);
    this.exports = this.loaded.exports;
    this.arena = new Arena(device.heap);
    const workspaces = this.arena.allocate(device.threads * this.exports.workspaceBytes());
    this.job = storeStructs(this.arena, Job, { workspaces });
  }

  /** Tells the workspaces that the faces which they have set up are of no more use. */
  nextSerial(): number {
    return ++this.cameras;
  }

  /** Shares so many pieces of work out among the threads. */
  async run(name: Shared, pieces: number, args: readonly number[], signal: AbortSignal | undefined): Promise<void> {
    writeStruct(this.device.heap, Job, this.job, { pieces: Math.ceil(pieces), next: 0 });
    await this.device.run(this.loaded, name, [this.job, ...args], signal);
  }
}
