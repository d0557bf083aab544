import { depthRange, pixelRays, ZbError, type Ray, type Scene, type View, type Visibility } from '@zb/geometry';
import { checkImageSize, runSteps, runStepsSync, type Steps } from '@zb/geometry/internal';
import { RayCaster, type CastOptions } from '@zb/raycast';
import { Faces, type Face } from './faces';

/** In pixels. Snapping a vertex moves an edge by less than this. */
const NUDGE = 1 / 128;

/** A face this much farther than the nearest, relatively, counts as nearest too. */
const DEPTH_TOLERANCE = 1e-4;

/** One ray may meet a million triangles. */
const RAYS_IN_A_STEP = 16;

const AROUND = [-NUDGE, 0, NUDGE].flatMap((y) => [-NUDGE, 0, NUDGE].filter((x) => x || y).map((x) => ({ x, y })));

export interface Verdict {
  readonly width: number;
  readonly height: number;
  /** 1 for each wrong pixel, and 0 for the others. */
  readonly wrong: Uint8Array;
  readonly wrongPixels: number;
  /** Not the ray caster's id, and yet not wrong: rounding along an edge, or a face that coincides with the nearest. */
  readonly excusedPixels: number;
}

/**
 * Tells which pixels of a picture are wrong. An id is right if the ray through the pixel's centre, or one of the eight
 * 1/128 pixel around it, sees that face nearest, allowing 1e-4 of the depth. Id 0 is right if one of them sees nothing.
 */
export class Judge {
  private covered = 0;
  private readonly faces: Faces;
  private readonly rayThrough: (x: number, y: number) => Ray;
  private readonly limits: CastOptions;
  private readonly nearestIds: Uint32Array;

  /** Casts the rays through the pixels' centres, which then serve any number of pictures. */
  static async create(scene: Scene, view: View, options: { readonly signal?: AbortSignal } = {}): Promise<Judge> {
    // With a signal the event loop turns, which a page needs to paint its progress.
    const { signal = new AbortController().signal } = options;
    signal.throwIfAborted();
    checkImageSize(view.width, view.height);
    const judge = new Judge(scene, view, await RayCaster.create(scene, { signal }));
    await runSteps(judge.castAll(), signal);
    return judge;
  }

  private constructor(
    scene: Scene,
    private readonly view: View,
    private readonly caster: RayCaster,
  ) {
    const { width, height, camera, cull, clipPlane } = view;
    this.faces = new Faces(scene, view);
    this.rayThrough = pixelRays(view);
    this.limits = { ...depthRange(camera.projection), cull, clipPlane };
    this.nearestIds = new Uint32Array(width * height);
  }

  /** The pixels whose centre sees a face. */
  get coveredPixels(): number {
    return this.covered;
  }

  /** Only the ids are judged: the depths that a method gives are not taken on trust. */
  check(picture: Pick<Visibility, 'width' | 'height' | 'ids'>): Verdict {
    return runStepsSync(this.judge(picture));
  }

  /** The same, but a signal stops it. */
  checkAsync(
    picture: Pick<Visibility, 'width' | 'height' | 'ids'>,
    { signal }: { readonly signal?: AbortSignal } = {},
  ): Promise<Verdict> {
    return runSteps(this.judge(picture), signal);
  }

  private *judge({ ids, ...size }: Pick<Visibility, 'width' | 'height' | 'ids'>): Steps<Verdict> {
    const { width, height, mask } = this.view;
    if (size.width !== width || size.height !== height || ids.length !== width * height) {
      throw new ZbError('invalid-option', 'The visibility was not solved for this view: their sizes differ.');
    }
    const wrong = new Uint8Array(ids.length);
    let wrongPixels = 0;
    let excusedPixels = 0;
    for (let pixel = 0; (pixel = firstDifference(ids, this.nearestIds, pixel)) < ids.length; pixel++) {
      if ((wrongPixels + excusedPixels) % RAYS_IN_A_STEP === 0) yield;
      if (mask?.[pixel] !== 0 && this.isExcused(pixel, ids[pixel])) {
        excusedPixels++;
      } else {
        wrong[pixel] = 1;
        wrongPixels++;
      }
    }
    return { width, height, wrong, wrongPixels, excusedPixels };
  }

  private *castAll(): Steps {
    const { width, height } = this.view;
    for (let y = 0; y < height; y++) {
      for (let x = 0; x < width; x += RAYS_IN_A_STEP) {
        this.castSpan(y, x, Math.min(x + RAYS_IN_A_STEP, width));
        yield;
      }
    }
  }

  private castSpan(y: number, start: number, end: number): void {
    const { width, mask } = this.view;
    for (let x = start, pixel = y * width + start; x < end; x++, pixel++) {
      const hit = mask?.[pixel] === 0 ? null : this.caster.cast(this.rayThrough(x + 0.5, y + 0.5), this.limits);
      if (!hit) continue;
      this.nearestIds[pixel] = hit.face;
      this.covered++;
    }
  }

  private isExcused(pixel: number, id: number): boolean {
    const claimed = this.faces.find(id);
    if (id !== 0 && !claimed) return false;
    const rival = this.faces.find(this.nearestIds[pixel]);
    const x = (pixel % this.view.width) + 0.5;
    const y = Math.floor(pixel / this.view.width) + 0.5;
    return (
      this.sees(this.rayThrough(x, y), claimed, rival) ||
      AROUND.some((nudge) => this.sees(this.rayThrough(x + nudge.x, y + nudge.y), claimed, rival))
    );
  }

  /** Whether a ray sees `claimed` nearest or, without one, sees nothing. `rival` is what the pixel's centre sees. */
  private sees(ray: Ray, claimed: Face | undefined, rival: Face | undefined): boolean {
    const depth = claimed ? this.faces.depthAlong(ray, claimed) : Infinity;
    if (claimed && depth === Infinity) return false;
    const hides = (other: number): boolean => other + DEPTH_TOLERANCE * Math.abs(other) < depth;
    // Inside a wrong region the rival hides the claim from every ray, and the scene need not be searched.
    if (rival && hides(this.faces.depthAlong(ray, rival))) return false;
    return !hides(this.caster.cast(ray, this.limits)?.t ?? Infinity);
  }
}

/** From `start` on; or their length. */
function firstDifference(a: Uint32Array, b: Uint32Array, start: number): number {
  let at = start;
  while (at < a.length && a[at] === b[at]) at++;
  return at;
}
