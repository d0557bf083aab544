import { eachInSteps, type Steps } from '@zb/geometry/internal';
import { IndexList, type TripleList } from '../lists';
import type { TextScanner } from '../text-scanner';

/** ZBrush's vertex colours: `#MRGB` comments that follow a mesh's vertices, with a mask and RGB for each in hex. */
export class Polypaint {
  private readonly values = new IndexList();
  /** Each run of comments with no vertex between them: where its values start, and how many vertices came before. */
  private readonly blocks: { readonly start: number; readonly vertices: number }[] = [];

  /** The scanner is at a `#`, and stays on its line. */
  readComment(text: TextScanner, vertices: number): void {
    if (!text.accept('#mrgb')) return;
    const digits = text.rest();
    if (!/^([\da-f]{8})+$/i.test(digits)) return;
    if (this.blocks.at(-1)?.vertices !== vertices) this.blocks.push({ start: this.values.length, vertices });
    for (let at = 0; at < digits.length; at += 8) this.values.push(parseInt(digits.slice(at + 2, at + 8), 16));
  }

  /** Colours on the vertices' own lines win. */
  *paint(colors: TripleList, vertexCount: number): Steps {
    if (colors.count > 0) return;
    for (const [i, { start, vertices }] of this.blocks.entries()) {
      const values = this.values.view(start, this.blocks[i + 1]?.start);
      colors.padTo(vertices - values.length);
      yield* eachInSteps(values.subarray(0, vertexCount - colors.count), (rgb) =>
        colors.push((rgb >> 16) / 255, ((rgb >> 8) & 255) / 255, (rgb & 255) / 255),
      );
    }
  }
}
