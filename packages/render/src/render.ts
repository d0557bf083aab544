import { zBuffer } from '@zb/depth-buffer';
import {
  FaceIndex,
  ZbError,
  type Limits,
  type Method,
  type Scene,
  type Solver,
  type View,
  type Visibility,
} from '@zb/geometry';
import {
  checkChoice,
  checkLimit,
  checkObject,
  checkScene,
  faceCount,
  checkSignal,
  limitsOf,
} from '@zb/geometry/internal';
import { objectIds, Shader, SHADING_MODES, type ShaderOptions } from '@zb/shading';
import { checkMarkSizes, drawLinesAndPoints, hidingDepth } from './lines-and-points';
import {
  DEFAULT_OUTPUTS,
  OUTPUT_NAMES,
  type DefaultOutput,
  type FrameOptions,
  type OutputName,
  type Outputs,
  type RendererOptions,
  type Rendering,
  type RenderOptions,
} from './options';
import { addSolidParts, paintPicture, SAMPLE_COUNTS, type Stages } from './picture';
import { Cutter } from './section/section';
import { seeThroughTest, Subset } from './see-through';
import { viewOf } from './view';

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
  const renderer = createRenderer(scene, options);
  try {
    return await renderer.render(options);
  } finally {
    renderer.dispose();
  }
}

/** The work that frames share is done when the first needs it. */
export function createRenderer(scene: Scene, options: RendererOptions = {}): Renderer {
  return new SceneRenderer(scene, options);
}

/** The least alpha at which a surface counts in the depth and id maps. */
const SOLID_IN_MAPS = 0.5;

class SceneRenderer implements Renderer {
  private readonly faces: FaceIndex;
  private readonly opaque: Subset;
  private readonly seeThrough: Subset;
  private readonly method: Method;
  private readonly limits: Limits;
  private readonly device: RendererOptions['device'];
  private solver: Solver | undefined;
  private shading: { key: string; shader: Shader } | undefined;
  private cutter: Cutter | undefined;
  private previous: Promise<unknown> = Promise.resolve();
  private disposed = false;

  constructor(
    private readonly scene: Scene,
    options: RendererOptions,
  ) {
    this.limits = limitsOf(options);
    const { method = zBuffer() } = options;
    if (typeof method?.prepare !== 'function') {
      throw new ZbError('invalid-option', 'method must be a Method, such as zBuffer(), not its name.');
    }
    this.method = method;
    this.device = options.device;
    checkScene(scene);
    const faces = scene.instances.reduce((sum, { mesh }) => sum + faceCount(mesh), 0);
    if (!faces) throw new ZbError('empty-scene', 'The model has no triangles, lines or points to draw.');
    checkLimit(this.limits, 'triangles', faces, 'The scene');
    checkLimit(this.limits, 'instances', scene.instances.length, 'The scene');
    const isSeeThrough = seeThroughTest();
    this.faces = new FaceIndex(scene);
    this.opaque = new Subset(scene, (instance) => !isSeeThrough(instance));
    this.seeThrough = new Subset(scene, isSeeThrough);
  }

  render<Name extends OutputName>(options: FrameOptions<Name> = {}): Promise<Rendering<Name>> {
    const turn = this.previous.then(async () => {
      checkObject('The options', options);
      await this.checkWanted(options.signal);
      try {
        return await this.draw(options);
      } finally {
        await this.checkWanted(options.signal);
      }
    });
    this.previous = turn.catch(() => undefined);
    return turn;
  }

  dispose(): void {
    this.disposed = true;
    this.solver?.dispose();
    this.solver = this.shading = this.cutter = undefined;
  }

  private async checkWanted(signal: AbortSignal | undefined): Promise<void> {
    if (this.disposed) {
      // A solver may have been prepared since.
      this.dispose();
      throw new ZbError('disposed', 'The renderer has been disposed.');
    }
    await checkSignal(signal);
  }

