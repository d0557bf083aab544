// Autodesk's FBX. Babylon.js's interpreter knows its transforms, materials and curves, in all versions.

import type { Scene } from '@zb/geometry';
import { eachInSteps, mapInSteps, runSteps, type Steps } from '@zb/geometry/internal';
import type { Vec3 } from '@zb/math';
import { quote } from '../../quote';
import { SceneBuilder } from '../graph/builder';
import { guarded } from '../graph/guard';
import type { Piece } from '../graph/polygons';
import { refuseImpostor } from '../impostors';
import type { Source } from '../source';
import type { TextureLoader } from '../textures/loader';
import { addAnimations, type Morphs } from './animations';
import { BinaryParser } from './binary';
import type { FbxObject } from './connections';
import { FbxFile } from './file';
import { meshOf, skinOf, uvSetsOf } from './geometry';
import { FbxMaterials } from './materials';
import { addModels, geometricTransform, type Model } from './nodes';
import { nurbsOf } from './nurbs';
import { kindOf } from './records';
import { ShapeChannels, shapeWeights, type ShapeChannel } from './shapes';
import { TextParser } from './text';

const SIGNATURE = 'Kaydara FBX Binary';

export function readFbx(source: Source, textures: TextureLoader): Promise<Scene> {
  return guarded(source, 'FBX', async () => {
    const builder = new SceneBuilder(source);
    const isBinary = SIGNATURE.startsWith(String.fromCharCode(...source.bytes.subarray(0, SIGNATURE.length)));
    if (!isBinary) refuseImpostor(source);
    const document = await runSteps(
      (isBinary ? new BinaryParser(builder) : new TextParser(builder)).parse(),
      source.signal,
    );
    const sections = document.nodes.map(({ name }) => name);
    if (!sections.includes('Connections') && !sections.includes('Model'))
      source.truncated('scene', 'it has no connections');
    const file = await runSteps(FbxFile.of(document), source.signal);
    await runSteps(addScene(file, builder), source.signal);
    // The factor is the unit in centimetres.
    const factor = file.setting('UnitScaleFactor') ?? 1;
    return builder.finish(textures, {
      up: upOf(file),
      metresPerUnit: factor > 0 && factor < Infinity ? factor / 100 : undefined,
    });
  });
}

function upOf(file: FbxFile): Vec3 {
  const [axis, sign] = [file.setting('UpAxis'), file.setting('UpAxisSign') === -1 ? -1 : 1];
  return axis === 0 ? [sign, 0, 0] : axis === 2 ? [0, 0, sign] : [0, sign, 0];
}

function* addScene(file: FbxFile, builder: SceneBuilder): Steps {
  const models = yield* addModels(file, builder);
  const channels = yield* new ShapeChannels(file).find();
  const morphs = yield* placeMeshes(file, builder, models, channels);
  yield* addAnimations(file, builder, models, channels, morphs);
}

function* placeMeshes(
  file: FbxFile,
  builder: SceneBuilder,
  models: ReadonlyMap<number, Model>,
  shapeChannels: ShapeChannels,
): Steps<Morphs> {
  const materials = new FbxMaterials(file, builder.source);
  yield* materials.findEmbedded();
  const meshes = new Map<string, Piece[]>();
  const morphs = new Map<number, readonly ShapeChannel[]>();

  const holders: Model[] = [];
  yield* eachInSteps(models.values(), (model) => file.children(model.id, 'Geometry').length > 0 && holders.push(model));
  // A file may hide all that it has, which is then still what its user wants to see.
  for (const model of holders.every(({ isHidden }) => isHidden)
    ? holders
    : holders.filter(({ isHidden }) => !isHidden)) {
    const [geometry] = file.children(model.id, 'Geometry');
    const surfaces = yield* materials.of(model, geometry.node);
    // Programs paint vertices to drive their own shaders, and show those colours only where there is no texture.
    const isTextured = surfaces.some(({ maps }) => maps?.color);
    const key = `${geometry.id} ${isTextured}`;
    const pieces = meshes.get(key) ?? (yield* piecesOf(geometry, builder, `object ${quote(model.name)}`, isTextured));
    meshes.set(key, pieces);

    const channels = shapeChannels.of(geometry.id);
    const weights = channels.flatMap((channel) => shapeWeights(channel, channel.percent));
    const node = channels.length > 0 ? builder.addNode({ parent: model.turning + 1, weights }) : model.turning + 1;
    if (channels.length > 0) morphs.set(node, channels);
    const uvSets = uvSetsOf(geometry.node);
    yield* builder.place({
      name: model.name,
      node,
      offset: geometricTransform(model),
      pieces: yield* mapInSteps(pieces, (piece) => ({
        ...piece,
        uvSets,
        surface: surfaces[piece.group] ?? surfaces[0],
      })),
      skin: kindOf(geometry.node) === 'Mesh' ? yield* skinOf(file, geometry, model, models) : undefined,
      shapes: channels.flatMap(({ shapes }) => shapes),
    });
  }
  return morphs;
}

function* piecesOf({ node }: FbxObject, builder: SceneBuilder, place: string, isTextured: boolean): Steps<Piece[]> {
  const kind = kindOf(node);
  const polygons =
    kind === 'Mesh' ? yield* meshOf(node) : kind === 'NurbsSurface' ? yield* nurbsOf(node, builder, place) : undefined;
  if (polygons) return yield* builder.split(isTextured ? { ...polygons, colors: undefined } : polygons, place);
  builder.source.warn(() => place, `geometry of the kind ${quote(kind)} is left out. Export it as a mesh`);
  return [];
}
