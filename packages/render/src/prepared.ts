import { FragmentBuffer } from '@zb/a-buffer/internal';
import { zBuffer } from '@zb/depth-buffer';
import { FaceIndex, ZbError, type Limits, type Method, type Scene, type Solver, type View } from '@zb/geometry';
import type { Steps } from '@zb/geometry/internal';
import { Arena, type Device } from '@zb/runtime';
import { StoredScene, type Look, type Sky, type StoredShadow } from '@zb/shading/internal';
import { Keep } from './keep';
import { opacityFlags } from './opacity';
import { Pose } from './pose';

/** What the frames of one scene share. Each part is made when a pass first needs it. */
export class Prepared {
  readonly faces: FaceIndex;
  readonly aBuffer: FragmentBuffer;
  /** The latest band of samples, if the solver did not leave it in the heap. */
  readonly samples: Arena;
  /** These hold while the pose and the look do. */
  readonly shadows: Keep<StoredShadow>;
  readonly skies: Keep<Sky | undefined>;
  private opacity?: Uint8Array;
  private ownSolver?: Solver;
  private lightSolver?: Solver;
  private stored?: StoredScene;
  private pose?: Pose;
  private litPose?: Pose;
  private isStopped = false;

  constructor(
    readonly device: Device,
    readonly scene: Scene,
    private readonly method: Method,
    readonly limits: Limits,
  ) {
    this.faces = new FaceIndex(scene);
    this.aBuffer = new FragmentBuffer(device, scene);
    this.samples = new Arena(device.heap);
    this.shadows = new Keep(device.heap);
    this.skies = new Keep(device.heap);
  }

  *poseFor(placing: Pick<View, 'hidden' | 'transforms'>): Steps<Pose> {
    for (const pose of [this.litPose, this.pose]) if (pose && (yield* pose.matches(placing))) return (this.pose = pose);
    this.opacity ??= yield* opacityFlags(this.scene.instances);
    return (this.pose = yield* Pose.of(this.scene, this.opacity, placing));
  }

  /** Only a picture of another pose outdates the shadows, so that they outlast the amodal masks between two views. */
  light(pose: Pose): void {
    if (pose !== this.litPose) this.forgetLight();
    this.litPose = pose;
  }

  /** Of the caller's method, which decides what is seen. */
  async solver(signal: AbortSignal | undefined): Promise<Solver> {
    this.ownSolver ??= await this.method.prepare(this.scene, { signal, device: this.device });
    if (this.isStopped) throw new ZbError('disposed', 'The renderer has been disposed.');
    return this.ownSolver;
  }

  /** For the views that only the light needs, whatever the method. */
  async zBuffer(signal: AbortSignal | undefined): Promise<Solver> {
    const solver = await this.solver(signal);
    if (this.method.name === 'zbuffer') return solver;
    return (this.lightSolver ??= await zBuffer().prepare(this.scene, { signal, device: this.device }));
  }

  /** The scene in the shading kernel. The one that is there already serves if its look is accepted. */
  async storedAs(look: Look, accepts: (look: Look) => boolean, signal: AbortSignal | undefined): Promise<StoredScene> {
    const { stored } = this;
    if (stored && accepts(stored.look)) return stored;
    // The old one goes last, so that the two share their textures.
    this.stored = await StoredScene.create(this.device, this.scene, look, signal);
    this.forgetLight();
    stored?.dispose();
    return this.stored;
  }

  /** Ends a frame at its next solve. */
  stop(): void {
    this.isStopped = true;
  }

  dispose(): void {
    this.forgetLight();
    this.samples.free();
    for (const part of [this.aBuffer, this.ownSolver, this.lightSolver, this.stored]) part?.dispose();
  }

  private forgetLight(): void {
    this.shadows.keepOnly([]);
    this.skies.keepOnly([]);
  }
}
