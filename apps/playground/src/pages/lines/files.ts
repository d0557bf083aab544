// A drawing, made ready for saving.

import type { Scene } from '@zb/geometry';
import { PAPER_SIZES, toDxf, toPdf, toSvg, type Drawing, type Paper } from '@zb/hidden-line';
import type { Saving } from '../../jobs/use-saving';

export type Format = 'svg' | 'dxf' | 'pdf';

export interface FileOptions extends Saving<Format> {
  /** Of the file, with no extension. */
  readonly name: string;
  readonly paper: 'none' | keyof typeof PAPER_SIZES;
  readonly cutDashes: boolean;
}

export function paperOf(name: FileOptions['paper'], isWide: boolean): Paper | undefined {
  const upright = name === 'none' ? undefined : PAPER_SIZES[name];
  return upright && isWide ? { width: upright.height, height: upright.width } : upright;
}

export async function fileOf(drawing: Drawing, format: Format, options: FileOptions, scene?: Scene): Promise<File> {
  const { name, cutDashes } = options;
  const isWide = drawing.width > drawing.height;
  const paper = paperOf(format === 'pdf' && options.paper === 'none' ? 'a4' : options.paper, isWide);
  const writers = {
    svg: async () => toSvg(drawing, { paper, cutDashes, objects: scene?.objects }),
    pdf: () => toPdf(drawing, { paper, cutDashes, title: name }),
    // CAD wants a parallel view at the model's own size, not fitted to paper.
    dxf: () =>
      toDxf(drawing, { paper: drawing.pixelSize ? undefined : paper, cutDashes, metresPerUnit: scene?.metresPerUnit }),
  };
  return new File([(await writers[format]()) as BlobPart], `${name}.${format}`);
}
