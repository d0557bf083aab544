import type { MeshArrays, Part } from '@zb/geometry';
import type { Steps } from '@zb/geometry/internal';
import { assembleMesh, sequence } from '../assemble';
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
    const name = text.name() || text.source.stem;
    const mesh = yield* readSolid(text, triangles);
    if (!mesh) continue;
    triangles += (mesh.indices?.length ?? 0) / 3;
    text.limit('instances', parts.length + 1);
    // Parts of one name would make one object.
    const use = (uses.get(name) ?? 0) + 1;
    uses.set(name, use);
    parts.push({ name: use > 1 ? `${name} (${use})` : name, mesh });
  } while (text.seekWord());
  return parts;
}

function* readSolid(text: TextScanner, trianglesBefore: number): Steps<MeshArrays | undefined> {
  const positions = new TripleList();
  const sizes = new IndexList();
  for (let isOpen = true; isOpen; yield) {
    isOpen = readFacets(text, text.at + STEP_BYTES, positions, sizes);
    text.limit('triangles', trianglesBefore + sizes.length);
  }
  text.skipLine();
  if (sizes.length === 0) return undefined;
  return yield* assembleMesh(text.source, {
    positions: positions.view(),
    corners: sequence(positions.count),
    sizes: sizes.view(),
  });
}

/** Reads as far as the byte `end`, and tells whether the solid goes on. */
function readFacets(text: TextScanner, end: number, positions: TripleList, sizes: IndexList): boolean {
  while (text.at < end) {
    if (accept(text, 'endsolid')) return false;
    expect(text, 'facet', '"facet" or "endsolid"');
    // The stored normal is often zero, wrong or not a number.
    for (let skipped = 0; !accept(text, 'outer'); skipped++) {
      if (skipped === NORMAL_WORDS || text.atEnd) expect(text, 'outer');
      text.skipWord();
    }
    expect(text, 'loop');
    let size = 0;
    for (; accept(text, 'vertex'); size++) text.position(positions);
    if (size < 3) expect(text, 'vertex');
    sizes.push(size);
    expect(text, 'endloop');
    expect(text, 'endfacet');
  }
  return true;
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
