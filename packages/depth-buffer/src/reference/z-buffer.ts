// The Z-buffer as the textbook gives it. Catmull, "A subdivision algorithm for computer display of curved surfaces", 1974.

import {
  defineMethod,
  forEachSpan,
  type Counters,
  type Frame,
  type Method,
  type ScreenTriangle,
  type Step,
  type Trace,
} from '@zb/geometry';
import {
  createSolver,
  inPieces,
  Meter,
  outlineOf,
  projectInSteps,
  runSteps,
  sampleOffsets,
  type SampleOptions,
  type Steps,
} from '@zb/geometry/internal';
import {
  distanceTerms,
  encodingOf,
  quantize,
  toDistance,
  toReversedZ,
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
  const method = defineMethod({
    name: 'zbuffer-reference',
    space: 'image',
    solve: ({ visibility, ...frame }) =>
      solve(frame, { count: 1, top: 0, rows: visibility.height }, visibility, encoding),
  });
  return {
    ...method,
    async prepare(scene, options) {
      const { solve: solveCentres } = await method.prepare(scene, options);
      return createSolver(scene, {
        solve: solveCentres,
        async multisample(view, band) {
          const meter = new Meter();
          const length = view.width * band.rows * band.count;
          const [ids, depth] = [meter.allocate(Uint32Array, length), meter.allocate(Float32Array, length)];
          await runSteps(solve({ scene, view, meter }, band, { ids, depth }, encoding), band.signal);
          return band.depth ? { ids, depth } : { ids };
        },
      });
    },
  };
}

function* solve(
  { scene, view, meter, trace }: Omit<Frame, 'visibility'>,
  { count, top, rows }: SampleOptions,
  { ids, depth }: { ids: Uint32Array; depth: Float32Array },
  encoding: DepthEncoding,
): Steps<Counters> {
  const { width, mask } = view;
  const { levels } = encoding;
  const reversed = encoding.direction === 'reversed';
  const offsets = sampleOffsets(count);
  const counters = { depthTests: 0, writes: 0 };

  // 1. Clear the depth buffer to the far plane: 1.0, or 0.0 when reversed. The picture starts as background.
  const stored = meter.allocate(Float32Array, ids.length);
  yield* inPieces(stored.length, (start, end) => stored.fill(quantize(levels, reversed ? 0 : 1), start, end));

  // 2. For each sample of each triangle, take the depth from the triangle's plane, and keep the nearer.
  const drawSpan = (plane: DepthPlane, id: number, sample: number, y: number, start: number, end: number): void => {
    const onLine = plane.onLine(y);
    const toSample = plane.toSample(offsets[sample][0], offsets[sample][1]);
    let writes = 0;
    for (let x = start, at = ((y - top) * width + start) * count + sample; x < end; x++, at += count) {
      const z = quantize(levels, plane.at(x, onLine, toSample));
      const passed = reversed ? z > stored[at] : z < stored[at];
      if (trace !== undefined)
        report(trace, { id, x, y, depth: z / (levels || 1), stored: stored[at] / (levels || 1), passed });
      if (!passed) continue;
      stored[at] = z;
      ids[at] = id;
      writes++;
    }
    counters.depthTests += end - start;
    counters.writes += writes;
  };
  yield* projectInSteps(scene, view, encoding.direction, (triangle, id) => {
    meter.checkTime();
    trace?.({ kind: 'polygon', id, outline: outlineOf(triangle) });
    let plane: DepthPlane | undefined;
    for (let sample = 0; sample < count; sample++) {
      forEachSpan(count > 1 ? movedBack(triangle, offsets[sample]) : triangle, width, top + rows, (y, start, end) => {
        if (y >= top) drawSpan((plane ??= new DepthPlane(triangle)), id, sample, y, start, end);
      });
    }
  });

  // 3. Turn the stored values back into distances.
  const terms = distanceTerms(view.camera.projection);
  yield* inPieces(depth.length, (start, end) => {
    for (let at = start; at < end; at++) {
      if (mask?.[top * width + Math.floor(at / count)] === 0) ids[at] = 0;
      depth[at] = ids[at] ? toDistance(terms, toReversedZ(encoding, stored[at])) : 0;
    }
  });
  return counters;
}

/** A triangle covers a sample if, moved back by the sample's offset, it covers the centre of that pixel. */
function movedBack([a, b, c]: ScreenTriangle, [right, down]: readonly [number, number]): ScreenTriangle {
  return [
    [a[0] - right, a[1] - down, a[2]],
    [b[0] - right, b[1] - down, b[2]],
    [c[0] - right, c[1] - down, c[2]],
  ];
}

function report(trace: Trace, test: Omit<Extract<Step, { kind: 'depth-test' }>, 'kind'>): void {
  trace({ kind: 'depth-test', ...test });
  if (test.passed) trace({ kind: 'write', id: test.id, y: test.y, start: test.x, end: test.x + 1 });
}
