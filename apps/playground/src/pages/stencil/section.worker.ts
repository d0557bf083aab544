import { FaceIndex, type Bounds, type Scene, type View } from '@zb/geometry';
import { multiply, transformHomogeneous } from '@zb/math';
import { createRenderer } from '@zb/render';
import type { Image } from '@zb/shading';
import { keepLast } from '../../jobs/keep';
import { serve } from '../../jobs/serve';
import { sectionOf, type Axis } from '../../stage/cut';
import { DRAFT } from '../../stage/draft';
import { frame } from '../../stage/frame';
import type { Pose, StageInput } from '../../stage/shot';

export interface SectionInput extends StageInput {
  readonly axis: Axis;
  /** From 0 to 1 through the scene's box. */
  readonly cut: number;
  readonly flip: boolean;
}

/** From 0 to 1 across and down the picture. */
export type Place = readonly [x: number, y: number];

export interface SectionResult {
  readonly pose: Pose;
  readonly image: Image;
  readonly equation: { readonly keeps: string; readonly at: number; readonly extent: number };
  readonly capPixels: number;
  readonly warnings: readonly string[];
  /** The plane's corners, its handle, and the ends of the handle's track. None when some are behind the eye. */
  readonly guide?: { readonly outline: readonly Place[]; readonly handle: Place; readonly track: readonly Place[] };
}

const rendererFor = keepLast((scene: Scene) => createRenderer(scene));

// prettier-ignore
const CORNERS = [[0, 0], [1, 0], [1, 1], [0, 1]];

function guideOf({ camera }: View, { min, max }: Bounds, axis: number, cut: number): SectionResult['guide'] {
  const toClip = multiply(camera.projection, camera.view);
  const placeOf = (...shares: number[]): Place => {
    const along = (i: number): number => min[i] + (max[i] - min[i]) * shares[(i + 3 - axis) % 3];
    const [x, y, , w] = transformHomogeneous(toClip, [along(0), along(1), along(2), 1]);
    return w > 0 ? [0.5 + x / w / 2, 0.5 - y / w / 2] : [NaN, NaN];
  };
  const outline = CORNERS.map((corner) => placeOf(cut, ...corner));
  const track = [0, 1].map((end) => placeOf(end, 0.5, 0.5));
  return [...outline, ...track].flat().some(Number.isNaN)
    ? undefined
    : { outline, handle: placeOf(cut, 0.5, 0.5), track };
}

serve<SectionInput, SectionResult>(async (input, { send, rest, signal }) => {
  const { scene, bounds, view, pose } = frame(input);
  const axis = 'xyz'.indexOf(input.axis);
  const { plane: section, at, extent } = sectionOf(bounds, input.axis, input.cut, input.flip);
  const options = { camera: view.camera, width: view.width, height: view.height, section };

  const renderer = rendererFor(scene);
  const { color, faces, warnings } = await renderer.render({
    ...options,
    ...DRAFT,
    outputs: ['color', 'faces'],
  });
  const { firstCapId } = new FaceIndex(scene);
  const capPixels = faces.data.reduce((sum, id) => sum + Number(id >= firstCapId), 0);
  const equation = { keeps: `${input.axis} ${input.flip ? '≥' : '≤'}`, at, extent };
  send({ pose, image: color, equation, capPixels, warnings, guide: guideOf(view, bounds, axis, input.cut) });

  await rest();
  send({ image: (await renderer.render({ ...options, outputs: ['color'], signal })).color });
});
