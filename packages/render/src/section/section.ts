import { FaceIndex, type Instance, type Scene } from '@zb/geometry';
import {
  checkSection,
  eachInPieces,
  eachInSteps,
  mapInSteps,
  sectionInset,
  sectionWarnings,
  type Steps,
  withoutHidden,
} from '@zb/geometry/internal';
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
  private readonly solids = new Map<number, Solid>();

  private constructor(
    private readonly scene: Scene,
    /** The instances of each object. */
    private readonly parts: readonly (readonly Instance[])[],
    private readonly inset: (plane: Plane) => Plane,
    private readonly firstCapId: number,
  ) {}

  /** `hidden` is as in a view. */
  static *of(scene: Scene, hidden?: Uint8Array): Steps<Cutter> {
    const shown = withoutHidden(scene, hidden);
    const parts = yield* mapInSteps(scene.objects, (): Instance[] => []);
    yield* eachInSteps(shown.instances, (instance) => parts[instance.object - 1].push(instance));
    return new Cutter(scene, parts, yield* sectionInset(shown), new FaceIndex(scene).firstCapId);
  }

  *cut(given: Plane): Steps<Section> {
    const { scene, parts, solids, firstCapId } = this;
    const exact = checkSection(given);
    const plane = this.inset(exact);
    const caps: Cap[] = [];
    for (const [i, instances] of parts.entries()) {
      yield;
      if (!(yield* crosses(plane, instances))) continue;
      const solid = solids.get(i) ?? (yield* solidOf(instances));
      solids.set(i, solid);
      caps.push({ solid, id: firstCapId + i });
    }
    const open = caps.filter(({ solid }) => !solid.isClosed).map(({ id }) => scene.objects[id - firstCapId].name);
    return { plane, caps: new CapPainter(exact, plane, caps), warnings: sectionWarnings(caps.length, open) };
  }
}

function crosses(plane: Plane, instances: readonly Instance[]): Steps<boolean> {
  let [cutAway, kept] = [false, false];
  return eachInPieces(
    instances,
    ({ mesh }) => mesh.indices.length,
    ({ mesh, transform }, start, end) => {
      const [a, b, c, d] = transformHomogeneous(transpose(transform), plane);
      const { positions, indices } = mesh;
      for (let i = start; i < end; i++) {
        const side =
          a * positions[3 * indices[i]] + b * positions[3 * indices[i] + 1] + c * positions[3 * indices[i] + 2] + d;
        cutAway ||= side > 0;
        kept ||= side <= 0;
        if (cutAway && kept) return true;
      }
      return false;
    },
  );
}
