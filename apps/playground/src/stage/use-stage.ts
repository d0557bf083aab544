import { listBuiltInScenes } from '@zb/geometry';
import { length, subtract } from '@zb/math';
import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import { choice, numbers, type Field, type Settings } from '../link/fields';
import type { Update } from '../link/use-settings';
import { openedModel, OWN_MODEL, placement } from '../models/model';
import { keysOf } from '../ui/controls';
import { move, type Gesture } from './orbit';
import { eyeAndTarget, LENSES, UP_AXES, type Lens, type Pose, type Size, type StageInput, type Up } from './shot';

export const SCENES = listBuiltInScenes();

export type StageFields = {
  readonly scene: Field<string>;
  readonly up: Field<Up>;
  readonly projection: Field<Lens>;
  readonly camera: Field<readonly number[] | null>;
};

function isCamera(list: readonly number[]): boolean {
  const { eye, target } = eyeAndTarget(list);
  const distance = length(subtract(eye, target));
  return distance > 1e-15 && distance < 1e18;
}

/** The settings of every page that shows a scene. */
export function stageFields(scene: string): StageFields {
  return {
    scene: choice([...SCENES.map(({ name }) => name), OWN_MODEL], scene),
    up: choice(keysOf(UP_AXES), 'auto'),
    projection: choice(keysOf(LENSES), 'perspective'),
    camera: numbers(6, 'an eye and a different target, as six numbers', isCamera),
  };
}

export interface Stage {
  readonly settings: Settings<StageFields>;
  readonly update: Update<Settings<StageFields>>;
  /** For the worker. Undefined until the viewport has been measured. */
  readonly input: StageInput | undefined;
  setRoom(room: Size): void;
  move(from: Pose, gesture: Gesture): void;
}

/** The settings that put a scene on the stage. The user's model comes back as it was left. */
export function staging(scene: string): Partial<Settings<StageFields>> {
  return scene === OWN_MODEL ? { scene, ...placement.peek() } : { scene, up: 'auto', camera: null };
}

/** Ties a page's settings to the scene and the camera. `sizeIn` gives the picture's size from the room that it has. */
export function useStage(
  settings: Settings<StageFields>,
  update: Update<Settings<StageFields>>,
  sizeIn: (room: Size) => Size = (room) => room,
): Stage {
  const { scene, up, projection: lens, camera } = settings;
  // A page starts afresh when a model is opened.
  const [model] = useState(openedModel.peek());
  const source = scene === OWN_MODEL ? model?.scene : scene;
  useLayoutEffect(() => {
    if (scene === OWN_MODEL) placement.value = { up, projection: lens, camera };
  }, [scene, up, lens, camera]);

  const [room, setRoom] = useState<Size>();
  const { width, height } = room ? sizeIn(room) : { width: 0, height: 0 };
  const shot = useMemo(() => ({ width, height, lens, camera }), [width, height, lens, camera]);
  return {
    settings,
    update,
    input: source && width && height ? { source, up, shot } : undefined,
    setRoom,
    move: (from, gesture) =>
      update(({ camera, projection }) => ({
        camera: move({ ...from, ...(camera && eyeAndTarget(camera)) }, gesture),
        projection: LENSES[projection].projection,
      })),
  };
}
