import { identity, multiply, type Mat4 } from '@zb/math';
import { extractNurbsSurface, resolveSpanSubdivision, tessellateNurbsSurface, type FBXNode } from '@zb/vendor/fbx';
import type { Deformation, SceneBuilder } from '../graph/builder';
import { PointWeights } from '../graph/deformer';
import type { Attribute, Polygons } from '../graph/polygons';
import { IndexList } from '../lists';
import { child, numbersIn, textIn, type FbxFile, type FbxObject } from './file';
import { geometricTransform, type Model } from './nodes';

const MAPPINGS = new Map<string | undefined, Attribute['per']>([
  ['ByPolygonVertex', 'corner'],
  ['ByVertice', 'point'],
  ['ByVertex', 'point'],
  ['ByControlPoint', 'point'],
  ['ByPolygon', 'face'],
  ['AllSame', 'mesh'],
]);

const MAX_UV_SETS = 4;
/** No modeller goes past it, and each point of a surface costs its square. */
const MAX_NURBS_ORDER = 16;

function uvLayers(geometry: FBXNode): FBXNode[] {
  const layers = geometry.children.filter(
    (layer) => layer.name === 'LayerElementUV' && attributeOf(layer, 'UV', 'UVIndex', 2),
  );
  return layers.slice(0, MAX_UV_SETS);
}

export function uvSetsOf(geometry: FBXNode): Map<string, number> {
  return new Map(
    uvLayers(geometry).flatMap((layer, set) => (textIn(layer, 'Name') ? [[textIn(layer, 'Name') as string, set]] : [])),
  );
}

export function meshOf(geometry: FBXNode): Polygons {
  // The last corner of each face is negated.
  const corners = Float64Array.from(numbersIn(geometry, 'PolygonVertexIndex') ?? []);
  const sizes = new IndexList();
  for (let start = 0, i = 0; i < corners.length; i++) {
    if (corners[i] >= 0 && i < corners.length - 1) continue;
    if (corners[i] < 0) corners[i] = -corners[i] - 1;
    sizes.push(i + 1 - start);
    start = i + 1;
  }
  const materials = child(geometry, 'LayerElementMaterial');
  const groups = Int32Array.from(numbersIn(materials, 'Materials') ?? [], (group) => Math.max(group, 0));
  const colors = attributeOf(child(geometry, 'LayerElementColor'), 'Colors', 'ColorIndex', 4);
  // A layer that was never painted is black.
  const isPainted = Array.prototype.some.call(colors?.values ?? [], (value, i) => i % 4 < 3 && value > 0);
  return {
    positions: numbersIn(geometry, 'Vertices') ?? [],
    corners,
    sizes: sizes.view(),
    groups: textIn(materials, 'MappingInformationType') === 'ByPolygon' ? groups : groups.subarray(0, 1),
    normals: attributeOf(child(geometry, 'LayerElementNormal'), 'Normals', 'NormalsIndex', 3),
    uvs: uvLayers(geometry).map((layer) => attributeOf(layer, 'UV', 'UVIndex', 2) as Attribute),
    colors: isPainted ? colors : undefined,
    srgb: true,
  };
}

function attributeOf(
  layer: FBXNode | undefined,
  name: string,
  indexName: string,
  stride: number,
): Attribute | undefined {
  const [values, per] = [numbersIn(layer, name), MAPPINGS.get(textIn(layer, 'MappingInformationType'))];
  const indices = textIn(layer, 'ReferenceInformationType') === 'Direct' ? undefined : numbersIn(layer, indexName);
  return values?.length && per ? { values, stride, per, indices } : undefined;
}

/** Gives nothing for a surface whose knots do not fit its points. */
export function nurbsOf(geometry: FBXNode, builder: SceneBuilder, place: string): Polygons | undefined {
  if (Array.from(numbersIn(geometry, 'NurbsSurfaceOrder') ?? []).some((order) => order > MAX_NURBS_ORDER))
    return undefined;
  const surface = extractNurbsSurface(geometry);
  if (!surface) return undefined;
  const [across, along] = [surface.stepU, surface.stepV].map((step) => resolveSpanSubdivision(step, undefined));
  const quads = across * surface.basisU.spans.length * along * surface.basisV.spans.length;
  builder.source.limit('triangles', 2 * quads, place);
  builder.spend(200 * quads, place);
  const grid = tessellateNurbsSurface(surface, across, along);
  if (!grid) return undefined;
  return {
    positions: grid.positions,
    corners: grid.indices,
    sizes: new Uint8Array(grid.indices.length / 3).fill(3),
    normals: { values: grid.normals, stride: 3, per: 'point' },
    uvs: [{ values: grid.uvs, stride: 2, per: 'point' }],
  };
}

/** A cluster's `Transform` leads from the model, as it was bound, to the bone. */
export function skinOf(
  file: FbxFile,
  geometry: FbxObject,
  model: Model,
  models: ReadonlyMap<number, Model>,
): Deformation['skin'] {
  const [skin] = file.children(geometry.id, 'Deformer', 'Skin');
  const clusters = (skin ? file.children(skin.id, 'Deformer', 'Cluster') : []).flatMap(({ id, node }) => {
    const bone = models.get(file.children(id, 'Model')[0]?.id);
    return bone && numbersIn(node, 'Indexes')?.length ? [{ node, bone }] : [];
  });
  if (clusters.length === 0) return undefined;
  const weights = new PointWeights(
    Math.floor((numbersIn(geometry.node, 'Vertices')?.length ?? 0) / 3),
    clusters.length,
  );
  clusters.forEach(({ node }, joint) => {
    const [points = [], amounts = []] = [numbersIn(node, 'Indexes'), numbersIn(node, 'Weights')];
    for (let i = 0; i < points.length; i++) weights.add(points[i], joint, amounts[i]);
  });
  const offset = geometricTransform(model);
  const bound = clusters.map(({ node }): Mat4 => multiply(numbersIn(node, 'Transform') ?? identity(), offset));
  return {
    joints: [...clusters.map(({ bone }) => bone), model].map(({ turning }) => turning + 1),
    inverseBindMatrices: [...bound, offset],
    weights,
  };
}
