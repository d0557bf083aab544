import { ZbError, type Scene, type View } from '@zb/geometry';
import { checkScene } from '@zb/geometry/internal';
import type { Vec3 } from '@zb/math';
import { forEachFeature } from './edges/features';
import { halfEdgesOf } from './edges/half-edges';
import type { Line, LineKind } from './edges/line';
import { forEachPiercing } from './edges/piercing';
import { Surface } from './edges/surface';
import { Sight } from './sight';
import { Occlusion } from './visibility/occlusion';
import { ScreenFaces } from './visibility/screen-faces';

export interface LineOptions {
  /** An edge is a crease where the surface bends by more than this many degrees. Default: 30. */
  readonly crease?: number;
  /** Gives the hidden lines too. Default: false. */
  readonly hidden?: boolean;
}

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
export function solveSegments(scene: Scene, view: View, { crease = 30, hidden = false }: LineOptions = {}): Segment[] {
  if (!(crease >= 0 && crease <= 180)) {
    throw new ZbError('invalid-option', `The crease angle must be from 0 to 180 degrees, not ${crease}.`);
  }
  checkScene(scene);
  const sight = new Sight(view);
  const surface = new Surface(scene, sight);
  const edges = halfEdgesOf(surface);
  const screen = new ScreenFaces(surface, sight);
  const occlusion = new Occlusion(surface, screen, sight);

  const segments: Segment[] = [];
  const solve = (line: Line): void => {
    if (line.culled && !hidden) return;
    const { kind, object, culled } = line;
    const inView = sight.clip(line.from, line.to, kind === 'section');
    if (!inView) return;
    occlusion.split(inView[0], inView[1], (from, to, visible) => {
      if (visible ? !culled : hidden) segments.push({ from, to, visible, kind, object });
    });
  };

  forEachFeature(surface, edges, crease, solve);
  forEachPiercing(surface, edges, sight, screen.faces, solve);
  screen.sections.forEach(solve);
  for (const { from, to, object } of surface.wires) {
    solve({ from: surface.point(from), to: surface.point(to), kind: 'wire', object, culled: false });
  }
  return segments;
}
