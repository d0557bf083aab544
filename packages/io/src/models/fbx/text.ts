// FBX as text. Babylon's parser takes the backslashes of a path for escapes, and cannot be stopped.

import { copyInto, type Steps } from '@zb/geometry/internal';
import type { FBXDocument, FBXNode, FBXProperty } from '@zb/vendor/fbx';
import type { SceneBuilder } from '../graph/builder';
import { Cursor, NumberList, numberOf } from '../graph/cursor';

const BLANK = /\s+|;[^\r\n]*/y;
const NAME = /[A-Za-z_][\w|.-]*[ \t]*:/y;
const STRING = /"[^"]*"/y;
const WORD = /[^\s,{}":;]+/y;

/** A run of more numbers than this is an array, as versions before 7 write them. */
const LONGEST_TUPLE = 16;
const OBJECT_BYTES = 64;

export class TextParser {
  private readonly cursor: Cursor;

  constructor(private readonly builder: SceneBuilder) {
    this.cursor = new Cursor(builder.source, BLANK);
  }

  *parse(): Steps<FBXDocument> {
    const { cursor } = this;
    yield* cursor.open(this.builder.source.bytes);
    const nodes = yield* this.list(1);
    if (cursor.peek() !== '') cursor.expected('a name');
    const [, major, minor] = /FBX (\d)\.(\d)/.exec(cursor.text.slice(0, 100)) ?? [];
    const header = nodes.find(({ name }) => name === 'FBXHeaderExtension');
    const stated = header?.children.find(({ name }) => name === 'FBXVersion')?.properties[0]?.value;
    return { version: Number(stated ?? `${major ?? 7}${minor ?? 0}00`), nodes };
  }

  private *list(depth: number): Steps<FBXNode[]> {
    const { cursor } = this;
    const nodes: FBXNode[] = [];
    cursor.nest(depth);
    for (let label; (label = cursor.take(NAME));) {
      const name = label.slice(0, -1).trimEnd();
      const properties = cursor.skip('*') ? [yield* this.array(name)] : yield* this.properties(name);
      this.builder.spend(OBJECT_BYTES * (properties.length + 1), 'records');
      const opens = cursor.skip('{');
      nodes.push({ name, properties, children: opens ? yield* this.list(depth + 1) : [] });
      if (opens) cursor.expect('}');
      if (cursor.isDue()) yield;
    }
    return nodes;
  }

  private *properties(name: string): Steps<FBXProperty[]> {
    const { cursor } = this;
    const properties: FBXProperty[] = [];
    cursor.skip(',');
    do {
      const start = cursor.at;
      const word = cursor.take(STRING) ?? (cursor.take(NAME) ? undefined : cursor.take(WORD));
      if (word === undefined) {
        cursor.at = start;
        if (cursor.peek() === '"') cursor.truncated('a string is not closed');
        break;
      }
      properties.push(propertyOf(word));
      // The keys of an old take mix numbers and letters.
      if (
        name !== 'Key' &&
        properties.length === LONGEST_TUPLE + 1 &&
        properties.every(({ value }) => typeof value === 'number')
      ) {
        const list = new NumberList();
        for (const { value } of properties) list.push(value as number);
        return [{ type: 'float64[]', value: cursor.skip(',') ? yield* this.numbers(list) : yield* list.toArray() }];
      }
      if (cursor.isDue()) yield;
    } while (cursor.skip(','));
    return properties;
  }

  /** `*3 { a: 1,2,3 }` */
  private *array(name: string): Steps<FBXProperty> {
    const { cursor } = this;
    const count = Number(cursor.take(WORD));
    cursor.expect('{');
    const values = cursor.take(NAME) ? yield* this.numbers(new NumberList()) : new Float64Array();
    cursor.expect('}');
    if (values.length !== count)
      cursor.fail(
        `an array counts ${count} numbers, but has ${values.length}. If it has decimal commas, export it with points`,
      );
    // Since version 7.2, these floats are written as the integers that have their bits.
    const isPunned = name === 'KeyAttrDataFloat' && values.every(Number.isInteger);
    return isPunned
      ? { type: 'float32[]', value: new Float32Array((yield* copyInto(new Int32Array(count), values)).buffer) }
      : { type: 'float64[]', value: values };
  }

  private *numbers(list: NumberList): Steps<Float64Array> {
    const { cursor } = this;
    do {
      const start = cursor.at;
      const word = cursor.take(WORD);
      const value = word === undefined ? word : numberOf(word);
      if (value === undefined) {
        cursor.at = start;
        break;
      }
      list.push(value);
      if (cursor.isDue()) yield;
    } while (cursor.skip(','));
    return yield* list.toArray();
  }
}

function propertyOf(word: string): FBXProperty {
  if (word.startsWith('"')) return { type: 'string', value: word.slice(1, -1).replaceAll('&quot;', '"') };
  const value = numberOf(word);
  if (value === undefined) return { type: 'string', value: word };
  if (!/^-?\d+$/.test(word)) return { type: 'float64', value };
  return { type: 'int64', value, raw: Number.isSafeInteger(value) ? undefined : word };
}
