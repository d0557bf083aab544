import type { Scene } from '@zb/geometry';
import { createDevice, createRenderer, render, type PassName, type PassReport } from '@zb/render';
import type { Image } from '@zb/shading';
import { keepLast } from '../../jobs/keep';
import { serve } from '../../jobs/serve';
import { DRAFT } from '../../stage/draft';
import { frame } from '../../stage/frame';
import type { Pose, StageInput } from '../../stage/shot';

export interface PassesResult {
  readonly pose: Pose;
  readonly image: Image;
  /** In the order in which they ran, when the camera last rested. */
  readonly passes?: readonly PassReport[];
}

const device = createDevice();
const rendererFor = keepLast((scene: Scene) => createRenderer(scene, { device }));

serve<StageInput, PassesResult>(async (input, { send, rest, signal }) => {
  const { scene, view, pose } = frame(input);
  const shot = { camera: view.camera, width: view.width, height: view.height };
  send({ pose, image: (await rendererFor(scene).render({ ...shot, ...DRAFT, outputs: ['color'] })).color });
  await rest();

  // A pass runs once for each band of a large picture. It is shown by its first, with the time of them all.
  const passes = new Map<PassName, PassReport>();
  const onPass = (report: PassReport): void => {
    const { name } = report;
    const { milliseconds = 0, image = report.image } = passes.get(name) ?? {};
    passes.set(name, { name, milliseconds: milliseconds + report.milliseconds, image });
  };
  // A new renderer has kept nothing, so each pass does all its work.
  const { color } = await render(scene, { ...shot, device, signal, onPass, outputs: ['color', 'depth', 'normals'] });
  send({ image: color, passes: [...passes.values()] });
});
