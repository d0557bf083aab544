// Wavefront's MTL, with the PBR statements that Blender and others write.

import type { Steps } from '@zb/geometry/internal';
import { quote } from '../../quote';
import { refuseImpostor } from '../impostors';
import type { Source } from '../source';
import { TextScanner, type Name } from '../text-scanner';

const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const VALUES = new Set(['kd', 'ks', 'ke', 'ns', 'd', 'tr', 'pr', 'pm']);
const MAP = /^(map_\w+|bump|norm|disp|decal|refl)$/;

/** How many words may follow each option of a map. */
const OPTIONS = new Map(
  Object.entries({
    ...{ blendu: 1, blendv: 1, bm: 1, boost: 1, cc: 1, clamp: 1, colorspace: 1, imfchan: 1, texres: 1, type: 1 },
    ...{ mm: 2, o: 3, s: 3, t: 3 },
  }),
);

export interface MapStatement {
  readonly path: string;
  /** By name, without the dash. All is in lower case. */
  readonly options: ReadonlyMap<string, readonly string[]>;
}

/** Statements are keyed by their keyword in lower case. */
export interface MaterialStatements {
  readonly name: Name;
  /** Blender writes the linear colours that it works in. Other programs write what a screen shows. */
  readonly isLinear: boolean;
  readonly values: Map<string, readonly number[]>;
  readonly maps: Map<string, MapStatement>;
}

/** A bad statement costs a warning, since the model can be drawn without it. */
export function* parseMtl(source: Source): Steps<MaterialStatements[]> {
  refuseImpostor(source);
  const text = yield* TextScanner.open(source);
  const materials: MaterialStatements[] = [];
  let isLinear = false;
  text.onComment = () => (isLinear ||= materials.length === 0 && /^#\s*Blender\b.*\bMTL File/i.test(text.rest()));
  for (; text.seekWord(); yield) {
    const start = text.at;
    const first = text.word();
    const keyword = first.toLowerCase();
    if (keyword === 'newmtl') {
      text.limit('instances', materials.push({ name: text.name(), isLinear, values: new Map(), maps: new Map() }));
      continue;
    }
    let line = ` ${text.rest()}`;
    for (let joins = 0; line.endsWith(' \\') && joins < 16 && text.seekWord(); joins++) {
      line = line.slice(0, -1) + text.rest();
    }
    const rest = withoutComment(line);
    const current = materials.at(-1);
    if (MAP.test(keyword)) {
      const map = parseMap(rest);
      if (map.path) current?.maps.set(keyword, map);
    } else if (VALUES.has(keyword)) {
      const values = parseValues(rest);
      if (values) current?.values.set(keyword, values);
      else {
        const remedy = /\d,\d/.test(rest) ? '. Export with decimal points, not commas' : '';
        const problem = `${quote(first + line)} is skipped, because it is not plain numbers${remedy}`;
        source.warn(() => text.place(start), problem, 'bad values');
      }
    }
  }
  return materials;
}

/** Names such as "Material #2" are common, so only a lone `#` ends one. */
export function withoutComment(text: string): string {
  return text.split(/\s#(?:\s|$)/, 1)[0].trim();
}

function parseValues(text: string): number[] | undefined {
  const words = text.split('#', 1)[0].trim().split(/\s+/);
  if (words[0].toLowerCase() === '-halo') words.shift();
  return words.length > 0 && words.every(isNumber) ? words.map(Number) : undefined;
}

function isNumber(word: string): boolean {
  return word.length < 100 && NUMBER.test(word) && Number.isFinite(Number(word));
}

/** Options come before the path, which may hold spaces; some exporters write them after it. */
function parseMap(text: string): MapStatement {
  // Words are at the even places, and the spaces between them at the odd ones.
  const pieces = text.split(/(\s+)/);
  const options = new Map<string, string[]>();
  let path = '';
  for (let at = 0; at < pieces.length; at += 2) {
    const name = pieces[at].slice(1).toLowerCase();
    const most = pieces[at].startsWith('-') ? OPTIONS.get(name) : undefined;
    if (most === undefined) {
      path += pieces[at] + (pieces[at + 1] ?? '');
      continue;
    }
    const words: string[] = [];
    while (words.length < most && at + 2 < pieces.length && (most === 1 || isNumber(pieces[at + 2]))) {
      words.push(pieces[(at += 2)].toLowerCase());
    }
    options.set(name, words);
  }
  return { path: path.trim().replace(/^"(.*)"$/, '$1'), options };
}

/** An option's numbers, with `fallback` for those that it lacks. */
export function numbersOf(map: MapStatement, option: string, fallback: readonly number[]): number[] {
  const words = map.options.get(option) ?? [];
  return fallback.map((value, i) => (isNumber(words[i] ?? '') ? Number(words[i]) : value));
}
