import type { MeshArrays, Scene } from '@zb/geometry';
import { inPieces, runSteps, type Steps } from '@zb/geometry/internal';
import { quote } from '../../quote';
import { assembleMesh, indexOutOfRange, SHORT_FACE_WARNING } from '../assemble';
import { finiteNormals, flippedUvs } from '../attributes';
import { linearColors } from '../colors';
import { refuseImpostor } from '../impostors';
import { IndexList, TripleList } from '../lists';
import { sceneOfParts } from '../objects';
import type { Source } from '../source';
import { TextScanner } from '../text-scanner';
import type { TextureLoader } from '../textures/loader';
import { BinaryBody, TextBody, type Body } from './body';
import { readHeader, type Element, type Property } from './header';
import { texturedParts } from './textures';
import { Kind, type ValueType } from './value-types';

const FACE_ELEMENTS = ['face', 'tristrips', 'edge'];
const INDEX_LIST_NAMES = ['vertex_indices', 'vertex_index'];
const UV_NAMES = [
  ['s', 't'],
  ['u', 'v'],
  ['texture_u', 'texture_v'],
  ['texture_s', 'texture_t'],
];
/** The constant spherical harmonic, 1 / (2√π). A Gaussian splat's colour is 0.5 plus its coefficients of that. */
const SH_0 = 0.28209479177387814;
/** −1, and the same bits unsigned. */
const STRIP_ENDS = [-1, 0xffffffff];
/** So many values take some milliseconds. */
const STEP_VALUES = 2 ** 17;

export async function readPly(source: Source, textures: TextureLoader): Promise<Scene> {
  refuseImpostor(source);
  const text = await runSteps(TextScanner.open(source), source.signal);
  const { encoding, elements, textureFiles } = readHeader(text);
  const body =
    encoding === 'ascii' ? new TextBody(text) : new BinaryBody(source, text.at, encoding === 'binary_little_endian');
  const reader = new PlyReader(source, body, elements);
  const mesh = await runSteps(reader.read(), source.signal);
  return sceneOfParts(
    source,
    mesh ? await texturedParts(source, mesh, textureFiles, reader.imageNumbers.view(), textures) : [],
  );
}

/** Colours as the file has them, and the value of white if their type tells it. */
interface Colors {
  readonly values: TripleList;
  white?: number;
}

/** Its lists grow with what is really there, so a count that lies costs nothing. */
class PlyReader {
  /** For each triangle, if the faces say which image they use. */
  readonly imageNumbers = new IndexList();
  private readonly vertexCount: number;
  private readonly positions = new TripleList();
  private readonly normals = new TripleList();
  private readonly uvs = new TripleList();
  private readonly cornerUvs = new TripleList();
  /** The `texcoord` list of the record that is being read. */
  private readonly texcoords: number[] = [];
  private readonly vertexColors: Colors = { values: new TripleList() };
  private readonly faceColors: Colors = { values: new TripleList() };
  private readonly corners = new IndexList();
  private readonly sizes = new IndexList();
  private readonly lines = new IndexList();

  constructor(
    private readonly source: Source,
    private readonly body: Body,
    private readonly elements: readonly Element[],
  ) {
    const vertexElements = elements.filter(({ name }) => name === 'vertex');
    if (vertexElements.length > 1) source.fail('malformed-file', 'header', 'element "vertex" is declared twice');
    this.vertexCount = vertexElements[0]?.count ?? 0;
    const faces = elements
      .filter(({ name }) => FACE_ELEMENTS.includes(name))
      .reduce((sum, { count }) => sum + count, 0);
    source.limitStated(faces || this.vertexCount);
  }

