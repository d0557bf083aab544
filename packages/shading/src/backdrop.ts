import { multiply, scaling, translation } from '@zb/math';
import type { Arena } from '@zb/runtime';
import { Backdrop, Grid } from './generated/structs';
import type { Kernel } from './kernel';
import { paint, type Shot } from './paint';
import { spaceToPicture, type ShadingSpace } from './space';
import { storeMatrix, storeStructs } from './structs';

/** Paints the opaque scene, sharp and blurred, for glass to look into. `ids` and `depths` are what the shot's pixels see. */
export async function paintBackdrop(
  arena: Arena,
  kernel: Kernel,
  space: ShadingSpace,
  shot: Shot,
  ids: number,
  depths: number,
  signal?: AbortSignal,
): Promise<number> {
  const { width, height } = shot.view;
  const levels = Array.from({ length: Math.ceil(Math.log2(Math.max(width, height))) + 1 }, (_, level) => {
    const [columns, rows] = [width, height].map((side) => Math.max(Math.ceil(side / 2 ** level), 2));
    return {
      size: [columns - 1, rows - 1],
      rowBytes: 16 * columns,
      nodes: arena.allocate(16 * (columns + 1) * (rows + 1)),
    };
  });
  // The corners of the square are the centres of the corner pixels.
  const toSquare = multiply(
    scaling([1 / (width - 1), 1 / (height - 1), 1]),
    multiply(translation([-0.5, -0.5, 0]), spaceToPicture(shot.view, space)),
  );
  const backdrop = storeStructs(arena, Backdrop, {
    toSquare: storeMatrix(arena, toSquare),
    levels: storeStructs(arena, Grid, ...levels),
    levelCount: levels.length,
    depths: arena.reserve(4 * width * height),
  });
  await kernel.run('dilateBackdrop', height, [backdrop, depths], signal);
  await paint(kernel, shot, { top: 0, rows: height, samples: 1, ids, radiance: levels[0].nodes }, signal);
  for (let level = 1; level < levels.length; level++)
    await kernel.run('blurBackdrop', levels[level].size[1] + 1, [backdrop, level], signal);
  return backdrop;
}
