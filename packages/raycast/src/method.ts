import { defineMethod, depthRange, pixelRays, type Counters, type Frame, type Method } from '@zb/geometry';
import type { Steps } from '@zb/geometry/internal';
import { placeInWorld, RayCaster } from './ray-caster';

/** Visibility by one ray through the centre of each pixel. It counts `rays`, `depthTests` (of a ray with a triangle) and `writes`. */
export function rayCasting(): Method {
  return defineMethod({
    name: 'raycast',
    space: 'image',
    *prepare(scene, meter) {
      return new RayCaster(scene, meter, yield* placeInWorld(scene, meter));
    },
    solve: castPixels,
  });
}

function* castPixels({ view, visibility: { ids, depth }, meter, trace }: Frame, caster: RayCaster): Steps<Counters> {
  const { width, height, cull, clipPlane } = view;
  const rayThrough = pixelRays(view);
  const options = { ...depthRange(view.camera.projection), cull, clipPlane };
  const testsBefore = caster.triangleTests;
  let writes = 0;
  for (let y = 0, pixel = 0; y < height; y++) {
    for (let x = 0; x < width; x++, pixel++) {
      if (pixel % 16 === 0 && meter.shouldYield()) yield;
      const hit = caster.cast(rayThrough(x + 0.5, y + 0.5), options);
      trace?.({ kind: 'ray', x, y, id: hit?.face ?? 0, z: hit?.t ?? 0 });
      if (!hit) continue;
      ids[pixel] = hit.face;
      depth[pixel] = hit.t;
      writes++;
      trace?.({ kind: 'write', id: hit.face, y, start: x, end: x + 1 });
    }
  }
  return { rays: width * height, depthTests: caster.triangleTests - testsBefore, writes };
}
