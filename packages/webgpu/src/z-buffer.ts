import type { Scene, View } from '@zb/geometry';
import { runSteps, type Meter, type SampleOptions } from '@zb/geometry/internal';
import { Drawing } from './drawing';
import { Geometry, type Page } from './geometry';
import { BUFFER, unlessAborted } from './gpu';
import { DEPTH_FORMAT, SAMPLE_FORMAT, type Pipelines } from './pipelines';
import { PLACEMENT_BYTES, Placements, type Run } from './placements';
import { Target, type Packing } from './target';
import { tilesOf, type Tile } from './tiles';

const MAX_SHORT_ID = 0xffff;

/** A picture that has been begun, and the work that it gave the card for each sample of each tile. */
export interface Begun {
  readonly drawing: Drawing;
  readonly drawCalls: number;
  readonly trianglesDrawn: number;
}

/** A scene in the card's memory, ready to be drawn from any view. */
export class HardwareZBuffer {
  private readonly geometry: Geometry;
  private placements!: Placements;
  private readonly placementBuffers: GPUBuffer[] = [];
  private target?: Target;

  constructor(
    private readonly pipelines: Pipelines,
    private readonly meter: Meter,
  ) {
    this.geometry = new Geometry(pipelines.gpu, meter);
  }

  async prepare(scene: Scene, signal: AbortSignal | undefined): Promise<void> {
    const { geometry, pipelines } = this;
    const { gpu } = pipelines;
    await runSteps(geometry.store(scene), signal);
    const records = Math.floor(gpu.device.limits.maxBufferSize / PLACEMENT_BYTES);
    this.placements = new Placements(scene, geometry, records);
    this.meter.hold(2 * this.placements.words.byteLength);
    const rest = gpu.checked(() => {
      for (let left = scene.instances.length; left > 0; left -= records) {
        const size = Math.min(left, records) * PLACEMENT_BYTES;
        this.placementBuffers.push(gpu.device.createBuffer({ size, usage: BUFFER.VERTEX | BUFFER.COPY_DST }));
      }
      this.target = new Target(pipelines);
      // So that the first frame does not pay for the upload.
      return gpu.device.queue.onSubmittedWorkDone();
    });
    await unlessAborted(Promise.all([...geometry.uploads, rest]), signal);
  }

  /** The memory that drawing a band takes, what was prepared included. */
  bytesFor(view: View, band: SampleOptions): number {
    return this.meter.heldBytes + Target.bytesFor(this.tilesOf(view, band)[0], band.count);
  }

  /** All tiles of the picture before must have been sent, or given up: pictures share the buffers of placements. */
  begin(view: View, band: SampleOptions): Begun {
    const { placements, pipelines } = this;
    const target = this.target as Target;
    const runs = placements.place(view, band);
    const packing: Packing = {
      samples: band.count,
      idBytes: placements.lastId <= MAX_SHORT_ID ? 2 : 4,
      hasDepth: Boolean(band.depth),
      projection: view.camera.projection,
    };

    let bundle: GPURenderBundle | undefined;
    const drawing = new Drawing(view, band, this.tilesOf(view, band), (tile) => {
      const trip = pipelines.gpu.checked(() =>
        target.send((bundle ??= this.record(runs, Boolean(view.clipPlane))), tile, packing),
      );
      // What could not be allocated must not be kept for the next picture.
      trip.catch(() => target.trim());
      return trip;
    });

    let [drawCalls, trianglesDrawn] = [0, 0];
    for (const { mesh, count } of runs) {
      drawCalls += mesh.pieces.length;
      for (const { indexCount } of mesh.pieces) trianglesDrawn += (count * indexCount) / 3;
    }
    return { drawing, drawCalls, trianglesDrawn };
  }

  destroy(): void {
    for (const each of [this.geometry, ...this.placementBuffers, this.target]) each?.destroy();
  }

  private tilesOf({ width }: View, { top, rows, count }: SampleOptions): Tile[] {
    return tilesOf({ left: 0, top, width, height: rows }, count, this.pipelines.gpu.device.limits);
  }

  /** Uploads the placements, and records the calls that every sample of every tile replays. */
  private record(runs: readonly Run[], isClipped: boolean): GPURenderBundle {
    const { pipelines, geometry } = this;
    const { device } = pipelines.gpu;
    const { words, recordsInABuffer } = this.placements;
    const placed = runs.reduce((sum, { count }) => sum + count, 0);

    const calls = device.createRenderBundleEncoder({ colorFormats: [SAMPLE_FORMAT], depthStencilFormat: DEPTH_FORMAT });
    calls.setBindGroup(0, (this.target as Target).tileGroup);
    let boundWinding: number | undefined;
    let boundPage: Page | undefined;
    for (const { mesh, culled, first, count } of runs) {
      if (first % recordsInABuffer === 0) {
        const buffer = this.placementBuffers[first / recordsInABuffer];
        const bytes = Math.min(placed - first, recordsInABuffer) * PLACEMENT_BYTES;
        device.queue.writeBuffer(buffer, 0, words.buffer, first * PLACEMENT_BYTES, bytes);
        calls.setVertexBuffer(1, buffer);
      }
      if (culled !== boundWinding) calls.setPipeline(pipelines.draw((boundWinding = culled), isClipped));
      for (const { page, firstIndex, indexCount } of mesh.pieces) {
        if (geometry.pages[page] !== boundPage) {
          boundPage = geometry.pages[page];
          calls.setVertexBuffer(0, boundPage.vertices);
          calls.setIndexBuffer(boundPage.indices, 'uint32');
        }
        calls.drawIndexed(indexCount, count, firstIndex, 0, first % recordsInABuffer);
      }
    }
    return calls.finish();
  }
}
