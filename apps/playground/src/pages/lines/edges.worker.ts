import { drawLinesAsync, drawSheet, toSvg, type Drawing } from '@zb/hidden-line';
import { serve } from '../../jobs/serve';
import type { Saved } from '../../jobs/use-saving';
import { sectionOf, type Axis } from '../../stage/cut';
import { frame } from '../../stage/frame';
import type { Pose, StageInput } from '../../stage/shot';
import { fileOf, paperOf, type FileOptions } from './files';
import { plotOf, type Plot } from './plot';

export interface EdgesInput extends StageInput, FileOptions {
  readonly crease: number;
  readonly hidden: boolean;
  readonly hatch: boolean;
  readonly section: Axis | 'none';
  readonly cut: number;
  readonly flip: boolean;
  /** The angle of a sheet's projection, or `none` for the camera's one view. */
  readonly sheet: 'none' | 'third' | 'first';
}

export interface EdgesResult extends Saved {
  readonly pose: Pose;
  readonly plot: Plot;
  /** A sheet has lettering and arcs, so it is shown as its own SVG. */
  readonly sheet?: Blob;
}

const SHEET_VIEWS = ['front', 'top', 'right', 'iso'] as const;

/** The drawing that the page has, and what it was made of. */
let drawn: { readonly source: unknown; readonly key: string; readonly drawing: Drawing } | undefined;

serve<EdgesInput, EdgesResult>(async (input, { send, rest, signal }) => {
  const { source, up, shot, crease, hidden, hatch, section: axis, cut, flip, sheet: angle, name, saving } = input;
  const { scene, bounds, view, pose } = frame(input);
  const section = axis === 'none' ? undefined : sectionOf(bounds, axis, cut, flip).plane;
  const options = { crease, hidden, section };

  const show = async (draw: () => Promise<Drawing>): Promise<Drawing> => {
    const start = performance.now();
    const drawing = await draw();
    const plot = plotOf(drawing, performance.now() - start);
    send({ pose, plot, sheet: angle === 'none' ? undefined : new Blob([toSvg(drawing)], { type: 'image/svg+xml' }) });
    return drawing;
  };
  const drawView = async (): Promise<Drawing> => {
    const outlines = await show(() => drawLinesAsync(scene, view, options));
    if (!hatch) return outlines;
    await rest();
    return show(() => drawLinesAsync(scene, view, { ...options, hatch, signal }));
  };

  const key = JSON.stringify([up, options, hatch, angle, angle === 'none' ? shot : input.paper]);
  if (drawn?.source !== source || drawn.key !== key) {
    drawn = undefined;
    const paper = paperOf(input.paper, true);
    const drawing = await (angle === 'none'
      ? drawView()
      : show(() => drawSheet(scene, { ...options, hatch, angle, paper, views: SHEET_VIEWS, title: name, signal })));
    drawn = { source, key, drawing };
  } else send({});
  if (saving) send({ file: await fileOf(drawn.drawing, saving.format, input, scene) });
});
