// The 3D Manufacturing Format, with the 3MF Consortium's materials and production extensions.

import type { Part, Scene } from '@zb/geometry';
import { checkSignal } from '@zb/geometry/internal';
import { identity, multiply, scale, type Mat4 } from '@zb/math';
import { refuseImpostor } from '../impostors';
import { sceneOfObjects, type NamedParts } from '../objects';
import type { Source } from '../source';
import type { TextureLoader } from '../textures/loader';
import { ZipArchive } from '../zip';
import { MeshMaker } from './meshes';
import { ModelPart, type ObjectResource, type Reference, type Tally } from './model-part';
import { partKey } from './part-name';
import { loadTextures } from './textures';
import { XmlReader } from './xml';

const RELATIONSHIPS = '_rels/.rels';

/** An object, with its components resolved. */
interface Assembly {
  readonly id: number;
  readonly object: ObjectResource;
  readonly metresPerUnit: number;
  readonly children: readonly { readonly assembly: Assembly; readonly transform: Mat4 }[];
  /** How many objects it places, itself included. */
  readonly size: number;
  readonly triangles: number;
  readonly height: number;
}

export async function read3mf(source: Source, textures: TextureLoader): Promise<Scene> {
  if (source.bytes[0] !== 0x50) refuseImpostor(source);
  const archive = await ZipArchive.open(source, partKey);
  const assembler = new Assembler(source, archive);
  const { items, metresPerUnit } = await assembler.root();
  const build = await assembler.assembleAll(items, 1);
  source.limit('instances', total(build, 'size'), 'build');
  source.limit('triangles', total(build, 'triangles'), 'build');

  const resources = [...assembler.assemblies.keys()];
  const maker = new MeshMaker(await loadTextures(archive, resources, textures));
  const meshes = new Map<ObjectResource, Part[]>(resources.map((object) => [object, maker.partsOf(object)]));
  const objects: NamedParts[] = [];
  let instances = 0;
  const place = (children: Assembly['children'], parent: Mat4, parentName?: string): void => {
    for (const { assembly, transform: local } of children) {
      const world = multiply(parent, local);
      const name = assembly.object.name ?? parentName;
      const transform = scale(world, assembly.metresPerUnit / metresPerUnit);
      const parts = (meshes.get(assembly.object) ?? []).map((part) => ({ ...part, transform }));
      source.limit('instances', (instances += parts.length), 'build');
      objects.push({ name: name ?? `object ${assembly.id}`, parts });
      place(assembly.children, world, name);
    }
  };
  place(build, identity());
  return sceneOfObjects(source, objects, { up: [0, 0, 1], metresPerUnit });
}

function total(children: Assembly['children'], count: 'size' | 'triangles'): number {
  return children.reduce((sum, { assembly }) => sum + assembly[count], 0);
}

async function rootPath(source: Source, archive: ZipArchive): Promise<string> {
  let root: string | undefined;
  if (archive.has(RELATIONSHIPS)) {
    await new XmlReader(source, RELATIONSHIPS).read(archive, (name, { Type, Target }) => {
      if (name === 'Relationship' && Type?.endsWith('/3dmodel')) root ??= Target;
    });
  }
  root ??= archive.names.find((name) => /^3d\/[^/]+\.model$/.test(partKey(name)));
  return root ?? source.fail('malformed-file', 'directory', 'the archive holds no 3D model');
}

/** Follows references from object to object, reading each part of the package when it is first needed. */
class Assembler {
  /** `undefined` while an object's components are being followed. */
  readonly assemblies = new Map<ObjectResource, Assembly | undefined>();
  private readonly parts = new Map<string, ModelPart>();
  private readonly tally: Tally = { objects: 0, references: 0, triangles: 0 };

  constructor(
    private readonly source: Source,
    private readonly archive: ZipArchive,
  ) {}

  async root(): Promise<ModelPart> {
    return await this.part(await rootPath(this.source, this.archive));
  }

  /** The limit on nesting bounds this recursion. */
  async assembleAll(references: readonly Reference[], depth: number): Promise<Assembly['children']> {
    const children = [];
    for (const reference of references) {
      children.push({ assembly: await this.assemble(reference, depth), transform: reference.transform });
    }
    return children;
  }

  private async part(path: string): Promise<ModelPart> {
    const known = this.parts.get(partKey(path));
    if (known) return known;
    const part = new ModelPart(this.source, path, this.tally);
    this.parts.set(partKey(path), part);
    await part.read(this.archive);
    return part;
  }

  private async assemble({ path, id, place }: Reference, depth: number): Promise<Assembly> {
    const { source, assemblies } = this;
    const { objects, metresPerUnit } = await this.part(path);
    const object = objects.get(id) ?? source.fail('malformed-file', place, `there is no object ${id}`);
    const known = assemblies.get(object);
    if (!known && assemblies.has(object))
      source.fail('malformed-file', place, `object ${id} is in a cycle of components`);
    source.limit('nesting', depth + (known?.height ?? 0), place);
    if (known) return known;

    await checkSignal(source.signal);
    assemblies.set(object, undefined);
    const children = await this.assembleAll(object.components, depth + 1);
    const height = children.reduce((most, { assembly }) => Math.max(most, assembly.height + 1), 0);
    const triangles = object.corners.length / 3 + total(children, 'triangles');
    const assembly = { id, object, metresPerUnit, children, size: 1 + total(children, 'size'), triangles, height };
    assemblies.set(object, assembly);
    return assembly;
  }
}