  private async draw<Name extends OutputName>(options: FrameOptions<Name>): Promise<Rendering<Name>> {
    const { scene, seeThrough, limits } = this;
    const { samples = 4, shading = 'smooth', signal } = options;
    const wanted: readonly OutputName[] = options.outputs ?? DEFAULT_OUTPUTS;
    if (!Array.isArray(wanted as unknown))
      throw new ZbError('invalid-option', "outputs must be a list, such as ['color'].");
    for (const name of wanted) checkChoice('output', name, OUTPUT_NAMES);
    checkChoice('sample count', JSON.stringify(samples), SAMPLE_COUNTS.map(String));
    checkChoice('shading', shading, SHADING_MODES);
    checkMarkSizes(options);
    const section = options.section ? (this.cutter ??= new Cutter(scene)).cut(options.section) : undefined;
    const view = viewOf(scene, options, limits, section?.plane);
    const { width, height } = view;
    const wantsColor = wanted.includes('color');

    await this.checkWanted(signal);
    const solver = (this.solver ??= await this.method.prepare(this.opaque.scene, { signal, device: this.device }));
    const solveOpaque = async (part: View): Promise<Visibility> => {
      await this.checkWanted(signal);
      const { visibility } = await solver.solve(part, { signal });
      this.opaque.renumber(visibility.ids);
      drawLinesAndPoints(scene, this.faces, part, visibility, options);
      section?.caps.paint(part, visibility);
      return visibility;
    };
    const needsShader = wantsColor || wanted.includes('normals') || !seeThrough.isEmpty;
    // Without a picture, only alpha and normals are needed, and the unlit mode has those at the least cost.
    const look = {
      shading: wantsColor || shading === 'flat' ? shading : 'unlit',
      keepNormals: wanted.includes('normals'),
    } as const;
    const shader = needsShader ? await this.shaderFor(look, solver, signal) : undefined;
    shader?.setView(view);
    const stages: Stages | undefined = shader && {
      solveOpaque,
      hidingDepth: (part, visibility) => hidingDepth(this.faces, part, visibility, options),
      seeThrough,
      shader,
      limits,
      signal,
    };
    const solveCentres = async (part: View, solidFrom: number): Promise<Visibility> => {
      const visibility = await solveOpaque(part);
      if (stages && !seeThrough.isEmpty) await addSolidParts(stages, part, visibility, solidFrom);
      return visibility;
    };

    const visibility = await solveCentres(view, SOLID_IN_MAPS);
    const { ids, depth } = visibility;
    let isEmpty = !ids.some(Boolean);
    const outputs: { -readonly [Key in OutputName]?: Outputs[Key] } = {};
    if (wanted.includes('depth')) outputs.depth = { width, height, data: depth.slice() };
    if (wanted.includes('objects')) outputs.objects = { width, height, data: objectIds(scene, ids) };
    if (wanted.includes('faces')) outputs.faces = { width, height, data: ids.slice() };
    if (shader && wanted.includes('normals')) outputs.normals = { width, height, data: await shader.normals(ids) };
    // The colour comes last, because it solves again over `visibility`.
    if (stages && wantsColor) {
      // Neither a mask nor glass may change the occlusion of what is seen beside or through it.
      const isChanged = options.occlusion !== false && (view.mask || !seeThrough.isEmpty);
      await stages.shader.setStyle(
        isChanged ? await solveCentres({ ...view, mask: undefined }, 1) : visibility,
        options,
      );
      const solved = !isChanged && seeThrough.isEmpty ? visibility : undefined;
      const { data } = (outputs.color = await paintPicture(stages, view, samples, solved));
      isEmpty &&= data.every((byte, i) => byte === (options.background?.[i % 4] ?? 0));
    }
    const warnings = [...(section?.warnings ?? []), ...(isEmpty ? [emptyWarning(options, !seeThrough.isEmpty)] : [])];
    return { ...(outputs as Pick<Outputs, Name>), view, warnings };
  }

  private async shaderFor(look: ShaderOptions, solver: Solver, signal?: AbortSignal): Promise<Shader> {
    const key = JSON.stringify(look);
    if (this.shading?.key !== key)
      this.shading = { key, shader: await Shader.create(this.scene, { ...look, solver, signal }) };
    return this.shading.shader;
  }
}

function emptyWarning({ mask, section }: FrameOptions, hasSeeThrough: boolean): string {
  if (mask && !mask.data.some(Boolean)) return 'The mask has no white pixel, so nothing is drawn.';
  const others = [mask && 'the mask', section && 'the section', hasSeeThrough && "the materials' alpha"];
  const suspects = ['where it stands and looks', 'its near and far planes', ...others.filter(Boolean)];
  return `The camera sees nothing. Check ${suspects.join(', ')}, and culling.`;
}
