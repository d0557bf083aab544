import type { Steps } from '@zb/geometry/internal';
import { quote } from '../../quote';
import { SHORT_FACE_WARNING } from '../assemble';
import { Bit, Byte } from '../byte';
import { IndexList } from '../lists';
import { STEP_BYTES, type Name, type TextScanner } from '../text-scanner';
import { ObjContents } from './contents';
import { CornerReader } from './corners';
import { Polypaint } from './polypaint';

const keywords = (list: string): Set<string> => new Set(list.split(' '));
/** Statements that change no geometry. */
const IGNORED = keywords('maplib usemap mg lod bevel c_interp d_interp shadow_obj trace_obj ctech stech');
const FREE_FORM = keywords(
  'vp cstype deg bmat step curv curv2 surf parm trim hole scrv sp end con bsp bzp cdc cdp res',
);

const NO_NAME: Name = { text: '', key: '' };

export class ObjParser {
  private readonly contents = new ObjContents();
  private readonly corners: CornerReader;
  private readonly polyline = new IndexList();
  private readonly polypaint = new Polypaint();
  /** What each object whose name is not valid UTF-8 is called, by its bytes. */
  private readonly names = new Map<string, string>();
  /** How many of those read as each name. */
  private readonly garbled = new Map<string, number>();
  private object = NO_NAME;
  private name: string;
  private material?: Name;
  private firstUnknown?: number;
  /** Whether the last run goes under `name` and `material`. */
  private runIsOpen = false;
  /** Goes on with a line of lines or points that is too long for one step. */
  private unfinished?: () => void;

  constructor(private readonly text: TextScanner) {
    this.corners = new CornerReader(text, this.contents);
    this.name = text.source.stem;
    text.onComment = () => this.polypaint.readComment(text, this.contents.positions.count);
  }

  *parse(): Steps<ObjContents> {
    const { text, contents } = this;
    while (!text.atEnd) {
      this.readStatements(Math.min(text.at + STEP_BYTES, text.bytes.length));
      const { corners, sizes, lines, points, runs } = contents;
      text.limit('triangles', corners.length - 2 * sizes.length + lines.length / 2 + points.length);
      text.limit('instances', runs.length);
      yield;
    }
    yield* this.corners.finish();
    yield* this.polypaint.paint(contents.colors, contents.positions.count);
    // Exporters add statements of their own; but with no vertex at all, this is some other kind of text.
    if (this.firstUnknown !== undefined && contents.positions.count === 0) {
      text.expected('an OBJ statement', this.firstUnknown);
    }
    return contents;
  }

  private readStatements(end: number): void {
    const { text } = this;
    this.unfinished?.();
    while (!this.unfinished && text.seekWord(end)) {
      const initial = text.peek() | Bit.LowerCase;
      if (initial === Byte.LowerF && text.acceptLetter()) this.readFace();
      else if (initial === Byte.LowerV && text.acceptLetter()) this.readVertex();
      else if (text.accept('vt')) this.readUv();
      else if (text.accept('vn')) this.readNormal();
      else this.readRareStatement();
    }
  }

  /** x y z, then w, RGB or RGBA. The weight w matters only to curves. */
  private readVertex(): void {
    const { text } = this;
    const { positions, colors } = this.contents;
    text.triple(positions);
    if (!text.hasWord()) return;
    const red = text.number();
    if (!text.hasWord()) return;
    colors.padTo(positions.count - 1);
    colors.push(red, text.number(), text.number());
    if (text.hasWord()) text.number();
    if (text.hasWord()) text.expected('the end of the vertex');
  }

  private readNormal(): void {
    const { text } = this;
    text.triple(this.contents.normals);
    if (text.hasWord()) text.expected('the end of the normal');
  }

  /** u, then perhaps v and w. */
  private readUv(): void {
    const { text } = this;
    this.contents.uvs.push(text.number(), text.hasWord() ? text.number() : 0, 0);
    text.skipWords();
  }

  private readFace(): void {
    const { text } = this;
    const { corners, cornerNormals, cornerUvs, sizes, runs } = this.contents;
    const opened = !this.runIsOpen && this.openRun();
    const start = text.at;
    const size = this.corners.read(corners, cornerNormals, cornerUvs);
    if (text.atEnd) this.checkLastFace(start, size);
    if (size >= 3) return sizes.push(size);

    text.warn(SHORT_FACE_WARNING);
    corners.length -= size;
    cornerNormals.length = Math.min(cornerNormals.length, corners.length);
    cornerUvs.length = Math.min(cornerUvs.length, corners.length);
    if (opened) {
      runs.pop();
      this.runIsOpen = false;
    }
  }