  *read(): Steps<MeshArrays | undefined> {
    for (const element of this.elements) {
      if (element.count === 0) continue;
      if (element.name === 'vertex') yield* this.readVertices(element);
      else if (element.name === 'face' || element.name === 'tristrips') yield* this.readFaces(element);
      else if (element.name === 'edge') yield* this.readEdges(element);
      else if (element.properties.length > 0) yield* this.forEachRecord(element, () => {});
    }
    this.body.finish();
    this.source.limit('triangles', this.triangleCount, 'faces');
    if (this.vertexCount === 0) return undefined;

    const { vertexColors, faceColors } = this;
    if (faceColors.values.count > 0) faceColors.values.padTo(this.sizes.length);
    if (this.imageNumbers.length > 0) this.imageNumbers.padTo(this.triangleCount);
    if (this.cornerUvs.count > 0) this.cornerUvs.padTo(this.corners.length);
    return yield* assembleMesh(this.source, {
      positions: this.positions.view(),
      normals: this.normals.count > 0 ? yield* finiteNormals(this.normals.view()) : undefined,
      colors: yield* linearColors(vertexColors.values.view(), vertexColors.white),
      faceColors: yield* linearColors(faceColors.values.view(), faceColors.white),
      uvs: this.uvs.count > 0 ? yield* flippedUvs(this.uvs.view()) : undefined,
      cornerUvs: this.cornerUvs.count > 0 ? yield* flippedUvs(this.cornerUvs.view()) : undefined,
      corners: this.corners.view(),
      sizes: this.sizes.view(),
      lines: this.lines.view(),
    });
  }

  private get triangleCount(): number {
    return this.corners.length - 2 * this.sizes.length;
  }

  private *readVertices(element: Element): Steps {
    const position = columnsOf(element, ['x', 'y', 'z']) ?? this.lacks(element, 'properties x, y and z');
    const normal = columnsOf(element, ['nx', 'ny', 'nz']) ?? columnsOf(element, ['normal_x', 'normal_y', 'normal_z']);
    const color = colorColumns(element, this.vertexColors);
    const harmonics = color ? undefined : columnsOf(element, ['f_dc_0', 'f_dc_1', 'f_dc_2']);
    if (harmonics) this.vertexColors.white = 1;
    const uv = UV_NAMES.map((names) => columnsOf(element, names)).find(Boolean);
    yield* this.forEachRecord(element, (row) => {
      pushColumns(this.positions, row, position);
      if (normal) pushColumns(this.normals, row, normal);
      if (color) pushColumns(this.vertexColors.values, row, color);
      if (harmonics) {
        for (const column of harmonics) row[column] = 0.5 + SH_0 * row[column];
        pushColumns(this.vertexColors.values, row, harmonics);
      }
      if (uv) this.uvs.push(row[uv[0]], row[uv[1]], 0);
    });
  }

  private *readFaces(element: Element): Steps {
    if (!element.properties.some(isIndexList)) this.lacks(element, 'list vertex_indices');
    const color = this.vertexColors.values.count > 0 ? undefined : colorColumns(element, this.faceColors);
    const colors = this.faceColors.values;
    if (color) colors.padTo(this.sizes.length);
    const [image] = columnsOf(element, ['texnumber']) ?? [];
    const { imageNumbers } = this;
    if (image !== undefined) imageNumbers.padTo(this.triangleCount);
    const finishFaces = (row: Float64Array): void => {
      while (color && colors.count < this.sizes.length) pushColumns(colors, row, color);
      while (image !== undefined && imageNumbers.length < this.triangleCount) imageNumbers.push(row[image]);
    };
    if (element.name === 'tristrips') return yield* this.readStrips(element, finishFaces);
    yield* this.forEachRecord(element, (row, indices, length) => {
      this.addPolygon(indices, length);
      finishFaces(row);
    });
  }

  private addPolygon(indices: readonly number[], length: number): void {
    if (length < 3) return this.source.warn(() => this.body.place(), SHORT_FACE_WARNING);
    for (let i = 0; i < length; i++) this.corners.push(this.vertex(indices[i]));
    this.sizes.push(length);
    const { texcoords, cornerUvs } = this;
    if (texcoords.length !== 2 * length) return;
    cornerUvs.padTo(this.corners.length - length);
    for (let i = 0; i < texcoords.length; i += 2) cornerUvs.push(texcoords[i], texcoords[i + 1], 0);
  }

  /** One record often holds a whole model. */
  private *readStrips(element: Element, finishFaces: (row: Float64Array) => void): Steps {
    const { body } = this;
    const { properties } = element;
    const indexColumn = properties.findIndex(isIndexList);
    const row = new Float64Array(properties.length);
    this.texcoords.length = 0;
    for (let record = 0; record < element.count; record++, yield) {
      body.startRecord(element, record);
      for (const [column, { type, lengthType }] of properties.entries()) {
        row[column] = body.value(lengthType ?? type);
        if (!lengthType) continue;
        let [a, b, taken] = [0, 0, 0];
        yield* inPieces(this.listLength(row[column]), (start, end) => {
          for (let i = start; i < end; i++) {
            const c = body.value(type);
            taken = column !== indexColumn || STRIP_ENDS.includes(c) ? 0 : taken + 1;
            // Every other triangle of a strip runs backwards.
            if (taken > 2) this.addPolygon(taken % 2 ? [a, b, c] : [b, a, c], 3);
            a = b;
            b = c;
          }
        });
      }
      finishFaces(row);
      body.endRecord(element);
    }
  }

