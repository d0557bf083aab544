import type { Accessor, GLTF, JSONDocument, PlatformIO } from '@gltf-transform/core';
import { meshoptOf, type Buffers } from './buffers';
import { extensionOf, type GltfFile } from './file';

const DRACO = 'KHR_draco_mesh_compression';
const MESHOPT = 'EXT_meshopt_compression';
const TRIANGLES = 4;
const UNSIGNED_INT = 5125;

/** Draco decodes to an indexed list of triangles, whatever the primitive says that it was made from. */
export function restateDraco(file: GltfFile): void {
  for (const primitive of file.list('meshes').flatMap((mesh) => mesh.primitives ?? [])) {
    if (!extensionOf(primitive, DRACO) || (primitive.mode ?? TRIANGLES) < TRIANGLES) continue;
    primitive.mode = TRIANGLES;
    primitive.indices ??= file.list('accessors').push({ type: 'SCALAR', componentType: UNSIGNED_INT, count: 0 }) - 1;
  }
}

/** Has glTF-Transform unpack every accessor: interleaved, sparse, Draco or meshopt. */
export async function unpackAccessors(file: GltfFile, buffers: Buffers): Promise<Accessor[]> {
  const document = await file.guard('meshes', () => accessorsOnly(file, buffers));
  const { WebIO, Logger } = await import('@zb/vendor/gltf-transform');
  const io = new WebIO().setLogger(new Logger(Logger.Verbosity.SILENT));
  if (document.json.extensionsUsed?.includes(DRACO)) await addDraco(io);
  if (document.json.extensionsUsed?.includes(MESHOPT)) await addMeshopt(io);
  return file.guard('accessors', async () => (await io.readJSON(document)).getRoot().listAccessors());
}

/**
 * Nodes and materials are kept from glTF-Transform, which would split each matrix into parts (losing shear, and failing
 * on a zero scale), copy each image, and refuse a file that requires an extension it does not know.
 */
function accessorsOnly(file: GltfFile, buffers: Buffers): JSONDocument {
  const bufferViews = file.list('bufferViews').map((view) => {
    const meshopt = meshoptOf(view);
    // The two meshopt extensions are laid out alike, and one decoder reads both.
    return { ...view, extensions: meshopt && { [MESHOPT]: meshopt } };
  });
  const primitives = file
    .list('meshes')
    .flatMap((mesh) => mesh.primitives ?? [])
    .filter((primitive) => extensionOf(primitive, DRACO))
    .map(({ attributes, indices, extensions }) => ({ attributes, indices, extensions }));
  const json: GLTF.IGLTF = {
    asset: { version: '2.0' },
    extensionsUsed: [
      ...(primitives.length > 0 ? [DRACO] : []),
      ...(bufferViews.some((view) => view.extensions) ? [MESHOPT] : []),
    ],
    buffers: buffers.all.map(({ length }, index) => ({ uri: `${index}.bin`, byteLength: length })),
    bufferViews,
    accessors: file.list('accessors').map(withSparseOffsets),
    meshes: [{ primitives }],
  };
  const resources = buffers.all.map((bytes, index) => [`${index}.bin`, bytes]);
  return { json, resources: Object.fromEntries(resources) as JSONDocument['resources'] };
}

/** Where they are left out, glTF-Transform would take the accessor's own offset rather than 0. */
function withSparseOffsets(accessor: GLTF.IAccessor): GLTF.IAccessor {
  if (!accessor.sparse) return accessor;
  const { count, indices, values } = accessor.sparse;
  return {
    ...accessor,
    sparse: { count, indices: { byteOffset: 0, ...indices }, values: { byteOffset: 0, ...values } },
  };
}

async function addDraco(io: PlatformIO): Promise<void> {
  const { KHRDracoMeshCompression } = await import('@zb/vendor/gltf-transform');
  const decoder = await (await import('@zb/vendor/draco')).start();
  io.registerExtensions([KHRDracoMeshCompression]).registerDependencies({ 'draco3d.decoder': decoder });
}

async function addMeshopt(io: PlatformIO): Promise<void> {
  const { EXTMeshoptCompression } = await import('@zb/vendor/gltf-transform');
  const { MeshoptDecoder } = await import('@zb/vendor/meshopt');
  await MeshoptDecoder.ready;
  io.registerExtensions([EXTMeshoptCompression]).registerDependencies({ 'meshopt.decoder': MeshoptDecoder });
}
