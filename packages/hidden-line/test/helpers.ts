import { createScene, fitCamera, lathe } from '@zb/geometry';
import { multiply, transformPoint } from '@zb/math';

export const sceneOf = (...meshes) => createScene(meshes.map((mesh) => (mesh.mesh ? mesh : { mesh })));

export function viewOf(scene, camera = {}, size = 400) {
  return { camera: fitCamera(scene, 1, camera), width: size, height: size };
}

export function toPixel({ camera, width, height }, point) {
  const [x, y] = transformPoint(multiply(camera.projection, camera.view), point);
  return [((1 + x) * width) / 2, ((1 - y) * height) / 2];
}

export const distance = (a, b) => Math.hypot(...a.map((value, i) => value - b[i]));

export const strokesOf = (paths) => paths.flatMap(({ points }) => points.slice(1).map((to, i) => [points[i], to]));

export const inkLength = (paths) => strokesOf(paths).reduce((sum, [a, b]) => sum + distance(a, b), 0);

/** Gives a function from a point to its distance from the nearest of the paths. */
export function distanceFrom(paths) {
  const strokes = strokesOf(paths);
  return ([x, y]) =>
    strokes.reduce((least, [a, b]) => {
      const dx = b[0] - a[0];
      const dy = b[1] - a[1];
      const t = Math.max(0, Math.min(1, ((x - a[0]) * dx + (y - a[1]) * dy) / (dx * dx + dy * dy)));
      return Math.min(least, Math.sqrt((a[0] + t * dx - x) ** 2 + (a[1] + t * dy - y) ** 2));
    }, Infinity);
}

/** Each triangle with vertices of its own, as in STL. */
export function soup({ positions, indices }) {
  return { positions: Array.from(indices).flatMap((i) => Array.from(positions.subarray(3 * i, 3 * i + 3))) };
}

/** About the Y axis, and centred on the origin. */
export function tube(inner, outer, height, segments = 48) {
  const [low, high] = [-height / 2, height / 2];
  return lathe(
    [
      [inner, low],
      [outer, low],
      [outer, high],
      [inner, high],
      [inner, low],
    ],
    segments,
  );
}

/** Points along paths, about `spacing` apart, each with its path. */
export function samplesOf(paths, spacing = 1) {
  let phase = 0.37;
  return paths.flatMap((path) =>
    strokesOf([path]).flatMap(([a, b]) => {
      const [count, samples] = [distance(a, b) / spacing, []];
      for (; phase < count; phase++)
        samples.push({ path, at: a.map((value, i) => value + ((b[i] - value) * phase) / count) });
      phase -= count;
      return samples;
    }),
  );
}
