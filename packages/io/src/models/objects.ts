import { createScene, ZbError, type Part, type Scene } from '@zb/geometry';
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
  const drawn = objects.filter(({ parts }) => parts.length > 0);
  const wild = drawn.find(({ parts }) =>
    parts.some(({ transform }) => transform && !Array.prototype.every.call(transform, isCoordinate)),
  );
  if (wild) source.fail('malformed-file', `object ${quote(wild.name)}`, 'its transform must be finite in float32');
  // Parts of one name would make one object, so they are told apart by number.
  const named = drawn.flatMap(({ name, parts }) => parts.map((part) => ({ ...part, name })));
  const ids = drawn.flatMap(({ parts }, i) => parts.map(() => i + 1));
  const parts = finiteParts(source, named).map((part, i) => ({ ...part, name: `${part.name} #${ids[i]}` }));
  return { ...checkedScene(source, parts, options), objects: drawn.map(({ name }) => ({ name })) };
}

/** `createScene` for readers. Parts of one name make one object. */
export function sceneOfParts(source: Source, parts: readonly Part[], options: SceneOptions = {}): Scene {
  return checkedScene(source, finiteParts(source, parts), options);
}

function checkedScene(source: Source, parts: readonly Part[], options: SceneOptions): Scene {
  try {
    return createScene(parts, options);
  } catch (error) {
    if (!(error instanceof ZbError)) throw error;
    const code = error.code === 'invalid-scene' ? 'malformed-file' : error.code;
    source.fail(code, 'scene', error.message.replace(/\.$/, ''));
  }
}
