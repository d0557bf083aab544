// Carpenter, "The A-buffer, an antialiased hidden surface method", 1984.

import { ScreenTriangles, ZbError, type Frame, type Scene, type View } from '@zb/geometry';
import { checkScene, checkView, Meter, runStepsSync, type Steps } from '@zb/geometry/internal';
import { MAX_ROW_FRAGMENTS, MAX_SAMPLES } from './constants';
import { SampleDepths } from './depths';
import { Lists, type FragmentLists } from './lists';
import { FragmentPool } from './pool';
import type { Sample } from './samples';

export interface ABufferOptions {
  /** Up to 8. Default: the centre alone. */
  readonly samples?: readonly Sample[];
  /** The pool's size. The picture is cut into bands of rows that fit it, which changes no result. Default: 2^19. */
  readonly poolFragments?: number;
}

/** Bounds what is kept for each pixel. */
const MAX_BAND_PIXELS = 2 ** 18;

/** Every fragment of a scene's triangles, band by band from the top. */
export function fragmentLists(scene: Scene, view: View, options: ABufferOptions = {}): Generator<FragmentLists, void> {
  checkScene(scene);
  checkView(view);
  const { samples = [], poolFragments = 1 } = options;
  const fits = ({ x, y, opaqueDepth }: Sample): boolean =>
    [x, y].every((place) => place >= 0 && place < 1) &&
    (!opaqueDepth || opaqueDepth.length === view.width * view.height);
  if (options.samples && !(samples.length && samples.length <= MAX_SAMPLES && samples.every(fits))) {
    throw new ZbError(
      'invalid-option',
      `Give 1 to ${MAX_SAMPLES} samples, each within the pixel, with depths of the view's size.`,
    );
  }
  if (!(poolFragments >= 1)) throw new ZbError('invalid-option', 'poolFragments must be 1 or more.');
  return bands({ scene, view, meter: new Meter() }, options);
}

export function* bands(frame: Omit<Frame, 'visibility'>, options: ABufferOptions): Generator<Lists, void> {
  const next = bandFinder(frame, options, false, new ScreenTriangles(frame));
  for (let lists; (lists = runStepsSync(next()));) yield lists;
}

/**
 * Returns a function that gives the next band, until there is none. With `isExact`, depths are compared as they are, as
 * a Z-buffer does, and sheets in one plane may fight.
 */
export function bandFinder(
  frame: Omit<Frame, 'visibility'>,
  options: ABufferOptions,
  isExact: boolean,
  screen: ScreenTriangles,
): () => Steps<Lists | undefined> {
  const { samples = [{ x: 0.5, y: 0.5 }], poolFragments = 2 ** 19 } = options;
  const { width, height } = frame.view;
  const depths = new SampleDepths(screen, frame.scene, frame.view);
  const pool = new FragmentPool(frame, screen, samples, depths);
  const lists = new Lists(frame, screen, samples, depths, isExact);

  const maxRows = Math.ceil(MAX_BAND_PIXELS / width);
  let [top, rows] = [0, maxRows];
  return function* () {
    if (top === height) return undefined;
    rows = Math.min(rows, maxRows, height - top);
    while (!(yield* pool.fill(top, rows, rows > 1 ? poolFragments : MAX_ROW_FRAGMENTS))) {
      if (rows === 1) {
        throw new ZbError(
          'limit-exceeded',
          `A row of the picture has more than the limit of ${MAX_ROW_FRAGMENTS} fragments.`,
        );
      }
      rows = Math.ceil(rows / 4);
    }
    lists.gather(pool, top, rows);
    top += rows;
    // The next rows are likely to be as crowded as these.
    rows = Math.ceil(rows * Math.min(2, (0.6 * poolFragments) / pool.count));
    return lists;
  };
}
