// The 3D Manufacturing Format, with the 3MF Consortium's materials and production extensions.

import type { Scene } from '@zb/geometry';
import { checkSignal, runSteps } from '@zb/geometry/internal';
import { refuseImpostor } from '../impostors';
import { sceneOfObjects } from '../objects';
import type { Source } from '../source';
import type { TextureLoader } from '../textures/loader';
import { ZipArchive } from '../zip';
import { MeshMaker } from './meshes';
import { ModelPart, type ObjectResource, type Reference, type Tally } from './model-part';
import { partKey } from './part-name';
import { placeAll, type Assembly } from './place';
import { itemsOnPlate, type PlateChoice } from './plates';
import { readProject } from './project';
import { TextureBaker } from './textures';
import { XmlReader } from './xml';

const RELATIONSHIPS = '_rels/.rels';

export async function read3mf(source: Source, textures: TextureLoader, plate?: PlateChoice): Promise<Scene> {
  if (source.bytes[0] !== 0x50) refuseImpostor(source);
  const archive = await ZipArchive.open(source, partKey);
  const assembler = new Assembler(source, archive);
  const { items, metresPerUnit } = await assembler.root();
  const project = await readProject(source, archive);
  const chosen = await runSteps(itemsOnPlate(source, project, items, plate), source.signal);
  const build = await assembler.assembleAll(chosen, 1);
  source.limit('instances', total(build, 'size'), 'build');
  source.limit('triangles', total(build, 'triangles'), 'build');

  const baker = await TextureBaker.load(source, archive, assembler.assemblies.keys(), textures);
  const maker = new MeshMaker(source, baker, project.filaments);
  const objects = await runSteps(placeAll(source, build, project, maker, metresPerUnit), source.signal);
  return runSteps(sceneOfObjects(source, objects, { up: [0, 0, 1], metresPerUnit }), source.signal);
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
      await checkSignal(this.source.signal);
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

    assemblies.set(object, undefined);
    const children = await this.assembleAll(object.components, depth + 1);
    const height = children.reduce((most, { assembly }) => Math.max(most, assembly.height + 1), 0);
    const triangles = object.corners.length / 3 + total(children, 'triangles');
    const assembly = { id, object, metresPerUnit, children, size: 1 + total(children, 'size'), triangles, height };
    assemblies.set(object, assembly);
    return assembly;
  }
}
