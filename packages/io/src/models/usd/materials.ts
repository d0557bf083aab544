// UsdPreviewSurface, and the nodes that feed it.

import type { Material, WrapMode } from '@zb/geometry';
import { type Steps } from '@zb/geometry/internal';
import type { Vec3 } from '@zb/math';
import { quotePath } from '../../quote';
import { clamp } from '../attributes';
import { linearColor, uvTransform, type ImageUse, type Surface } from '../graph/surface';
import type { Source } from '../source';
import { Bindings } from './bindings';
import { imageLink } from './layers';
import type { Prim } from './prim';

export interface UsdSurface extends Surface {
  /** The primvar that gives its colour, if one does. */
  readonly colorName?: string;
}

const OUTPUTS = ['outputs:surface', 'outputs:mtlx:surface'];
const CHANNELS = new Map(Object.entries({ 'outputs:g': 'g', 'outputs:b': 'b', 'outputs:a': 'm' }));
const WRAPS = new Map<string | undefined, WrapMode>([
  ['clamp', 'clamp'],
  ['black', 'clamp'],
  ['mirror', 'mirror'],
]);
/** More connections than this in a row make a circle. */
const MAX_HOPS = 32;

/** An attribute of a prim. */
interface Port {
  readonly prim: Prim;
  readonly name: string;
}

export class UsdMaterials {
  private readonly bindings = new Bindings();
  private readonly surfaces = new Map<Prim, UsdSurface | undefined>();

  constructor(private readonly source: Source) {}

  /** Gives nothing where the prim's own colour should show. */
  *boundTo(prim: Prim): Steps<UsdSurface | undefined> {
    const material = yield* this.bindings.materialOf(prim);
    if (material && !this.surfaces.has(material)) this.surfaces.set(material, this.convert(material));
    return material && this.surfaces.get(material);
  }

  private convert(material: Prim): UsdSurface | undefined {
    const shader = OUTPUTS.map((name) => upstream(material, name).prim).find((prim) =>
      isNode(prim, 'UsdPreviewSurface'),
    );
    if (!shader) {
      this.source.warn(
        () => `prim ${quotePath(material.path)}`,
        'a material that has no UsdPreviewSurface is left out',
      );
      return undefined;
    }
    const fraction = (name: string, fallback: number): number => clamp(numbersAt(shader, name)?.[0] ?? fallback);
    const [isSpecular, threshold] = [fraction('useSpecularWorkflow', 0), fraction('opacityThreshold', 0)];
    const [red = 0, green = red, blue = red] = Array.from(numbersAt(shader, 'emissiveColor') ?? [], (value) =>
      value > 0 && value < 1e30 ? value : 0,
    );
    const colorNode = upstream(shader, 'inputs:diffuseColor').prim;
    const colorName = isNode(colorNode, 'UsdPrimvarReader') ? textAt(colorNode, 'varname') : undefined;
    const plain: Material = {
      color: colorName ? undefined : linearColor(numbersAt(shader, 'diffuseColor') ?? [0.18], false),
      emissive: [red, green, blue],
      roughness: fraction('roughness', 0.5),
      metallic: isSpecular ? 0 : fraction('metallic', 0),
      clearcoat: fraction('clearcoat', 0),
      clearcoatRoughness: fraction('clearcoatRoughness', 0.01),
      ior: 1 + 9 * clamp(((numbersAt(shader, 'ior')?.[0] ?? 1.5) - 1) / 9),
      alpha: fraction('opacity', 1),
      ...(threshold > 0 && { alphaMode: 'mask', alphaCutoff: threshold }),
    };
    const normal = imageAt(shader, 'normal');
    const maps = {
      color: imageAt(shader, 'diffuseColor'),
      emissive: imageAt(shader, 'emissiveColor'),
      opacity: imageAt(shader, 'opacity'),
      roughness: imageAt(shader, 'roughness'),
      metallic: isSpecular ? undefined : imageAt(shader, 'metallic'),
      occlusion: imageAt(shader, 'occlusion'),
      normal,
    };
    return { plain, maps, colorName };
  }
}

/** Follows connections, through the inputs of materials and the outputs of node graphs, to where they start. */
function upstream(prim: Prim, name: string): Port {
  let port = { prim, name };
  for (let hop = 0; hop < MAX_HOPS; hop++) {
    const [path] = port.prim.targets(port.name);
    const next = port.prim.find(path);
    if (!next) break;
    port = { prim: next, name: path.split('.')[1] ?? '' };
  }
  return port;
}

/** MaterialX has the same nodes, under longer names. */
function isNode(prim: Prim, id: string): boolean {
  return prim.text('info:id')?.includes(id) ?? false;
}

function numbersAt(node: Prim, input: string): Float32Array | Float64Array | Int32Array | undefined {
  const { prim, name } = upstream(node, `inputs:${input}`);
  return prim.numbers(name) ?? node.numbers(`inputs:${input}`);
}

function textAt(node: Prim, input: string): string | undefined {
  const { prim, name } = upstream(node, `inputs:${input}`);
  return prim.text(name) ?? node.text(`inputs:${input}`);
}

function imageAt(shader: Prim, input: string): ImageUse | undefined {
  const { prim: texture, name: output } = upstream(shader, `inputs:${input}`);
  const file = upstream(texture, 'inputs:file');
  const [asset, opinion] = [file.prim.text(file.name), file.prim.authored(file.name)];
  if (texture === shader || !asset || !opinion) return undefined;
  const channel = CHANNELS.get(output) ?? 'r';
  const component = 'rgbm'.indexOf(channel);
  const scales = numbersAt(texture, 'scale');
  const scaleOf = (k: number): number => scales?.[output === 'outputs:rgb' ? k : component] ?? 1;
  const scale: Vec3 = [scaleOf(0), scaleOf(1), scaleOf(2)];

  const placer = upstream(texture, 'inputs:st').prim;
  const moves = isNode(placer, 'UsdTransform2d');
  const [size = [1, 1], [degrees] = [0], shift = [0, 0]] = moves
    ? ['scale', 'rotation', 'translation'].map((name) => numbersAt(placer, name))
    : [];
  return {
    link: imageLink(opinion.layer, asset),
    uvName: textAt(moves ? upstream(placer, 'inputs:in').prim : placer, 'varname'),
    transform: uvTransform(size, degrees, shift),
    wrapU: WRAPS.get(textAt(texture, 'wrapS')),
    wrapV: WRAPS.get(textAt(texture, 'wrapT')),
    channel,
    scale,
    bias: numbersAt(texture, 'bias')?.[component],
  };
}
