import { FaceIndex, mirrors, ZbError, type CullMode, type Ray, type Scene } from '@zb/geometry';
import {
  checkSceneInSteps,
  checkSignal,
  culledFaces,
  eachInPieces,
  Meter,
  runSteps,
  runStepsSync,
  type Steps,
} from '@zb/geometry/internal';
import { add, dot, planeSide, scaleVector, type Plane, type Vec3 } from '@zb/math';
import { buildBvh, MAX_DEPTH, type Bvh } from './bvh';
import { Probe } from './probe';

export interface CastOptions {
  /** The range of t to search. Default: 0 to Infinity. */
  readonly near?: number;
  readonly far?: number;
  /** Default: `auto`. */
  readonly cull?: CullMode;
  /** Ignores everything where Ax + By + Cz + D > 0. */
  readonly clipPlane?: Plane;
}

export interface Hit {
  readonly face: number;
  readonly object: number;
  /** The point is origin + t × direction. */
  readonly t: number;
  readonly point: Vec3;
  readonly frontFacing: boolean;
}

interface World {
  readonly faces: FaceIndex;
  readonly corners: Float64Array;
  readonly bvh: Bvh;
}

export function* placeInWorld(scene: Scene, meter: Meter): Steps<World> {
  yield* checkSceneInSteps(scene);
  const faces = new FaceIndex(scene);
  const corners = yield* worldCorners(scene, faces, meter);
  return { faces, corners, bvh: yield* buildBvh(corners, meter) };
}

/** Casts rays at a scene, in float64 throughout. It keeps its own world-space copy of every instance. */
export class RayCaster {
  /** How many times a ray has been tested against a triangle. */
  triangleTests = 0;
  private readonly faces: FaceIndex;
  private readonly corners: Float64Array;
  private readonly bvh: Bvh;
  private readonly probe = new Probe();
  private readonly pendingNodes = new Uint32Array(MAX_DEPTH + 1);
  private readonly pendingEntries = new Float64Array(MAX_DEPTH + 1);

  /** Like the constructor, but a signal stops it. */
  static async create(scene: Scene, { signal }: { readonly signal?: AbortSignal } = {}): Promise<RayCaster> {
    await checkSignal(signal);
    const meter = new Meter({ bytes: Infinity });
    return new RayCaster(scene, meter, await runSteps(placeInWorld(scene, meter), signal));
  }

  constructor(
    private readonly scene: Scene,
    meter = new Meter({ bytes: Infinity }),
    { faces, corners, bvh } = runStepsSync(placeInWorld(scene, meter)),
  ) {
    this.faces = faces;
    this.corners = corners;
    this.bvh = bvh;
  }

  /** The first triangle along a ray, or null. The lower face id wins a tie. */
  cast(ray: Ray, { near = 0, far = Infinity, cull, clipPlane }: CastOptions = {}): Hit | null {
    if (!(dot(ray.direction, ray.direction) > 0 && Number.isFinite(dot(ray.origin, ray.direction)))) {
      throw new ZbError('invalid-option', 'A ray needs a finite origin, and a finite direction that is not zero.');
    }
    if (this.corners.length === 0) return null;
    if (clipPlane) {
      const start = planeSide(clipPlane, ray.origin);
      const slope = dot([clipPlane[0], clipPlane[1], clipPlane[2]], ray.direction);
      if (slope > 0) far = Math.min(far, -start / slope);
      else if (slope < 0) near = Math.max(near, -start / slope);
      else if (start > 0) return null;
    }
    return this.traverse(ray, near, far, cull);
  }

  private traverse(ray: Ray, near: number, far: number, cull: CullMode | undefined): Hit | null {
    const { probe, corners, pendingNodes, pendingEntries } = this;
    const { boxes, first, count, order } = this.bvh;
    let face = Infinity;
    let object = 0;
    let frontFacing = false;

    probe.aim(ray);
    pendingNodes[0] = 0;
    pendingEntries[0] = probe.enterBox(boxes, 0, near, far);
    for (let pending = 1; pending-- > 0;) {
      if (pendingEntries[pending] > far || pendingEntries[pending] === Infinity) continue;
      const node = pendingNodes[pending];

      if (count[node] === 0) {
        // The nearer child goes on top, so that its hits can rule the other one out.
        const left = probe.enterBox(boxes, first[node] * 6, near, far);
        const right = probe.enterBox(boxes, first[node] * 6 + 6, near, far);
        const nearer = right < left ? 1 : 0;
        pendingNodes[pending] = first[node] + 1 - nearer;
        pendingEntries[pending++] = nearer ? left : right;
        pendingNodes[pending] = first[node] + nearer;
        pendingEntries[pending++] = nearer ? right : left;
        continue;
      }

      this.triangleTests += count[node];
      for (let i = first[node]; i < first[node] + count[node]; i++) {
        const t = probe.hitTriangle(corners, order[i] * 9);
        const id = order[i] + 1;
        if (!(t >= near && (t < far || (t === far && id < face)))) continue;
        const instance = this.scene.instances[this.faces.instanceOf(id)];
        const front = probe.counterClockwise !== mirrors(instance.transform);
        if (culledFaces(cull, instance) === (front ? 'front' : 'back')) continue;
        far = t;
        face = id;
        object = instance.object;
        frontFacing = front;
      }
    }
    return object
      ? { face, object, t: far, point: add(ray.origin, scaleVector(ray.direction, far)), frontFacing }
      : null;
  }
}

function* worldCorners({ instances }: Scene, { firstIds }: FaceIndex, meter: Meter): Steps<Float64Array> {
  const corners = meter.allocate(Float64Array, (firstIds[instances.length] - 1) * 9);
  yield* eachInPieces(
    instances,
    ({ mesh }) => mesh.indices.length,
    ({ mesh, transform: m }, start, end, instance) => {
      const { positions, indices } = mesh;
      for (let i = start, at = 9 * (firstIds[instance] - 1) + 3 * start; i < end; i++) {
        const vertex = indices[i] * 3;
        for (let row = 0; row < 3; row++) {
          corners[at++] =
            m[row] * positions[vertex] +
            m[row + 4] * positions[vertex + 1] +
            m[row + 8] * positions[vertex + 2] +
            m[row + 12];
        }
      }
    },
  );
  return corners;
}
