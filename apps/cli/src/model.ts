import { basename, extname } from 'node:path';
import { builtInScene } from '@zb/geometry';
import { withOwnCamera } from '@zb/geometry/internal';
import { MODEL_FORMATS, type TextureChoice } from '@zb/io';
import { readModelFile, type ModelFile, type ReadModelFileOptions } from '@zb/io/node';
import { InvalidArgumentError, type Command } from 'commander';
import { posed, type PoseFlags } from './pose';

export interface ModelFlags extends PoseFlags {
  readonly assets?: string[];
  readonly threads?: number;
  readonly camera?: string;
  readonly variant?: string;
  readonly plate?: number | 'all';
  readonly entry?: string;
}

const BUILT_IN = /^scene:([^:]*)(?::(.*))?$/;

export function addModel(command: Command): Command {
  return addAssets(command).argument(
    '[model]',
    'a glTF, FBX, USD, COLLADA, STEP, OBJ, STL, PLY, OFF or 3MF file, a zip that holds one, or scene:NAME[:SIZE]',
    'scene:demo',
  );
}

export function addAssets(command: Command): Command {
  return command
    .option(
      '--assets <folder>',
      "one more folder that the model's side files may come from; may be repeated",
      (folder, others: string[] = []) => [...others, folder],
    )
    .option('--variant <name>', "one of a glTF's sets of materials, as zb info lists them")
    .option('--plate <number>', "one of a slicer project's build plates, or all (default: the first)", parsePlate)
    .option('--entry <path>', 'the model to read, of a zip that holds several');
}

function parsePlate(text: string): number | 'all' {
  if (text.toLowerCase() === 'all') return 'all';
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a number from 1, or all.');
  return Number(text);
}

/** What to call things made from a model: `duck` for `models/duck.obj`, and `city` for `scene:city`. */
export function modelName(source: string): string {
  return BUILT_IN.exec(source)?.[1] ?? withoutExtension(basename(source));
}

/** As it is spelt, if it is that of a format. A scene file's has two parts. */
export function modelExtension(path: string): string | undefined {
  const format = MODEL_FORMATS.find((each) => path.toLowerCase().endsWith(`.${each}`));
  return format && path.slice(-format.length - 1);
}

export function withoutExtension(path: string): string {
  return path.slice(0, path.length - (modelExtension(path) ?? extname(path)).length);
}

export async function loadModel(
  source: string,
  {
    assets,
    threads,
    camera,
    variant,
    plate,
    entry,
    maxTextureSize,
    animation,
    time,
    within,
    onRead,
  }: ModelFlags & Pick<ReadModelFileOptions, 'maxTextureSize' | 'within' | 'onRead'>,
  textures: TextureChoice = 'none',
): Promise<ModelFile> {
  const [, name, size] = BUILT_IN.exec(source) ?? [];
  const model =
    name === undefined
      ? await readModelFile(source, {
          assets,
          threads,
          textures,
          maxTextureSize,
          variant,
          plate,
          entry,
          within,
          onRead,
        })
      : {
          scene: builtInScene(name.toLowerCase(), size === undefined ? undefined : Number(size)),
          warnings: [],
          files: [],
          missing: [],
        };
  const scene = withOwnCamera(model.scene, camera);
  return { ...model, scene: posed(source, scene, { animation, time }, model.warnings) };
}
