import { VERTEX_BYTES } from './geometry';
import { Gpu, VERTEX_AND_FRAGMENT } from './gpu';
import { PLACEMENT_BYTES } from './placements';
import { DRAW, PACK } from './shaders';

export const SAMPLE_FORMAT = 'rg32uint';
export const DEPTH_FORMAT = 'depth32float';

const VERTICES: GPUVertexBufferLayout = {
  arrayStride: VERTEX_BYTES,
  attributes: [
    { shaderLocation: 0, offset: 0, format: 'float32x3' },
    { shaderLocation: 1, offset: 12, format: 'uint32' },
  ],
};

const PLACEMENTS: GPUVertexBufferLayout = {
  arrayStride: PLACEMENT_BYTES,
  stepMode: 'instance',
  attributes: [
    ...[0, 1, 2, 3, 4].map((i) => ({ shaderLocation: 2 + i, offset: 16 * i, format: 'float32x4' as const })),
    { shaderLocation: 7, offset: 80, format: 'float32x3' },
    { shaderLocation: 8, offset: 92, format: 'uint32' },
  ],
};

const compiled = /* @__PURE__ */ new WeakMap<GPUDevice, Promise<Pipelines>>();

/** A device's shaders, which all its solvers share. */
export class Pipelines {
  readonly tileLayout: GPUBindGroupLayout;
  readonly pack: GPUComputePipeline;
  private readonly module: GPUShaderModule;
  private readonly drawing = new Map<string, GPURenderPipeline>();

  static of(device: GPUDevice): Promise<Pipelines> {
    let pipelines = compiled.get(device);
    if (!pipelines) {
      const gpu = new Gpu(device);
      compiled.set(device, (pipelines = gpu.checked(() => new Pipelines(gpu))));
    }
    return pipelines;
  }

  private constructor(readonly gpu: Gpu) {
    const { device } = gpu;
    this.module = device.createShaderModule({ code: DRAW });
    this.tileLayout = device.createBindGroupLayout({
      entries: [{ binding: 0, visibility: VERTEX_AND_FRAGMENT, buffer: {} }],
    });
    this.pack = device.createComputePipeline({
      layout: 'auto',
      compute: { module: device.createShaderModule({ code: PACK }) },
    });
  }

  /** `culled` is the winding on the screen that is left out: 1 for clockwise, −1 for counter-clockwise, 0 for none. */
  draw(culled: number, isClipped: boolean): GPURenderPipeline {
    const { module, drawing } = this;
    const { device } = this.gpu;
    const key = `${culled} ${isClipped}`;
    const pipeline =
      drawing.get(key) ??
      device.createRenderPipeline({
        layout: device.createPipelineLayout({ bindGroupLayouts: [this.tileLayout] }),
        vertex: { module, buffers: [VERTICES, PLACEMENTS] },
        fragment: { module, entryPoint: isClipped ? 'clipped' : 'whole', targets: [{ format: SAMPLE_FORMAT }] },
        primitive: { frontFace: 'ccw', cullMode: culled === 0 ? 'none' : culled > 0 ? 'back' : 'front' },
        // Reversed Z. Faces are drawn in the order of their ids, so the lower one keeps a tie.
        depthStencil: { format: DEPTH_FORMAT, depthWriteEnabled: true, depthCompare: 'greater' },
      });
    drawing.set(key, pipeline);
    return pipeline;
  }
}
