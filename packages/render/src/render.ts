import { zBuffer } from '@zb/depth-buffer';
import { ZbError, type Device, type Limits, type Method, type Scene } from '@zb/geometry';
import {
  checkLimit,
  checkObject,
  checkSceneInSteps,
  checkSignal,
  faceCount,
  limitsOf,
  measured,
  runSteps,
  runStepsSync,
  type Steps,
} from '@zb/geometry/internal';
import * as runtime from '@zb/runtime';
import { drawFrame } from './frame';
import type { DefaultOutput, FrameOptions, OutputName, RendererOptions, Rendering, RenderOptions } from './options';
import { hasLens, LensPass } from './passes/lens';
import { Prepared } from './prepared';

/** A scene that has been prepared once, for any number of frames. The scene must stay as it is meanwhile. */
export interface Renderer {
  /** Calls that overlap take turns. */
  render<Name extends OutputName = DefaultOutput>(options?: FrameOptions<Name>): Promise<Rendering<Name>>;
  /** Frees its memory and threads. */
  dispose(): void;
}

/** One frame. For more of one scene, use `createRenderer`. */
export async function render<Name extends OutputName = DefaultOutput>(
  scene: Scene,
  options: RenderOptions<Name> = {},
): Promise<Rendering<Name>> {
  const renderer = await createRendererAsync(scene, options);
  try {
    return await renderer.render(options);
  } finally {
    renderer.dispose();
  }
}

/** The work that frames share is done when the first needs it. */
export function createRenderer(scene: Scene, options: RendererOptions = {}): Renderer {
  return runStepsSync(SceneRenderer.of(scene, options));
}

/** The same, but a signal stops its check of the scene. */
export async function createRendererAsync(
  scene: Scene,
  options: RendererOptions & { readonly signal?: AbortSignal } = {},
): Promise<Renderer> {
  await checkSignal(options?.signal);
  return runSteps(SceneRenderer.of(scene, options), options?.signal);
}

/** One heap and one pool of threads, for renderers to share. By default it has a thread for each processor. */
export function createDevice(options: { readonly threads?: number } = {}): Device {
  checkObject('The options', options);
  return new runtime.Device(options);
}

class SceneRenderer implements Renderer {
  private prepared?: Prepared;
  private lens?: LensPass;
  private previous: Promise<unknown> = Promise.resolve();
  private isDrawing = false;
  private disposed = false;

  private constructor(
    private readonly scene: Scene,
    private readonly method: Method,
    private readonly limits: Limits,
    private readonly sharedDevice?: runtime.Device,
  ) {}

  static *of(scene: Scene, options: RendererOptions): Steps<Renderer> {
    const limits = limitsOf(options);
    const { method = zBuffer(), device } = options;
    if (typeof method?.prepare !== 'function') {
      throw new ZbError('invalid-option', 'method must be a Method, such as zBuffer(), not its name.');
    }
    if (device !== undefined && !(device instanceof runtime.Device))
      throw new ZbError('invalid-option', 'device must come from createDevice.');
    yield* checkSceneInSteps(scene);
    const faces = scene.instances.reduce((sum, { mesh }) => sum + faceCount(mesh), 0);
    if (!faces) throw new ZbError('empty-scene', 'The model has no triangles, lines or points to draw.');
    checkLimit(limits, 'triangles', faces, 'The scene');
    checkLimit(limits, 'instances', scene.instances.length, 'The scene');
    return new SceneRenderer(measured(scene), method, limits, device);
  }

  render<Name extends OutputName>(options: FrameOptions<Name> = {}): Promise<Rendering<Name>> {
    const turn = this.previous.then(async () => {
      checkObject('The options', options);
      await this.checkWanted(options.signal);
      this.isDrawing = true;
      try {
        const { scene, method, limits, sharedDevice } = this;
        this.prepared ??= new Prepared(
          sharedDevice ?? new runtime.Device({ threads: method.threads }),
          scene,
          method,
          limits,
        );
        const { prepared } = this;
        await checkSignal(options.signal);
        if (!hasLens(options)) return await drawFrame(prepared, options);
        return await (this.lens ??= new LensPass(limits)).run(scene, options, (pinhole) =>
          drawFrame(prepared, pinhole),
        );
      } finally {
        this.isDrawing = false;
        await this.checkWanted(options.signal);
      }
    });
    this.previous = turn.catch(() => undefined);
    return turn;
  }

  dispose(): void {
    this.disposed = true;
    if (!this.sharedDevice) this.prepared?.device.dispose();
    // A kernel may still be reading the memory, so a frame that is under way frees it as it ends.
    if (this.isDrawing) return this.prepared?.stop();
    this.prepared?.dispose();
    this.prepared = this.lens = undefined;
  }

  private async checkWanted(signal: AbortSignal | undefined): Promise<void> {
    if (this.disposed) {
      this.dispose();
      throw new ZbError('disposed', 'The renderer has been disposed.');
    }
    await checkSignal(signal);
  }
}
