import { sceneBounds, type Scene, type View } from '@zb/geometry';
import { withoutHidden, type Steps } from '@zb/geometry/internal';
import type { Plane } from '@zb/math';
import { shadingSpace, type ShadingSpace } from '@zb/shading/internal';
import { Cutter, type Section } from './section/section';

type Placing = Pick<View, 'hidden' | 'transforms'>;

/** A scene as some frames have it, with instances left out or moved. What follows from that is worked out once. */
export class Pose {
  /** With all its instances, so that ids hold. */
  readonly scene: Scene;
  readonly hidden?: Uint8Array;
  readonly transforms?: View['transforms'];
  private knownSpace?: ShadingSpace;
  private cutter?: Cutter;

  /** It keeps copies, since a caller may reuse its arrays for the next frame. */
  constructor(
    scene: Scene,
    private readonly opacity: Uint8Array,
    { hidden, transforms }: Placing,
  ) {
    const copies = (this.transforms = transforms?.map((transform) => Float64Array.from(transform)));
    this.hidden = hidden?.slice();
    this.scene = copies
      ? { ...scene, instances: scene.instances.map((instance, i) => ({ ...instance, transform: copies[i] })) }
      : scene;
  }

  matches({ hidden, transforms }: Placing): boolean {
    if (!areEqual(hidden, this.hidden) || transforms?.length !== this.transforms?.length) return false;
    return this.transforms?.every((transform, i) => areEqual(transform, transforms?.[i])) ?? true;
  }

  /** Without what is left out. */
  get shown(): Scene {
    return withoutHidden(this.scene, this.hidden);
  }

  get space(): ShadingSpace {
    return (this.knownSpace ??= shadingSpace(sceneBounds(this.shown) ?? { min: [0, 0, 0], max: [0, 0, 0] }));
  }

  cut(plane: Plane): Steps<Section> {
    return (this.cutter ??= new Cutter(this.scene, this.hidden)).cut(plane);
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
