import { describe, expect, it } from 'vitest';
import { readModel, type ModelFormat } from '../src';
import { BINARY_PLY, binaryStl, CORNERS, OBJ, OFF, PLY, STL, TEXT_SAMPLES } from './samples';
import { type Contents, failure, join, read, signedAreas, toBytes, worldCorners } from './support';

describe('choosing the format', () => {
  it('goes by the option, then by the extension in any case', async () => {
    expect((await read('C:\\models\\My.Part.OBJ', OBJ)).scene.objects).toEqual([{ name: 'My.Part' }]);
    expect(worldCorners((await readModel(toBytes(OBJ), { name: 'a.stl', format: 'obj' })).scene)).toEqual(CORNERS);
  });

  it.each([OFF, PLY, STL, BINARY_PLY, binaryStl('part')])(
    'knows sample %# with no name, inside a larger buffer',
    async (contents) => {
      expect(worldCorners((await readModel(join('abc', contents, 'abc').subarray(3, -3))).scene)).toEqual(CORNERS);
    },
  );

  it.each([OBJ, 'solid advice\nfor all', 'off we go', 'plywood', ''])('does not guess at %j', async (contents) => {
    expect(await failure(read('a.txt', contents))).toBe(
      'unknown-format: a.txt: unknown model format. Use one of: .glb, .gltf, .obj, .stl, .ply, .off, .3mf, .fbx, .dae, .usdz, .usd, .usda, .usdc, .step, .stp, .zip, .zae, .scene.json.',
    );
  });

  it('refuses an unknown format option', async () => {
    expect(await failure(readModel(toBytes(OBJ), { format: 'blend' as ModelFormat }))).toMatch(/^invalid-option: /);
  });
});

it.each([
  ['a.obj', '# nothing\nmtllib a.mtl\no empty\n'],
  ['a.off', 'OFF\n0 0 0\n'],
  ['a.ply', 'ply\nformat ascii 1.0\nelement vertex 0\nelement nothing 9000000000000\nend_header'],
  ['a.stl', 'solid a\nendsolid a\n'],
  ['b.stl', binaryStl('solid', [])],
])('gives an empty scene for an %s with no geometry', async (name, contents) => {
  expect((await read(name, contents)).scene).toMatchObject({ objects: [], instances: [] });
});

const WAYS_TO_SAVE: Record<string, (text: string) => Contents> = {
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  'lone CR': (text) => text.replaceAll('\n', '\r'),
  'a byte-order mark': (text) => `\ufeff${text}`,
  tabs: (text) => text.replaceAll(' ', '\t'),
  'spaces around lines': (text) => text.replaceAll('\n', '  \n \t'),
  'blank lines': (text) => `\n${text.replaceAll('\n', '\n\n')}`,
  'leading comments': (text) => `# für Élodie\n#\n${text}`,
  'upper case': (text) => text.toUpperCase(),
  'lower case': (text) => text.toLowerCase(),
  'no final newline': (text) => text.trimEnd(),
  'a DOS end mark': (text) => `${text}\x1a`,
  'trailing NULs': (text) => text + '\0'.repeat(300),
  'UTF-16': (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  'big-endian UTF-16': (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
  exponents: (text) => text.replaceAll('1.5', '+15.E-001'),
};

describe.each(Object.entries(TEXT_SAMPLES))('%s', (name, text) => {
  const line = text.slice(0, text.indexOf('1.5')).split('\n').length;
  const withNumber = (word: string): Promise<string> => failure(read(name, text.replace('1.5', word)));

  it.each(Object.keys(WAYS_TO_SAVE))('is the same with %s', async (way) => {
    const model = await read(name, WAYS_TO_SAVE[way](text));
    expect(worldCorners(model.scene)).toEqual(CORNERS);
    expect(model).toEqual(await read(name, text));
  });

  it('keeps its detail millions of units from the origin', async () => {
    const far = text.replace(/(?<=^|v |vertex )(0|1\.5)(?= \d 0$)/gm, (x) => String(Number(x) / 1.5 / 8 + 7e6));
    expect(signedAreas((await read(name, far)).scene)).toEqual([0.125, 0.125]);
  });

  it.each(['nan', '-inf', '1.#QNAN', '1e999', '4e38'])(
    'loses only the face that has the coordinate %s',
    async (word) => {
      const { scene, warnings } = await read(name, text.replace('1.5', word));
      // Only STL has the rectangle as two faces.
      expect(worldCorners(scene)).toEqual(name === 'a.stl' ? CORNERS.slice(3) : []);
      expect(warnings).toEqual([expect.stringContaining('left out, for coordinates that are not finite')]);
    },
  );

  it.each(['1.2.3', '3.1+e2', '1e', '-', '.', '0x10', '1f', '--1'])('refuses the number %s', async (word) => {
    expect(await withNumber(word)).toBe(
      `malformed-file: ${name}, line ${line}: expected a number, but found "${word}".`,
    );
  });

  it.each(['CRLF', 'lone CR'])('counts lines that end in %s', async (way) => {
    expect(await failure(read(name, WAYS_TO_SAVE[way](text.replace('1.5', 'x'))))).toContain(`line ${line}:`);
  });

  it('names decimal commas', async () => {
    expect(await withNumber('1,5')).toContain('found "1,5". Export with decimal points');
  });

  it('shortens and escapes what it quotes', async () => {
    expect(await withNumber(`\x1b[2J\u202e${'x'.repeat(5000)}`)).toMatch(/found "\\u\{1b\}\[2J\\u\{202e\}x{35}…"\.$/);
  });

  it.each([
    ['UTF-16', Buffer.from(text, 'utf16le').swap16()],
    ['an HTML', '\n<!DOCTYPE html>\n<html></html>'],
    ['Git LFS', 'version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 5\n'],
    ['archive', 'PK\x03\x04 and so on'],
    ['found "Not"', 'Not Found\n'],
    ['empty', ''],
  ])('says "%s" of a file that is no such model', async (cause, contents) => {
    expect(await failure(read(name, contents))).toContain(cause);
  });
});
