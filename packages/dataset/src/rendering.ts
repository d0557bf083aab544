import type { Scene } from '@zb/geometry';
import { withoutHidden } from '@zb/geometry/internal';
import type { Mat4 } from '@zb/math';
import type { OutputName, Rendering } from '@zb/render';

export type SceneRendering<Name extends OutputName> = Rendering<Name> & {
  /** As it was drawn: posed, if it moves. */
  readonly scene: Scene;
  /** The ids of the objects that belong to this view, in the order to list them. Default: all. */
  readonly listed?: readonly number[];
  /** The `transform` of `normalizeScene`, to be recorded. */
  readonly normalization?: Mat4;
};

export interface DatasetFile {
  /** Below the dataset's folder, with forward slashes. */
  readonly name: string;
  readonly bytes: Uint8Array;
}

export function listedIn({ scene, listed }: SceneRendering<never>): readonly number[] {
  return listed ?? scene.objects.map((_, index) => index + 1);
}

export function classOf({ objects }: Scene, id: number): number {
  return objects[id - 1].class ?? id;
}

/** Those that a dataset annotates: class 0 is the background's, and only hides. */
export function annotatedIn(rendering: SceneRendering<never>): number[] {
  const { scene, view } = rendering;
  const drawn = new Set(withoutHidden(scene, view.hidden).instances.map(({ object }) => object));
  return listedIn(rendering).filter((id) => drawn.has(id) && classOf(scene, id) > 0);
}

/** Pieces of text are encoded one by one, since a large dataset is longer than a string may be. */
export function joinBytes(pieces: readonly (string | Uint8Array)[]): Uint8Array {
  const encoder = new TextEncoder();
  const parts = pieces.map((piece) => (typeof piece === 'string' ? encoder.encode(piece) : piece));
  const bytes = new Uint8Array(parts.reduce((sum, { length }) => sum + length, 0));
  parts.reduce((at, part) => (bytes.set(part, at), at + part.length), 0);
  return bytes;
}

/** The members of a JSON list or object, a line each, kept as bytes. */
export class JsonLines {
  readonly pieces: Uint8Array[] = [];

  add(value: unknown, key?: number): void {
    const member = `${key === undefined ? '' : `"${key}": `}${JSON.stringify(value)}`;
    this.pieces.push(new TextEncoder().encode(`${this.pieces.length ? ',' : ''}\n${member}`));
  }
}
