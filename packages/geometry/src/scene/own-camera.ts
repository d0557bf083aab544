import { ZbError } from '../error';
import type { Scene } from './scene';

/** The scene as one of its own cameras sees it, by name or by number from 1. */
export function withOwnCamera(scene: Scene, wanted?: string | number): Scene {
  if (wanted === undefined) return scene;
  const { cameras = [] } = scene;
  const found = cameras.find(({ name }) => name === wanted) ?? cameras[Number(wanted) - 1];
  if (found) return { ...scene, camera: found.camera };
  const choices = cameras.map(({ name }, i) => `${i + 1} (${JSON.stringify(name)})`).join(', ');
  throw new ZbError(
    'invalid-option',
    `--camera ${wanted}: the model has ${choices ? `only these cameras: ${choices}` : 'no camera'}.`,
  );
}
