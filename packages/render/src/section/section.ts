import { FaceIndex, type Instance, type Scene } from '@zb/geometry';
import { checkSection, sectionInset, sectionWarnings, type Steps } from '@zb/geometry/internal';
import { transformHomogeneous, transpose, type Plane } from '@zb/math';
import { CapPainter, type Cap } from './caps';
import { solidOf, type Solid } from './solid';

/** A scene cut open by a plane. */
export interface Section {
  /** To clip by. It lies a rounding within the side that is kept. */
  readonly plane: Plane;
  readonly caps: CapPainter;
  readonly warnings: readonly string[];
}

/** Cuts one scene by any number of planes. An object is made watertight when a plane first crosses it. */
export class Cutter {
  private readonly parts: Instance[][];
  private readonly solids: Solid[] = [];
  private readonly firstCapId: number;
  private inset?: (plane: Plane) => Plane;

  /** `hidden` is as in a view. */
  constructor(
    private readonly scene: Scene,
    hidden?: Uint8Array,
  ) {
    this.parts = scene.objects.map(() => []);
    for (const [i, instance] of scene.instances.entries())
      if (!hidden?.[i]) this.parts[instance.object - 1].push(instance);
    this.firstCapId = new FaceIndex(scene).firstCapId;
  }

  *cut(given: Plane): Steps<Section> {
    const { scene, parts, solids, firstCapId } = this;
    const exact = checkSection(given);
    const plane = (this.inset ??= sectionInset({ ...scene, instances: parts.flat() }))(exact);
    const caps: Cap[] = [];
    for (const [i, instances] of parts.entries()) {
      if (!(yield* crosses(plane, instances))) continue;
      caps.push({ solid: (solids[i] ??= yield* solidOf(instances)), id: firstCapId + i });
    }
    const open = caps.filter(({ solid }) => !solid.isClosed).map(({ id }) => scene.objects[id - firstCapId].name);
    return { plane, caps: new CapPainter(exact, plane, caps), warnings: sectionWarnings(caps.length, open) };
  }
}

function* crosses(plane: Plane, instances: readonly Instance[]): Steps<boolean> {
  let [cutAway, kept] = [false, false];
  for (const { mesh, transform } of instances) {
    const [a, b, c, d] = transformHomogeneous(transpose(transform), plane);
    const { positions, indices } = mesh;
    for (let i = 0; i < indices.length; i++) {
      const side =
        a * positions[3 * indices[i]] + b * positions[3 * indices[i] + 1] + c * positions[3 * indices[i] + 2] + d;
      cutAway ||= side > 0;
      kept ||= side <= 0;
      if (cutAway && kept) return true;
    }
    yield;
  }
  return false;
}
