// The binary encoding, usdc or "crate": tables of tokens, strings, fields, paths and specs. See crateFile.cpp in OpenUSD.

import { inPieces, mapInSteps, type Steps } from '@zb/geometry/internal';
import { decodeText } from '../../text';
import type { SceneBuilder } from '../graph/builder';
import { CrateBytes } from './crate-bytes';
import { CrateValues } from './crate-values';
import { Spec } from './layer';

/** 0.4, of 2017, is the first whose tables are compressed. */
const OLDEST_VERSION = 4;
const SPEC_BYTES = 400;
const TOKEN_BYTES_PER_STEP = 2 ** 17;
const END_OF_SET = -1;

interface PathEntry {
  readonly parent?: PathEntry;
  readonly name: string;
  readonly isProperty: boolean;
  /** Without its variants. */
  readonly text: string;
  readonly spec: Spec;
}

export function* parseCrate(builder: SceneBuilder, data: Uint8Array, within: string): Steps<Spec> {
  const bytes = new CrateBytes(builder, data, within);
  const [major, version] = bytes.take(16).subarray(8);
  if (major !== 0 || version < OLDEST_VERSION) {
    builder.source.fail(
      'unknown-format',
      bytes.place,
      `this is version ${major}.${version} of USD's binary encoding. Save it again with usdcat`,
    );
  }
  bytes.at = bytes.i64();
  const sections = new Map(
    yield* bytes.list(() => [decodeText(bytes.take(16)).split('\0')[0], [bytes.i64(), bytes.i64()][0]] as const),
  );
  const section = (name: string): CrateBytes => {
    bytes.at = sections.get(name) ?? bytes.fail(`it has no table of ${name.toLowerCase()}`);
    return bytes;
  };

  const tokenCount = bytes.count(section('TOKENS').i64(), 32);
  const tokens = yield* tokensOf(yield* bytes.unpack(bytes.i64()), tokenCount);
  const strings = yield* section('STRINGS').list(() => tokens[bytes.u32()]);
  const fieldCount = section('FIELDS').i64();
  const [fieldNames, reps] = [yield* bytes.integers(fieldCount), yield* bytes.unpack(8 * fieldCount)];
  const fieldSets = yield* bytes.integers(section('FIELDSETS').i64());
  const paths = yield* readPaths(section('PATHS'), tokens);
  const specCount = section('SPECS').i64();
  const [specPaths, specSets] = [yield* bytes.integers(specCount), yield* bytes.integers(specCount)];

  const values = new CrateValues(bytes, {
    version,
    tokens,
    strings,
    paths: yield* mapInSteps(paths, (path) => path?.text),
  });
  for (let i = 0; i < specCount; i++) {
    const path = paths[specPaths[i]] ?? bytes.fail('a spec has no path');
    for (let at = specSets[i], field; (field = fieldSets[at]) !== END_OF_SET; at++) {
      if (!(field >= 0 && 8 * field < reps.length)) bytes.fail('a spec has a field that the file does not');
      bytes.count(1, 32);
      path.spec.fields.set(tokens[fieldNames[field]], yield* values.read(reps.subarray(8 * field, 8 * field + 8)));
    }
    attach(path);
    if (i % 16 === 0) yield;
  }
  return paths.find((path) => path && !path.parent)?.spec ?? bytes.fail('it has no root');
}

/** Each ends with a zero. */
function* tokensOf(data: Uint8Array, count: number): Steps<string[]> {
  const tokens: string[] = [];
  for (let start = 0, end; start < data.length && tokens.length < count; start = end + 1, yield) {
    end = data.indexOf(0, start + TOKEN_BYTES_PER_STEP);
    if (end < 0) end = data.length;
    for (const token of decodeText(data.subarray(start, end)).split('\0', count - tokens.length)) tokens.push(token);
  }
  return tokens;
}

/** A tree, depth first. A jump says whether the next entry is a child or a sibling, or where the sibling is. */
function* readPaths(bytes: CrateBytes, tokens: readonly string[]): Steps<(PathEntry | undefined)[]> {
  const paths = new Array<PathEntry | undefined>(bytes.count(bytes.i64(), 8));
  const count = bytes.count(bytes.i64(), SPEC_BYTES);
  const [places, names, jumps] = [
    yield* bytes.integers(count),
    yield* bytes.integers(count),
    yield* bytes.integers(count),
  ];
  const parents = new Map<number, PathEntry | undefined>();
  yield* inPieces(count, (start, end) => {
    for (let i = start; i < end; i++) {
      const [parent, name, jump] = [parents.get(i), tokens[Math.abs(names[i])] ?? '', jumps[i]];
      if (!(places[i] >= 0 && places[i] < paths.length && (parent || i === 0)))
        bytes.fail('its tree of paths is damaged');
      const isProperty = names[i] < 0;
      const text = !parent ? '' : name.startsWith('{') ? parent.text : parent.text + (isProperty ? '.' : '/') + name;
      const path = (paths[places[i]] = { parent, name, isProperty, text, spec: new Spec() });
      if (jump > 0 || jump === -1) parents.set(i + 1, path);
      if (jump >= 0) parents.set(i + Math.max(jump, 1), parent);
    }
  });
  return paths;
}

function attach({ parent, name, isProperty, spec }: PathEntry): void {
  const [, set, variant] = /^\{([^=]*)=(.*)\}$/.exec(name) ?? [];
  if (!parent || variant === '') return;
  if (isProperty) (parent.spec.properties ??= new Map()).set(name, spec);
  else if (variant) parent.spec.addVariant(set, variant, spec);
  else parent.spec.addChild(name, spec);
}
