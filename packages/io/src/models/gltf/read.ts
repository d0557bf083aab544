// glTF 2.0, as the Khronos Group specifies it.

import type { GLTF } from '@gltf-transform/core';
import type { Material, Mesh, Rig, Scene } from '@zb/geometry';
import { movedNodes, restPose, runSteps, type Steps } from '@zb/geometry/internal';
import { isCoordinate } from '../attributes';
import type { SideFiles } from '../side-files';
import type { Source } from '../source';
import type { TextureLoader } from '../textures/loader';
import { Accessors } from './accessors';
import { readAnimations } from './animations';
import { Buffers } from './buffers';
import { readCameras } from './cameras';
import { warnOfExtensions } from './extensions';
import { GltfFile } from './file';
import { checkCounts, checkLayout } from './layout';
import { readLights } from './lights';
import { MaterialReader } from './material';
import { readMeshes, type Meshes } from './meshes';
import { NodeTree } from './nodes';
import { MeshPlacer } from './placer';
import { imageLinks } from './textures';
import { restateDraco, unpackAccessors } from './unpack';
import { Variants } from './variants';

type MaterialOf = (primitive: GLTF.IMeshPrimitive, mesh: Mesh) => Material;

export async function readGltf(
  source: Source,
  textures: TextureLoader,
  files: SideFiles,
  variant?: string,
): Promise<Scene> {
  const file = new GltfFile(source);
  const variants = await file.guard('variants', () => new Variants(file, variant));
  const buffers = await file.guard('buffers', () => Buffers.load(file, files));
  const tree = await file.guard('JSON', () => {
    warnOfExtensions(file);
    checkLayout(file, buffers);
    return new NodeTree(file);
  });
  await file.guard('meshes', () => checkCounts(file, tree));
  await file.guard('meshes', () => restateDraco(file));

  // Images take longest, and may be decoded on other threads meanwhile. A failure waits for them, so none runs on.
  const loading = loadMaterials(file, buffers, tree, variants, textures);
  const unpacking = unpackMeshes(file, buffers, tree);
  await Promise.allSettled([loading, unpacking]);
  const [[accessors, meshes], materialOf] = [await unpacking, await loading];

  const steps = assemble(file, accessors, tree, meshes, materialOf);
  const scene = await file.guard('scene', () => runSteps(steps, source.signal));
  return variants.names.length > 0 ? { ...scene, variants: variants.names } : scene;
}

async function unpackMeshes(file: GltfFile, buffers: Buffers, tree: NodeTree): Promise<[Accessors, Meshes]> {
  const accessors = new Accessors(file, await unpackAccessors(file, buffers), buffers.size);
  return [accessors, await file.guard('meshes', () => runSteps(readMeshes(file, accessors, tree), file.source.signal))];
}

function* assemble(
  file: GltfFile,
  accessors: Accessors,
  tree: NodeTree,
  meshes: Meshes,
  materialOf: MaterialOf,
): Steps<Scene> {
  const animations = yield* readAnimations(file, accessors);
  const [cameras, lights] = [readCameras(file, tree), readLights(file, tree)];
  const rig: Rig = {
    nodes: tree.rigNodes,
    cameras: cameras.map(({ node }) => node),
    lights: lights.map(({ node }) => node),
  };
  const tracks = animations.flatMap(({ tracks }) => tracks);
  const [moved, keyed] = [yield* movedNodes(rig, tracks), new Set(tracks.map(({ node }) => node))];
  const placer = new MeshPlacer(file, accessors, tree, meshes, materialOf, (node) => moved[node] || keyed.has(node));
  const scene = yield* deform(file, rig, {
    ...(yield* placer.place()),
    metresPerUnit: 1,
    ...(cameras.length > 0 && { cameras: cameras.map(({ name, camera }) => ({ name, camera })) }),
    ...(lights.length > 0 && { lights: lights.map(({ light }) => light) }),
  });
  if (animations.length > 0) return { ...scene, animations, rig };
  const instances = scene.instances.map((each) => (each.binding ? { ...each, binding: undefined } : each));
  return { ...scene, instances };
}

/** Gives skins and morphs their default pose. */
function* deform(file: GltfFile, rig: Rig, bound: Scene): Steps<Scene> {
  if (!bound.instances.some(({ binding }) => binding?.deformer)) return bound;
  const scene = yield* restPose(bound, rig);
  const arrays = scene.instances.flatMap(({ mesh, transform, binding }) =>
    binding?.deformer ? [transform, mesh.positions, mesh.normals ?? [], mesh.tangents ?? [], ...(mesh.uvs ?? [])] : [],
  );
  for (const values of new Set(arrays)) {
    for (let i = 0; i < values.length; i++) {
      if (!isCoordinate(values[i])) file.fail('scene', 'its skins and morphs must leave every vertex finite');
    }
    yield;
  }
  return scene;
}

/** Reads those that the scene uses. */
async function loadMaterials(
  file: GltfFile,
  buffers: Buffers,
  tree: NodeTree,
  variants: Variants,
  textures: TextureLoader,
): Promise<MaterialOf> {
  const links = imageLinks(file, buffers);
  const readers = new Map<number | undefined, MaterialReader>();
  await file.guard('materials', () => {
    const nodes = file.list('nodes');
    for (const mesh of new Set(tree.shown.map((index) => nodes[index].mesh))) {
      for (const primitive of mesh === undefined ? [] : (file.item('meshes', mesh, 'nodes').primitives ?? [])) {
        const material = variants.materialOf(primitive);
        if (material === undefined || readers.has(material)) continue;
        readers.set(material, new MaterialReader(file, links, material));
      }
    }
  });
  const wanted = [...readers.values()].flatMap((reader) => reader.wantedImages(textures));
  const images = await textures.load(wanted, links);
  const materials = new Map([...readers].map(([index, reader]) => [index, reader.build(images, textures.derived)]));

  const plain: Material = { color: [1, 1, 1], doubleSided: false };
  // Lines and points are unlit, so in glTF's default white they would be lost on a white page.
  const plainMarks: Material = { doubleSided: false };
  return (primitive, mesh) =>
    materials.get(variants.materialOf(primitive)) ?? (mesh.indices.length > 0 ? plain : plainMarks);
}
