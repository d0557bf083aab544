import { poseScene } from '@zb/geometry';
import { worldCorners } from './support';

/** Every triangle's corners in the world, to three places: at rest, or at a time of an animation. */
export function cornersAt(scene, time?, animation?) {
  const posed = time === undefined ? scene : poseScene(scene, { time, animation });
  return worldCorners(posed)
    .map((corner) => corner.map((value) => Number(value.toFixed(3))))
    .join(' ');
}

/** Where a texture puts a mesh's coordinates in its image. */
export function placedUvs({ mesh, material: { colorMap } }) {
  const [a, b, c, d, e, f] = colorMap.transform ?? [1, 0, 0, 1, 0, 0];
  const uvs = mesh.uvs[colorMap.uvSet ?? 0];
  return [...mesh.indices]
    .map((i) =>
      [a * uvs[2 * i] + c * uvs[2 * i + 1] + e, b * uvs[2 * i] + d * uvs[2 * i + 1] + f].map((value) =>
        Number(value.toFixed(3)),
      ),
    )
    .join(' ');
}
