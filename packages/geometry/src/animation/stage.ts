import type { Mat4 } from '@zb/math';
import type { Scene } from '../scene/scene';
import type { Clip } from './clip';

export interface Staged<Renderer> {
  readonly pose: Scene;
  readonly renderer: Renderer;
  /** To draw with, where the renderer was made for another pose. */
  readonly transforms?: readonly Mat4[];
}

/** Has a renderer ready for each frame of a clip, or for a scene that stands still. Only deformation needs new ones. */
export class Stage<Renderer extends { dispose(): void }> {
  private current?: Renderer;
  /** It lasts until the next has drawn, so that a device keeps what the two share, such as textures. */
  private previous?: Renderer;

  constructor(
    private readonly scene: Scene,
    private readonly clip: Clip | undefined,
    private readonly create: (scene: Scene) => Renderer | Promise<Renderer>,
  ) {}

  async at(frame: number): Promise<Staged<Renderer>> {
    const { scene, clip } = this;
    if (!clip) return { pose: scene, renderer: (this.current ??= await this.create(scene)) };
    const pose = await clip.pose(frame);
    if (clip.isRigid) {
      const transforms = pose.instances.map(({ transform }) => transform);
      return { pose, renderer: (this.current ??= await this.create(pose)), transforms };
    }
    this.previous?.dispose();
    this.previous = this.current;
    return { pose, renderer: (this.current = await this.create(pose)) };
  }

  dispose(): void {
    this.previous?.dispose();
    this.current?.dispose();
    this.previous = this.current = undefined;
  }
}
