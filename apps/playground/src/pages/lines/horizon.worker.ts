import { createScene, heightMesh, sampleHeights } from '@zb/geometry';
import { floatingHorizon, type HorizonStep } from '@zb/hidden-line';
import { keepLast } from '../../jobs/keep';
import { serve } from '../../jobs/serve';
import type { Saved } from '../../jobs/use-saving';
import { frame } from '../../stage/frame';
import type { Pose, Shot } from '../../stage/shot';
import { fileOf, type FileOptions } from './files';
import { plotOf, type Plot } from './plot';
import { SURFACES, type SurfaceName } from './surfaces';

export interface HorizonInput extends FileOptions {
  readonly hidden: boolean;
  readonly shot: Shot;
  readonly surface: SurfaceName;
  readonly curves: number;
}

export interface HorizonResult extends Saved {
  readonly pose: Pose;
  readonly plot: Plot;
  readonly steps: readonly HorizonStep[];
}

/** Each number of curves that the page offers falls evenly on these lines. */
const LAYOUT = { columns: 81, rows: 81, x: [-1, 1], z: [-1, 1] } as const;

const sampled = keepLast((surface: SurfaceName) => {
  const grid = sampleHeights(LAYOUT, SURFACES[surface].heightAt);
  return { grid, scene: createScene([{ mesh: heightMesh(grid) }]) };
});

serve<HorizonInput, HorizonResult>(async (input, { send }) => {
  const { shot, surface, curves, hidden } = input;
  const { grid, scene } = sampled(surface);
  // In perspective the method is approximate, and refuses an eye over the grid.
  const { view, pose } = frame({ source: scene, shot: { ...shot, lens: 'orthographic' } });
  const steps: HorizonStep[] = [];
  const start = performance.now();
  const drawing = floatingHorizon(grid, view, {
    curves,
    hidden,
    columns: view.width + 1,
    trace: (step) => steps.push(step),
  });
  send({ pose, plot: plotOf(drawing, performance.now() - start), steps });
  if (input.saving) send({ file: await fileOf(drawing, input.saving.format, input) });
});
