// glTF 2.0, as the Khronos Group specifies it.

import type { Material, Scene } from '@zb/geometry';
import { runSteps } from '@zb/geometry/internal';
import { quote } from '../../quote';
import { sceneOfObjects } from '../objects';
import type { SideFiles } from '../side-files';
import type { Source } from '../source';
import type { TextureLoader } from '../textures/loader';
import { Accessors } from './accessors';
import { Buffers } from './buffers';
import { readCameras } from './cameras';
import { GltfFile } from './file';
import { checkCounts, checkLayout } from './layout';
import { MaterialReader } from './material';
import { NodeTree } from './nodes';
import { MeshPlacer, type PlacedObject } from './placer';
import { imageLinks } from './textures';
import { unpackAccessors } from './unpack';

const SUPPORTED_EXTENSIONS = new Set([
  'EXT_mesh_gpu_instancing',
  'EXT_meshopt_compression',
  'EXT_texture_webp',
  'KHR_draco_mesh_compression',
  'KHR_materials_emissive_strength',
  'KHR_materials_pbrSpecularGlossiness',
  'KHR_materials_transmission',
  'KHR_materials_unlit',
  'KHR_mesh_quantization',
  'KHR_meshopt_compression',
  'KHR_texture_transform',
]);

export async function readGltf(source: Source, textures: TextureLoader, files: SideFiles): Promise<Scene> {
  const file = new GltfFile(source);
  const buffers = await file.guard('buffers', () => Buffers.load(file, files));
  const tree = await file.guard('JSON', () => {
    warnOfExtensions(file);
    checkLayout(file, buffers);
    return new NodeTree(file);
  });
  await file.guard('meshes', () => checkCounts(file, tree));

  // Images take longest, and may be decoded on other threads meanwhile. A failure waits for them, so none runs on.
  const loading = loadMaterials(file, buffers, tree, textures);
  const placing = placeMeshes(file, buffers, tree);
  await Promise.allSettled([loading, placing]);
  const [placed, materials] = [await placing, await loading];

  const plain: Material = { color: [1, 1, 1], doubleSided: false };
  // Lines and points are unlit, so in glTF's default white they would be lost on a white page.
  const plainMarks: Material = { doubleSided: false };
  const objects = placed.map(({ name, parts }) => ({
    name,
    parts: parts.map((part) => ({
      ...part,
      material: materials.get(part.material) ?? (part.mesh.indices.length > 0 ? plain : plainMarks),
    })),
  }));
  const cameras = await file.guard('cameras', () => readCameras(file, tree));
  return sceneOfObjects(source, objects, { metresPerUnit: 1, ...(cameras && { cameras }) });
}

function warnOfExtensions({ json, source }: GltfFile): void {
  for (const name of json.extensionsRequired ?? []) {
    if (SUPPORTED_EXTENSIONS.has(name)) continue;
    source.warn(() => 'extensionsRequired', `${quote(name)} is not supported, so the model may look wrong`);
  }
}

async function placeMeshes(file: GltfFile, buffers: Buffers, tree: NodeTree): Promise<PlacedObject[]> {
  const accessors = new Accessors(file, await unpackAccessors(file, buffers));
  const placer = new MeshPlacer(file, accessors, tree, buffers.size);
  return file.guard('meshes', () => runSteps(placer.objects(), file.source.signal));
}

/** Those that the scene uses, by their index. */
async function loadMaterials(
  file: GltfFile,
  buffers: Buffers,
  tree: NodeTree,
  textures: TextureLoader,
): Promise<Map<number | undefined, Material>> {
  const links = imageLinks(file, buffers);
  const readers = new Map<number, MaterialReader>();
  await file.guard('materials', () => {
    const nodes = file.list('nodes');
    for (const mesh of new Set(tree.shown.map((index) => nodes[index].mesh))) {
      for (const { material } of mesh === undefined ? [] : (file.item('meshes', mesh, 'nodes').primitives ?? [])) {
        if (material === undefined || readers.has(material)) continue;
        readers.set(material, new MaterialReader(file, links, material));
      }
    }
  });
  const wanted = [...readers.values()].flatMap((reader) => reader.wantedImages(textures));
  const images = await textures.load(wanted, links);
  const { derived } = textures;
  return new Map([...readers].map(([index, reader]) => [index, reader.build(images, derived)]));
}
