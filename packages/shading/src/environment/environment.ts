import type { EnvironmentMap } from '@zb/geometry';
import { studioLights, studioNodes, studioSizes } from '../generated/tables';
import type { Kernel } from '../kernel';
import { MAX_KEY_LIGHTS } from '../layout';
import { unpackGrey } from './packing';
import { gridBytes, prefilter, type PrefilteredEnvironment } from './prefilter';

export type Environment = 'studio' | 'none' | EnvironmentMap;

let studio: PrefilteredEnvironment | undefined;
let none: PrefilteredEnvironment | undefined;
const maps = /* @__PURE__ */ new WeakMap<EnvironmentMap, PrefilteredEnvironment>();

/** The build prefilters the studio. A map is prefiltered once, and must stay as it is from then on. */
export async function prefiltered(
  kernel: Kernel,
  environment: Environment,
  signal?: AbortSignal,
): Promise<PrefilteredEnvironment> {
  if (environment === 'studio')
    return (studio ??= { keyLights: studioLights, nodes: unpackGrey(studioNodes), sizes: studioSizes });
  if (environment === 'none') {
    return (none ??= {
      keyLights: [],
      nodes: new Float32Array((studioSizes.length * gridBytes(1)) / 4),
      sizes: studioSizes.map(() => 1),
    });
  }
  const result = maps.get(environment) ?? (await prefilter(kernel, environment, MAX_KEY_LIGHTS, signal));
  maps.set(environment, result);
  return result;
}
