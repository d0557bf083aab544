// The text encoding, usda.

import { fillInSteps, mapInSteps, type Steps } from '@zb/geometry/internal';
import type { SceneBuilder } from '../graph/builder';
import { Cursor, NumberList, numberOf } from '../graph/cursor';
import { sortedInSteps } from '../graph/sort';
import { isNumbers, LIST_EDITS, NO_OFFSET, Spec, SPECIFIERS, type ListOp, type Reference } from './layer';

const BLANK = /[\s;]+|(?:#|\/\/)[^\r\n]*|\/\*[^]*?\*\//y;
const WORD = /[\p{L}_][\p{L}\p{N}\p{M}_:.]*(?:[ \t]*\[\])?/uy;
const NUMBER = /[+-]?(?:(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?|inf\b|nan\b)/iy;
const STRING = /"""[^]*?"""|'''[^]*?'''|"[^"\\\r\n]*(?:\\.[^"\\\r\n]*)*"|'[^'\\\r\n]*(?:\\.[^'\\\r\n]*)*'/y;
const ASSET = /@@@[^]*?@@@|@[^@\r\n]*@/y;
const PATH = /<[^<>\r\n]*>/y;

const QUALIFIERS = ['custom', 'uniform', 'varying', 'config'];
const FIELD_NAMES = new Map(Object.entries({ inherits: 'inheritPaths', variants: 'variantSelection' }));
const SPEC_BYTES = 400;

export class TextLayerParser {
  private readonly cursor: Cursor;

  constructor(
    private readonly builder: SceneBuilder,
    private readonly bytes: Uint8Array,
    within: string,
  ) {
    this.cursor = new Cursor(builder.source, BLANK, within);
  }

  *parse(): Steps<Spec> {
    const { cursor } = this;
    yield* cursor.open(this.bytes);
    if (!/^\s*#usda\s/.test(cursor.text.slice(0, 256)))
      cursor.fail('a USD layer must start with "#usda" or "PXR-USDC"');
    const root = new Spec();
    yield* this.metadata(root, '');
    yield* this.body(root, '', 1);
    if (cursor.peek() !== '') cursor.expected('a prim');
    return root;
  }

  private *body(prim: Spec, path: string, depth: number): Steps {
    const { cursor } = this;
    cursor.nest(depth);
    for (let word; (word = cursor.take(WORD));) {
      this.builder.spend(SPEC_BYTES, 'prims');
      if (SPECIFIERS.includes(word)) {
        const [child, type, name] = [new Spec(), cursor.take(WORD), this.string()];
        child.fields.set('specifier', SPECIFIERS.indexOf(word)).set('typeName', type);
        prim.addChild(name, yield* this.block(child, `${path}/${name}`, depth));
      } else if (word === 'variantSet') {
        const set = this.string();
        cursor.expect('=');
        for (cursor.expect('{'); !cursor.skip('}');)
          prim.addVariant(set, this.string(), yield* this.block(new Spec(), path, depth));
      } else yield* this.property(prim, word, path);
      if (cursor.isDue()) yield;
    }
  }

  private *block(spec: Spec, path: string, depth: number): Steps<Spec> {
    yield* this.metadata(spec, path);
    this.cursor.expect('{');
    yield* this.body(spec, path, depth + 1);
    this.cursor.expect('}');
    if (this.cursor.isDue()) yield;
    return spec;
  }

  /** `[edit] [custom] [uniform] type name[.connect | .timeSamples] [= value] [(metadata)]` */
  private *property(prim: Spec, first: string, path: string): Steps {
    const { cursor } = this;
    const edit = editOf(first);
    let type = edit ? this.word() : first;
    if (edit === 'reorder' && cursor.skip('=')) return void (yield* this.value());
    while (QUALIFIERS.includes(type)) type = this.word();
    const [name, suffix] = this.word().split('.');
    const spec = (prim.properties ??= new Map<string, Spec>()).get(name) ?? new Spec();
    prim.properties.set(name, spec);
    spec.fields.set('typeName', type);
    if (cursor.skip('=')) {
      if (type === 'rel' || suffix === 'connect') {
        editList(
          spec,
          type === 'rel' ? 'targetPaths' : 'connectionPaths',
          edit,
          (yield* this.references(path, false)).map((each) => each.path),
        );
      } else if (suffix === 'timeSamples') spec.fields.set('timeSamples', yield* this.timeSamples(type));
      else {
        const value = yield* typed(type, yield* this.value());
        if (!suffix) spec.fields.set('default', value);
      }
    }
    yield* this.metadata(spec, path);
  }

  private *metadata(spec: Spec, path: string): Steps {
    const { cursor } = this;
    if (!cursor.skip('(')) return;
    while (!cursor.skip(')')) {
      if (cursor.isDue()) yield;
      if (cursor.take(STRING)) continue;
      const first = this.word();
      const edit = editOf(first);
      const key = edit ? this.word() : first;
      const field = FIELD_NAMES.get(key) ?? key;
      cursor.expect('=');
      if (key === 'references' || key === 'payload') editList(spec, field, edit, yield* this.references(path));
      else if (key === 'inherits' || key === 'specializes')
        editList(
          spec,
          field,
          edit,
          (yield* this.references(path)).map((each) => each.path),
        );
      else if (key === 'subLayers') {
        const layers = yield* this.references(path);
        spec.fields
          .set(
            field,
            layers.map(({ asset }) => asset),
          )
          .set('subLayerOffsets', layers);
      } else spec.fields.set(field, key === 'variants' ? yield* this.selection() : yield* this.value());
    }
  }

  /** One, a list or `None`, of `@asset@`, `</path>` or both, perhaps with `(offset = 1; scale = 2)`. */
  private *references(anchor: string, mayHaveOffset = true): Steps<Reference[]> {
    const { cursor } = this;
    if (cursor.take(/None\b/y)) return [];
    const isList = cursor.skip('[');
    const found: Reference[] = [];
    while (isList ? !cursor.skip(']') : found.length === 0) {
      const [asset, path] = [cursor.take(ASSET), cursor.take(PATH)];
      if (!asset && !path) cursor.expected('a path');
      const settings = new Spec();
      if (mayHaveOffset) yield* this.metadata(settings, anchor);
      const [offset, scale] = (['offset', 'scale'] as const).map((key) =>
        Number(settings.fields.get(key) ?? NO_OFFSET[key]),
      );
      found.push({ asset: unquoted(asset ?? ''), path: absolute(path?.slice(1, -1) ?? '', anchor), offset, scale });
      if (isList) cursor.skip(',');
      if (cursor.isDue()) yield;
    }
    return found;
  }

  private *selection(): Steps<Map<string, string>> {
    const { cursor } = this;
    const chosen = new Map<string, string>();
    for (cursor.expect('{'); !cursor.skip('}');) {
      this.word();
      const set = cursor.take(WORD) ?? this.string();
      cursor.expect('=');
      chosen.set(set, this.string());
      if (cursor.isDue()) yield;
    }
    return chosen;
  }

  private *timeSamples(type: string): Steps<unknown> {
    const { cursor } = this;
    const samples: [number, unknown][] = [];
    for (cursor.expect('{'); !cursor.skip('}'); cursor.skip(',')) {
      const time = Number(cursor.take(NUMBER) ?? cursor.expected('a time'));
      cursor.expect(':');
      samples.push([time, yield* typed(type, yield* this.value())]);
    }
    const sorted = yield* sortedInSteps(samples, (a, b) => a[0] - b[0]);
    return {
      times: yield* mapInSteps(sorted, ([time]) => time),
      values: yield* mapInSteps(sorted, ([, value]) => value),
    };
  }

  /** Brackets of any depth give one flat list. What is in braces is passed over. */
  private *value(): Steps<unknown> {
    const { cursor } = this;
    const [numbers, others]: [NumberList, unknown[]] = [new NumberList(), []];
    const opener = cursor.peek();
    let depth = 0;
    do {
      const next = cursor.peek();
      const number = next === ',' ? undefined : cursor.take(NUMBER);
      if (number !== undefined) numbers.push(numberOf(number) ?? NaN);
      else if (next !== '' && (depth > 0 ? '([{)]},=:&' : '([{').includes(next)) {
        depth += '([{'.includes(next) ? 1 : ')]}'.includes(next) ? -1 : 0;
        cursor.at++;
      } else {
        const text = cursor.take(STRING) ?? cursor.take(ASSET) ?? cursor.take(PATH);
        const word = text ? undefined : (cursor.take(WORD) ?? cursor.expected('a value'));
        others.push(text ? unquoted(text) : word === 'None' ? null : word === 'true' ? 1 : word === 'false' ? 0 : word);
      }
      if (cursor.isDue()) yield;
    } while (depth > 0);
    if (opener === '{') return undefined;
    if (opener !== '(' && opener !== '[') return others.length > 0 ? others[0] : (yield* numbers.toArray())[0];
    return others.length > 0 ? others : yield* numbers.toArray();
  }

  private word(): string {
    return this.cursor.take(WORD) ?? this.cursor.expected('a name');
  }

  private string(): string {
    return unquoted(this.cursor.take(STRING) ?? this.cursor.expected('a name in quotes'));
  }
}

function editOf(word: string): keyof ListOp<unknown> | undefined {
  return LIST_EDITS.slice(1).find((edit) => edit === word);
}

function editList(
  spec: Spec,
  field: string,
  edit: keyof ListOp<unknown> = 'explicit',
  items: readonly unknown[],
): void {
  spec.fields.set(field, { ...(spec.fields.get(field) as object), [edit]: items });
}

function unquoted(text: string): string {
  const marks = text.length >= 6 && text.startsWith(text[0].repeat(3)) ? 3 : 1;
  const inner = text.slice(marks, -marks);
  return text.startsWith('@') ? inner : inner.replace(/\\(.)/g, '$1');
}

/** Text gives a quaternion's real part first. */
function* typed(type: string, value: unknown): Steps<unknown> {
  if (!type.startsWith('quat') || !isNumbers(value)) return value;
  return yield* fillInSteps(new Float64Array(value.length), (i) => value[i % 4 === 3 ? i - 3 : i + 1]);
}

function absolute(path: string, anchor: string): string {
  const plain = path.replace(/\{[^{}]*\}(?=[^/.{])/g, '/').replace(/\{[^{}]*\}/g, '');
  if (plain === '' || plain.startsWith('/')) return plain;
  return plain
    .split('/')
    .reduce(
      (at, step) =>
        step === '..'
          ? at.slice(0, at.lastIndexOf('/'))
          : step === '.'
            ? at
            : step.startsWith('.')
              ? at + step
              : `${at}/${step}`,
      anchor,
    );
}
