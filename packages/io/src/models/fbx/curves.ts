// The keys of a curve. Babylon works out their tangents, for a stretch of the curve at a time.

import { fillInSteps, inPieces, type Steps } from '@zb/geometry/internal';
import {
  buildKeyframes,
  extractLegacyTakes,
  parseExtrapolation,
  type FBXCurveData,
  type FBXKeyframe,
  type FBXNode,
  type FBXProperty,
} from '@zb/vendor/fbx';
import type { FbxFile } from './file';
import { child, numberAt, numbersIn, record } from './records';

const KEYS_PER_STEP = 2 ** 12;
/** A key's tangents depend on no key farther from it. */
const REACH = 2;
/** The letters that say of an old key that it is cubic, linear or constant, as text and as bytes. */
const MODES = new Set<FBXProperty['value']>([...'ULC'].flatMap((letter) => [letter, letter.charCodeAt(0)]));

/** Of an `AnimationCurve`. */
export function* curveOf(node: FBXNode, channel: string): Steps<FBXCurveData | undefined> {
  const [times = [], values = [], flags = [], data = [], repeats = []] = [
    'KeyTime',
    'KeyValueFloat',
    'KeyAttrFlags',
    'KeyAttrDataFloat',
    'KeyAttrRefCount',
  ].map((name) => numbersIn(node, name));
  if (times.length !== values.length) return undefined;
  const attributes = yield* attributesOf(times.length, flags.length, repeats);
  const datum = (at: number): number => (Number.isFinite(Math.fround(data[at])) ? Math.fround(data[at]) : 0);
  return yield* built(node, channel, times.length, (from, to) => {
    const [ownTimes, ownValues]: number[][] = [[], []];
    for (let key = from; key < to; key++) {
      ownTimes.push(times[key]);
      ownValues.push(Math.fround(values[key]));
    }
    return buildKeyframes(ownTimes, ownValues, (key) => {
      const at = attributes[from + key];
      return { flags: flags[at] | 0, data: [datum(4 * at), datum(4 * at + 1), datum(4 * at + 2), datum(4 * at + 3)] };
    });
  });
}

/** Of a `Channel` in a take. Its keys make one list: of each a time, a value, a mode, and what that mode needs. */
export function* takeCurveOf(file: FbxFile, node: FBXNode, channel: string): Steps<FBXCurveData | undefined> {
  const list = child(node, 'Key')?.properties ?? [];
  const starts: number[] = [];
  yield* inPieces(list.length, (start, end) => {
    for (let at = Math.max(start, 2); at < end; at++) {
      const { type, value } = list[at];
      if ((type === 'string' || type === 'int32') && MODES.has(value)) starts.push(at - 2);
    }
  });
  const count = Math.min(numberAt(child(node, 'KeyCount'), 0) ?? 0, starts.length);
  return yield* built(node, channel, count, (from, to) => {
    const stretch = [
      { ...record('Key', []), properties: list.slice(starts[from], starts[to]) },
      record('KeyCount', [to - from]),
      child(node, 'KeyVer') ?? record('KeyVer', []),
    ];
    // It decodes keys only as part of a take.
    const take = record('Take', [], [record('Model', [''], [record('Channel', [''], stretch)])]);
    const [stack] = extractLegacyTakes(
      { version: file.version, nodes: [record('Takes', [], [take])] },
      { ...file.view(), objectEntries: [{ id: NaN, node, legacyName: '', source: 'Objects', synthetic: false }] },
      false,
    );
    return stack?.unsupportedCurveNodes[0].curves[0].keys ?? [];
  });
}

/** Which attributes each key has. Keys in a row may share theirs. */
function* attributesOf(keys: number, count: number, repeats: ArrayLike<number>): Steps<Int32Array> {
  let total = 0;
  for (let i = 0; i < repeats.length; i++) total += repeats[i];
  const isShared = count > 0 && total === keys;
  let [at, end] = [-1, 0];
  return yield* fillInSteps(new Int32Array(keys), (key) => {
    if (!isShared) return Math.min(key, count - 1);
    while (key >= end) end += Math.max(repeats[++at], 0);
    return at;
  });
}

/** `keysIn` may stop short, at a key that is damaged. */
function* built(
  node: FBXNode,
  channel: string,
  count: number,
  keysIn: (from: number, to: number) => FBXKeyframe[],
): Steps<FBXCurveData | undefined> {
  const keys: FBXKeyframe[] = [];
  for (let start = 0; start < count && keys.length === start; start += KEYS_PER_STEP, yield) {
    const [from, end] = [Math.max(start - REACH, 0), start + KEYS_PER_STEP];
    keys.push(...keysIn(from, Math.min(end + REACH, count)).slice(start - from, end - from));
  }
  const [preExtrapolation, postExtrapolation] = ['Pre-Extrapolation', 'Post-Extrapolation'].map((name) => {
    const rule = child(node, name) ?? node;
    return parseExtrapolation(child(rule, 'Type')?.properties[0]?.value, numberAt(child(rule, 'Repetition'), 0));
  });
  return keys.length > 0 ? { channel, keys, preExtrapolation, postExtrapolation } : undefined;
}
