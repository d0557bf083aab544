import { ZbError, type Part, type Scene } from '@zb/geometry';
import { createSceneInSteps, mapInSteps, runSteps, type Steps } from '@zb/geometry/internal';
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
export function* sceneOfObjects(source: Source, objects: readonly NamedParts[], options: SceneOptions): Steps<Scene> {
  const drawn: { name: string }[] = [];
  const named: Part[] = [];
  const ids: number[] = [];
  for (const { name, parts } of objects) {
    if (parts.length > 0) drawn.push({ name });
    for (const part of parts) {
      if (part.transform && !Array.prototype.every.call(part.transform, isCoordinate))
        source.fail('malformed-file', `object ${quote(name)}`, 'its transform must be finite in float32');
      named.push({ ...part, name });
      if (ids.push(drawn.length) % 1024 === 0) yield;
    }
  }
  // Parts of one name would make one object, so they are told apart by number.
  const numbered = (part: Part, i: number): Part => ({ ...part, name: `${part.name} #${ids[i]}` });
  const parts = yield* mapInSteps(yield* finiteParts(source, named), numbered);
  return { ...(yield* checkedScene(source, parts, options)), objects: drawn };
}

/** `createScene` for readers. Parts of one name make one object. */
export async function sceneOfParts(source: Source, parts: readonly Part[], options: SceneOptions = {}): Promise<Scene> {
  const finite = await runSteps(finiteParts(source, parts), source.signal);
  return runSteps(checkedScene(source, finite, options), source.signal);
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
