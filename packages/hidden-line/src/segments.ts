import type { Scene, View } from '@zb/geometry';
import { runStepsSync } from '@zb/geometry/internal';
import type { Vec3 } from '@zb/math';
import { isDrawn, LINE_KINDS, OF_CULLED, type LineKind } from './edges/kinds';
import type { LineOptions } from './options';
import { prepare, solve } from './solve';

/** A straight piece of a line in world space, which is all visible or all hidden. */
export interface Segment {
  readonly from: Vec3;
  readonly to: Vec3;
  readonly visible: boolean;
  readonly kind: LineKind;
  /** The id of its object. A curve where two objects meet goes to the later one. */
  readonly object: number;
}

/** Finds the lines of a scene that are in view, and cuts them exactly where they pass out of sight. */
export function solveSegments(scene: Scene, view: View, options: LineOptions = {}): Segment[] {
  const model = runStepsSync(prepare(scene, view, options));
  const { lines } = runStepsSync(solve(model, view, options));
  const segments: Segment[] = [];
  runStepsSync(
    lines.forEachPiece((ends, visible, label, instance) => {
      if (!isDrawn(label, visible, options.hidden)) return;
      const [from, to] = [0, 3].map((at): Vec3 => [ends[at], ends[at + 1], ends[at + 2]]);
      const { object } = model.scene.instances[instance];
      segments.push({ from, to, visible, kind: LINE_KINDS[label % OF_CULLED], object });
    }),
  );
  return segments;
}