  private *readEdges(element: Element): Steps {
    const ends = columnsOf(element, ['vertex1', 'vertex2']);
    if (!ends && !element.properties.some(isIndexList)) {
      this.source.warn(() => 'header', 'edges without properties vertex1 and vertex2 are left out');
      if (element.properties.length === 0) return;
    }
    yield* this.forEachRecord(element, (row, indices, length) => {
      if (ends) return this.addLine(row[ends[0]], row[ends[1]]);
      for (let i = 1; i < length; i++) this.addLine(indices[i - 1], indices[i]);
    });
  }

  private addLine(from: number, to: number): void {
    this.lines.push(this.vertex(from));
    this.lines.push(this.vertex(to));
  }

  /** `row` holds each scalar property, by its place in the header; `indices` starts with the list of vertices. */
  private *forEachRecord(element: Element, use: (row: Float64Array, indices: number[], length: number) => void): Steps {
    const { body } = this;
    const { properties } = element;
    const indexColumn = properties.findIndex(isIndexList);
    const uvColumn = properties.findIndex(({ name }) => name === 'texcoord');
    this.texcoords.length = 0;
    const row = new Float64Array(properties.length);
    const indices: number[] = [];
    let record = 0;
    const readSome = (): void => {
      for (let values = 0; record < element.count && values < STEP_VALUES; values += properties.length) {
        body.startRecord(element, record++);
        for (let column = 0; column < properties.length; column++) {
          const { type, lengthType } = properties[column];
          const value = (row[column] = body.value(lengthType ?? type));
          if (!lengthType) continue;
          values += this.listLength(value);
          for (let i = 0; i < value; i++) {
            const entry = body.value(type);
            if (column === indexColumn) indices[i] = entry;
            else if (column === uvColumn) this.texcoords[i] = entry;
          }
          if (column === uvColumn) this.texcoords.length = value;
        }
        use(row, indices, indexColumn < 0 ? 0 : row[indexColumn]);
        body.endRecord(element);
      }
    };
    for (; record < element.count; yield) readSome();
  }

  private listLength(value: number): number {
    return value >>> 0 === value ? value : this.fail(`a list cannot have ${value} entries`);
  }

  private vertex(index: number): number {
    if (index >>> 0 !== index || index >= this.vertexCount) this.fail(indexOutOfRange(index, this.vertexCount));
    return index;
  }

  private lacks(element: Element, what: string): never {
    this.source.fail('malformed-file', 'header', `element ${quote(element.name)} needs the ${what}`);
  }

  private fail(problem: string): never {
    this.source.fail('malformed-file', this.body.place(), problem);
  }
}

function isIndexList({ name, lengthType }: Property): boolean {
  return lengthType !== undefined && INDEX_LIST_NAMES.includes(name);
}

/** The places of the scalar properties with these names, if all are there. */
function columnsOf({ properties }: Element, names: readonly string[]): number[] | undefined {
  const columns = names.map((wanted) => properties.findIndex(({ name, lengthType }) => name === wanted && !lengthType));
  return columns.includes(-1) ? undefined : columns;
}

function pushColumns(list: TripleList, row: Float64Array, columns: readonly number[]): void {
  list.push(row[columns[0]], row[columns[1]], row[columns[2]]);
}

/** Also notes in `colors` what white is. */
function colorColumns(element: Element, colors: Colors): number[] | undefined {
  const columns =
    columnsOf(element, ['red', 'green', 'blue']) ??
    columnsOf(element, ['diffuse_red', 'diffuse_green', 'diffuse_blue']) ??
    columnsOf(element, ['r', 'g', 'b']);
  if (columns) colors.white = whiteOf(element.properties[columns[0]].type);
  return columns;
}

function whiteOf({ kind }: ValueType): number | undefined {
  if (kind === Kind.Float32 || kind === Kind.Float64) return undefined;
  return kind === Kind.Uint16 ? 65535 : 255;
}
