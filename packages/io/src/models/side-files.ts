import { ZbError } from '@zb/geometry';
import { checkSignal } from '@zb/geometry/internal';
import { quotePath } from '../quote';
import type { Source } from './source';

export interface SideFile {
  /** In bytes, if that is known before it is read. */
  readonly size?: number;
  /** Gives nothing if the file turns out not to be there. */
  read(signal?: AbortSignal): Promise<Uint8Array | undefined>;
}

export interface FileFinder {
  /** `path` has forward slashes, and is absolute or starts at the model's folder. It rejects with why it refuses. */
  find(path: string): Promise<SideFile | undefined>;
  /** The finder of a model that this one found at `path`, if such a model is kept to its own folder. */
  forModel?(path: string): Promise<FileFinder>;
}

/** A URL or a network share. One letter before a colon is a drive. */
const REMOTE = /^([a-z][a-z\d+.-]+:\/|\/\/)/i;
const ABSOLUTE = /^([a-z]:)?\//i;
const IMAGE = /\.(png|jpe?g|webp|avif|ktx2|tga|bmp|tiff?|gif)$/i;

/** Where people gather a model's images when they hand it on. */
const IMAGE_FOLDERS = ['textures', 'texture', 'tex', 'maps', 'images'];

/** Starts each relative path at the folder of `model`. */
export function startingAt(model: string, finder: FileFinder): FileFinder {
  return { find: (path) => finder.find(ABSOLUTE.test(path) ? path : folderOf(model) + path) };
}

/** With its last slash. */
export function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf('/') + 1);
}

/** The files that a model names: buffers, material libraries and textures. */
export class SideFiles {
  /** Of the model and of the side files so far. */
  private bytesRead: number;

  constructor(
    private readonly source: Source,
    private readonly finder: FileFinder,
  ) {
    this.bytesRead = source.bytes.length;
  }

  /** The first of `paths` that is there, and which it was. A `file-access` error says only why not. */
  async read(paths: readonly string[]): Promise<{ bytes: Uint8Array; path: string }> {
    let cause: unknown;
    const keepCause = (error: unknown): undefined => {
      if (error instanceof ZbError && error.code === 'limit-exceeded') throw error;
      cause ??= error;
    };
    for (const path of paths) {
      await checkSignal(this.source.signal);
      const file = await this.finder.find(path).catch(keepCause);
      const place = `with ${quotePath(path)}`;
      this.source.limit('fileBytes', this.bytesRead + (file?.size ?? 0), place);
      const bytes = await file?.read(this.source.signal).catch(keepCause);
      if (!bytes) continue;
      this.source.limit('fileBytes', (this.bytesRead += bytes.byteLength), place);
      return { bytes, path };
    }
    const reason = cause instanceof Error ? cause.message.replace(/\.$/, '') : String(cause ?? 'it was not found');
    throw new ZbError('file-access', reason, { cause });
  }

  /** Finds a file without reading it, so that the finder knows of every file that the model names. */
  async note(paths: readonly string[]): Promise<void> {
    await checkSignal(this.source.signal);
    for (const path of paths) if (await this.finder.find(path).catch(() => undefined)) return;
  }
}

/**
 * Where to look for a file that a model names, best first. Exporters often write a path that held only on the author's
 * machine, so the file is also sought by the end of its path, and an image in `imageFolder` and the usual folders.
 * `from` is the file that names it, if not the model.
 */
export function pathsFor(written: string, from = '', imageFolder?: string): string[] {
  const slashed = written.replaceAll('\\', '/');
  const folder = folderOf(from);
  const steps = slashed.split('/').filter((step) => step !== '' && step !== '.');
  const endings = [steps.slice(-2), steps.slice(-1)].filter((end) => !end.some((step) => /^\.\.$|:/.test(step)));
  const whole = steps.join('/');
  const asWritten = ABSOLUTE.test(slashed) ? [slashed.startsWith('/') ? `/${whole}` : whole] : [folder + whole, whole];
  const guesses = endings.flatMap((end) => [folder + end.join('/'), end.join('/')]);
  const name = steps.at(-1) ?? '';
  if (IMAGE.test(name) && !name.includes(':')) {
    guesses.push(...[imageFolder ?? [], IMAGE_FOLDERS].flat().map((each) => `${each}/${name}`));
  }
  return [...new Set([...asWritten, ...guesses].slice(REMOTE.test(slashed) ? asWritten.length : 0))].filter(
    (path) => path !== '' && !REMOTE.test(path),
  );
}
