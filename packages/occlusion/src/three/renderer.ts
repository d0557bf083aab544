import type { Camera, Object3D } from 'three';

/** A `WebGLRenderer` or a `WebGPURenderer`. */
export interface SceneRenderer {
  render(scene: Object3D, camera: Camera): unknown;
  readonly clippingPlanes?: readonly unknown[];
  readonly xr?: { readonly isPresenting: boolean };
}

/** What one or both of them have besides. */
export interface AnyRenderer extends SceneRenderer {
  readonly opaque?: boolean;
  readonly sortObjects?: boolean;
  readonly backend?: { readonly isWebGPUBackend?: boolean };
  getMRT?(): { has(output: string): boolean } | null;
  getRenderObjectFunction?(): unknown;
  getRenderTarget?(): { readonly depthBuffer: boolean } | null;
  clear?(...buffers: (boolean | undefined)[]): unknown;
  clearDepth?(...unused: unknown[]): unknown;
}

/** Whether it draws one view of whole, opaque objects, with their own materials and a depth buffer. */
export function drawsPlainly(renderer: AnyRenderer, camera: Camera): boolean {
  return !(
    'isArrayCamera' in camera ||
    renderer.xr?.isPresenting ||
    renderer.clippingPlanes?.length ||
    renderer.opaque === false ||
    renderer.getRenderObjectFunction?.() ||
    renderer.getRenderTarget?.()?.depthBuffer === false
  );
}
