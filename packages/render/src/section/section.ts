import { FaceIndex, ZbError, type Instance, type Scene } from '@zb/geometry';
import { isFiniteList } from '@zb/geometry/internal';
import { transformHomogeneous, transpose, type Plane } from '@zb/math';
import { CapPainter, type Cap } from './caps';
import { solidOf, type Solid } from './solid';

const NAMES_IN_A_WARNING = 3;

/** A scene cut open by a plane. */
export interface Section {
  readonly plane: Plane;
  readonly caps: CapPainter;
  readonly warnings: readonly string[];
}

/** Cuts one scene by any number of planes. An object is made watertight when a plane first crosses it. */
export class Cutter {
  private readonly parts: Instance[][];
  private readonly solids: Solid[] = [];
  private readonly firstCapId: number;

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

  cut(given: Plane): Section {
    const { scene, parts, solids, firstCapId } = this;
    const plane = normalized(given);
    const caps = parts.flatMap((instances, i): Cap[] =>
      crosses(plane, instances) ? [{ solid: (solids[i] ??= solidOf(instances)), id: firstCapId + i }] : [],
    );
    const open = caps.filter(({ solid }) => !solid.isClosed).map(({ id }) => scene.objects[id - firstCapId].name);
    const warnings = open.length ? [openWarning(open)] : [];
    if (!caps.length)
      warnings.push('The section plane passes through no object. Check it against the bounds of the model.');
    return { plane, caps: new CapPainter(plane, caps), warnings };
  }
}

/** By a power of two, which keeps on the plane every vertex that was on it. */
function normalized(plane: Plane): Plane {
  const size = isFiniteList(plane, 4) ? Math.max(Math.abs(plane[0]), Math.abs(plane[1]), Math.abs(plane[2])) : 0;
  if (!size) {
    throw new ZbError('invalid-option', 'A section must be four finite numbers A, B, C, D, with A, B and C not all 0.');
  }
  const unit = 2 ** Math.round(Math.log2(size));
  return [plane[0] / unit, plane[1] / unit, plane[2] / unit, plane[3] / unit];
}

function crosses(plane: Plane, instances: readonly Instance[]): boolean {
  let [cutAway, kept] = [false, false];
  for (const { mesh, transform } of instances) {
    const [a, b, c, d] = transformHomogeneous(transpose(transform), plane);
    const { positions, indices } = mesh;
    for (let i = 0; i < indices.length; i++) {
      const side =
        a * positions[3 * indices[i]] + b * positions[3 * indices[i] + 1] + c * positions[3 * indices[i] + 2] + d;
      cutAway ||= side > 0;
      kept ||= side < 0;
      if (cutAway && kept) return true;
    }
  }
  return false;
}

function openWarning(names: readonly string[]): string {
  const listed = names.slice(0, NAMES_IN_A_WARNING).map((name) => JSON.stringify(name));
  const others = names.length > listed.length ? ` and ${names.length - listed.length} more` : '';
  return `The section cuts an open mesh: ${listed.join(', ')}${others}. It has holes, or no inside, so its cap may be wrong or missing.`;
}
