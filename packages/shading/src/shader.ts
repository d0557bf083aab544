import {
  pixelRays,
  sceneBounds,
  ZbError,
  type Bounds,
  type Scene,
  type Solver,
  type View,
  type Visibility,
} from '@zb/geometry';
import { checkChoice, checkScene, checkView, isFiniteList, runSteps } from '@zb/geometry/internal';
import { identity, multiply, subtract, windowToViewport } from '@zb/math';
import { Batches } from './batches';
import { spanning } from './caps';
import type { Image, Rgba } from './image';
import { Kernel } from './kernel';
import { SHADING_MODES, type ShadingMode } from './looks';
import { measureOcclusion } from './occlusion';
import { srgbTables, srgbToLinear } from './srgb';

export interface ShaderOptions {
  /**
   * `smooth`, the default, is the materials in full, with the mesh's normals or derived ones. `flat` shows each triangle,
   * `clay` gives all one matt colour, and `unlit` shows base colours alone.
   */
  readonly shading?: ShadingMode;
  /** Keeps the normals of unlit surfaces too, for `normals`. */
  readonly keepNormals?: boolean;
  /** Shading runs on this solver's threads, if it has any, until it is disposed. */
  readonly solver?: Solver;
  /** Stops the preparation. */
  readonly signal?: AbortSignal;
}

export interface Style {
  /** Darkens corners and crevices. Default: true. */
  readonly occlusion?: boolean;
  /** Default: transparent. */
  readonly background?: Rgba;
  /** Lays the visible edges of the triangles over the picture. */
  readonly wireframe?: boolean;
  /** In pixels. Default: 1 for a wireframe. */
  readonly lineWidth?: number;
  /**
   * For a camera in motion: shades a face once in each 2×2 pixels, and keeps every edge. It is passed over with more
   * than one sample, a wireframe, a mask or see-through surfaces.
   */
  readonly coarse?: boolean;
}

/** Some whole rows of a picture. */
export interface Band {
  readonly top: number;
  readonly rows: number;
  /** Up to 8 places within each pixel, from 0 to 1 across and down. */
  readonly samples: readonly { readonly x: number; readonly y: number }[];
}

/** See-through surfaces in a band, as `@zb/a-buffer` lists them. */
export interface Fragments {
  readonly pixels: Uint32Array;
  readonly ids: Uint32Array;
  readonly masks: Uint8Array;
}

export interface Overlay extends Fragments, Pick<Band, 'top' | 'rows'> {
  readonly shares: Float32Array;
  readonly transmitted: Float32Array;
}

const MAX_SAMPLES = 8;

/** So many pixels or texels repay the start of a worker. */
const LARGE_JOB = 2 ** 19;

/** A scene, ready to be lit from any view. Make one call at a time. */
export class Shader {
  private readonly viewStart: number;
  private bandStart = 0;
  private view: View | undefined;
  private ids: { band: Band; address: number } | undefined;
  private bounds: Bounds | null | undefined;

  private constructor(
    private readonly scene: Scene,
    private readonly mode: ShadingMode,
    private readonly kernel: Kernel,
    private readonly capTransform: number,
  ) {
    this.viewStart = kernel.heap.top;
  }

  static async create(
    scene: Scene,
    { shading = 'smooth', keepNormals = false, signal }: ShaderOptions = {},
  ): Promise<Shader> {
    checkChoice('shading', shading, SHADING_MODES);
    checkScene(scene);
    const kernel = new Kernel();
    const { heap, exports, device } = kernel;
    const srgb = heap.store(...srgbTables());
    const workspaces = heap.allocate(device.threads * exports.workspaceBytes());
    const batches = await runSteps(Batches.create(kernel, scene, shading, keepNormals, srgb), signal);
    exports.setScene(kernel.frame, batches.address, batches.count, srgb, workspaces);
    if (batches.materials.texels > LARGE_JOB) device.startWorkers();
    await batches.materials.buildMipmaps();
    return new Shader(scene, shading, kernel, batches.capTransform);
  }

