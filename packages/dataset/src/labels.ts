import { depthRange, type Distortion, type PixelMap } from '@zb/geometry';
import { visibleObjects, type VisibleObject } from '@zb/shading';
import type { AmodalMask } from './amodal';
import { classOf, listedIn, type SceneRendering } from './rendering';

export interface ObjectLabel extends VisibleObject {
  readonly id: number;
  readonly name: string;
  readonly class?: number;
  /** From its model's coordinates to the world, by columns. */
  readonly pose?: number[];
  readonly amodalPixels?: number;
  readonly amodalBox?: VisibleObject['box'];
  /** `pixels` over `amodalPixels`, or 0. */
  readonly visibleFraction?: number;
}

export interface Labels {
  readonly width: number;
  readonly height: number;
  readonly camera: { view: number[]; projection: number[]; near: number; far: number; distortion?: Distortion };
  readonly normalization?: number[];
  readonly objects: ObjectLabel[];
}

export function labelsOf(rendering: SceneRendering<'objects'>, amodal: readonly AmodalMask[] = []): Labels {
  const { scene, view, objects, normalization } = rendering;
  const { camera, width, height } = view;
  const seen = visibleObjects(objects, scene.objects.length);
  const masks = new Map(amodal.map((mask) => [mask.id, mask]));
  return {
    width,
    height,
    camera: {
      view: Array.from(camera.view),
      projection: Array.from(camera.projection),
      ...depthRange(camera.projection),
      ...(camera.distortion && { distortion: camera.distortion }),
    },
    ...(normalization && { normalization: Array.from(normalization) }),
    objects: listedIn(rendering).map((id) => {
      const { name, class: kind, pose } = scene.objects[id - 1];
      const [visible, whole] = [seen[id - 1], masks.get(id)];
      return {
        id,
        name,
        ...visible,
        ...(kind !== undefined && { class: kind }),
        ...(pose && { pose: Array.from(pose) }),
        ...(whole && {
          amodalPixels: whole.pixels,
          amodalBox: whole.box,
          visibleFraction: whole.pixels && visible.pixels / whole.pixels,
        }),
      };
    }),
  };
}

/** The class of the object at each pixel. */
export function classMap({ scene, objects }: SceneRendering<'objects'>): PixelMap<Uint32Array> {
  const classes = Uint32Array.from({ length: scene.objects.length + 1 }, (_, id) => id && classOf(scene, id));
  const data = new Uint32Array(objects.data.length);
  for (let pixel = 0; pixel < data.length; pixel++) data[pixel] = classes[objects.data[pixel]];
  return { ...objects, data };
}
