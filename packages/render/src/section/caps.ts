// Rossignac, Megahed and Schneider, "Interactive inspection of solids: cross-sections and interferences", 1992.

import { DepthBuffer, type DrawState, type Scissor } from '@zb/depth-buffer';
import { depthRange, pixelRays, type View, type Visibility } from '@zb/geometry';
import { inPieces, type Steps } from '@zb/geometry/internal';
import { dot, multiply, planeSide, scaling, transformHomogeneous, transpose, type Plane } from '@zb/math';
import type { Solid } from './solid';

export interface Cap {
  readonly solid: Solid;
  /** The face id that its pixels get. */
  readonly id: number;
}

const PIXELS_IN_A_BAND = 2 ** 22;

const STENCIL_ONLY: DrawState = { depthCompare: 'always', depthWrite: false };

/** Lays the caps, in `plane`, over a visibility that was solved with `clipPlane`. The first cap wins an overlap. */
export class CapPainter {
  private buffer: DepthBuffer | undefined;

  constructor(
    private readonly plane: Plane,
    private readonly clipPlane: Plane,
    private readonly caps: readonly Cap[],
  ) {}

  *paint(view: View, visibility: Visibility): Steps {
    const bands = bandsOf(view);
    const buffer = yield* this.findInsides(view, bands);
    for (const { y, height } of bands) {
      yield* this.lay(view, visibility, y * view.width, new Uint32Array(buffer.readColor(y, height).buffer));
      yield;
    }
  }

  private *lay(view: View, visibility: Visibility, firstPixel: number, capIds: Uint32Array): Steps {
    const { plane } = this;
    const range = depthRange(view.camera.projection);
    const rayThrough = pixelRays(view);
    yield* inPieces(capIds.length, (start, end) => {
      // A heap may move between steps.
      const { ids, depth } = visibility;
      for (let i = start, pixel = firstPixel + start; i < end; i++, pixel++) {
        if (!capIds[i] || view.mask?.[pixel] === 0) continue;
        // A ray that comes from the side that is cut away meets the plane before anything else, so no depth test is needed.
        const { origin, direction } = rayThrough((pixel % view.width) + 0.5, Math.floor(pixel / view.width) + 0.5);
        const approach = -dot([plane[0], plane[1], plane[2]], direction);
        const z = planeSide(plane, origin) / approach;
        if (!(approach > 0 && z > range.near && z <= range.far)) continue;
        ids[pixel] = capIds[i];
        depth[pixel] = z;
      }
    });
  }

  /** A point of the plane is inside a solid when the front and back faces behind it do not cancel. */
  private *findInsides({ camera, width, height }: View, bands: readonly Scissor[]): Steps<DepthBuffer> {
    if (this.buffer?.width !== width || this.buffer.height !== height) {
      this.buffer = new DepthBuffer({ width, height, format: 'unorm24-stencil8', color: true });
    }
    const { buffer } = this;
    // With z flattened, the near and far planes cut off no face that should count.
    const toClip = multiply(scaling([1, 1, 0]), multiply(camera.projection, camera.view));
    const wholePicture = { positions: [0, 0, 0, 0, 2 * height, 0, 2 * width, 0, 0] };
    for (const scissor of bands) {
      yield;
      buffer.clear({ stencil: 0, color: [0, 0, 0, 0], scissor });
    }

    for (const { solid, id } of this.caps.toReversed()) {
      const counting: DrawState = {
        ...STENCIL_ONLY,
        transform: multiply(toClip, solid.transform),
        clipPlane: transformHomogeneous(transpose(solid.transform), this.clipPlane),
        stencil: solid.isOriented
          ? { front: { pass: 'decrement-wrap' }, back: { pass: 'increment-wrap' } }
          : { pass: 'invert' },
      };
      for (const piece of solid.pieces) {
        buffer.draw(piece, counting);
        yield;
      }
      // The id's bytes are the colour, and the count is zeroed for the next solid.
      for (const scissor of bands) {
        buffer.draw(wholePicture, {
          ...STENCIL_ONLY,
          stencil: { compare: 'not-equal', reference: 0, pass: 'zero' },
          color: [id & 0xff, (id >>> 8) & 0xff, (id >>> 16) & 0xff, id >>> 24],
          scissor,
        });
        yield;
      }
    }
    return buffer;
  }
}

function bandsOf({ width, height }: View): Scissor[] {
  const rows = Math.ceil(PIXELS_IN_A_BAND / width);
  return Array.from({ length: Math.ceil(height / rows) }, (_, i) => ({
    x: 0,
    y: i * rows,
    width,
    height: Math.min(rows, height - i * rows),
  }));
}
