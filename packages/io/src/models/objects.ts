import { ZbError, type Part, type Scene } from '@zb/geometry';
import { createSceneInSteps, runSteps, runStepsSync, type Steps } from '@zb/geometry/internal';
import { quote } from '../quote';
import { isCoordinate } from './attributes';
import { finiteParts } from './finite';
import type { Source } from './source';

type SceneOptions = Omit<Scene, 'objects' | 'instances'>;

export interface NamedParts {
  readonly name: string;
  readonly parts: readonly Part[];
}

/** For formats in which two objects may have one name. An object with no part is left out. */
export function sceneOfObjects(source: Source, objects: readonly NamedParts[], options: SceneOptions): Scene {
  return runStepsSync(sceneOfObjectsInSteps(source, objects, options));
}

export function* sceneOfObjectsInSteps(
  source: Source,
  objects: readonly NamedParts[],
  options: SceneOptions,
): Steps<Scene> {
  const drawn = objects.filter(({ parts }) => parts.length > 0);
  const wild = drawn.find(({ parts }) =>
    parts.some(({ transform }) => transform && !Array.prototype.every.call(transform, isCoordinate)),
  );
  if (wild) source.fail('malformed-file', `object ${quote(wild.name)}`, 'its transform must be finite in float32');
  // Parts of one name would make one object, so they are told apart by number.
  const named = drawn.flatMap(({ name, parts }) => parts.map((part) => ({ ...part, name })));
  const ids = drawn.flatMap(({ parts }, i) => parts.map(() => i + 1));
  const parts = finiteParts(source, named).map((part, i) => ({ ...part, name: `${part.name} #${ids[i]}` }));
  return { ...(yield* checkedScene(source, parts, options)), objects: drawn.map(({ name }) => ({ name })) };
}

/** `createScene` for readers. Parts of one name make one object. */
export function sceneOfParts(source: Source, parts: readonly Part[], options: SceneOptions = {}): Promise<Scene> {
  return runSteps(checkedScene(source, finiteParts(source, parts), options), source.signal);
}

function* checkedScene(source: Source, parts: readonly Part[], options: SceneOptions): Steps<Scene> {
  try {
    return yield* createSceneInSteps(parts, options);
  } catch (error) {
    if (!(error instanceof ZbError)) throw error;
    const code = error.code === 'invalid-scene' ? 'malformed-file' : error.code;
    source.fail(code, 'scene', error.message.replace(/\.$/, ''));
  }
}
