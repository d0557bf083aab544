import type { Scene, View } from '@zb/geometry';
import { boundsInSteps, findInPieces, mapInSteps, type Steps, withoutHidden } from '@zb/geometry/internal';
import type { Plane } from '@zb/math';
import { shadingSpace, type ShadingSpace } from '@zb/shading/internal';
import { Cutter, type Section } from './section/section';

type Placing = Pick<View, 'hidden' | 'transforms'>;

/** A scene as some frames have it, with instances left out or moved. What follows from that is worked out once. */
export class Pose {
  private knownSpace?: ShadingSpace;
  private cutter?: Cutter;

  private constructor(
    /** With all its instances, so that ids hold. */
    readonly scene: Scene,
    private readonly opacity: Uint8Array,
    readonly hidden: Uint8Array | undefined,
    private readonly isMoved: boolean,
  ) {}

  /** It keeps copies, since a caller may reuse its arrays for the next frame. */
  static *of(scene: Scene, opacity: Uint8Array, { hidden, transforms }: Placing): Steps<Pose> {
    if (!transforms) return new Pose(scene, opacity, hidden?.slice(), false);
    const instances = yield* mapInSteps(scene.instances, (instance, i) => ({
      ...instance,
      transform: new Float64Array(transforms[i]),
    }));
    return new Pose({ ...scene, instances }, opacity, hidden?.slice(), true);
  }

  *matches({ hidden, transforms }: Placing): Steps<boolean> {
    if (!areEqual(hidden, this.hidden) || Boolean(transforms) !== this.isMoved) return false;
    if (!transforms) return true;
    const { instances } = this.scene;
    const moved = yield* findInPieces(instances.length, (start, end) => {
      for (let i = start; i < end; i++) if (!areEqual(instances[i].transform, transforms[i])) return i;
      return -1;
    });
    return moved < 0;
  }

  /** Without what is left out. */
  get shown(): Scene {
    return withoutHidden(this.scene, this.hidden);
  }

  *space(): Steps<ShadingSpace> {
    return (this.knownSpace ??= shadingSpace((yield* boundsInSteps(this.shown)) ?? { min: [0, 0, 0], max: [0, 0, 0] }));
  }

  *cut(plane: Plane): Steps<Section> {
    return yield* (this.cutter ??= yield* Cutter.of(this.scene, this.hidden)).cut(plane);
  }

  /** Whether an instance that is shown has one of some flags of opacity.ts, and none of some others. */
  shows(flags: number, except = 0): boolean {
    return this.opacity.some((own, i) => own & flags && !(own & except) && !this.hidden?.[i]);
  }

  /** For `View.hidden`: it leaves out also the instances that have one of some flags. */
  without(flags: number): Uint8Array | undefined {
    return this.shows(flags)
      ? this.opacity.map((own, i) => Number(Boolean(own & flags || this.hidden?.[i])))
      : this.hidden;
  }

  /** For `View.hidden`: it keeps just the instances that `shows` looks for. */
  only(flags: number, except = 0): Uint8Array {
    return this.opacity.map((own, i) => Number(!(own & flags) || Boolean(own & except || this.hidden?.[i])));
  }
}

function areEqual(a: ArrayLike<number> | undefined, b: ArrayLike<number> | undefined): boolean {
  if (!a || !b || a.length !== b.length) return a === b;
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}
