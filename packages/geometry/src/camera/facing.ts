import { determinant, invert, transformDirection, type Vec3 } from '@zb/math';
import { triangleCount, type Instance, type Scene } from '../scene/scene';
import { eachInPieces, type Steps } from '../steps';

/** Whether single-sided materials would leave nothing to see from far off in this direction. */
export function* facesAwayFrom({ instances }: Scene, direction: Vec3): Steps<boolean> {
  const shows = (
    { mesh: { positions, indices, lines, points }, material, transform }: Instance,
    start: number,
    end: number,
  ): boolean => {
    if (material?.doubleSided !== false || lines?.length || points?.length || !determinant(transform)) return true;
    const [x, y, z] = transformDirection(invert(transform), direction);
    // In plain numbers, since a terrain that is turned away has all its triangles looked at.
    for (let i = 3 * start; i < 3 * end; i += 3) {
      const a = 3 * indices[i];
      const b = 3 * indices[i + 1];
      const c = 3 * indices[i + 2];
      const ux = positions[b] - positions[a];
      const uy = positions[b + 1] - positions[a + 1];
      const uz = positions[b + 2] - positions[a + 2];
      const vx = positions[c] - positions[a];
      const vy = positions[c + 1] - positions[a + 1];
      const vz = positions[c + 2] - positions[a + 2];
      if ((uy * vz - uz * vy) * x + (uz * vx - ux * vz) * y + (ux * vy - uy * vx) * z > 0) return true;
    }
    return false;
  };
  return !(yield* eachInPieces(instances, ({ mesh }) => triangleCount(mesh), shows));
}
