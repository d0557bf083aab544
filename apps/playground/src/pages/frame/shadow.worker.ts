import { fitCamera, type Scene } from '@zb/geometry';
import { createDevice, createRenderer, type PassReport } from '@zb/render';
import type { Image } from '@zb/shading';
import { keepLast } from '../../jobs/keep';
import { serve } from '../../jobs/serve';
import { frame } from '../../stage/frame';
import type { Pose, Shot, StageInput } from '../../stage/shot';

export interface ShadowInput extends StageInput {
  /** The light is dragged as the camera is, and so travels with it. Its angles are in degrees. */
  readonly shot: Shot & { readonly azimuth: number; readonly elevation: number };
  readonly size: number;
  readonly bias: number;
  readonly filter: boolean;
}

export interface ShadowResult {
  readonly pose: Pose;
  readonly image: Image;
  /** Unless nothing casts a shadow. */
  readonly map?: Image;
}

/** In lux. */
const SUN = 2.6;

/** A little light from all sides, so that shapes can be made out in the shade. */
const SKY = { width: 2, height: 1, data: new Float32Array(6).fill(0.14) };

const device = createDevice();

const rendererFor = keepLast(
  (scene: Scene, azimuth: number, elevation: number) => {
    const m = fitCamera(scene, 1, { azimuth, elevation }).view;
    const sun = { type: 'directional', direction: [-m[2], -m[6], -m[10]], intensity: SUN } as const;
    return createRenderer({ ...scene, lights: [sun] }, { device });
  },
  { lingers: true },
);

serve<ShadowInput, ShadowResult>(async (input, { send, rest, signal }) => {
  const { shot, size, bias, filter } = input;
  const { scene, view, pose } = frame(input);
  const renderer = rendererFor(scene, shot.azimuth, shot.elevation);
  const options = {
    ...{ camera: view.camera, width: view.width, height: view.height },
    ...{
      environment: SKY,
      occlusion: false,
      ground: true,
      shadows: { size, bias, filter },
      outputs: ['color'] as const,
    },
  };
  let map: Image | undefined;
  const onPass = (report: PassReport): void => {
    if (report.name === 'shadows') map = report.image;
  };
  const { color } = await renderer.render({ ...options, samples: 1, onPass });
  send({ pose, image: color, map });
  await rest();
  send({ image: (await renderer.render({ ...options, signal })).color });
});
