import { ZbError } from '@zb/geometry';
import { checkChoice, checkImageSize } from '@zb/geometry/internal';
import { identity, type Mat4 } from '@zb/math';
import { Heap } from '@zb/runtime';
import { startKernel, type Kernel } from './kernel';
import { ANSWERS, BOX_NUMBERS, CHUNK, MATRIX, QUERIES, SPHERE_NUMBERS } from './layout';
import { OccluderStore, StoredOccluder, type Occluder, type OccluderMesh } from './occluders';

export interface OcclusionBufferOptions {
  readonly width: number;
  readonly height: number;
}

export interface ClipConvention {
  /** Depth runs from −1 to 1 in `webgl`, the default, and from 0 to 1 in `webgpu`. */
  readonly clipSpace?: 'webgl' | 'webgpu';
  /** The near plane has the greatest depth. Default: false. */
  readonly reversedDepth?: boolean;
}

/** The faces of an occluder that the engine leaves out, and that therefore hide nothing. */
export type CulledFaces = 'none' | 'back' | 'front';

const CLIP_SPACES = ['webgl', 'webgpu'];
const CULLED_FACES = ['front', 'none', 'back'];
const WEBGL: ClipConvention = {};
const IDENTITY = /* @__PURE__ */ identity();

function refuse(message: string): never {
  throw new ZbError('invalid-option', message);
}

/**
 * A small depth buffer that says what need not be drawn. An object that shows, on a screen of any size,
 * is never reported hidden, and a query with bad numbers is answered "visible". No call of a frame allocates.
 */
export class OcclusionBuffer {
  readonly width: number;
  readonly height: number;
  private readonly heap = new Heap(false);
  private readonly kernel: Kernel;
  private readonly frame: number;
  private readonly store: OccluderStore;
  private matrix!: Float64Array;
  private queries!: Float64Array;
  private answers!: Uint8Array;
  private hasBegun = false;

  constructor({ width, height }: OcclusionBufferOptions) {
    checkImageSize(width, height);
    this.width = width;
    this.height = height;
    this.kernel = startKernel(this.heap);
    this.frame = this.heap.allocate(this.kernel.frameBytes(width, height));
    this.kernel.createFrame(this.frame, width, height);
    this.store = new OccluderStore(this.heap, this.kernel, () => this.kernel.flush(this.frame));
    this.takeViews();
  }

  /** The memory that the buffer and its occluders hold. */
  get bytes(): number {
    return this.heap.buffer.byteLength;
  }

  /** Copies a mesh in. Without `indices`, each three vertices make a triangle. */
  createOccluder(mesh: OccluderMesh): Occluder {
    if (typeof mesh?.positions?.length !== 'number')
      throw new ZbError('invalid-scene', 'An occluder needs positions: an array of x, y and z for each vertex.');
    try {
      return this.store.add(mesh);
    } finally {
      this.takeViews();
    }
  }

  /** Clears the buffer, and sets the camera: projection × view, column-major. */
  begin(viewProjection: Mat4, { clipSpace = 'webgl', reversedDepth = false }: ClipConvention = WEBGL): void {
    this.hasBegun = false;
    checkChoice('clip space', clipSpace, CLIP_SPACES);
    this.setMatrix(viewProjection);
    if (!this.kernel.begin(this.frame, clipSpace === 'webgpu' ? 1 : 0, reversedDepth ? 1 : 0))
      refuse('The view-projection matrix must be an array of 16 finite numbers.');
    this.hasBegun = true;
  }

  /** Draws an occluder, as often and in whatever order suits. Counter-clockwise is front, unless a matrix mirrors. */
  draw(occluder: Occluder, modelMatrix: Mat4 = IDENTITY, cull: CulledFaces = 'none'): void {
    this.checkBegun();
    if (!(occluder instanceof StoredOccluder) || occluder.store !== this.store) {
      if (occluder instanceof StoredOccluder && !occluder.store)
        throw new ZbError('disposed', 'This occluder has been disposed of.');
      refuse("An occluder must come from this buffer's createOccluder.");
    }
    if (cull !== 'none') checkChoice('cull mode', cull, CULLED_FACES);
    this.setMatrix(modelMatrix);
    const { matrix: m } = this;
    const { origin } = occluder;
    for (let row = 0; origin && row < 4; row++)
      m[12 + row] += m[row] * origin[0] + m[4 + row] * origin[1] + m[8 + row] * origin[2];
    const culled = cull === 'none' ? 0 : cull === 'back' ? 1 : -1;
    if (
      !this.kernel.draw(
        this.frame,
        occluder.address,
        occluder.clusters,
        culled,
        occluder.solid.innerFaces,
        occluder.solid.isBox ? 1 : 0,
      )
    )
      refuse("An occluder's model matrix must be an array of 16 finite numbers.");
  }

