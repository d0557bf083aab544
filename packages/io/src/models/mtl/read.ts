import { checkSignal, runSteps } from '@zb/geometry/internal';
import { printable, quote, quotePath } from '../../quote';
import { pathsFor, type SideFiles } from '../side-files';
import { isLocalFault, Source } from '../source';
import type { Name } from '../text-scanner';
import type { ImageLink, TextureLoader } from '../textures/loader';
import { MtlMaterial, type BuiltMaterial } from './material';
import { parseMtl, withoutComment, type MapStatement } from './parser';

/** `used` has the names that an OBJ chooses, by their keys. The key `undefined` is for faces before any `usemtl`. */
export async function readMaterials(
  source: Source,
  statements: Iterable<string>,
  used: ReadonlyMap<string | undefined, string | undefined>,
  textures: TextureLoader,
  files: SideFiles,
): Promise<Map<string | undefined, BuiltMaterial>> {
  const libraries = new Libraries(source, files);
  await libraries.readAll(statements);
  const { defined } = libraries;

  const chosen = new Map<string | undefined, MtlMaterial>();
  const anyCase = new Map([...defined.values()].map((material) => [folded(material.name), material]));
  for (const [key, name = ''] of used) {
    // A file that names a library of one material, and never chooses it, means it for every face.
    const implied = used.size === 1 && defined.size === 1 ? [...defined.values()][0] : undefined;
    const material = key === undefined ? implied : (defined.get(key) ?? anyCase.get(folded({ key, text: name })));
    if (material) chosen.set(key, material);
    else if (name && name !== '(null)' && libraries.allWereRead) {
      source.warn(() => 'usemtl', `materials that no library has, such as ${quote(name)}, are drawn plain`, 'usemtl');
    }
  }

  const images = await textures.load(
    [...chosen.values()].flatMap((material) => material.wantedImages(textures)),
    new Set([...defined.values()].flatMap((material) => material.namedImages())),
    [...chosen.values()].flatMap((material) => material.colorImage() ?? []),
  );
  const built = new Map<string | undefined, BuiltMaterial>();
  for (const [key, material] of chosen) {
    await checkSignal(source.signal);
    built.set(key, material.build(images, textures, textures.derived));
  }
  return built;
}

/** Without regard to letter case. Of a name that is not valid UTF-8, only the ASCII letters are known. */
function folded({ text, key }: Name): string {
  return text.includes('\ufffd') ? key.replace(/[A-Z]/g, (letter) => letter.toLowerCase()) : text.toLowerCase();
}

class Libraries {
  readonly defined = new Map<string, MtlMaterial>();
  /** Whether the model names libraries, and none of them failed. */
  allWereRead = false;
  private readonly links = new Map<string, ImageLink>();

  constructor(
    private readonly source: Source,
    private readonly files: SideFiles,
  ) {}

  async readAll(statements: Iterable<string>): Promise<void> {
    const names = new Set([...statements].flatMap(libraryNames));
    const failures = new Map<string, string>();
    for (const name of names) {
      const reason = await this.read(pathsFor(name));
      if (reason !== undefined) failures.set(name, reason);
    }
    // A model and its library are often renamed together, while `mtllib` keeps the old name.
    if (failures.size === names.size && (await this.read([`${this.source.stem}.mtl`])) === undefined) failures.clear();
    this.allWereRead = names.size > 0 && failures.size === 0;
    for (const [name, reason] of failures) {
      this.source.warn(() => `material library ${quotePath(name)}`, `left out, because ${printable(reason)}`, name);
    }
  }

  /** Gives the reason if it fails. */
  private async read(paths: readonly string[]): Promise<string | undefined> {
    try {
      const { bytes, path } = await this.files.read(paths);
      const library = new Source(bytes, path);
      const materials = await runSteps(parseMtl(library), this.source.signal);
      // Within a library the last of a name wins, and among libraries the first.
      for (const [key, statements] of new Map(materials.map((each) => [each.name.key, each]))) {
        if (!this.defined.has(key)) this.defined.set(key, new MtlMaterial(statements, (map) => this.linkOf(map, path)));
      }
      this.source.warnings.push(...library.warnings);
      return undefined;
    } catch (error) {
      if (isLocalFault(error)) return error.message.replace(/^.*, line 1: |\.$/g, '');
      throw error;
    }
  }

  private linkOf({ path }: MapStatement, library: string): ImageLink {
    const from = pathsFor(path, library);
    const link = this.links.get(from[0]) ?? { name: quotePath(path), from };
    this.links.set(from[0], link);
    return link;
  }
}

/** Spaces part one library from the next, but are also common within names. */
function libraryNames(statement: string): string[] {
  const names = withoutComment(statement).split(/(?<=\.mtl"?)\s+/i);
  return names.map((name) => name.replace(/^"(.*)"$/, '$1')).filter(Boolean);
}
