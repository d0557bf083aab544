// The Z-buffer as the textbook gives it. Catmull, "A subdivision algorithm for computer display of curved surfaces", 1974.

import {
  defineMethod,
  forEachSpan,
  projectScene,
  type Counters,
  type Frame,
  type Method,
  type Step,
  type Trace,
} from '@zb/geometry';
import { outlineOf } from '@zb/geometry/internal';
import {
  distanceTerms,
  encodingOf,
  quantize,
  toDistance,
  toNearness,
  type DepthEncoding,
  type DepthFormat,
} from '../format';
import { DepthPlane } from './depth-plane';

export interface ZBufferReferenceOptions {
  /** Default: `float32-reversed`. */
  readonly format?: DepthFormat;
}

/** The plain Z-buffer, which `zBuffer` equals bit for bit. It counts `depthTests` and `writes`. */
export function zBufferReference({ format = 'float32-reversed' }: ZBufferReferenceOptions = {}): Method {
  const encoding = encodingOf(format);
  return defineMethod({ name: 'zbuffer-reference', space: 'image', solve: (frame) => solve(frame, encoding) });
}

function solve({ scene, view, visibility, meter, trace }: Frame, encoding: DepthEncoding): Counters {
  const { width, height, ids, depth } = visibility;
  const { levels } = encoding;
  const reversed = encoding.direction === 'reversed';
  const counters = { depthTests: 0, writes: 0 };

  // 1. Clear the depth buffer to the far plane: 1.0, or 0.0 when reversed. The picture starts as background.
  const stored = meter.allocate(Float32Array, width * height).fill(quantize(levels, reversed ? 0 : 1));

  // 2. For each pixel of each triangle, take the depth from the triangle's plane, and keep the nearer.
  const drawSpan = (plane: DepthPlane, id: number, y: number, start: number, end: number): void => {
    const onLine = plane.onLine(y);
    let writes = 0;
    for (let x = start, pixel = y * width + start; x < end; x++, pixel++) {
      const z = quantize(levels, plane.at(x, onLine));
      const passed = reversed ? z > stored[pixel] : z < stored[pixel];
      if (trace !== undefined)
        report(trace, { id, x, y, depth: z / (levels || 1), stored: stored[pixel] / (levels || 1), passed });
      if (!passed) continue;
      stored[pixel] = z;
      ids[pixel] = id;
      writes++;
    }
    counters.depthTests += end - start;
    counters.writes += writes;
  };
  projectScene(scene, view, encoding.direction, (triangle, id) => {
    meter.checkTime();
    trace?.({ kind: 'polygon', id, outline: outlineOf(triangle) });
    let plane: DepthPlane | undefined;
    forEachSpan(triangle, width, height, (y, start, end) =>
      drawSpan((plane ??= new DepthPlane(triangle)), id, y, start, end),
    );
  });

  // 3. Turn the stored values back into distances.
  const terms = distanceTerms(view.camera.projection);
  for (let pixel = 0; pixel < depth.length; pixel++) {
    depth[pixel] = ids[pixel] ? toDistance(terms, toNearness(encoding, stored[pixel])) : 0;
  }
  return counters;
}

function report(trace: Trace, test: Omit<Extract<Step, { kind: 'depth-test' }>, 'kind'>): void {
  trace({ kind: 'depth-test', ...test });
  if (test.passed) trace({ kind: 'write', id: test.id, y: test.y, start: test.x, end: test.x + 1 });
}
