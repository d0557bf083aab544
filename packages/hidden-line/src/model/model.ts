import { triangleCount, type LimitOptions, type Mesh, type Scene } from '@zb/geometry';
import { checkLimit, faceCount, limitsOf, type Steps } from '@zb/geometry/internal';
import { determinant, invert, multiply, translation, type Mat4 } from '@zb/math';
import { MAX, refuse } from '../work';
import { Shape, type Member } from './shape';

/** An object of up to so many triangles is welded whole, even if its instances have different transforms. */
const WELDED_WHOLE = 2 ** 16;

/** A transform that leaves less than this of a volume, for its scale, flattens a mesh. */
const FLAT = 1e-9;

/** A shape in the world. */
export interface Placement {
  readonly shape: Shape;
  readonly transform: Mat4;
  readonly inverse: Mat4;
  /** The most that it stretches an axis. */
  readonly scale: number;
  readonly keepsAngles: boolean;
  readonly object: number;
  /** The index in the scene of the instance that each of the shape's members is. */
  readonly instances: readonly number[];
}

/** What of a scene no view changes. */
export interface Model {
  readonly scene: Scene;
  readonly placements: readonly Placement[];
  readonly triangles: number;
}

interface Group {
  /** Groups with the same key have the same shape. */
  readonly key: string;
  readonly members: Member[];
  readonly transform: Mat4;
  readonly instances: number[];
}

export function* modelOf(scene: Scene, options: LimitOptions): Steps<Model> {
  const limits = limitsOf(options);
  const sum = (items: readonly Member[], count: (mesh: Mesh) => number): number =>
    items.reduce((total, { mesh }) => total + count(mesh), 0);
  const triangles = sum(scene.instances, triangleCount);
  checkLimit(limits, 'instances', scene.instances.length, 'The scene');
  checkLimit(limits, 'triangles', sum(scene.instances, faceCount), 'The scene');
  checkSize(triangles, MAX.placedTriangles, 'triangles');
  const groups = yield* groupsOf(scene);
  const distinct = new Map(groups.map(({ key, members }) => [key, members]));
  checkSize(sum([...distinct.values()].flat(), triangleCount), MAX.distinctTriangles, 'distinct triangles');

  const shapes = new Map<string, Shape>();
  const placements: Placement[] = [];
  for (const { key, members, transform, instances } of groups) {
    const shape = shapes.get(key) ?? (yield* Shape.of(members));
    shapes.set(key, shape);
    const { object } = scene.instances[instances[0]];
    if (shape.points.length) {
      placements.push({ shape, transform, inverse: invert(transform), ...metricOf(transform), object, instances });
    }
    yield;
  }
  return { scene, placements, triangles };
}

function checkSize(count: number, limit: number, what: string): void {
  if (count <= limit) return;
  refuse(`The model's ${count} ${what} are past a line drawing's limit of ${limit}.`, 'Leave parts out.');
}

/** An object's instances are welded to each other, since a file splits a solid wherever its material changes. */
function* groupsOf({ objects, instances }: Scene): Steps<Group[]> {
  const parts = objects.map((): number[] => []);
  instances.forEach(({ object }, i) => parts[object - 1].push(i));
  const meshIds = new Map<Mesh, number>();
  for (const { mesh } of instances) if (!meshIds.has(mesh)) meshIds.set(mesh, meshIds.size);

  const groupOf = (list: number[], isAlike: boolean): Group => {
    const first = Float64Array.from(instances[list[0]].transform);
    const key = list.map((i) => meshIds.get(instances[i].mesh)).join();
    if (isAlike && Math.abs(determinant(first)) > FLAT * metricOf(first).scale ** 3) {
      return { key, members: list.map((i) => ({ mesh: instances[i].mesh })), transform: first, instances: list };
    }
    const back = translation([-first[12], -first[13], -first[14]]);
    const members = list.map((i) => ({ mesh: instances[i].mesh, transform: multiply(back, instances[i].transform) }));
    const transform = translation([first[12], first[13], first[14]]);
    return { key: `${key} ${members.map((member) => member.transform).join()}`, members, transform, instances: list };
  };

  const groups: Group[] = [];
  for (const part of parts) {
    const alike = new Map<string, number[]>();
    for (const [done, i] of part.entries()) {
      const key = part.length > 1 ? String(instances[i].transform) : '';
      if (!alike.get(key)?.push(i)) alike.set(key, [i]);
      if (done % 1024 === 1023) yield;
    }
    const size = part.reduce((sum, i) => sum + faceCount(instances[i].mesh), 0);
    const isWhole = alike.size > 1 && size <= WELDED_WHOLE;
    for (const list of isWhole ? [part] : alike.values()) if (groups.push(groupOf(list, !isWhole)) % 256 === 0) yield;
  }
  return groups;
}

function metricOf(m: Mat4): Pick<Placement, 'scale' | 'keepsAngles'> {
  const dot = (i: number, j: number): number => m[i] * m[j] + m[i + 1] * m[j + 1] + m[i + 2] * m[j + 2];
  const [x, y, z] = [dot(0, 0), dot(4, 4), dot(8, 8)];
  const skew = Math.max(
    Math.abs(x - y),
    Math.abs(x - z),
    Math.abs(dot(0, 4)),
    Math.abs(dot(0, 8)),
    Math.abs(dot(4, 8)),
  );
  return { scale: Math.sqrt(Math.max(x, y, z)), keepsAngles: skew <= 1e-5 * x };
}
