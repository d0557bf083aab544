import { eachInSteps, runSteps, type Steps } from '@zb/geometry/internal';
import { printable, quote, quotePath } from '../../quote';
import { pathsFor, type SideFiles } from '../side-files';
import { isLocalFault, Source } from '../source';
import type { Name } from '../text-scanner';
import type { ImageLink, LoadedImages, TextureLoader } from '../textures/loader';
import { MtlMaterial, type BuiltMaterial } from './material';
import { parseMtl, withoutComment, type MapStatement, type MaterialStatements } from './parser';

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
  const chosen = await runSteps(libraries.choose(used), source.signal);
  const wanted: ImageLink[] = [];
  const cutting: ImageLink[] = [];
  const listing = eachInSteps(chosen.values(), (material) => {
    wanted.push(...material.wantedImages(textures));
    const color = material.colorImage();
    if (color) cutting.push(color);
  });
  await runSteps(listing, source.signal);
  const images = await textures.load(wanted, await runSteps(libraries.namedImages(), source.signal), cutting);
  return runSteps(buildAll(chosen, images, textures), source.signal);
}

function* buildAll(
  chosen: ReadonlyMap<string | undefined, MtlMaterial>,
  images: LoadedImages,
  textures: TextureLoader,
): Steps<Map<string | undefined, BuiltMaterial>> {
  const built = new Map<string | undefined, BuiltMaterial>();
  for (const [key, material] of chosen) {
    built.set(key, yield* material.build(images, textures, textures.derived));
    yield;
  }
  return built;
}

/** Without regard to letter case. Of a name that is not valid UTF-8, only the ASCII letters are known. */
function folded({ text, key }: Name): string {
  return text.includes('\ufffd') ? key.replace(/[A-Z]/g, (letter) => letter.toLowerCase()) : text.toLowerCase();
}

class Libraries {
  private readonly defined = new Map<string, MtlMaterial>();
  /** Whether the model names libraries, and none of them failed. */
  private allWereRead = false;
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

  *choose(used: ReadonlyMap<string | undefined, string | undefined>): Steps<Map<string | undefined, MtlMaterial>> {
    const { source, defined } = this;
    const chosen = new Map<string | undefined, MtlMaterial>();
    const anyCase = new Map<string, MtlMaterial>();
    yield* eachInSteps(defined.values(), (material) => anyCase.set(folded(material.name), material));
    // A file that names a library of one material, and never chooses it, means it for every face.
    const implied = used.size === 1 && defined.size === 1 ? [...defined.values()][0] : undefined;
    yield* eachInSteps(used, ([key, name = '']) => {
      const material = key === undefined ? implied : (defined.get(key) ?? anyCase.get(folded({ key, text: name })));
      if (material) chosen.set(key, material);
      else if (name && name !== '(null)' && this.allWereRead) {
        source.warn(() => 'usemtl', `materials that no library has, such as ${quote(name)}, are drawn plain`, 'usemtl');
      }
    });
    return chosen;
  }

  *namedImages(): Steps<Set<ImageLink>> {
    const named = new Set<ImageLink>();
    yield* eachInSteps(this.defined.values(), (material) => material.namedImages().forEach((link) => named.add(link)));
    return named;
  }

  /** Gives the reason if it fails. */
  private async read(paths: readonly string[]): Promise<string | undefined> {
    try {
      const { bytes, path } = await this.files.read(paths);
      const library = new Source(bytes, path);
      await runSteps(this.define(library, path), this.source.signal);
      this.source.warnings.push(...library.warnings);
      return undefined;
    } catch (error) {
      if (isLocalFault(error)) return error.message.replace(/^.*, line 1: |\.$/g, '');
      throw error;
    }
  }

  /** Within a library the last of a name wins, and among libraries the first. */
  private *define(library: Source, path: string): Steps {
    const last = new Map<string, MaterialStatements>();
    yield* eachInSteps(yield* parseMtl(library), (each) => last.set(each.name.key, each));
    yield* eachInSteps(last, ([key, statements]) => {
      if (!this.defined.has(key)) this.defined.set(key, new MtlMaterial(statements, (map) => this.linkOf(map, path)));
    });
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
