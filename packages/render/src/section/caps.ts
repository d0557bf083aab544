// Rossignac, Megahed and Schneider, "Interactive inspection of solids: cross-sections and interferences", 1992.

import { DepthBuffer, type DrawState } from '@zb/depth-buffer';
import { depthRange, pixelRays, type View, type Visibility } from '@zb/geometry';
import { inPieces, type Steps } from '@zb/geometry/internal';
import { dot, multiply, planeSide, scaling, transformHomogeneous, transpose, type Plane } from '@zb/math';
import type { Solid } from './solid';

export interface Cap {
  readonly solid: Solid;
  /** The face id that its pixels get. */
  readonly id: number;
}

const STENCIL_ONLY: DrawState = { depthCompare: 'always', depthWrite: false };

/** Lays the caps, in `plane`, over a visibility that was solved with `clipPlane`. The first cap wins an overlap. */
export class CapPainter {
  private buffer: DepthBuffer | undefined;

  constructor(
    private readonly plane: Plane,
    private readonly clipPlane: Plane,
    private readonly caps: readonly Cap[],
  ) {}

  *paint(view: View, { ids, depth }: Visibility): Steps {
    const { plane } = this;
    const range = depthRange(view.camera.projection);
    const capIds = yield* this.findInsides(view);
    const rayThrough = pixelRays(view);
    yield* inPieces(capIds.length, (start, end) => {
      for (let pixel = start; pixel < end; pixel++) {
        if (!capIds[pixel] || view.mask?.[pixel] === 0) continue;
        // A ray that comes from the side that is cut away meets the plane before anything else, so no depth test is needed.
        const { origin, direction } = rayThrough((pixel % view.width) + 0.5, Math.floor(pixel / view.width) + 0.5);
        const approach = -dot([plane[0], plane[1], plane[2]], direction);
        const z = planeSide(plane, origin) / approach;
        if (!(approach > 0 && z > range.near && z <= range.far)) continue;
        ids[pixel] = capIds[pixel];
        depth[pixel] = z;
      }
    });
  }

  /** A point of the plane is inside a solid when the front and back faces behind it do not cancel. */
  private *findInsides({ camera, width, height }: View): Steps<Uint32Array> {
    if (this.buffer?.width !== width || this.buffer.height !== height) {
      this.buffer = new DepthBuffer({ width, height, format: 'unorm24-stencil8', color: true });
    }
    const { buffer } = this;
    // With z flattened, the near and far planes cut off no face that should count.
    const toClip = multiply(scaling([1, 1, 0]), multiply(camera.projection, camera.view));
    const wholePicture = { positions: [0, 0, 0, 0, 2 * height, 0, 2 * width, 0, 0] };
    buffer.clear();

    for (const { solid, id } of this.caps.toReversed()) {
      buffer.draw(solid, {
        ...STENCIL_ONLY,
        transform: multiply(toClip, solid.transform),
        clipPlane: transformHomogeneous(transpose(solid.transform), this.clipPlane),
        stencil: solid.isOriented
          ? { front: { pass: 'decrement-wrap' }, back: { pass: 'increment-wrap' } }
          : { pass: 'invert' },
      });
      // The id's bytes are the colour, and the count is zeroed for the next solid.
      buffer.draw(wholePicture, {
        ...STENCIL_ONLY,
        stencil: { compare: 'not-equal', reference: 0, pass: 'zero' },
        color: [id & 0xff, (id >>> 8) & 0xff, (id >>> 16) & 0xff, id >>> 24],
      });
      yield;
    }
    return new Uint32Array(buffer.readColor().buffer);
  }
}
