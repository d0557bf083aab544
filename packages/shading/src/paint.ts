import type { View } from '@zb/geometry';
import { SAMPLE_PLACES } from '@zb/geometry/internal';
import { Arena } from '@zb/runtime';
import * as structs from './generated/structs';
import type { Kernel } from './kernel';
import { BLOCK_TILES, TILE_HEIGHT, TILE_WIDTH } from './layout';
import type { MeasuredProbes } from './light/probes';
import type { StoredLighting } from './light/store-lighting';
import type { Style } from './options';
import { decodeByte } from './srgb';
import { storeStructs } from './structs';

/** What all the bands of one picture share. The numbers are addresses. */
export interface Shot {
  readonly view: View;
  readonly camera: number;
  readonly lighting: StoredLighting;
  readonly film: number;
  readonly probes?: MeasuredProbes;
  readonly backdrop?: number;
  readonly hasGround?: boolean;
}

/** The addresses of an A-buffer's lists. */
export interface FragmentLists {
  readonly starts: number;
  readonly ids: number;
  readonly masks: number;
}

/** Some whole rows. The addresses are of their first pixel. */
export interface Band {
  readonly top: number;
  readonly rows: number;
  readonly samples: keyof typeof SAMPLE_PLACES;
  readonly ids: number;
  readonly fragments?: FragmentLists;
  /** Where RGBA bytes go, and where premultiplied RGBA floats go. */
  readonly colors?: number;
  readonly radiance?: number;
}

export function storeFilm(arena: Arena, style: Style): number {
  const { background = [0, 0, 0, 0], exposure = 0, toneMap = 'neutral', wireframe, lineWidth = 1, coarse } = style;
  return storeStructs(arena, structs.Film, {
    background: background.map((byte, i) => ((i < 3 ? decodeByte(byte) : 1) * background[3]) / 255),
    backgroundBytes: new Uint32Array(Uint8ClampedArray.from(background).buffer)[0],
    exposure: 2 ** exposure,
    wireWidth: wireframe ? lineWidth : 0,
    isNeutral: toneMap === 'neutral',
    isCoarse: coarse,
  });
}

/** Shades a band, composites what is see-through, resolves the samples and applies the tone map, a tile at a time. */
export async function paint(
  kernel: Kernel,
  shot: Shot,
  { fragments, ...band }: Band,
  signal?: AbortSignal,
): Promise<void> {
  const { width, mask } = shot.view;
  const { top, rows, samples } = band;
  const arena = new Arena(kernel.device.heap);
  try {
    const address = storeStructs(arena, structs.Band, {
      ...band,
      camera: shot.camera,
      lighting: shot.lighting.address,
      probes: shot.probes?.address,
      backdrop: shot.backdrop,
      film: shot.film,
      hasGround: shot.hasGround,
      centroids: arena.store(centroids(SAMPLE_PLACES[samples])),
      fragments: fragments && storeStructs(arena, structs.Fragments, fragments),
      mask: mask && arena.store(mask.subarray(top * width, (top + rows) * width)),
      radianceRowBytes: 16 * width,
    });
    await kernel.run(
      'paint',
      Math.ceil(width / (BLOCK_TILES * TILE_WIDTH)) * Math.ceil(rows / TILE_HEIGHT),
      [address],
      signal,
    );
  } finally {
    arena.free();
  }
}

function centroids(places: readonly { readonly x: number; readonly y: number }[]): Float32Array {
  const table = new Float32Array(4 << places.length);
  for (let set = 1; set < 1 << places.length; set++) {
    const chosen = places.filter((_, i) => set & (1 << i));
    const [x, y] = chosen.reduce(([across, down], place) => [across + place.x, down + place.y], [0, 0]);
    table.set([x / chosen.length, y / chosen.length, chosen.length / places.length], 4 * set);
  }
  return table;
}
