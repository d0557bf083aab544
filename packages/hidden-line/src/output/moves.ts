import { distance, type Arc, type Path, type Point } from '../paths/path';

/** To a point: straight, or along part of a circle. */
export interface Move {
  readonly to: Point;
  readonly arc?: Pick<Arc, 'centre' | 'radius' | 'sweep'>;
}

/** A path as a pen follows it. The first move is to its start. No move sweeps more than `maxSweep` of an arc. */
export function movesOf({ points, arcs = [] }: Path, maxSweep: (arc: Arc) => number = () => Math.PI / 2): Move[] {
  const moves: Move[] = [];
  let next = 0;
  for (const arc of arcs) {
    const { first, last, centre, radius, sweep } = arc;
    const start = Math.atan2(points[first][1] - centre[1], points[first][0] - centre[0]);
    const at = (angle: number): Point => [centre[0] + radius * Math.cos(angle), centre[1] + radius * Math.sin(angle)];
    for (; next <= first; next++) moves.push({ to: next === 0 && first === 0 ? at(start) : points[next] });
    const count = Math.max(1, Math.ceil(Math.abs(sweep) / maxSweep(arc) - 1e-3));
    for (let i = 1; i <= count; i++) {
      moves.push({ to: at(start + (sweep * i) / count), arc: { centre, radius, sweep: sweep / count } });
    }
    next = last + 1;
  }
  for (; next < points.length; next++) moves.push({ to: points[next] });
  if (arcs.length && isClosed(points)) moves[moves.length - 1] = { ...moves[moves.length - 1], to: moves[0].to };
  return moves;
}

export function isClosed(points: readonly Point[]): boolean {
  return points.length > 2 && distance(points[0], points[points.length - 1]) === 0;
}

/** In pixels. */
const FLATNESS = 0.01;

/** With its arcs as many short sides. */
export function flattened(path: Path): Path {
  const moves = movesOf(path, ({ radius }) => Math.sqrt((8 * FLATNESS) / radius));
  return { points: moves.map(({ to }) => to), object: path.object };
}