  /** False if the box is hidden or outside the frustum. Its corners are in world space, or that of `modelMatrix`. */
  isBoxVisible(min: ArrayLike<number>, max: ArrayLike<number>, modelMatrix?: Mat4): boolean {
    this.checkBegun();
    this.setPoint(0, min);
    this.setPoint(3, max);
    if (modelMatrix) this.setMatrix(modelMatrix);
    const wasFloat32 = min instanceof Float32Array || max instanceof Float32Array;
    this.kernel.testBoxes(this.frame, 1, wasFloat32 ? 1 : 0, modelMatrix ? 1 : 0);
    return this.answers[0] === 1;
  }

  /** False if the sphere, in world space, is hidden or outside the frustum. */
  isSphereVisible(centre: ArrayLike<number>, radius: number): boolean {
    this.checkBegun();
    this.setPoint(0, centre);
    this.queries[3] = radius ?? NaN;
    this.kernel.testSpheres(this.frame, 1, centre instanceof Float32Array ? 1 : 0);
    return this.answers[0] === 1;
  }

  /** Six numbers for each box: min, then max. Writes 1 or 0 for each into `visible`, and returns how many are 1. */
  testBoxes(boxes: ArrayLike<number>, visible: Uint8Array): number {
    return this.testAll(boxes, BOX_NUMBERS, visible);
  }

  /** Four numbers for each sphere: centre, then radius. Otherwise as `testBoxes`. */
  testSpheres(spheres: ArrayLike<number>, visible: Uint8Array): number {
    return this.testAll(spheres, SPHERE_NUMBERS, visible);
  }

  /** A copy of the pixels, top row first, for a look at the occluders: 1 is the near plane, 0 the far plane or nothing. */
  readDepth(): Float32Array {
    const { kernel, frame, width, height } = this;
    kernel.flush(frame);
    return new Float32Array(width * height).map((_, i) => kernel.depthAt(frame, i % width, Math.floor(i / width)));
  }

  private testAll(shapes: ArrayLike<number>, numbersEach: number, visible: Uint8Array): number {
    this.checkBegun();
    const total = shapes?.length / numbersEach;
    if (!Number.isInteger(total))
      refuse(
        `The queries must be one flat array, with ${numbersEach} numbers for each; its length is ${shapes?.length}.`,
      );
    if (!(visible?.length >= total)) refuse(`The answers need a Uint8Array with room for ${total}.`);

    const { kernel, frame, queries, answers } = this;
    const wereFloat32 = shapes instanceof Float32Array ? 1 : 0;
    let visibleCount = 0;
    for (let first = 0; first < total; first += CHUNK) {
      const count = Math.min(CHUNK, total - first);
      copyNumbers(shapes, first * numbersEach, count * numbersEach, queries);
      if (numbersEach === BOX_NUMBERS) kernel.testBoxes(frame, count, wereFloat32, 0);
      else kernel.testSpheres(frame, count, wereFloat32);
      for (let i = 0; i < count; i++) visibleCount += visible[first + i] = answers[i];
    }
    return visibleCount;
  }

  private checkBegun(): void {
    if (!this.hasBegun) refuse('The buffer has no camera yet. Call begin(viewProjection) first.');
  }

  private setPoint(offset: number, point: ArrayLike<number>): void {
    const { queries } = this;
    if (!(point?.length >= 3)) queries[offset] = NaN;
    else for (let axis = 0; axis < 3; axis++) queries[offset + axis] = point[axis] ?? NaN;
  }

  private setMatrix(source: Mat4): void {
    const { matrix } = this;
    if (source?.length !== 16) matrix[0] = NaN;
    else for (let i = 0; i < 16; i++) matrix[i] = source[i] ?? NaN;
  }

  /** Growing the memory detaches them. */
  private takeViews(): void {
    const { buffer } = this.heap;
    this.matrix = new Float64Array(buffer, this.frame + MATRIX, 16);
    this.queries = new Float64Array(buffer, this.frame + QUERIES, CHUNK * BOX_NUMBERS);
    this.answers = new Uint8Array(buffer, this.frame + ANSWERS, CHUNK);
  }
}

/** `set` would need a subarray, which is an allocation. A null, as JSON writes NaN, must not become 0. */
function copyNumbers(source: ArrayLike<number>, first: number, count: number, out: Float64Array): void {
  for (let i = 0; i < count; i++) out[i] = source[first + i] ?? NaN;
}
