import { eachInSteps, fillInSteps, findInPieces, inPieces, mapInSteps, type Steps } from '@zb/geometry/internal';
import { identity, multiply, type Mat4 } from '@zb/math';
import type { FBXNode } from '@zb/vendor/fbx';
import type { Deformation } from '../graph/builder';
import { PointWeights } from '../graph/deformer';
import type { Attribute, Polygons } from '../graph/polygons';
import { IndexList } from '../lists';
import type { FbxObject } from './connections';
import type { FbxFile } from './file';
import { geometricTransform, type Model } from './nodes';
import { child, numbersIn, textIn } from './records';

const MAPPINGS = new Map<string | undefined, Attribute['per']>([
  ['ByPolygonVertex', 'corner'],
  ['ByVertice', 'point'],
  ['ByVertex', 'point'],
  ['ByControlPoint', 'point'],
  ['ByPolygon', 'face'],
  ['AllSame', 'mesh'],
]);

const MAX_UV_SETS = 4;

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

export function* meshOf(geometry: FBXNode): Steps<Polygons> {
  const written = numbersIn(geometry, 'PolygonVertexIndex') ?? [];
  const [corners, sizes] = [new Float64Array(written.length), new IndexList()];
  let first = 0;
  yield* inPieces(corners.length, (start, end) => {
    for (let i = start; i < end; i++) {
      // The last corner of each face is negated.
      corners[i] = written[i] < 0 ? -written[i] - 1 : written[i];
      if (written[i] >= 0 && i < corners.length - 1) continue;
      sizes.push(i + 1 - first);
      first = i + 1;
    }
  });
  const materials = child(geometry, 'LayerElementMaterial');
  const stated = numbersIn(materials, 'Materials') ?? [];
  const groups = yield* fillInSteps(new Int32Array(stated.length), (face) => Math.max(stated[face], 0));
  const colors = attributeOf(child(geometry, 'LayerElementColor'), 'Colors', 'ColorIndex', 4);
  return {
    positions: numbersIn(geometry, 'Vertices') ?? [],
    corners,
    sizes: sizes.view(),
    groups: textIn(materials, 'MappingInformationType') === 'ByPolygon' ? groups : groups.subarray(0, 1),
    normals: attributeOf(child(geometry, 'LayerElementNormal'), 'Normals', 'NormalsIndex', 3),
    uvs: uvLayers(geometry).map((layer) => attributeOf(layer, 'UV', 'UVIndex', 2) as Attribute),
    colors: colors && (yield* isPainted(colors.values)) ? colors : undefined,
    srgb: true,
  };
}

/** A layer that was never painted is black. */
function* isPainted(rgba: ArrayLike<number>): Steps<boolean> {
  const found = yield* findInPieces(rgba.length, (start, end) => {
    for (let i = start; i < end; i++) if (i % 4 < 3 && rgba[i] > 0) return i;
    return -1;
  });
  return found >= 0;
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

/** A cluster's `Transform` leads from the model, as it was bound, to the bone. */
export function* skinOf(
  file: FbxFile,
  geometry: FbxObject,
  model: Model,
  models: ReadonlyMap<number, Model>,
): Steps<Deformation['skin']> {
  const [skin] = file.children(geometry.id, 'Deformer', 'Skin');
  const clusters: { node: FBXNode; bone: Model }[] = [];
  yield* eachInSteps(skin ? file.children(skin.id, 'Deformer', 'Cluster') : [], ({ id, node }) => {
    const bone = models.get(file.children(id, 'Model')[0]?.id);
    if (bone && numbersIn(node, 'Indexes')?.length) clusters.push({ node, bone });
  });
  if (clusters.length === 0) return undefined;
  const weights = new PointWeights(
    Math.floor((numbersIn(geometry.node, 'Vertices')?.length ?? 0) / 3),
    clusters.length,
  );
  for (const [joint, { node }] of clusters.entries()) {
    const [points = [], amounts = []] = [numbersIn(node, 'Indexes'), numbersIn(node, 'Weights')];
    yield* inPieces(points.length, (start, end) => {
      for (let i = start; i < end; i++) weights.add(points[i], joint, amounts[i]);
    });
    yield;
  }
  const offset = geometricTransform(model);
  const bound = yield* mapInSteps(clusters, ({ node }): Mat4 =>
    multiply(numbersIn(node, 'Transform') ?? identity(), offset),
  );
  return {
    joints: [...clusters.map(({ bone }) => bone), model].map(({ turning }) => turning + 1),
    inverseBindMatrices: [...bound, offset],
    weights,
  };
}
