// Which font shows each character: ISO 32000-1, sections 9.6 and 9.7.

import type { Glyph } from '@zb/vendor/font';
import { EXTENDED, EXTENDED_FONT, FIRST_CODE } from './helvetica';
import { printable } from './page';

const LATIN = /[ -~\xa0-\xff]/;
const LATIN_FONT = '<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>';

/** Fonts for these are too large to embed, so the viewer is asked for its own of the character collection. */
const COLLECTIONS = {
  GB1: { font: 'STSong-Light', encoding: 'UniGB-UTF16-H', supplement: 4 },
  Japan1: { font: 'HeiseiKakuGo-W5', encoding: 'UniJIS-UTF16-H', supplement: 5 },
  Korea1: { font: 'HYGoThic-Medium', encoding: 'UniKS-UTF16-H', supplement: 1 },
};
type Collection = keyof typeof COLLECTIONS;

const GLYPHS_PER_FONT = 256;

/** A stretch of text in one font, with its codes in hexadecimal. */
export interface Run {
  readonly font: string;
  codes: string;
}

/** Adds an object to the file, and gives the reference to it. */
type AddObject = (object: string) => string;

export class Fonts {
  private constructor(
    private readonly texts: readonly string[],
    /** The characters whose outlines go into the file. */
    private readonly embedded: readonly (readonly [character: string, glyph: Glyph])[],
    /** Those that only a font of the viewer's can show. */
    readonly lacking: readonly string[],
  ) {}

  static async of(texts: readonly string[]): Promise<Fonts> {
    const characters = new Set(texts.flatMap(charactersOf));
    const rare = [...characters].filter((character) => !LATIN.test(character) && !EXTENDED.includes(character));
    const font = rare.length > 0 ? await import('@zb/vendor/font') : undefined;
    const embedded: [string, Glyph][] = [];
    const lacking = [];
    for (const character of rare) {
      const glyph = font?.glyphOf(character);
      if (glyph) embedded.push([character, glyph]);
      else lacking.push(character);
    }
    return new Fonts(texts, embedded, lacking);
  }

  runsOf(text: string): Run[] {
    const collection = collectionOf(text);
    const runs: Run[] = [];
    for (const character of charactersOf(text)) {
      const run = this.runOf(character, collection);
      const last = runs.at(-1);
      if (last?.font === run.font) last.codes += run.codes;
      else runs.push(run);
    }
    return runs;
  }

  /** The entries of a page's dictionary of fonts. */
  resources(add: AddObject): string {
    const used = new Set(this.texts.flatMap((text) => this.runsOf(text).map(({ font }) => font)));
    return [...used].map((name) => `/${name} ${add(this.fontCalled(name, add))}`).join(' ');
  }

  private runOf(character: string, collection: Collection): Run {
    if (LATIN.test(character)) return { font: 'Latin', codes: hex(character, 2) };
    if (EXTENDED.includes(character))
      return { font: 'Extended', codes: byte(FIRST_CODE + EXTENDED.indexOf(character)) };
    const index = this.embedded.findIndex(([each]) => each === character);
    if (index < 0) return { font: collection, codes: hex(character, 4) };
    return { font: `Own${Math.floor(index / GLYPHS_PER_FONT)}`, codes: byte(index % GLYPHS_PER_FONT) };
  }

  private fontCalled(name: string, add: AddObject): string {
    if (name === 'Latin') return LATIN_FONT;
    if (name === 'Extended') return EXTENDED_FONT;
    if (name in COLLECTIONS) return viewersFont(name as Collection, add);
    const first = GLYPHS_PER_FONT * Number(name.slice('Own'.length));
    return outlineFont(this.embedded.slice(first, first + GLYPHS_PER_FONT), add);
  }
}

/** A file's name on macOS may hold a letter and its accent apart. */
function charactersOf(text: string): string[] {
  return [...printable(text).normalize()];
}

function collectionOf(text: string): Collection {
  if (/\p{Script=Hangul}/u.test(text)) return 'Korea1';
  return /[\p{Script=Hiragana}\p{Script=Katakana}]/u.test(text) ? 'Japan1' : 'GB1';
}

function viewersFont(collection: Collection, add: AddObject): string {
  const { font, encoding, supplement } = COLLECTIONS[collection];
  const descriptor = add(
    `<< /Type /FontDescriptor /FontName /${font} /Flags 6 /FontBBox [-25 -254 1000 880] /ItalicAngle 0 ` +
      '/Ascent 880 /Descent -120 /CapHeight 880 /StemV 93 >>',
  );
  const descendant = add(
    `<< /Type /Font /Subtype /CIDFontType0 /BaseFont /${font} /FontDescriptor ${descriptor} ` +
      `/CIDSystemInfo << /Registry (Adobe) /Ordering (${collection}) /Supplement ${supplement} >> >>`,
  );
  return `<< /Type /Font /Subtype /Type0 /BaseFont /${font} /Encoding /${encoding} /DescendantFonts [${descendant}] >>`;
}

/** Of Type 3, in which each glyph is a drawing. A glyph's name tells the viewer which character it is. */
function outlineFont(glyphs: readonly (readonly [string, Glyph])[], add: AddObject): string {
  const names = glyphs.map(([character]) => `/uni${hex(character, 4).toUpperCase()}`);
  const drawings = glyphs.map(([, glyph], i) => {
    const drawing = drawingOf(glyph);
    return `${names[i]} ${add(`<< /Length ${drawing.length} >>\nstream\n${drawing}\nendstream`)}`;
  });
  return (
    '<< /Type /Font /Subtype /Type3 /FontBBox [-1000 -400 2000 1200] /FontMatrix [0.001 0 0 0.001 0 0] ' +
    `/FirstChar 0 /LastChar ${glyphs.length - 1} /Widths [${glyphs.map(([, { width }]) => Math.round(width)).join(' ')}] ` +
    `/Encoding << /Differences [0 ${names.join(' ')}] >> /CharProcs << ${drawings.join(' ')} >> >>`
  );
}

function drawingOf({ width, commands }: Glyph): string {
  const at = (x: number, y: number): string => `${Math.round(x)} ${Math.round(-y)}`;
  let from = { x: 0, y: 0 };
  const operators = commands.map((to) => {
    if (to.type === 'Z') return 'h';
    const start = from;
    from = to;
    if (to.type !== 'Q') return `${at(to.x, to.y)} ${to.type === 'M' ? 'm' : 'l'}`;
    // PDF has only cubics.
    const handles = [start, to].map(({ x, y }) => at((x + 2 * to.x1) / 3, (y + 2 * to.y1) / 3));
    return `${handles.join(' ')} ${at(to.x, to.y)} c`;
  });
  return `${Math.round(width)} 0 d0 ${operators.join(' ')}${operators.length > 0 ? ' f' : ''}`;
}

function byte(code: number): string {
  return code.toString(16).padStart(2, '0');
}

/** Each UTF-16 unit in so many digits. */
export function hex(text: string, digits: number): string {
  return Array.from({ length: text.length }, (_, i) => text.charCodeAt(i).toString(16).padStart(digits, '0')).join('');
}
