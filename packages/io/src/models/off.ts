import type { Scene } from '@zb/geometry';
import { inPieces, runSteps, type Steps } from '@zb/geometry/internal';
import { assembleMesh, indexOutOfRange, type PolygonMesh } from './assemble';
import { finiteNormals, flippedUvs } from './attributes';
import { linearColors } from './colors';
import { refuseImpostor } from './impostors';
import { IndexList, TripleList } from './lists';
import { sceneOfParts } from './objects';
import type { Source } from './source';
import { TextScanner } from './text-scanner';

/** The prefixes announce texture coordinates, colours, normals and other dimensions. ModelNet glues a count on. */
const KEYWORD = /^(ST)?(?<extras>[CN]{0,2})(?<dimension>4N?)?OFF(?=$|\d|#)/i;

interface Layout {
  readonly normals: boolean;
  readonly colors: boolean;
  readonly textured: boolean;
}

export function isOff(source: Source): boolean {
  const text = TextScanner.ofStart(source);
  if (!text.seekWord()) return false;
  const word = text.word();
  return KEYWORD.test(word) && (/\d$/.test(word) || (text.seekWord() && /^\d/.test(text.word())));
}

export async function readOff(source: Source): Promise<Scene> {
  refuseImpostor(source);
  const text = await runSteps(TextScanner.open(source), source.signal);
  const layout = readKeyword(text);
  text.seekWord();
  const vertexCount = text.count('the number of vertices');
  text.seekWord();
  const faceCount = text.count('the number of faces');
  if (text.hasWord()) text.count('the number of edges');
  if (text.hasWord()) text.expected('the end of the line');

  source.limitStated(faceCount || vertexCount);
  const vertices = await runSteps(readVertices(text, vertexCount, layout), source.signal);
  const faces = await runSteps(readFaces(text, faceCount, vertexCount), source.signal);
  if (text.seekWord()) {
    text.fail(`there is more than the ${vertexCount} vertices and ${faceCount} faces that the header counts`);
  }
  const mesh = await runSteps(assembleMesh(source, { ...vertices, ...faces }), source.signal);
  return sceneOfParts(source, vertexCount > 0 ? [{ name: source.stem, mesh }] : []);
}

/** The keyword is optional. */
function readKeyword(text: TextScanner): Layout {
  text.seekWord();
  const start = text.at;
  const word = text.word();
  const match = KEYWORD.exec(word);
  if (!match && !/^\d+$/.test(word)) text.expected('"OFF"', start);
  text.at = start + (match?.[0].length ?? 0);

  const keyword = match?.[0] ?? '';
  const extras = match?.groups?.extras.toUpperCase() ?? '';
  // Only its case tells nOFF, of any dimension, from NOFF.
  if (match?.groups?.dimension || keyword.endsWith('nOFF')) text.fail('only three-dimensional OFF is read');
  if (text.hasWord() && text.accept('binary'))
    text.fail('binary OFF is not read. Save the model as text OFF or as PLY');
  return { normals: extras.includes('N'), colors: extras.includes('C'), textured: /^ST/i.test(keyword) };
}

type Vertices = Pick<PolygonMesh, 'positions' | 'normals' | 'colors' | 'uvs'>;

function* readVertices(text: TextScanner, count: number, layout: Layout): Steps<Vertices> {
  const positions = new TripleList();
  const normals = new TripleList();
  const colors = new TripleList();
  const uvs = new TripleList();
  yield* inPieces(count, (start, end) => {
    for (let i = start; i < end; i++) {
      if (!text.seekWord()) text.truncated(`the header counts ${count} vertices, but only ${i} follow`);
      text.triple(positions);
      if (layout.normals) text.triple(normals);
      if (!text.hasWord()) continue;
      const rest = restOfLine(text);
      if (layout.textured && rest.length >= 2) {
        const [u, v] = rest.splice(-2);
        uvs.padTo(i);
        uvs.push(u, v, 0);
      }
      if (layout.colors) addColor(rest, colors, i);
    }
  });
  if (layout.colors) colors.padTo(count);
  if (uvs.count > 0) uvs.padTo(count);
  return {
    positions: positions.view(),
    normals: layout.normals ? yield* finiteNormals(normals.view()) : undefined,
    colors: yield* linearColors(colors.view()),
    uvs: uvs.count > 0 ? yield* flippedUvs(uvs.view()) : undefined,
  };
}

function* readFaces(text: TextScanner, count: number, vertexCount: number): Steps<Omit<PolygonMesh, keyof Vertices>> {
  const [corners, sizes, lines, points] = [new IndexList(), new IndexList(), new IndexList(), new IndexList()];
  const colors = new TripleList();
  yield* inPieces(count, (start, end) => {
    for (let i = start; i < end; i++) {
      if (!text.seekWord()) text.truncated(`the header counts ${count} faces, but only ${i} follow`);
      const size = text.count("the number of a face's corners");
      const list = size === 1 ? points : size === 2 ? lines : corners;
      for (let corner = 0; corner < size; corner++) {
        const index = text.count('a vertex index');
        if (index >= vertexCount) text.fail(indexOutOfRange(index, vertexCount));
        list.push(index);
      }
      if (size >= 3) {
        if (text.hasWord()) addColor(restOfLine(text), colors, sizes.length);
        sizes.push(size);
      }
      text.skipLine();
    }
    text.limit('triangles', corners.length - 2 * sizes.length);
  });
  if (colors.count > 0) colors.padTo(sizes.length);
  return {
    corners: corners.view(),
    sizes: sizes.view(),
    lines: lines.view(),
    points: points.view(),
    faceColors: yield* linearColors(colors.view()),
  };
}

function restOfLine(text: TextScanner): number[] {
  const values: number[] = [];
  while (text.hasWord()) values.push(text.number());
  return values;
}

/** Takes RGB or RGBA. One number names a palette that we lack. */
function addColor(values: readonly number[], colors: TripleList, index: number): void {
  if (values.length < 3) return;
  colors.padTo(index);
  colors.push(values[0], values[1], values[2]);
}