  /** OBJ has no counts, so a cut shows only as too few corners, or as a last corner with less than the others. */
  private checkLastFace(start: number, size: number): void {
    const { text } = this;
    let shortest = Infinity;
    let last = Infinity;
    for (text.at = start; text.hasWord();) {
      shortest = Math.min(shortest, last);
      last = text.word().replace(/[^/]+/g, '0').length;
    }
    if (size < 3 || last < shortest) text.truncated('the last face is incomplete');
  }

  /** `last` is the vertex that an unfinished line has come to. */
  private readPolyline(last?: number): void {
    const vertices = this.polyline;
    vertices.length = 0;
    if (last !== undefined) vertices.push(last);
    this.corners.readSome(vertices);
    if (vertices.length < 2) this.text.expected('a vertex index');
    this.openRun();
    for (let i = 1; i < vertices.length; i++) {
      this.contents.lines.push(vertices.get(i - 1));
      this.contents.lines.push(vertices.get(i));
    }
    this.unfinished = this.text.hasWord() ? () => this.readPolyline(vertices.get(vertices.length - 1)) : undefined;
  }

  private readPoints(): void {
    this.openRun();
    if (this.corners.readSome(this.contents.points) === 0) this.text.expected('a vertex index');
    this.unfinished = this.text.hasWord() ? () => this.readPoints() : undefined;
  }

  private readRareStatement(): void {
    const { text } = this;
    if (text.accept('s')) return text.skipWords();
    if (text.accept('l')) return this.readPolyline();
    if (text.accept('p')) return this.readPoints();
    if (text.accept('o')) return this.rename(text.name(), NO_NAME);
    if (text.accept('g')) return this.rename(this.object, text.name());
    if (text.accept('usemtl')) return this.useMaterial(text.name());
    if (text.accept('mtllib')) return void this.contents.libraries.add(text.rest());

    const start = text.at;
    const keyword = text.word().toLowerCase();
    if (FREE_FORM.has(keyword)) {
      this.contents.freeForm = true;
      text.warn('free-form curves and surfaces are left out. Export them as polygons');
      return text.skipWords();
    }
    if (!IGNORED.has(keyword)) {
      // To skip a damaged vertex would shift every index after it.
      if (!/^[a-z_]+$/.test(keyword)) text.expected('an OBJ statement', start);
      this.firstUnknown ??= start;
      text.warn(`unknown statements, such as ${quote(keyword)}, are skipped`, 'unknown statement');
    }
    // A path may end in a backslash, which then continues nothing.
    text.hasWord();
    text.skipLine();
  }

  /** Groups are named within their object, since different objects often use the same group names. */
  private rename(object: Name, group: Name): void {
    this.object = object;
    const steps = [object, group.key === 'default' || group.key === object.key ? NO_NAME : group].filter(
      ({ key }) => key,
    );
    const name = steps.map(({ text }) => text).join('/') || this.text.source.stem;
    this.name = name.includes('\ufffd') ? this.numbered(name, steps.map(({ key }) => key).join('/')) : name;
    this.runIsOpen = false;
  }

  /** Names in an unknown code page read alike where their bytes differ. */
  private numbered(name: string, key: string): string {
    const known = this.names.get(key);
    if (known) return known;
    const use = (this.garbled.get(name) ?? 0) + 1;
    const numbered = use > 1 ? `${name} (${use})` : name;
    this.garbled.set(name, use);
    this.names.set(key, numbered);
    return numbered;
  }

  private useMaterial(name: Name): void {
    this.material = name;
    this.runIsOpen = false;
  }

  /** Called before each element, so that a name with no element makes no run. Tells whether it began one. */
  private openRun(): boolean {
    const { contents, name, material } = this;
    const { runs } = contents;
    this.runIsOpen = true;
    const last = runs.at(-1);
    if (last?.name === name && last.material?.key === material?.key) return false;
    runs.push({ name, material, start: contents.mark() });
    return true;
  }
}
