import { forEachSpan, pixelCentre, projectScene } from '@zb/geometry';
import { edgeFunction } from '@zb/geometry/internal';

/** Makes any float32 from 0 to 1 a whole number. */
const WHOLE = 2 ** 149;

/** The ids, with depth as an exact fraction. The Z-buffer cannot judge a tie between sloping faces: it rounds each. */
export function exactIds(scene, view) {
  const ids = new Uint32Array(view.width * view.height);
  const nearest = Array.from(ids, () => ({ sum: 0n, area: 1n }));
  projectScene(scene, view, 'reversed', (triangle, id) =>
    forEachSpan(triangle, view.width, view.height, (y, start, end) => {
      for (let x = start, pixel = y * view.width + start; x < end; x++, pixel++) {
        let [sum, area] = [0n, 0n];
        triangle.forEach((corner, i) => {
          const weight = edgeFunction(triangle[(i + 1) % 3], triangle[(i + 2) % 3], pixelCentre(x), pixelCentre(y));
          sum += BigInt(weight) * BigInt(corner[2] * WHOLE);
          area += BigInt(weight);
        });
        if (sum * nearest[pixel].area <= nearest[pixel].sum * area) continue;
        nearest[pixel] = { sum, area };
        ids[pixel] = id;
      }
    }),
  );
  return ids;
}
