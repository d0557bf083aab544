// A *.scene.json: a list of models, each placed as one object.

import { ZbError, type PlacedModel, type Scene } from '@zb/geometry';
import { checkSignal, composeInSteps, eachInSteps, faceCount, runSteps, TEXTURE_SLOTS } from '@zb/geometry/internal';
import { determinant, multiply, normalizeQuat, quatToMatrix, scale, translation, type Mat4 } from '@zb/math';
import * as v from 'valibot';
import { jsonOf } from '../json';
import { printable, quote, quotePath } from '../quote';
import { isCoordinate } from './attributes';
import type { SideFiles } from './side-files';
import { Source } from './source';

const METRES = { mm: 0.001, cm: 0.01, m: 1, in: 0.0254 };
/** Links can make a cycle whose paths never repeat. */
const MAX_DEPTH = 32;

const number = v.pipe(v.number('must be a number'), v.check(isCoordinate, 'must be finite in float32'));
const vector = v.strictTuple([number, number, number], 'must be a list of 3 numbers');
const text = v.string('must be text');
const units = v.optional(
  v.pipe(text, v.trim(), v.toLowerCase(), v.picklist(['mm', 'cm', 'm', 'in'], 'must be mm, cm, m or in')),
);
const fieldProblem = ({ expected }: v.BaseIssue<unknown>): string =>
  ({ never: 'is not a field of a scene file', Object: 'must be an object' })[expected ?? ''] ?? 'is missing';

const Entry = v.strictObject(
  {
    model: text,
    name: v.optional(text),
    class: v.optional(
      v.pipe(
        number,
        v.check((id) => id === (id & 0xffff), 'must be a whole number from 0 to 65535'),
      ),
    ),
    units,
    translation: v.optional(vector),
    rotation: v.optional(
      v.pipe(
        v.strictTuple([number, number, number, number], 'must be a quaternion: x, y, z, w'),
        v.check((q) => Math.abs(Math.hypot(...q) - 1) < 0.01, 'must be a quaternion of length 1'),
      ),
    ),
    scale: v.optional(v.union([vector, number], 'must be a number, or a list of 3')),
    matrix: v.optional(
      v.pipe(
        v.array(number, 'must be a list of 16 numbers'),
        v.length(16, 'must be a list of 16 numbers'),
        v.check((m) => !m[3] && !m[7] && !m[11] && m[15] === 1, 'must go by columns, with a last row of 0, 0, 0, 1'),
      ),
    ),
    extras: v.optional(v.unknown()),
  },
  fieldProblem,
);

const SceneFile = v.strictObject(
  {
    version: v.literal(1, 'must be the number 1. A later one needs a later zb'),
    units,
    up: v.optional(
      v.pipe(
        vector,
        v.check((up) => up.some(Boolean), 'must not be 0, 0, 0'),
      ),
    ),
    objects: v.pipe(v.array(v.unknown(), 'must be a list'), v.nonEmpty('must list a model')),
    extras: v.optional(v.unknown()),
  },
  fieldProblem,
);

/** Reads a model of another format, which was found at `path`. */
export type ReadPart = (bytes: Uint8Array, path: string) => Promise<{ scene: Scene; warnings: string[] }>;

export function readSceneFile(source: Source, files: SideFiles, readPart: ReadPart): Promise<Scene> {
  return new SceneReader(source, files, readPart).compose(source, [`${source.stem}.${source.extension}`]);
}

class SceneReader {
  /** By path from the outermost file's folder. */
  private readonly models = new Map<string, Scene>();
  private readonly inUnits = new Map<string, Scene>();
  private readonly images = new Set<object>();
  private texturePixels = 0;

  constructor(
    private readonly root: Source,
    private readonly files: SideFiles,
    private readonly readPart: ReadPart,
  ) {}

