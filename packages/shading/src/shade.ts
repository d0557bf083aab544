import { sceneBounds, ZbError, type Device, type Scene, type View, type Visibility } from '@zb/geometry';
import { checkObject, checkPlacing, checkScene, checkView, SAMPLE_PLACES } from '@zb/geometry/internal';
import * as runtime from '@zb/runtime';
import { blankImage, type Image } from './image';
import { detailFor } from './light/detail';
import { lightingOf } from './light/lighting';
import { latticeWithin, measureProbes } from './light/probes';
import { drawSky } from './light/sky';
import { bounceLight, storeLighting } from './light/store-lighting';
import { checkStyle, lookOf, type Style } from './options';
import { paint, storeFilm } from './paint';
import { spanning } from './scene/planes';
import { StoredScene } from './scene/stored-scene';
import { shadingSpace, storeCamera } from './space';

export interface ShadeOptions extends Style {
  /** Memory and threads to share. By default it makes its own. */
  readonly device?: Device;
  readonly signal?: AbortSignal;
}

/** Lights what the centre of each pixel sees, as if it were opaque. Cast shadows need a Z-buffer, so there are none. */
export async function shade(
  scene: Scene,
  view: View,
  visibility: Visibility,
  options: ShadeOptions = {},
): Promise<Image> {
  checkScene(scene);
  checkView(view);
  checkPlacing(scene, view);
  checkObject('The options', options);
  checkStyle(options);
  const { width, height, clipPlane, transforms, hidden } = view;
  const { signal, occlusion = true } = options;
  if (visibility.width !== width || visibility.height !== height) {
    throw new ZbError('invalid-option', 'The visibility was not solved for this view: their sizes differ.');
  }

  const device = options.device instanceof runtime.Device ? options.device : new runtime.Device();
  const arena = new runtime.Arena(device.heap);
  let stored: StoredScene | undefined;
  try {
    // A copy, since the ids may lie in this very heap.
    const ids = arena.store(visibility.ids.slice());
    stored = await StoredScene.create(device, scene, lookOf(options), signal);
    const { kernel } = stored;
    const instances = transforms
      ? scene.instances.map((instance, i) => ({ ...instance, transform: transforms[i] }))
      : scene.instances;
    const space = shadingSpace(sceneBounds({ ...scene, instances }) ?? { min: [0, 0, 0], max: [0, 0, 0] });
    stored.place(instances, clipPlane?.slice(0, 3).some(Boolean) ? spanning(clipPlane, space.bounds) : undefined);

    const detail = detailFor(view, stored.faces);
    const camera = storeCamera(arena, kernel, view, space);
    const sky =
      occlusion && stored.isLit
        ? await drawSky(arena, stored, space, camera, { hidden, clipPlane, detail }, signal)
        : undefined;
    const lighting = storeLighting(arena, stored, space, await lightingOf(stored, scene, view, options, signal), {
      sky,
    });
    await bounceLight(arena, stored, space, camera, lighting, signal);
    const probes =
      sky &&
      (await measureProbes(
        arena,
        kernel,
        camera,
        lighting,
        latticeWithin(view, detail.probeStep, ids, 1, SAMPLE_PLACES[1][0]),
        false,
        signal,
      ));

    const colors = arena.reserve(4 * width * height);
    await paint(
      kernel,
      { view, camera, lighting, probes, film: storeFilm(arena, options) },
      { top: 0, rows: height, samples: 1, ids, colors },
      signal,
    );
    const image = blankImage(width, height);
    image.data.set(new Uint8ClampedArray(device.heap.buffer, colors, image.data.length));
    return image;
  } finally {
    stored?.dispose();
    arena.free();
    if (device !== options.device) device.dispose();
  }
}
