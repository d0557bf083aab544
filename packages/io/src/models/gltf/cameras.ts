import type { GLTF } from '@gltf-transform/core';
import type { CameraOptions } from '@zb/geometry';
import { mapInSteps, placeCamera, type Steps } from '@zb/geometry/internal';
import { nameOf, type GltfFile } from './file';
import type { NodeTree } from './nodes';

/** One for each node of the scene that holds a camera: in the order of the file's cameras, then depth first. */
export function* readCameras(
  file: GltfFile,
  tree: NodeTree,
): Steps<{ node: number; name: string; camera: CameraOptions }[]> {
  const nodes = file.list('nodes');
  const holders = tree.shown.filter((index) => nodes[index].camera !== undefined);
  const cameraOf = (index: number): number => nodes[index].camera as number;
  const cameras = yield* mapInSteps(
    holders.sort((a, b) => cameraOf(a) - cameraOf(b)),
    (index) => {
      const camera = cameraOf(index);
      const definition = file.item('cameras', camera, `nodes[${index}]`);
      const lens = lensOf(definition);
      const placed = lens && placeCamera(lens, tree.worlds[index]);
      const name = nameOf(definition) ?? nameOf(nodes[index]) ?? `camera ${camera}`;
      if (placed) return [{ node: index, name, camera: placed }];
      file.source.warn(() => `cameras[${camera}]`, 'a camera with no valid lens or direction is left out');
      return [];
    },
  );
  return cameras.flat();
}

function lensOf({ type, perspective, orthographic }: GLTF.ICamera): CameraOptions | undefined {
  const { znear, zfar } = (type === 'orthographic' ? orthographic : perspective) ?? {};
  const near = isPositive(znear) ? znear : undefined;
  const planes = { ...(near && { near }), ...(isPositive(zfar) && zfar > (near ?? 0) && { far: zfar }) };
  const frameOf = (frameAspect: unknown): CameraOptions => (isPositive(frameAspect) ? { frameAspect } : {});
  if (type === 'orthographic') {
    const orthoHeight = 2 * Math.abs(orthographic?.ymag ?? 0);
    const frame = frameOf((2 * Math.abs(orthographic?.xmag ?? 0)) / orthoHeight);
    return isPositive(orthoHeight) ? { projection: 'orthographic', orthoHeight, ...frame, ...planes } : undefined;
  }
  const fov = ((perspective?.yfov ?? 0) * 180) / Math.PI;
  return fov > 0 && fov < 180
    ? { projection: 'perspective', fov, ...frameOf(perspective?.aspectRatio), ...planes }
    : undefined;
}

function isPositive(value: unknown): value is number {
  return typeof value === 'number' && value > 0 && value < Infinity;
}
