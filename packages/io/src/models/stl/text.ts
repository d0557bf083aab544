import type { Part } from '@zb/geometry';
import type { Steps } from '@zb/geometry/internal';
import { assembleMesh, sequence } from '../assemble';
import { linearColors } from '../colors';
import { IndexList, TripleList } from '../lists';
import { STEP_BYTES, type TextScanner } from '../text-scanner';

/** "normal" and three numbers. */
const NORMAL_WORDS = 4;

/** Each solid that has facets is an object. */
export function* readTextStl(text: TextScanner): Steps<Part[]> {
  const parts: Part[] = [];
  const uses = new Map<string, number>();
  let triangles = 0;
  do {
    expect(text, 'solid');
    const name = text.name().text || text.source.stem;
    const solid = yield* readSolid(text, triangles);
    if (!solid) continue;
    triangles += (solid.mesh.indices?.length ?? 0) / 3;
    text.limit('instances', parts.length + 1);
    // Parts of one name would make one object.
    const use = (uses.get(name) ?? 0) + 1;
    uses.set(name, use);
    parts.push({ name: use > 1 ? `${name} (${use})` : name, ...solid });
  } while (text.seekWord());
  return parts;
}

/** What a solid has held so far. */
class Facets {
  readonly positions = new TripleList();
  readonly sizes = new IndexList();
  /** From each `color` line, and the facet from which it holds. */
  readonly colors = new TripleList();
  readonly colorStarts = new IndexList();
}

function* readSolid(text: TextScanner, trianglesBefore: number): Steps<Part | undefined> {
  const facets = new Facets();
  const { positions, sizes, colorStarts } = facets;
  for (let isOpen = true; isOpen; yield) {
    isOpen = readFacets(text, text.at + STEP_BYTES, facets);
    text.limit('triangles', trianglesBefore + sizes.length);
  }
  text.skipLine();
  if (sizes.length === 0) return undefined;
  const isEven = colorStarts.length === 1 && colorStarts.get(0) === 0;
  const color = isEven ? yield* linearColors(facets.colors.view()) : undefined;
  const mesh = yield* assembleMesh(text.source, {
    positions: positions.view(),
    corners: yield* sequence(positions.count),
    sizes: sizes.view(),
    faceColors: isEven || colorStarts.length === 0 ? undefined : yield* linearColors(colorsOfFacets(facets)),
  });
  return { mesh, material: color && { color: [color[0], color[1], color[2]] } };
}

function colorsOfFacets({ sizes, colors, colorStarts }: Facets): Float64Array {
  const stated = colors.view();
  const all = new Float64Array(3 * sizes.length).fill(NaN);
  for (let i = 0; i < colorStarts.length; i++) {
    const color = stated.subarray(3 * i, 3 * i + 3);
    const end = i + 1 < colorStarts.length ? colorStarts.get(i + 1) : sizes.length;
    for (let facet = colorStarts.get(i); facet < end; facet++) all.set(color, 3 * facet);
  }
  return all;
}

/** Reads as far as the byte `end`, and tells whether the solid goes on. */
function readFacets(text: TextScanner, end: number, facets: Facets): boolean {
  const { positions, sizes } = facets;
  while (text.at < end) {
    if (acceptColor(text, facets)) continue;
    if (acceptEnd(text, 'endsolid')) return false;
    expect(text, 'facet', '"facet" or "endsolid"');
    // The stored normal is often zero, wrong or not a number.
    for (let skipped = 0; !accept(text, 'outer'); skipped++) {
      if (acceptColor(text, facets)) continue;
      if (skipped >= NORMAL_WORDS || text.atEnd) expect(text, 'outer');
      text.skipWord();
    }
    expect(text, 'loop');
    let size = 0;
    for (; accept(text, 'vertex'); size++) text.triple(positions);
    if (size < 3) expect(text, 'vertex');
    if (!acceptEnd(text, 'endloop')) expect(text, 'endloop');
    acceptColor(text, facets);
    if (!acceptEnd(text, 'endfacet')) expect(text, 'endfacet');
    sizes.push(size);
  }
  return true;
}

function acceptColor(text: TextScanner, { colors, colorStarts, sizes }: Facets): boolean {
  if (!accept(text, 'color')) return false;
  text.triple(colors);
  colorStarts.push(sizes.length);
  text.skipLine();
  return true;
}

/** Some exporters write these keywords as two words. */
function acceptEnd(text: TextScanner, keyword: string): boolean {
  if (accept(text, keyword)) return true;
  const start = text.at;
  if (text.accept('end') && text.hasWord() && text.accept(keyword.slice('end'.length))) return true;
  text.at = start;
  return false;
}

function accept(text: TextScanner, keyword: string): boolean {
  return text.seekWord() && text.accept(keyword);
}

function expect(text: TextScanner, keyword: string, description?: string): void {
  if (accept(text, keyword)) return;
  const what = description ?? `"${keyword}"`;
  const start = text.at;
  // Every solid ends in "endsolid", so a last word that is wrong inside one was cut.
  const found = text.word();
  if (text.atEnd && (keyword !== 'solid' || keyword.startsWith(found))) text.truncated(`expected ${what}`);
  text.expected(what, start);
}
