// KHR_lights_punctual.

import type { Light } from '@zb/geometry';
import { eachInSteps, placeLight, type Steps } from '@zb/geometry/internal';
import type { Vec3 } from '@zb/math';
import { extensionOf, type GltfFile } from './file';
import type { NodeTree } from './nodes';

const LIGHTS = 'KHR_lights_punctual';
const TYPES = ['directional', 'point', 'spot'] as const;

interface LightJson {
  readonly type?: unknown;
  readonly color?: unknown;
  readonly intensity?: unknown;
  readonly range?: unknown;
  readonly spot?: { readonly innerConeAngle?: unknown; readonly outerConeAngle?: unknown };
}

/** One for each node of the scene that holds a light, depth first. */
export function* readLights(file: GltfFile, tree: NodeTree): Steps<{ node: number; light: Light }[]> {
  const nodes = file.list('nodes');
  const listed = extensionOf<{ lights?: LightJson[] }>(file.json, LIGHTS)?.lights ?? [];
  const lights: { node: number; light: Light }[] = [];
  yield* eachInSteps(tree.shown, (node) => {
    const index = extensionOf<{ light?: number }>(nodes[node], LIGHTS)?.light;
    if (index === undefined) return;
    const json = listed[file.size(index, `nodes[${node}].light`)];
    if (!json) file.fail(`nodes[${node}]`, `it refers to lights[${index}], which the file does not have`);
    const light = readLight(file, json, `lights[${index}]`);
    if (light) lights.push({ node, light: placeLight(light, tree.worlds[node]) });
  });
  return lights;
}

function readLight(file: GltfFile, json: LightJson, place: string): Light | undefined {
  const type = TYPES.find((name) => name === json.type);
  if (!type) return void file.source.warn(() => place, 'lights that are not directional, point or spot are left out');
  const positive = (value: unknown, fallback: number, name: string): number =>
    Math.max(file.number(value, fallback, `${place}.${name}`), 0);
  const [red, green, blue] = file.numbers<Vec3>(json.color, [1, 1, 1], `${place}.color`).map((c) => Math.max(c, 0));
  const range = type === 'directional' ? 0 : positive(json.range, 0, 'range');
  const outerConeAngle = Math.min(positive(json.spot?.outerConeAngle, Math.PI / 4, 'outerConeAngle'), Math.PI / 2);
  const innerConeAngle = Math.min(positive(json.spot?.innerConeAngle, 0, 'innerConeAngle'), outerConeAngle);
  return {
    type,
    color: [red, green, blue],
    intensity: positive(json.intensity, 1, 'intensity'),
    ...(range > 0 && { range }),
    ...(type === 'spot' && { innerConeAngle, outerConeAngle }),
  };
}
