import { inPieces, type Steps } from '@zb/geometry/internal';
import { Byte } from '../byte';
import type { IndexList } from '../lists';
import { endsWord, type TextScanner } from '../text-scanner';
import type { ObjContents } from './contents';
import { References } from './references';

enum Field {
  Vertex,
  Texture,
  Normal,
}

/** Reads the corners of faces, lines and points: v, v/vt, v//vn or v/vt/vn. Most of an OBJ file's bytes pass here. */
export class CornerReader {
  private readonly vertices: References;
  private readonly normals: References;

  constructor(
    private readonly text: TextScanner,
    private readonly contents: ObjContents,
  ) {
    this.vertices = new References(text, 'vertex', 'vertices');
    this.normals = new References(text, 'normal', 'normals');
  }

  /**
   * Appends the vertex of each corner on this line, from 0, and tells how many there were. `normals` and `uvs` run
   * parallel to `vertices`, as far as the last corner that has one.
   */
  read(vertices: IndexList, normals?: IndexList, uvs?: IndexList, most = 2 ** 30): number {
    const { text } = this;
    const { bytes } = text;
    const end = bytes.length;
    const vertexCount = this.contents.positions.count;
    const normalCount = this.contents.normals.count - 1;
    const uvCount = this.contents.uvs.count - 1;
    let { at } = text;
    let byte = at < end ? bytes[at] : Byte.LineFeed;
    for (let count = 0; ; count++) {
      while (byte === Byte.Space) byte = ++at < end ? bytes[at] : Byte.LineFeed;
      if (byte < Byte.Minus || byte > Byte.Nine || count === most) {
        text.at = at;
        if (byte === Byte.LineFeed || count === most || !text.hasWord()) return count;
        at = text.at;
        byte = bytes[at];
      }

      const start = at;
      for (let field = Field.Vertex; ; field++) {
        const fieldStart = at;
        let sign = 1;
        if (byte === Byte.Minus || byte === Byte.Plus) {
          if (byte === Byte.Minus) sign = -1;
          byte = ++at < end ? bytes[at] : Byte.LineFeed;
        }
        const firstDigit = at;
        let index = 0;
        while (byte >= Byte.Zero && byte <= Byte.Nine) {
          index = index * 10 + (byte - Byte.Zero);
          byte = ++at < end ? bytes[at] : Byte.LineFeed;
        }
        const last = byte !== Byte.Slash || field === Field.Normal;
        if (last && byte !== Byte.Space && byte !== Byte.LineFeed && !endsWord(byte)) this.malformed(start);

        index *= sign;
        if (at === firstDigit) {
          if (field === Field.Vertex || at > fieldStart) this.malformed(start);
        } else if (field === Field.Vertex) {
          vertices.push(this.vertices.resolve(index, vertexCount, start) - 1);
        } else if (field === Field.Normal && normals) {
          normals.padTo(vertices.length - 1);
          normals.push(normalCount === 0 && index <= 0 ? 0 : this.normals.resolve(index, normalCount, start));
        } else if (field === Field.Texture && uvs) {
          // Files often name texture coordinates that they lack, which harms no geometry; `finish` clears those.
          uvs.padTo(vertices.length - 1);
          uvs.push(index < 0 ? Math.max(uvCount + 1 + index, 0) : index);
        }
        if (last) break;
        byte = ++at < end ? bytes[at] : Byte.LineFeed;
      }
    }
  }

  /** Likewise, for as many as make a step. */
  readSome(vertices: IndexList): number {
    return this.read(vertices, undefined, undefined, 2 ** 16);
  }

  /** Checks the indices that came before what they name. */
  *finish(): Steps {
    this.vertices.finish(this.contents.positions.count);
    // Some exporters write the indices of normals even when told to leave the normals out.
    if (this.contents.normals.count === 1) this.contents.cornerNormals.length = 0;
    else this.normals.finish(this.contents.normals.count - 1);
    const { count } = this.contents.uvs;
    const uvs = this.contents.cornerUvs.view();
    yield* inPieces(uvs.length, (start, end) => {
      for (let i = start; i < end; i++) if (uvs[i] >= count) uvs[i] = 0;
    });
  }

  private malformed(at: number): never {
    const { text } = this;
    text.at = at;
    if (/\/-$/.test(text.word()) && text.atEnd) text.truncated('the last index is incomplete');
    this.text.expected('indices such as 1, 1/2, 1//3 or 1/2/3', at);
  }
}