  /** Comes before the other calls. Section caps lie in the view's clip plane. */
  setView(view: View): void {
    checkView(view);
    const { kernel } = this;
    const { heap, device } = kernel;
    const { camera, width, height, clipPlane } = view;
    if (width * height > LARGE_JOB) device.startWorkers();
    heap.top = this.viewStart;
    const picture = { left: 0, right: width, bottom: height, top: 0 };
    const toPixels = multiply(windowToViewport({ left: -1, right: 1, bottom: -1, top: 1 }, picture), camera.projection);
    const rayThrough = pixelRays({ ...view, camera: { ...camera, view: identity() } });
    const [corner, right, below] = [rayThrough(0, 0), rayThrough(1, 0), rayThrough(0, 1)].map((ray) => ray.direction);
    const toEye = [subtract([0, 0, 0], corner), subtract(corner, right), subtract(corner, below)];
    const matrices = heap.store(Float64Array.from(camera.view), toPixels);
    kernel.exports.setView(
      kernel.frame,
      device.threads,
      width,
      height,
      matrices,
      kernel.floats(...toEye.map((v) => [...v, 0])),
    );

    const bounds = clipPlane?.slice(0, 3).some(Boolean) && (this.bounds ??= sceneBounds(this.scene));
    if (clipPlane && bounds) new Float64Array(heap.buffer, this.capTransform, 16).set(spanning(clipPlane, bounds));
    kernel.exports.setStyle(kernel.frame, 0, 0, 0, kernel.floats([0, 0, 0, 0]));
    kernel.exports.setCoarse(kernel.frame, false);
    this.bandStart = heap.top;
    this.view = view;
    this.ids = undefined;
  }

  /** Comes before `setIds`. `visibility` is what the pixel centres see, from which occlusion is worked out. */
  async setStyle(visibility: Visibility, style: Style = {}): Promise<void> {
    const { occlusion = true, background = [0, 0, 0, 0], wireframe, lineWidth = 1 } = style;
    const { kernel, currentView: view } = this;
    if (!isFiniteList(background, 4) || !background.every((byte) => byte >= 0 && byte <= 255)) {
      fail('The background must be red, green, blue and alpha, each from 0 to 255.');
    }
    if (!(lineWidth > 0)) fail(`lineWidth must be above 0, not ${lineWidth}.`);
    if (visibility.width !== view.width || visibility.height !== view.height) {
      fail('The visibility was not solved for this view: their sizes differ.');
    }
    kernel.heap.top = this.bandStart;
    const grid = occlusion && this.mode !== 'unlit' ? await measureOcclusion(kernel, view, visibility) : 0;
    const backdrop = background.map((byte, i) => ((i < 3 ? srgbToLinear(byte) : 1) * background[3]) / 255);
    const [bytes] = new Uint32Array(Uint8ClampedArray.from(background).buffer);
    kernel.exports.setStyle(kernel.frame, grid, wireframe ? lineWidth : 0, bytes, kernel.floats(backdrop));
    kernel.exports.setCoarse(kernel.frame, style.coarse ?? false);
    this.bandStart = kernel.heap.top;
    this.ids = undefined;
  }

  /** x, y and z for each pixel, in camera space: of unit length, on the side that is seen, and before any normal map. */
  async normals(ids: Uint32Array): Promise<Float32Array> {
    const { heap, exports } = this.kernel;
    const { width, height } = this.currentView;
    if (ids.length !== width * height) fail('Give an id for each pixel of the view.');
    const normals = new Float32Array(3 * ids.length);
    const bandRows = Math.ceil(LARGE_JOB / width);
    for (let top = 0; top < height; top += bandRows) {
      const part = ids.subarray(top * width, (top + bandRows) * width);
      const address = this.storeBand({ top, rows: part.length / width, samples: [{ x: 0.5, y: 0.5 }] });
      const out = heap.allocate(12 * part.length);
      exports.setBandPlanes(address, heap.store(part), 0, 0, 0, out);
      await this.kernel.run('findNormals', address);
      normals.set(new Float32Array(heap.buffer, out, 3 * part.length), 3 * top * width);
    }
    return normals;
  }

