import { runStepsSync } from '@zb/geometry/internal';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { parseJson } from '../src/json';
import { toBytes } from './support';

const outcome = (parse) => {
  try {
    return { value: parse() };
  } catch (error) {
    return error.name;
  }
};
/** The padding makes it long enough to be cut. */
const inPieces = (text, piece) => outcome(() => runStepsSync(parseJson(toBytes(text + ' '.repeat(9 * piece)), piece)));

const TEXT = fc
  .tuple(fc.jsonValue({ stringUnit: fc.constantFrom(...'a"\\,:]}[{ \né€😀\0'), depthSize: 'medium' }), fc.nat(2))
  .map(([value, indent]) => JSON.stringify(value, null, indent));
const PIECE = fc.integer({ min: 1, max: 40 });

it('parses JSON in pieces as JSON.parse does whole', () => {
  fc.assert(
    fc.property(TEXT, PIECE, (text, piece) => void expect(inPieces(text, piece)).toEqual({ value: JSON.parse(text) })),
    { numRuns: 1000 },
  );
});

it('accepts and refuses the same texts, with any one character changed', () => {
  const change = fc.constantFrom('', ...'",:]}[{\\1 ');
  fc.assert(
    fc.property(TEXT, PIECE, fc.nat(), change, (text, piece, at, character) => {
      const spoilt = [...text].with(at % [...text].length, character).join('');
      expect(inPieces(spoilt, piece)).toEqual(outcome(() => JSON.parse(spoilt)));
    }),
    { numRuns: 3000 },
  );
});

it.each([
  ['a repeated key', '{"a":1,"b":2,"a":[3]}'],
  ['the key __proto__', '{"__proto__":{"a":1},"b":2}'],
  ['an escaped pair of surrogates', '["a\\ud83d\\ude00b"]'],
  ['deep lists', `${'['.repeat(50)}1,2${']'.repeat(50)}`],
])('keeps the meaning of %s', (_, text) => {
  for (const piece of [1, 2, 7])
    expect(JSON.stringify(inPieces(text, piece).value)).toBe(JSON.stringify(JSON.parse(text)));
});
