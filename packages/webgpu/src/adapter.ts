// Finds WebGPU, in a browser or in Node, and opens a device.

import { ZbError } from '@zb/geometry';

/** What draws. */
export interface Adapter {
  readonly name: string;
  /** Whether it is a program on the CPU, whose times say nothing of a card's. */
  readonly isSoftware: boolean;
}

/** In a variable, so that no bundler follows it into a browser's build. */
const DAWN: string = 'webgpu';

/** Not every software adapter calls itself a fallback. */
const SOFTWARE = /swiftshader|llvmpipe|lavapipe|basic render/i;

/** Dawn ends when this is collected, and takes its devices with it. */
let dawn: GPU | undefined;

/** Opening a device and compiling for it cost more than many pictures, so all solvers share one until it is lost. */
let shared: Promise<GPUDevice> | undefined;

/** Names the adapter of `device`, or else the one that `webGpu()` would use. Rejects if there is none, and says why. */
export async function findAdapter(device?: GPUDevice): Promise<Adapter> {
  const {
    vendor,
    architecture,
    device: model,
    description,
    isFallbackAdapter,
  } = (device ?? (await sharedDevice())).adapterInfo;
  // Dawn names the model, and describes the driver. A browser may give only the maker and the architecture.
  const parts = [`${vendor} ${model && !model.startsWith('0x') ? model : architecture}`.trim(), description];
  const name = parts.filter(Boolean).join(', ') || 'an unnamed adapter';
  return { name, isSoftware: isFallbackAdapter || SOFTWARE.test(name) };
}

export function sharedDevice(): Promise<GPUDevice> {
  const forget = (): void => (shared = undefined);
  if (!shared) (shared = openDevice()).then(({ lost }) => lost).then(forget, forget);
  return shared;
}

async function openDevice(): Promise<GPUDevice> {
  const isNode = Boolean((globalThis as { process?: { versions?: { node?: string } } }).process?.versions?.node);
  const gpu = globalThis.navigator?.gpu ?? (isNode ? await loadDawn() : undefined);
  if (!gpu) {
    throw new ZbError(
      'no-gpu',
      'This browser has no WebGPU, or the page is not served from https or localhost. Use another browser, or another method.',
    );
  }
  const adapter = await gpu.requestAdapter({ powerPreference: 'high-performance' });
  if (!adapter) {
    const remedy = isNode
      ? "Install the graphics card's driver (on Linux, with the Vulkan loader, libvulkan1)"
      : "Turn on the browser's hardware acceleration";
    throw new ZbError('no-gpu', `WebGPU found no adapter. ${remedy}, or use another method.`);
  }
  return adapter.requestDevice().catch((cause: Error) => {
    const message = `The WebGPU adapter gave no device (${cause.message}). Check its driver, or use another method.`;
    throw new ZbError('no-gpu', message, { cause });
  });
}

async function loadDawn(): Promise<GPU> {
  try {
    const { create } = (await import(/* @vite-ignore */ /* webpackIgnore: true */ DAWN)) as {
      create(flags: string[]): GPU;
    };
    return (dawn ??= create([]));
  } catch (cause) {
    const { code, message } = cause as NodeError;
    throw new ZbError(
      'no-gpu',
      code === 'ERR_MODULE_NOT_FOUND'
        ? 'In Node, the webgpu method needs the webgpu package. Install it beside zb: npm install webgpu'
        : `The webgpu package does not load on this machine (${message.split('\n')[0]}). Use another method.`,
      { cause },
    );
  }
}

interface NodeError extends Error {
  readonly code?: string;
}