  /** `chain` holds the paths of the files that lead to this one, and then its own. */
  async compose(source: Source, chain: readonly string[]): Promise<Scene> {
    const file = parse(SceneFile, await runSteps(jsonOf(source), source.signal), source, 'top level');
    source.limit('instances', file.objects.length, 'objects');
    const placed: PlacedModel[] = [];
    let [instances, faces] = [0, 0];
    for (const [index, listed] of file.objects.entries()) {
      await checkSignal(source.signal);
      const { name: called } = Object(listed);
      const place = `object ${index + 1}${typeof called === 'string' ? ` (${quote(called)})` : ''}`;
      const entry = parse(Entry, listed, source, place);
      const transform = transformOf(entry, (problem) => source.fail('malformed-file', place, problem));
      const path = resolve(chain[chain.length - 1], entry.model);
      const scene = await this.load(path, entry.units, chain).catch((error: unknown) => {
        if (!(error instanceof ZbError)) throw error;
        source.fail(error.code, place, error.message.replace(/\.$/, ''));
      });
      source.limit('instances', (instances += scene.instances.length), place);
      for (const { mesh } of scene.instances) faces += faceCount(mesh);
      source.limit('triangles', faces, place);
      const model = path.replace(/^.*\//, '').replace(/(\.scene)?\.[^.]*$/i, '');
      placed.push({ scene, model, name: entry.name ?? model, class: entry.class, transform });
    }
    return runSteps(
      composeInSteps(placed, { metresPerUnit: file.units && METRES[file.units], up: file.up }),
      source.signal,
    );
  }

  private async load(path: string, unit: keyof typeof METRES | undefined, chain: readonly string[]): Promise<Scene> {
    const scene = this.models.get(path) ?? (await this.read(path, chain));
    this.models.set(path, scene);
    if (!unit) return scene;
    const measured = this.inUnits.get(`${unit} ${path}`) ?? { ...scene, metresPerUnit: METRES[unit] };
    this.inUnits.set(`${unit} ${path}`, measured);
    return measured;
  }

  private async read(path: string, chain: readonly string[]): Promise<Scene> {
    const { root } = this;
    if (chain.includes(path) || chain.length > MAX_DEPTH) {
      throw new ZbError('malformed-file', `${quotePath(path)} contains itself, in a cycle of scene files.`);
    }
    const { bytes } = await this.files.read([path]).catch((error: unknown) => {
      if (!(error instanceof ZbError) || error.code !== 'file-access') throw error;
      throw new ZbError('file-access', `cannot read ${quotePath(path)}: ${error.message}.`, { cause: error });
    });
    if (/\.json$/i.test(path)) return this.compose(new Source(bytes, path, root.limits, root.signal), [...chain, path]);
    const { scene, warnings } = await this.readPart(bytes, path);
    root.warnings.push(...warnings);
    const counting = eachInSteps(scene.instances, ({ material }) => {
      for (const image of TEXTURE_SLOTS.flatMap((slot) => material?.[slot]?.image ?? [])) {
        if (!this.images.has(image)) this.texturePixels += image.width * image.height;
        this.images.add(image);
      }
    });
    await runSteps(counting, root.signal);
    root.limit('texturePixels', this.texturePixels, 'textures');
    return scene;
  }
}

function parse<Schema extends v.GenericSchema>(
  schema: Schema,
  json: unknown,
  source: Source,
  place: string,
): v.InferOutput<Schema> {
  const result = v.safeParse(schema, json, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  source.fail('malformed-file', place, `${printable(v.getDotPath(issue)?.slice(0, 40) ?? 'this')} ${issue.message}`);
}

function transformOf(entry: v.InferOutput<typeof Entry>, fail: (problem: string) => never): Mat4 {
  if (entry.matrix && (entry.translation ?? entry.rotation ?? entry.scale) !== undefined) {
    fail('give either a matrix, or a translation, rotation and scale');
  }
  const turn = quatToMatrix(normalizeQuat(entry.rotation ?? [0, 0, 0, 1]));
  const m = entry.matrix ?? scale(multiply(translation(entry.translation ?? [0, 0, 0]), turn), entry.scale ?? 1);
  return determinant(m) ? m : fail(`its ${entry.matrix ? 'matrix' : 'scale'} flattens the model`);
}

/** One spelling for each file, so that it is read once. A missing model is never sought under a shorter path. */
function resolve(from: string, written: string): string {
  const path = written.replaceAll('\\', '/');
  if (/^([a-z]+:)?\//i.test(path)) return path;
  const steps = from.split('/').slice(0, -1);
  for (const step of path.split('/')) {
    if (step === '..' && steps.length > 0 && steps.at(-1) !== '..') steps.pop();
    else if (step !== '.' && step !== '') steps.push(step);
  }
  return steps.join('/');
}
