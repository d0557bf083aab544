import { type Device, type Scene, type View, type Visibility, ZbError } from '@zb/geometry';
import {
  boundsInSteps,
  checkObject,
  checkPlacing,
  checkSceneInSteps,
  checkView,
  inPieces,
  mapInSteps,
  runSteps,
  SAMPLE_PLACES,
  type Steps,
} from '@zb/geometry/internal';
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
  checkObject('The options', options);
  const { signal, occlusion = true } = options;
  const seen = await runSteps(checkedIds(scene, view, visibility, options), signal);
  const { width, height, clipPlane, transforms, hidden } = view;

  const device = options.device instanceof runtime.Device ? options.device : new runtime.Device();
  const arena = new runtime.Arena(device.heap);
  let stored: StoredScene | undefined;
  try {
    const ids = device.retainLater(seen);
    await runSteps(device.copyRetained(), signal);
    stored = await StoredScene.create(device, scene, lookOf(options), signal);
    const { kernel } = stored;
    const instances = transforms
      ? await runSteps(
          mapInSteps(scene.instances, (instance, i) => ({ ...instance, transform: transforms[i] })),
          signal,
        )
      : scene.instances;
    const bounds = await runSteps(boundsInSteps({ ...scene, instances }), signal);
    const space = shadingSpace(bounds ?? { min: [0, 0, 0], max: [0, 0, 0] });
    const caps = clipPlane?.slice(0, 3).some(Boolean) ? spanning(clipPlane, space.bounds) : undefined;
    await runSteps(stored.place(instances, caps), signal);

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
    const copy = (start: number, end: number): void =>
      image.data.set(new Uint8ClampedArray(device.heap.buffer, colors + 4 * start, 4 * (end - start)), 4 * start);
    await runSteps(inPieces(width * height, copy), signal);
    return image;
  } finally {
    stored?.dispose();
    arena.free();
    device.release(seen);
    if (device !== options.device) device.dispose();
  }
}

/** Gives a copy, since the ids may lie in the very heap that shading uses. */
function* checkedIds(scene: Scene, view: View, visibility: Visibility, style: Style): Steps<Uint32Array> {
  yield* checkSceneInSteps(scene);
  checkView(view);
  checkPlacing(scene, view);
  checkStyle(style);
  if (visibility.width !== view.width || visibility.height !== view.height) {
    throw new ZbError('invalid-option', 'The visibility was not solved for this view: their sizes differ.');
  }
  const ids = new Uint32Array(visibility.ids.length);
  yield* inPieces(ids.length, (start, end) => ids.set(visibility.ids.subarray(start, end), start));
  return ids;
}
