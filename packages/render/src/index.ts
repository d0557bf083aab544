export type { PixelMap } from '@zb/geometry';
export type { SampleCount } from '@zb/geometry/internal';
export type {
  FrameOptions,
  OutputName,
  Outputs,
  RendererOptions,
  Rendering,
  RenderOptions,
  ShadowQuality,
} from './options';
export { createDevice, createRenderer, createRendererAsync, render, type Renderer } from './render';
export type { PassName, PassReport } from './report';
