import { zBuffer, type DepthFormat } from '@zb/depth-buffer';
import { FaceIndex, type Scene } from '@zb/geometry';
import { Judge } from '@zb/hsr-compare';
import { planeSide, transformPoint, type Vec3 } from '@zb/math';
import { createRenderer } from '@zb/render';
import type { Image } from '@zb/shading';
import { keepLast } from '../../jobs/keep';
import { serve } from '../../jobs/serve';
import { PLAIN } from '../../stage/draft';
import { faceOf } from '../../stage/faces';
import { frame } from '../../stage/frame';
import type { Pose, StageInput } from '../../stage/shot';

export interface FightInput extends StageInput {
  readonly near: number;
  readonly far: number;
  readonly format: DepthFormat;
}

export interface FightResult {
  readonly pose: Pose;
  readonly image: Image;
  /** Of the wall's middle, along the camera axis. */
  readonly distance: number;
  /** Of its nearest corner and its farthest. */
  readonly reach: readonly [number, number];
  /** Between the wall and the posters. */
  readonly gap: number;
  /** Once the camera rests. */
  readonly wrongPixels?: number;
}

const rendererFor = keepLast((scene: Scene, format: DepthFormat) =>
  createRenderer(scene, { method: zBuffer({ format }) }),
);

serve<FightInput, FightResult>(async (input, { send, rest, signal }) => {
  const { near, far, format } = input;
  const { scene, view, pose } = frame(input, { near, far });
  const { color, faces } = await rendererFor(scene, format).render({
    ...view,
    mask: undefined,
    ...PLAIN,
    outputs: ['color', 'faces'],
  });

  const index = new FaceIndex(scene);
  const [wall, poster] = [0, 1].map((instance) => faceOf(scene, index, index.firstIds[instance]));
  const { mesh, transform } = wall.instance;
  const depthOf = (point: Vec3): number => -transformPoint(view.camera.view, transformPoint(transform, point))[2];
  const corners = Array.from(mesh.indices, (i) =>
    depthOf([mesh.positions[3 * i], mesh.positions[3 * i + 1], mesh.positions[3 * i + 2]]),
  );
  const [distance, reach] = [depthOf([0, 0, 0]), [Math.min(...corners), Math.max(...corners)] as const];
  send({ pose, image: color, distance, reach, gap: planeSide(wall.plane, poster.corners[0]), wrongPixels: undefined });

  await rest();
  const judge = await Judge.create(scene, view, { signal });
  send({ wrongPixels: judge.check({ ...faces, ids: faces.data }).wrongPixels });
});
