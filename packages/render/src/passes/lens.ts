// Lens distortion, as a last pass over pinhole pictures that share the camera's pose, and so its depth.

import { depthRange, ZbError, type Camera, type Limits, type PixelMap, type Scene, type View } from '@zb/geometry';
import {
  checkImageSize,
  checkSignal,
  checkView,
  FaceCorners,
  rayBounds,
  runSteps,
  Sensor,
} from '@zb/geometry/internal';
import { frustum } from '@zb/math';
import { checkMask } from '@zb/stencil';
import {
  checkFrameOptions,
  DEFAULT_OUTPUTS,
  MAX_MARK_SIZE,
  type FrameOptions,
  type OutputName,
  type Rendering,
} from '../options';
import { blankLike, filterColor, meetRays, takeNearest, type Maps, type Resampling, type Tile } from './resample';

/** Pinhole pixels to a pixel of the result, each way. So a map's sample is within 0.36 pixels of where it belongs. */
const FINENESS = 2;
const MAX_PIXELS = 2 ** 24;
/** Off its axis a pinhole stretches the scene. Past so many of its pixels for one of the result, two pictures cost less. */
const MAX_WASTE = 24;
const SMALLEST_TILE = 32;
const ROWS_PER_TURN = 32;

type Draw = (options: FrameOptions) => Promise<Rendering<OutputName>>;

/** A pinhole's pixels on the plane at unit depth: where they start, and how many go to a unit. */
interface Grid {
  readonly left: number;
  readonly top: number;
  readonly across: number;
  readonly down: number;
  readonly width: number;
  readonly height: number;
}

export function hasLens(options: FrameOptions): options is FrameOptions & { camera: Camera } {
  return (options.camera as Camera | undefined)?.distortion !== undefined;
}

/** Keeps each pixel's ray for as long as the lens stays the same. */
export class LensPass {
  private known: { key: string; rays: Float32Array; tiles: [Tile, Grid][] } | undefined;

  constructor(private readonly limits: Limits) {}

  /** `draw` is given only pinhole cameras. */
  async run(scene: Scene, options: FrameOptions & { camera: Camera }, draw: Draw): Promise<Rendering<OutputName>> {
    const { width = 1024, height = 1024, camera, mask, samples = 4, signal, outputs = DEFAULT_OUTPUTS } = options;
    checkFrameOptions(options);
    checkImageSize(width, height, this.limits);
    checkView({ camera: { ...camera, distortion: undefined }, width, height });
    if (!camera.projection[11]) throw new ZbError('invalid-option', 'A parallel camera has no lens to distort.');
    if (mask) checkMask(mask, { width, height });
    const wanted: readonly string[] = outputs;
    const isColor = (name: string): boolean => name === 'color' || name === 'radiance';
    const { rays, tiles } = await this.raysOf({ camera, width, height }, signal);
    const planes = depthRange(camera.projection);

    const maps: Maps = {};
    let last: Rendering<OutputName> | undefined;
    let warnings: readonly string[] | undefined;
    for (const [tile, whole] of tiles) {
      // Ambient occlusion looks beyond a mask.
      const grid = mask && !wanted.some(isColor) ? cropped(whole, tile, rays, mask) : whole;
      const { left, top, across, down } = grid;
      const [right, bottom] = [left + grid.width / across, top - grid.height / down];
      const { near } = planes;
      const window = { left: left * near, right: right * near, bottom: bottom * near, top: top * near };
      last = await draw({
        ...options,
        width: grid.width,
        height: grid.height,
        camera: { view: camera.view, projection: frustum({ ...window, ...planes }) },
        outputs: wanted.includes('depth') ? [...outputs, 'faces'] : outputs,
        mask: undefined,
        samples: samples === 4 ? 1 : samples === 8 ? 4 : samples,
        lineWidth: Math.min(FINENESS * (options.lineWidth ?? (options.wireframe ? 1 : 1.5)), MAX_MARK_SIZE),
        pointSize: Math.min(FINENESS * (options.pointSize ?? 4), MAX_MARK_SIZE),
      });
      const drawn = last;
      warnings = warnings?.filter((text) => drawn.warnings.includes(text)) ?? drawn.warnings;
      let corners: FaceCorners | undefined;
      for (let y = tile.y; y < tile.y + tile.height; y += ROWS_PER_TURN) {
        await checkSignal(signal);
        const rows = { ...tile, y, height: Math.min(ROWS_PER_TURN, tile.y + tile.height - y) };
        const job: Resampling = { tile: rows, rays, width, height, mask: mask?.data, left, top, across, down };
        for (const name of outputs) {
          const from = drawn[name];
          const to = (maps[name] ??= await runSteps(
            blankLike(from, width, height, name === 'color' ? options.background : undefined),
            signal,
          ));
          (isColor(name) && samples > 1 ? filterColor : takeNearest)(job, from, to);
        }
        if (maps.depth) meetRays(job, (corners ??= new FaceCorners(scene, drawn.view)), drawn.faces, maps.depth.data);
      }
    }
    const view = { ...last?.view, camera, width, height, mask: mask?.data };
    return { ...maps, view, warnings } as Rendering<OutputName>;
  }

