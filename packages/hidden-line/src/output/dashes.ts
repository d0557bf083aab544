import { between, distance, lengthOf, type Path, type Point } from '../paths/path';

/** Cuts a path into dashes, stretching the pattern a little so that the path starts and ends with a whole one. */
export function cutDashes(path: Path, dash: number, gap: number): Path[] {
  const { points, object } = path;
  const length = lengthOf(path);
  const count = Math.round((length + gap) / (dash + gap));
  if (count < 2) return [path];
  const stretch = length / (count * (dash + gap) - gap);

  const dashes: Point[][] = [[points[0]]];
  let isDown = true;
  let left = dash * stretch;
  for (let i = 1; i < points.length; i++) {
    const span = distance(points[i - 1], points[i]);
    let done = 0;
    while (done + left < span && !(isDown && dashes.length === count)) {
      done += left;
      const point = between(points[i - 1], points[i], done / span);
      if (isDown) dashes[dashes.length - 1].push(point);
      else dashes.push([point]);
      isDown = !isDown;
      left = (isDown ? dash : gap) * stretch;
    }
    left -= span - done;
    if (isDown) dashes[dashes.length - 1].push(points[i]);
  }
  return dashes.map((each) => ({ points: each, object }));
}
