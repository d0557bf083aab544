// glTF 2.0, as the Khronos Group specifies it.

import type { GLTF } from '@gltf-transform/core';
import type { Material, Mesh, Rig, Scene } from '@zb/geometry';
import { eachInSteps, mapInSteps, movedNodes, restPose, runSteps, type Steps } from '@zb/geometry/internal';
import { allFinite } from '../finite';
import type { SideFiles } from '../side-files';
import type { Source } from '../source';
import type { ImageLink, LoadedImages, TextureLoader } from '../textures/loader';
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
import { NodeReader, type NodeTree } from './nodes';
import { MeshPlacer } from './placer';
import { imageLinks } from './textures';
import { restateDraco } from './unpack';
import { Variants } from './variants';

type MaterialOf = (primitive: GLTF.IMeshPrimitive, mesh: Mesh) => Material;

export async function readGltf(
  source: Source,
  textures: TextureLoader,
  files: SideFiles,
  variant?: string,
): Promise<Scene> {
  const file = await GltfFile.read(source);
  const variants = await file.guard('variants', () => new Variants(file, variant));
  const buffers = await file.guard('buffers', () => Buffers.load(file, files));
  await file.guard('JSON', () => warnOfExtensions(file));
  await file.run('JSON', checkLayout(file, buffers));
  const tree = await file.run('JSON', new NodeReader(file).read());
  await file.run('meshes', checkCounts(file, tree));
  await file.run('meshes', restateDraco(file));

  // Images take longest, and may be decoded on other threads meanwhile. A failure waits for them, so none runs on.
  const loading = loadMaterials(file, buffers, tree, variants, textures);
  const accessors = new Accessors(file, buffers);
  const unpacking = file.run('meshes', readMeshes(file, accessors, tree));
  await Promise.allSettled([loading, unpacking]);
  const [meshes, materialOf] = [await unpacking, await loading];

  const scene = await file.run('scene', assemble(file, accessors, tree, meshes, materialOf));
  return variants.names.length > 0 ? { ...scene, variants: variants.names } : scene;
}

function* assemble(
  file: GltfFile,
  accessors: Accessors,
  tree: NodeTree,
  meshes: Meshes,
  materialOf: MaterialOf,
): Steps<Scene> {
  const animations = yield* readAnimations(file, accessors);
  const [cameras, lights] = [yield* readCameras(file, tree), yield* readLights(file, tree)];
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
  const instances = yield* mapInSteps(scene.instances, (each) =>
    each.binding ? { ...each, binding: undefined } : each,
  );
  return { ...scene, instances };
}

/** Gives skins and morphs their default pose. */
function* deform(file: GltfFile, rig: Rig, bound: Scene): Steps<Scene> {
  if (!bound.instances.some(({ binding }) => binding?.deformer)) return bound;
  const scene = yield* restPose(bound, rig);
  const checked = new Set<ArrayLike<number>>();
  for (const { mesh, transform, binding } of scene.instances) {
    if (!binding?.deformer) continue;
    for (const values of [transform, mesh.positions, mesh.normals, mesh.tangents, ...(mesh.uvs ?? [])]) {
      if (!values || checked.has(values)) continue;
      if (!(yield* allFinite(values))) file.fail('scene', 'its skins and morphs must leave every vertex finite');
      if (values !== transform) checked.add(values);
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
  const links = await file.run('images', imageLinks(file, buffers));
  const readers = new Map<number | undefined, MaterialReader>();
  const wanted: ImageLink[] = [];
  function* plan(): Steps {
    const nodes = file.list('nodes');
    const meshes = new Set<number>();
    yield* eachInSteps(tree.shown, (index) => nodes[index].mesh !== undefined && meshes.add(nodes[index].mesh));
    for (const mesh of meshes) {
      yield* eachInSteps(file.item('meshes', mesh, 'nodes').primitives ?? [], (primitive) => {
        const material = variants.materialOf(primitive);
        if (material === undefined || readers.has(material)) return;
        const reader = new MaterialReader(file, links, material);
        readers.set(material, reader);
        wanted.push(...reader.wantedImages(textures));
      });
      yield;
    }
  }
  const materials = new Map<number | undefined, Material>();
  function* build(images: LoadedImages): Steps {
    for (const [index, reader] of readers) {
      materials.set(index, yield* reader.build(images, textures.derived));
      yield;
    }
  }
  await file.run('materials', plan());
  await runSteps(build(await textures.load(wanted, links)), file.source.signal);

  const plain: Material = { color: [1, 1, 1], doubleSided: false };
  // Lines and points are unlit, so in glTF's default white they would be lost on a white page.
  const plainMarks: Material = { doubleSided: false };
  return (primitive, mesh) =>
    materials.get(variants.materialOf(primitive)) ?? (mesh.indices.length > 0 ? plain : plainMarks);
}