  private async raysOf(view: View, signal?: AbortSignal): Promise<{ rays: Float32Array; tiles: [Tile, Grid][] }> {
    const { camera, width, height } = view;
    const key = JSON.stringify([
      width,
      height,
      camera.distortion,
      [0, 5, 8, 9].map((i) => camera.projection[i].toFixed(12)),
    ]);
    if (this.known?.key === key) return this.known;
    const sensor = new Sensor(view);
    const tiles = [...tilesOf(sensor, { x: 0, y: 0, width, height }, this.limits.imageSide)];
    const rays = new Float32Array(2 * width * height);
    for (let y = 0, at = 0; y < height; y++) {
      if (y % ROWS_PER_TURN === 0) await checkSignal(signal);
      for (let x = 0; x < width; x++) {
        sensor.unproject(x + 0.5, y + 0.5, 1);
        rays[at++] = sensor.x;
        rays[at++] = sensor.y;
      }
    }
    this.known = { key, rays, tiles };
    return this.known;
  }
}

/** Halves a part of the picture until one pinhole serves each piece. */
function* tilesOf(sensor: Sensor, tile: Tile, maxSide: number): Generator<[Tile, Grid]> {
  const { x, y, width, height } = tile;
  const grid = gridFor(sensor, tile);
  const pixels = grid.width * grid.height;
  const fits = pixels <= MAX_PIXELS && Math.max(grid.width, grid.height) <= maxSide;
  const longer = Math.max(width, height);
  if (longer === 1 || (fits && (pixels <= MAX_WASTE * width * height || longer <= SMALLEST_TILE)))
    return yield [tile, grid];
  const half = longer >> 1;
  const halves =
    width > height
      ? [{ width: half }, { x: x + half, width: width - half }]
      : [{ height: half }, { y: y + half, height: height - half }];
  for (const part of halves) yield* tilesOf(sensor, { ...tile, ...part }, maxSide);
}

/** Large enough for every ray of the tile, and fine enough where the lens magnifies most. */
function gridFor(sensor: Sensor, { x, y, width, height }: Tile): Grid {
  const [PROBES, STEP] = [8, 1e-6];
  let [across, down] = [0, 0];
  for (let i = 0; i < (PROBES + 1) ** 2; i++) {
    const [u, v] = [x + (width * (i % (PROBES + 1))) / PROBES, y + (height * Math.floor(i / (PROBES + 1))) / PROBES];
    sensor.unproject(u, v, 1);
    const ray = [sensor.x, sensor.y];
    const rate = (dx: number, dy: number): number => {
      sensor.project(ray[0] + dx, ray[1] + dy, 1);
      return (FINENESS * Math.hypot(sensor.x - u, sensor.y - v)) / STEP;
    };
    across = Math.max(across, rate(STEP, 0));
    down = Math.max(down, rate(0, STEP));
  }
  const { left, right, bottom, top } = rayBounds(sensor, x, y, width, height);
  return {
    left,
    top,
    across,
    down,
    width: Math.ceil((right - left) * across),
    height: Math.ceil((top - bottom) * down),
  };
}

/** The same pixels, but only around those that the mask needs. */
function cropped(grid: Grid, tile: Tile, rays: Float32Array, mask: PixelMap<Uint8Array>): Grid {
  let [x0, y0, x1, y1] = [grid.width - 1, grid.height - 1, 0, 0];
  for (let y = tile.y; y < tile.y + tile.height; y++) {
    for (let pixel = y * mask.width + tile.x, end = pixel + tile.width; pixel < end; pixel++) {
      if (!mask.data[pixel]) continue;
      const column = Math.floor((rays[2 * pixel] - grid.left) * grid.across);
      const row = Math.floor((grid.top - rays[2 * pixel + 1]) * grid.down);
      x0 = Math.min(x0, column);
      x1 = Math.max(x1, column);
      y0 = Math.min(y0, row);
      y1 = Math.max(y1, row);
    }
  }
  const size = { width: Math.max(1, x1 + 1 - x0), height: Math.max(1, y1 + 1 - y0) };
  return { ...grid, left: grid.left + x0 / grid.across, top: grid.top - y0 / grid.down, ...size };
}
