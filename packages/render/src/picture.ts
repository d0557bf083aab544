// The colour picture: visibility at several places in each pixel, then what is see-through, then shading.

import { fragmentLists } from '@zb/a-buffer';
import type { Limits, View, Visibility } from '@zb/geometry';
import { checkLimit, checkSignal } from '@zb/geometry/internal';
import { multiply, windowToViewport } from '@zb/math';
import type { Image, Shader } from '@zb/shading';
import type { Subset } from './see-through';

/** For each sample, left to right, its row in a grid of as many rows as samples: no two share a row or a column. */
const SAMPLE_ROWS = { 1: [0], 4: [1, 3, 0, 2], 8: [3, 6, 1, 4, 7, 2, 5, 0] } as const;

export const SAMPLE_COUNTS = [1, 4, 8] as const;
export type SampleCount = (typeof SAMPLE_COUNTS)[number];

/** Bounds the memory of the samples. */
const BAND_SAMPLES = 2 ** 23;

export interface Stages {
  /** Everything but the see-through triangles. Each call overwrites the last result. */
  solveOpaque(view: View): Promise<Visibility>;
  /** Of such a result: the z from which see-through surfaces are hidden, in an array of its own. */
  hidingDepth(view: View, visibility: Visibility): Float32Array;
  readonly seeThrough: Subset;
  /** With the view set. */
  readonly shader: Shader;
  readonly limits: Limits;
  readonly signal?: AbortSignal;
}

/** `solved` is what `solveOpaque` last gave, if that was for this very view. */
export async function paintPicture(
  stages: Stages,
  view: View,
  count: SampleCount,
  solved?: Visibility,
): Promise<Image> {
  const { solveOpaque, hidingDepth, seeThrough, shader, limits, signal } = stages;
  const { width, height } = view;
  const image = { width, height, data: new Uint8ClampedArray(width * height * 4) };
  const places = SAMPLE_ROWS[count].map((row, column) => ({ x: (column + 0.5) / count, y: (row + 0.5) / count }));
  const bandRows = Math.floor(BAND_SAMPLES / count / width);
  let fragments = 0;
  for (let top = 0; top < height; top += bandRows) {
    const rows = Math.min(bandRows, height - top);
    const samples: { x: number; y: number; opaqueDepth?: Float32Array }[] = places.map((place) => ({ ...place }));
    await shader.setIds({ top, rows, samples }, async (i) => {
      const moved = band(view, top, rows, samples[i].x - 0.5, samples[i].y - 0.5);
      const visibility = solved && moved === view ? solved : await solveOpaque(moved);
      if (!seeThrough.isEmpty) samples[i].opaqueDepth = hidingDepth(moved, visibility);
      return visibility.ids;
    });
    if (seeThrough.isEmpty) {
      await shader.paint(image);
      continue;
    }
    for (const lists of fragmentLists(seeThrough.scene, band(view, top, rows), { samples })) {
      checkLimit(limits, 'fragments', (fragments += lists.ids.length), 'The picture');
      await checkSignal(signal);
      const { pixels, ids, masks } = lists;
      const part = { top: top + lists.top, rows: lists.rows, samples };
      seeThrough.renumber(ids);
      await shader.paint(image, { ...part, pixels, ids, masks, ...lists.resolve(await shader.alphas(part, lists)) });
    }
  }
  return image;
}

/** Adds to an opaque visibility the see-through surfaces, where their alpha is `solidFrom` or more. */
export async function addSolidParts(
  { hidingDepth, seeThrough, shader, limits, signal }: Stages,
  view: View,
  visibility: Visibility,
  solidFrom: number,
): Promise<void> {
  const { ids, depth } = visibility;
  const samples = [{ x: 0.5, y: 0.5, opaqueDepth: hidingDepth(view, visibility) }];
  let fragments = 0;
  for (const lists of fragmentLists(seeThrough.scene, view, { samples })) {
    checkLimit(limits, 'fragments', (fragments += lists.ids.length), 'The picture');
    await checkSignal(signal);
    seeThrough.renumber(lists.ids);
    const alphas = await shader.alphas({ top: lists.top, rows: lists.rows, samples }, lists);
    const { shares } = lists.resolve(alphas.map((alpha) => Number(alpha >= solidFrom)));
    for (let fragment = 0; fragment < shares.length; fragment++) {
      const pixel = lists.top * view.width + lists.pixels[fragment];
      if (!shares[fragment] || view.mask?.[pixel] === 0) continue;
      ids[pixel] = lists.ids[fragment];
      depth[pixel] = lists.depthOf(fragment, 0);
    }
  }
}

/** The view of some whole rows, moved right and down by less than a pixel. */
function band(view: View, firstRow: number, rows: number, right = 0, down = 0): View {
  const { camera, width, height } = view;
  if (rows === height && !right && !down) return view;
  const [shift, top] = [(2 * right) / width, firstRow + down];
  const crop = windowToViewport(
    { left: shift - 1, right: shift + 1, bottom: 1 - (2 * (top + rows)) / height, top: 1 - (2 * top) / height },
    { left: -1, right: 1, bottom: -1, top: 1 },
  );
  const mask = view.mask?.subarray(firstRow * width, (firstRow + rows) * width);
  return { ...view, height: rows, mask, camera: { view: camera.view, projection: multiply(crop, camera.projection) } };
}
