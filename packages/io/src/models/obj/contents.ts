import { IndexList, TripleList } from '../lists';
import type { Name } from '../text-scanner';

/** Where a run of elements starts in each list of `ObjContents`. */
export interface Mark {
  readonly corners: number;
  readonly sizes: number;
  readonly lines: number;
  readonly points: number;
}

/** An OBJ file's statements, as flat lists. Faces may come before their vertices, so meshes are made afterwards. */
export class ObjContents {
  readonly positions = new TripleList();
  /** NaN for a vertex with no colour. It stops at the last vertex that has one. */
  readonly colors = new TripleList();
  /** Entry 0 is the zero normal, for corners that have none; so the file's own numbers serve as indices. */
  readonly normals = new TripleList();
  /** u, v and 0. Like `normals`, it starts with an entry for corners that have none. */
  readonly uvs = new TripleList();
  /** The position of each corner of each face, from 0. */
  readonly corners = new IndexList();
  /** It stops at the last corner that has a normal. */
  readonly cornerNormals = new IndexList();
  /** It stops at the last corner that has texture coordinates. */
  readonly cornerUvs = new IndexList();
  readonly sizes = new IndexList();
  readonly lines = new IndexList();
  readonly points = new IndexList();
  /** Each stretch of elements under one name and one material. None is empty. */
  readonly runs: { readonly name: string; readonly material?: Name; readonly start: Mark }[] = [];
  /** What follows each `mtllib`. */
  readonly libraries = new Set<string>();
  /** Whether there are curves or surfaces, whose control points are vertices too. */
  freeForm = false;

  constructor() {
    this.normals.push(0, 0, 0);
    this.uvs.push(0, 0, 0);
  }

  mark(): Mark {
    const { corners, sizes, lines, points } = this;
    return { corners: corners.length, sizes: sizes.length, lines: lines.length, points: points.length };
  }
}
