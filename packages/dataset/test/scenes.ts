import { box, composeScene, createScene, fitPinhole, sphere, torus } from '@zb/geometry';
import { lookAt, multiply, rotation, scale, translation } from '@zb/math';
import { createRenderer } from '@zb/render';
import { onTestFinished } from 'vitest';

export const [width, height] = [160, 120];
const [ring, ball, cube] = [torus(), sphere(), box()].map((mesh) => createScene([{ mesh }]));
const at = (place, size = 1) => scale(multiply(translation(place), rotation([1, 2, 0.5], place[0] + 1)), size);

/** They hide one another, one reaches out of the picture, one is wholly hidden, and one is behind the camera. */
export const PILE = [
  { scene: ring, name: 'ring', transform: at([0.3, 0.1, 0]) },
  { scene: cube, name: 'cube', transform: at([-0.6, -0.2, 1.2]) },
  { scene: ball, name: 'ball', transform: at([0.9, 0.5, -1.5]) },
  { scene: cube, name: 'cut', transform: at([2.9, 1.2, 0.4]) },
  { scene: ball, name: 'inside', class: 9, transform: at([-0.6, -0.2, 1.2], 0.2) },
  { scene: cube, name: 'behind', transform: at([0, 0, 20]) },
];

export const pile = composeScene(PILE);

export const lens = (eye = [0.2, 0.4, 6], distortion = undefined) => ({
  ...{ view: lookAt(eye, [0, 0, 0]), fx: 151, fy: 149, cx: 78.3, cy: 61.2 },
  ...{ width, height, distortion },
});

export async function draw(scene, pinhole = lens(), more = {}) {
  const renderer = createRenderer(scene);
  onTestFinished(() => renderer.dispose());
  const options = { ...{ width: pinhole.width, height: pinhole.height }, camera: fitPinhole(scene, pinhole), ...more };
  const rendering = await renderer.render({ outputs: ['depth', 'objects', 'faces'], ...options });
  return { ...rendering, scene, renderer, options };
}
