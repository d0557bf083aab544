import { ZbError } from '../error';
import { eachInSteps, fillInSteps, runStepsSync, type Steps } from '../steps';
import type { Scene } from './scene';

const NAMES_IN_A_MESSAGE = 8;

/** Objects by name. `*` stands for any text, and `?` for one character. Letter case counts only if that finds any. */
export interface PartOptions {
  /** Leaves these out. */
  readonly hide?: string | readonly string[];
  /** Leaves out all but these. */
  readonly only?: string | readonly string[];
}

/** A byte for each instance, as in `View.hidden`; undefined if all are shown. `warn` hears of names that match nothing. */
export function hiddenInstances(
  scene: Scene,
  options: PartOptions,
  warn?: (message: string) => void,
): Uint8Array | undefined {
  return runStepsSync(hiddenInSteps(scene, options, warn));
}

export function* hiddenInSteps(
  scene: Scene,
  { hide, only }: PartOptions,
  warn?: (message: string) => void,
): Steps<Uint8Array | undefined> {
  const [toHide, toKeep] = [listOf('hide', hide), listOf('only', only)];
  if (!toHide.length && !toKeep.length) return undefined;
  const names = scene.objects.map(({ name }) => name);
  const isHidden = new Uint8Array(names.length).fill(toKeep.length ? 1 : 0);
  const unmatched: string[] = [];
  for (const [value, patterns] of [toKeep, toHide].entries()) {
    for (const pattern of patterns) {
      const found = yield* findNames(names, pattern);
      for (const i of found) isHidden[i] = value;
      if (!found.length) unmatched.push(`No part is named ${JSON.stringify(pattern)}.`);
    }
  }

  const hidden = yield* fillInSteps(
    new Uint8Array(scene.instances.length),
    (i) => isHidden[scene.instances[i].object - 1],
  );
  if (!hidden.includes(0)) {
    throw new ZbError('invalid-option', [...unmatched, 'No part is left to draw.', yield* listParts(names)].join(' '));
  }
  const parts = unmatched.length ? yield* listParts(names) : '';
  for (const message of unmatched) warn?.(`${message} ${parts}`);
  return hidden.includes(1) ? hidden : undefined;
}

/** What is left, for fitting a camera to. Objects keep their ids, but faces do not. */
export function withoutHidden(scene: Scene, hidden: Uint8Array | undefined): Scene {
  return hidden ? { ...scene, instances: scene.instances.filter((_, i) => !hidden[i]) } : scene;
}

function listOf(option: string, given: PartOptions['hide'] = []): readonly string[] {
  const list: readonly unknown[] = Array.isArray(given) ? given : [given];
  if (list.every((each) => typeof each === 'string')) return list;
  throw new ZbError('invalid-option', `${option} must be a name or a list of names.`);
}

function* findNames(names: readonly string[], pattern: string): Steps<number[]> {
  const folded = (text: string): string[] => [...text.normalize().toLowerCase()];
  const [exact, loose] = [[...pattern], folded(pattern)];
  const tests = [
    (name: string) => name === pattern,
    (name: string) => matches([...name], exact),
    (name: string) => matches(folded(name), loose),
  ];
  for (const test of tests) {
    const found: number[] = [];
    yield* eachInSteps(names, (name, i) => test(name) && found.push(i));
    yield;
    if (found.length) return found;
  }
  return [];
}

/** Glob libraries take `/` and brackets for syntax, and the names of parts are full of both. */
function matches(name: readonly string[], pattern: readonly string[]): boolean {
  let [at, next, star, resume] = [0, 0, -1, 0];
  while (at < name.length) {
    if (pattern[next] === '*') [star, resume] = [next++, at];
    else if (pattern[next] === '?' || pattern[next] === name[at]) [at, next] = [at + 1, next + 1];
    else if (star >= 0) [at, next] = [++resume, star + 1];
    else return false;
  }
  return pattern.slice(next).every((mark) => mark === '*');
}

function* listParts(names: readonly string[]): Steps<string> {
  const seen = new Set<string>();
  yield* eachInSteps(names, (name) => seen.add(name));
  const distinct = [...seen];
  const listed = distinct.slice(0, NAMES_IN_A_MESSAGE).map((name) => JSON.stringify(name));
  const others = distinct.length > listed.length ? ` and ${distinct.length - listed.length} more` : '';
  return `The model has ${listed.join(', ')}${others}.`;
}
