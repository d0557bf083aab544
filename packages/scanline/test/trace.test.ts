import { builtInScene, coversPixel } from '@zb/geometry';
import { SUBPIXELS } from '@zb/geometry/internal';
import { describe, expect, test } from 'vitest';
import { scanline, spanningScanline } from '../src';
import { fitted, METHODS, solve, traced } from './helpers';

// So many edges cross that the list is sorted in both of its ways.
const scene = builtInScene('crossing', 40);
const view = fitted(scene, 40, 30);

describe.each(METHODS)('the trace of %s', (_, method) => {
  test('changes no result, and is plain data', async () => {
    const { visibility, counters, bytes, steps } = await traced(method, scene, view);
    expect({ visibility, counters, bytes }).toEqual(await solve(method, scene, view));
    expect(JSON.stringify(steps)).not.toMatch(/"(?!overtakesAt)\w+":null|"0":/);
  });

  test('rebuilds the ids from its writes', async () => {
    const { visibility, counters, stepsOf } = await traced(method, scene, view);
    const ids = new Uint32Array(visibility.ids.length);
    for (const { id, y, start, end } of stepsOf('write')) ids.fill(id, y * view.width + start, y * view.width + end);
    expect(ids).toEqual(visibility.ids);
    expect(stepsOf('write').reduce((sum, { start, end }) => sum + end - start, 0)).toBe(counters.writes);
  });

  test('shows on each line the edges that the edge table has for it', async () => {
    const { counters, stepsOf } = await traced(method, scene, view);
    const table = new Map(stepsOf('edge-table').map((entry) => [entry.edge, entry]));
    expect(table.size).toBe(counters.edges);
    expect(stepsOf('active-edges')).toHaveLength(view.height);
    for (const { y, edges } of stepsOf('active-edges')) {
      const due = [...table.values()].filter((entry) => entry.y <= y && y < entry.endY);
      expect(edges.map(({ edge }) => edge).sort()).toEqual(due.map(({ edge }) => edge).sort());
      for (const { edge, x } of edges) {
        const entry = table.get(edge);
        expect(Math.abs(entry.x + entry.slope * (y - entry.y) - x)).toBeLessThan(1);
      }
    }
  });
});

test('scanline shows each depth test, stepped along its segment', async () => {
  const { counters, steps, stepsOf } = await traced(scanline(), scene, view);
  expect(stepsOf('depth-test')).toHaveLength(counters.depthTests);
  expect(stepsOf('scan-segment')).toHaveLength(counters.segments);
  let segment;
  let worst = 0;
  for (const step of steps) {
    if (step.kind === 'scan-segment') segment = step;
    if (step.kind !== 'depth-test') continue;
    worst = Math.max(worst, Math.abs(segment.depth + (step.x - segment.start) * segment.depthStep - step.depth));
  }
  expect(worst).toBeLessThan(2 ** -24);
});

test('spanning shows its edges from left to right', async () => {
  for (const { edges } of (await traced(spanningScanline(), scene, view)).stepsOf('active-edges')) {
    const columns = edges.map(({ x }) => Math.min(Math.max(x, 0), view.width));
    expect(columns).toEqual(columns.toSorted((a, b) => a - b));
  }
});

test('spanning flags exactly the polygons that cover the start of each span', async () => {
  const { counters, steps, stepsOf } = await traced(spanningScanline(), scene, view);
  const triangles = stepsOf('polygon').map(({ outline }) => outline.map((corner) => corner.map((v) => v * SUBPIXELS)));
  const flags = triangles.map(() => false);
  for (const step of steps) {
    if (step.kind === 'polygon-flag') flags[step.polygon] = step.inside;
    if (step.kind !== 'span') continue;
    expect(flags).toEqual(triangles.map((triangle) => coversPixel(triangle, step.x, step.y)));
    expect(step.flagged).toEqual([...flags.keys()].filter((polygon) => flags[polygon]));
  }
  expect(flags).not.toContain(true);
  expect(stepsOf('span')).toHaveLength(counters.spans);
  expect(counters.spans).toBeGreaterThan(view.height);
});
