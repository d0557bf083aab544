// What the build works out ahead, so that no picture waits for it. Only build-kernels.js runs this.

import { Device } from '@zb/runtime';
import { Kernel } from '../kernel';
import { albedoTable } from './albedos';
import { packGrey } from './packing';
import { prefilter } from './prefilter';
import { studio } from './studio';

/** The source of generated/tables.ts. */
export async function tablesSource(): Promise<string> {
  // A product shot has one shadow.
  const { keyLights, nodes, sizes } = await prefilter(new Kernel(new Device({ threads: 1 })), studio(), 1);
  const albedos = Array.from(albedoTable(), (value) => Number(value.toFixed(4)));
  return `import type { KeyLight } from '../environment/key-lights';
export const studioLights: readonly KeyLight[] = ${JSON.stringify(keyLights)};
export const studioSizes: readonly number[] = ${JSON.stringify(sizes)};
export const studioNodes: string = '${packGrey(nodes)}';
export const albedoNodes: Float32Array = /* @__PURE__ */ new Float32Array(${JSON.stringify(albedos)});
`;
}
