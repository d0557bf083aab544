import { faceCount } from '@zb/geometry/internal';
import { MODEL_FORMATS, readEnvironment, readModel } from '@zb/io';
import script from 'occt-import-js/dist/occt-import-js.js?url';
import wasm from 'occt-import-js/dist/occt-import-js.wasm?url';
import type { OpenedEnvironment, OpenedModel } from './model';

export interface GivenFile {
  readonly path: string;
  readonly file: Blob;
}

export interface Opened {
  readonly model?: OpenedModel;
  readonly environment?: OpenedEnvironment;
  readonly warnings: readonly string[];
}

const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);
const bytesOf = async ({ file }: GivenFile): Promise<Uint8Array> => new Uint8Array(await file.arrayBuffer());

/** Letter case, accents' encoding and dot steps do not tell two paths apart. */
const keyOf = (path: string): string =>
  new URL(`file:///${path.normalize().toLowerCase().split('/').map(encodeURIComponent).join('/')}`).pathname;

/** Reads the model among the files. Its side files come from the others, and from nowhere else. */
export async function readGivenFiles(files: readonly GivenFile[]): Promise<Opened> {
  const models = files.filter(({ path }) => MODEL_FORMATS.some((format) => path.toLowerCase().endsWith(`.${format}`)));
  const sceneFile = models.find(({ path }) => /\.scene\.json$/i.test(path));
  const main = sceneFile ?? models[0] ?? files[0];
  const name = nameOf(main.path);
  if (/\.(hdr|exr)$/i.test(name)) {
    return { environment: { name, map: await readEnvironment(await bytesOf(main), { name }) }, warnings: [] };
  }
  const folder = main.path.slice(0, -name.length);
  const byPath = new Map(files.map((given) => [keyOf(given.path), given]));
  const resolve = async (path: string): Promise<Uint8Array | undefined> => {
    const found = byPath.get(keyOf(folder + path));
    return found && bytesOf(found);
  };

  // Every file that was given may serve, so the top of them all is allowed.
  const assets = [folder.replace(/[^/]+/g, '..').replace(/^\//, '')];

  const { scene, warnings } = await readModel(await bytesOf(main), { name, assets, resolve, occt: { script, wasm } });
  if (!scene.instances.some(({ mesh }) => faceCount(mesh))) throw new Error(`${name} has nothing to draw.`);
  if (models.length > 1 && !sceneFile) warnings.push(`Of the ${models.length} models given, only this one was opened.`);
  return { model: { name, id: `${main.file.size} ${name}`, scene }, warnings };
}
