import type { Mat4 } from '@zb/math';
import type { CullMode, View } from '../camera/view';
import type { Instance } from '../scene/scene';

/** Whether an affine transform turns a right hand into a left one. */
export function mirrors(m: Mat4): boolean {
  return (
    m[0] * (m[5] * m[10] - m[9] * m[6]) - m[4] * (m[1] * m[10] - m[9] * m[2]) + m[8] * (m[1] * m[6] - m[5] * m[2]) < 0
  );
}

/** Which faces of an instance a view leaves out. */
export function culledFaces(
  cull: CullMode | undefined,
  { material }: Pick<Instance, 'material'>,
): Exclude<CullMode, 'auto'> {
  if (cull && cull !== 'auto') return cull;
  return material?.doubleSided === false ? 'back' : 'none';
}

/** The sign of the screen area of the triangles to leave out: 1 for clockwise, −1 for counter-clockwise, 0 for none. */
export function culledWinding({ camera, cull }: View, instance: Pick<Instance, 'material' | 'transform'>): number {
  const faces = culledFaces(cull, instance);
  if (faces === 'none') return 0;
  const cameraMirrors = mirrors(camera.view) !== camera.projection[0] * camera.projection[5] < 0;
  const backIsClockwise = mirrors(instance.transform) === cameraMirrors;
  return backIsClockwise === (faces === 'back') ? 1 : -1;
}
