import { poseScene, type Camera, type Scene } from '@zb/geometry';
import { decodeImage } from '@zb/io';
import { render } from '@zb/render';
import type { Three, ThreeSettings } from './three';

export interface Likeness {
  /** The pixels that both cover, as a share of those that either does. */
  readonly overlap: number;
  /** Of 255, over red, green and blue, where both show an opaque surface with no glass at that pixel. */
  readonly colorDifference: number;
}

const SIZE = 512;

export function plainCamera({ view, projection }: Camera): ThreeSettings['camera'] {
  return { view: Array.from(view), projection: Array.from(projection) };
}

/** Draws `rest` here and the file `model` in three.js, unlit, from one camera and in one pose. */
export async function likeness(
  three: Three,
  model: string,
  rest: Scene,
  pose?: ThreeSettings['pose'],
): Promise<Likeness> {
  const scene = pose ? poseScene(rest, pose) : rest;
  const frame = { width: SIZE, height: SIZE, samples: 1, shading: 'unlit' } as const;
  const { color, view } = await render(scene, { ...frame, outputs: ['color'] });
  const camera = plainCamera(view.camera);
  await three.show(model, { size: SIZE, antialias: false, isUnlit: true, decoders: true, pose, camera });
  const [ours, theirs] = [color.data, (await decodeImage(await three.png())).data];

  // three.js blends in sRGB and sorts whole objects, so glass is not expected to match.
  const instances = scene.instances
    .filter(({ material }) => material?.alphaMode === 'blend')
    .map((instance) => ({ ...instance, material: { doubleSided: instance.material?.doubleSided } }));
  const glassOptions = { ...frame, camera: view.camera, outputs: ['faces'] } as const;
  const glass = instances.length ? (await render({ ...scene, instances }, glassOptions)).faces.data : undefined;

  let [both, either, opaque, difference] = [0, 0, 0, 0];
  for (let at = 0; at < ours.length; at += 4) {
    if (ours[at + 3] || theirs[at + 3]) either++;
    if (!ours[at + 3] || !theirs[at + 3]) continue;
    both++;
    if (glass?.[at / 4]) continue;
    opaque++;
    for (let i = at; i < at + 3; i++) difference += Math.abs(ours[i] - theirs[i]) / 3;
  }
  return { overlap: both / either, colorDifference: difference / opaque };
}