  /** The alpha of each fragment at each sample that it covers. A cut-out's is 0 or 1. */
  async alphas(band: Band, fragments: Fragments): Promise<Float32Array> {
    const { heap } = this.kernel;
    const count = fragments.ids.length * band.samples.length;
    const address = this.storeBand(band);
    const alphas = heap.allocate(4 * count);
    this.storeFragments(address, fragments, alphas);
    await this.kernel.run('findAlphas', address);
    return new Float32Array(heap.buffer, alphas, count).slice();
  }

  /**
   * Comes after `setStyle`, and before `paint`. `solve` gives, for one sample after another, the nearest opaque face at
   * each pixel of the band. It may give the same array each time.
   */
  async setIds(band: Band, solve: (sample: number) => Uint32Array | Promise<Uint32Array>): Promise<void> {
    const { heap } = this.kernel;
    const pixels = band.rows * this.currentView.width;
    this.checkBand(band);
    heap.top = this.bandStart = this.ids?.address ?? this.bandStart;
    this.ids = { band, address: heap.allocate(4 * pixels * band.samples.length) };
    this.bandStart = heap.top;
    for (let sample = 0; sample < band.samples.length; sample++) {
      const ids = await solve(sample);
      if (ids.length !== pixels) fail('A band needs an id for each of its pixels, for each sample.');
      new Uint32Array(heap.buffer, this.ids.address + 4 * pixels * sample, pixels).set(ids);
    }
  }

  /** Fills the rows of the image that `setIds` was given, or only those of the overlay, which must be among them. */
  async paint(image: Image, overlay?: Overlay): Promise<void> {
    const { heap, exports } = this.kernel;
    const { width, mask } = this.currentView;
    const { band, address: allIds } = this.ids ?? fail('Call setIds first.');
    const { top, rows } = overlay ?? band;
    if (top < band.top || top + rows > band.top + band.rows) fail('The overlay must lie within the band.');
    const [first, pixels] = [top * width, rows * width];
    const address = this.storeBand({ ...band, top, rows });
    const colors = heap.allocate(4 * pixels);
    const masked = mask ? heap.store(mask.subarray(first, first + pixels)) : 0;
    const transmitted = overlay ? heap.store(overlay.transmitted) : 0;
    const ids = allIds + 4 * (top - band.top) * width;
    exports.setBandPlanes(address, ids, 4 * band.rows * width, transmitted, masked, colors);
    if (overlay) this.storeFragments(address, overlay, heap.store(overlay.shares));
    await this.kernel.run('paint', address);
    image.data.set(new Uint8ClampedArray(heap.buffer, colors, 4 * pixels), 4 * first);
  }

  private get currentView(): View {
    return this.view ?? fail('Call setView first.');
  }

  private checkBand({ top, rows, samples }: Band): void {
    if (!(top >= 0 && top + rows <= this.currentView.height && samples.length && samples.length <= MAX_SAMPLES)) {
      fail(`A band must lie within the view, and have 1 to ${MAX_SAMPLES} samples.`);
    }
  }

  private storeBand(band: Band): number {
    const { kernel } = this;
    const { top, rows, samples } = band;
    this.checkBand(band);
    kernel.heap.top = this.bandStart;
    const address = kernel.record();
    kernel.exports.setBand(address, top, rows, samples.length, kernel.floats(...samples.map(({ x, y }) => [x, y])));
    kernel.exports.setFragments(address, 0, 0, 0, 0, 0);
    return address;
  }

  private storeFragments(band: number, { pixels, ids, masks }: Fragments, values: number): void {
    const { heap, exports } = this.kernel;
    exports.setFragments(band, ids.length, heap.store(pixels), heap.store(ids), heap.store(masks), values);
  }
}

function fail(message: string): never {
  throw new ZbError('invalid-option', message);
}
