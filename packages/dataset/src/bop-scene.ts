import { pinholeOf, type PixelMap, type Scene } from '@zb/geometry';
import { runStepsSync } from '@zb/geometry/internal';
import { encodeDepthPng, encodeGreyPng, encodeRgbPng, writeCameras, type CameraFrame } from '@zb/io';
import { multiply, scaling, type Mat4 } from '@zb/math';
import { visibleObjects } from '@zb/shading';
import { fullMask, type AmodalMask } from './amodal';
import { millimetresOf, rigidPose, shapesOf, sixDigits, type BopUnit } from './bop-models';
import { annotatedIn, classOf, joinBytes, JsonLines, type DatasetFile, type SceneRendering } from './rendering';

export interface BopOptions extends BopUnit {
  /** The `transform` of `normalizeScene`, to be recorded. */
  readonly normalization?: Mat4;
}

const NO_BOX = [-1, -1, -1, -1];
const LARGEST_DEPTH = 65535;

/** One scene's folder of a BOP set. Each image's files are given at once, and the three JSON files at the end. */
export class BopScene {
  private readonly cameras: CameraFrame[] = [];
  private readonly poses = new JsonLines();
  private readonly info = new JsonLines();
  private readonly millimetres: number;

  constructor(
    scene: Scene,
    private readonly options: BopOptions = {},
  ) {
    runStepsSync(shapesOf(scene));
    this.millimetres = millimetresOf(scene, options);
  }

  static readonly FILES = ['scene_camera.json', 'scene_gt.json', 'scene_gt_info.json'];

  /** The names of an image's files, for so many annotated objects. */
  static filesOf(id: number, objects: number): string[] {
    const masks = Array.from({ length: objects }, (_, i) => `${sixDigits(id)}_${sixDigits(i)}.png`);
    return [
      ...['rgb', 'depth'].map((folder) => `${folder}/${sixDigits(id)}.png`),
      ...masks.flatMap((name) => [`mask/${name}`, `mask_visib/${name}`]),
    ];
  }

  /** `amodal` must have been made with `beyond`. */
  async add(
    rendering: SceneRendering<'color' | 'depth' | 'objects'>,
    amodal: readonly AmodalMask[],
    id: number,
  ): Promise<DatasetFile[]> {
    const { scene, view, color, depth, objects } = rendering;
    const depthScale = this.millimetres / this.stepFor(depth);
    const annotated = new Set(annotatedIn(rendering));
    const masks = amodal.filter((mask) => annotated.has(mask.id));
    this.cameras.push({ ...pinholeOf(view), name: String(id), id, depthScale });

    const toCamera = multiply(scaling([1, -1, -1]), view.camera.view);
    const poses = masks.map((mask) => {
      const m = multiply(toCamera, rigidPose(scene, mask.id));
      return {
        cam_R_m2c: [0, 4, 8, 1, 5, 9, 2, 6, 10].map((i) => m[i]),
        cam_t_m2c: [12, 13, 14].map((i) => m[i] * this.millimetres),
        obj_id: classOf(scene, mask.id),
      };
    });
    const seen = visibleObjects(objects, scene.objects.length);
    const info = masks.map(({ id: object, pixels, whole }) => {
      const visible = seen[object - 1];
      return {
        bbox_obj: visible.pixels ? whole.box : NO_BOX,
        bbox_visib: visible.box ?? NO_BOX,
        px_count_all: whole.pixels,
        px_count_valid: pixels,
        px_count_visib: visible.pixels,
        visib_fract: whole.pixels && visible.pixels / whole.pixels,
      };
    });
    this.poses.add(poses, id);
    this.info.add(info, id);

    const images = await Promise.all([encodeRgbPng(color), encodeDepthPng(depth, depthScale)]);
    for (const mask of masks) {
      const full = fullMask(mask, view);
      images.push(await encodeGreyPng(full));
      const [left, top, width, height] = mask.box ?? [0, 0, 0, 0];
      for (let y = top; y < top + height; y++) {
        for (let pixel = y * view.width + left, end = pixel + width; pixel < end; pixel++) {
          if (objects.data[pixel] !== mask.id) full.data[pixel] = 0;
        }
      }
      images.push(seen[mask.id - 1].pixels === mask.pixels ? images[images.length - 1] : await encodeGreyPng(full));
    }
    return BopScene.filesOf(id, masks.length).map((name, i) => ({ name, bytes: images[i] }));
  }

  finish(): DatasetFile[] {
    const { normalization } = this.options;
    const [cameras] = writeCameras('bop', this.cameras, { metresPerUnit: this.millimetres / 1000, normalization });
    const contents = [
      cameras.bytes,
      ...[this.poses, this.info].map(({ pieces }) => joinBytes(['{', ...pieces, '\n}\n'])),
    ];
    return BopScene.FILES.map((name, i) => ({ name, bytes: contents[i] }));
  }

  /** Of the depth PNG, in millimetres: the usual 0.1, or another power of ten where the depths need it. */
  private stepFor({ data }: PixelMap<Float32Array>): number {
    let farthest = 0;
    for (let i = 0; i < data.length; i++) if (data[i] > farthest) farthest = data[i];
    const finest = 10 ** Math.ceil(Math.log10((farthest * this.millimetres) / LARGEST_DEPTH));
    return !farthest || finest === 0.01 ? 0.1 : finest;
  }
}
