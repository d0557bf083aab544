// A drawing, made ready for the screen.

import type { Drawing, Point } from '@zb/hidden-line';
import type { Size } from '../../stage/shot';

interface Layer {
  readonly paths: number;
  /** For the `d` of one SVG path. */
  readonly data: string;
}

export interface Plot extends Size {
  readonly visible: Layer;
  readonly hidden?: Layer;
  /** The strokes of tone, and those on a section's caps. */
  readonly hatching: Layer;
  readonly milliseconds: number;
  readonly warnings: readonly string[];
}

export function pathData(lines: readonly (readonly Point[])[]): string {
  return lines.map((points) => `M${points.map(([x, y]) => `${x.toFixed(2)} ${y.toFixed(2)}`).join('L')}`).join('');
}

const layerOf = (paths: Drawing['visible']): Layer => ({
  paths: paths.length,
  data: pathData(paths.map(({ points }) => points)),
});

export function plotOf(drawing: Drawing, milliseconds: number): Plot {
  const { width, height, visible, hidden, section = [], hatch = [], warnings = [] } = drawing;
  const layers = {
    visible: layerOf(visible),
    hidden: hidden && layerOf(hidden),
    hatching: layerOf([...section, ...hatch]),
  };
  return { width, height, ...layers, milliseconds, warnings };
}
