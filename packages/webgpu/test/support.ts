import { depthRange, FaceIndex, pixelRays } from '@zb/geometry';
import { cross, dot, subtract, transformPoint } from '@zb/math';
import { RayCaster } from '@zb/raycast';
import { onTestFinished } from 'vitest';
import { webGpu } from '../src';

/** In pixels: SwiftShader's grid, and the coarsest that Vulkan allows. */
const SNAP = 1 / 16;

export async function solverFor(scene, options) {
  const solver = await webGpu(options).prepare(scene);
  onTestFinished(() => solver.dispose());
  return solver;
}

export async function solve(scene, view, options) {
  return (await (await solverFor(scene, options)).solve(view)).visibility;
}

/**
 * Sets every `stride`th pixel beside the ray caster's. Of the `covered`, some are `close` to 1e-4 of their depth. The rest
 * are `wrong`, unless snapping can explain them: an edge of either face is that near, or a ray that near sees ours.
 */
export function judge(scene, view, { ids, depth }, { stride = 1, x: across = 0.5, y: down = 0.5 } = {}) {
  const [caster, rayThrough, faces] = [new RayCaster(scene), pixelRays(view), new FaceIndex(scene)];
  const limits = { ...depthRange(view.camera.projection), cull: view.cull, clipPlane: view.clipPlane };
  const cast = (ray) => caster.cast(ray, limits) ?? { face: 0, t: 0 };

  function hasEdgeAmong(id, rays) {
    const instance = faces.instanceOf(id);
    const { mesh, transform } = scene.instances[instance];
    const corners = [0, 1, 2].map((i) => {
      const vertex = mesh.indices[3 * (id - faces.firstIds[instance]) + i];
      return transformPoint(transform, [...mesh.positions.subarray(3 * vertex, 3 * vertex + 3)]);
    });
    return corners.some((from, i) => {
      const edge = subtract(corners[(i + 1) % 3], from);
      const sides = rays.map(({ origin, direction }) => dot(direction, cross(subtract(from, origin), edge)) > 0);
      return new Set(sides).size > 1;
    });
  }

  const counts = { covered: 0, close: 0, wrong: 0 };
  for (let pixel = 0; pixel < ids.length; pixel += stride) {
    const [x, y, ours] = [(pixel % view.width) + across, Math.floor(pixel / view.width) + down, ids[pixel]];
    const { face, t } = cast(rayThrough(x, y));
    if (!face && !ours && !depth[pixel]) continue;
    counts.covered++;
    const isClose = Math.abs(depth[pixel] - t) <= 1e-4 * Math.abs(t);
    if (isClose) counts.close++;
    if (isClose && ours === face) continue;
    const around = [-SNAP, SNAP].flatMap((dx) => [-SNAP, SNAP].map((dy) => rayThrough(x + dx, y + dy)));
    if ([ours, face].some((id) => id && hasEdgeAmong(id, around))) continue;
    if (ours === face || !around.some((ray) => cast(ray).face === ours)) counts.wrong++;
  }
  return counts;
}

let gpu;

/** A device of the test's own. It reports `limits` in place of its real ones, and refuses what passes them. */
export async function ownDevice(limits = {}) {
  gpu ??= (await import('webgpu')).create([]);
  const device = await (await gpu.requestAdapter()).requestDevice();
  onTestFinished(() => device.destroy());
  const { maxBufferSize = Infinity, maxTextureDimension2D = Infinity } = limits;
  const replaced = {
    limits: new Proxy({}, { get: (_, name) => limits[name] ?? device.limits[name] }),
    createBuffer(options) {
      if (options.size > maxBufferSize) throw new Error(`A buffer of ${options.size} bytes`);
      return device.createBuffer(options);
    },
    createTexture(options) {
      if (Math.max(...options.size) > maxTextureDimension2D) throw new Error(`A texture of ${options.size}`);
      return device.createTexture(options);
    },
  };
  const bound = (member) => (typeof member === 'function' ? member.bind(device) : member);
  return new Proxy(replaced, { get: (_, name) => replaced[name] ?? bound(device[name]) });
}
