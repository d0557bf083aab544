import { quote } from '../../quote';
import type { GltfFile } from './file';
import { MATERIAL_EXTENSIONS } from './material-extensions';
import { IMAGE_EXTENSIONS } from './textures';

const SUPPORTED = new Set([
  ...Object.keys(MATERIAL_EXTENSIONS),
  ...IMAGE_EXTENSIONS,
  'EXT_mesh_gpu_instancing',
  'EXT_meshopt_compression',
  'KHR_animation_pointer',
  'KHR_draco_mesh_compression',
  'KHR_lights_punctual',
  'KHR_materials_emissive_strength',
  'KHR_materials_pbrSpecularGlossiness',
  'KHR_materials_unlit',
  'KHR_materials_variants',
  'KHR_mesh_quantization',
  'KHR_meshopt_compression',
  'KHR_node_visibility',
  'KHR_texture_transform',
]);

/** These say things about a model that no picture shows. */
const METADATA = /^(KHR_xmp|KHR_node_(hover|select)ability$|EXT_(structural_metadata|(mesh|instance)_features)$)/;

/** A file can name any number of extensions. */
const MAX_WARNINGS = 20;

export function warnOfExtensions(file: GltfFile): void {
  const { extensionsRequired = [], extensionsUsed = [] } = file.json;
  // Exporters forget to declare some.
  const inMaterials = file.list('materials').flatMap(({ extensions }) => Object.keys(extensions ?? {}));
  const names = [...new Set([...extensionsRequired, ...extensionsUsed, ...inMaterials])];
  for (const name of names.filter((name) => !SUPPORTED.has(name) && !METADATA.test(name)).slice(0, MAX_WARNINGS)) {
    const outcome = extensionsRequired.includes(name) ? 'may look wrong' : 'is drawn without it';
    file.source.warn(() => 'extensions', `${quote(String(name))} is not supported, so the model ${outcome}`);
  }
}
