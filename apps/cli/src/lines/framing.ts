import { fitCamera, type CameraOptions, type Scene, type View } from '@zb/geometry';
import { PAPER_SIZES, printableArea, type Paper } from '@zb/hidden-line';
import type { LinesFlags } from './flags';
import { UsageError } from '../terminal';
import { millimetresPerUnit } from '../units';
import type { Size } from '../values';
import { cameraOptions } from '../view-flags';

const SIDE_VIEWS = ['front', 'back', 'left', 'right', 'top', 'bottom'];

export function paperOf({ paper, landscape, margin, scale }: LinesFlags): Paper | undefined {
  if (paper === undefined && !landscape && margin === undefined && scale === undefined) return undefined;
  const { width, height } = paperSize(paper ?? 'a4');
  return landscape && width < height ? { width: height, height: width, margin } : { width, height, margin };
}

function paperSize(text: string): Size {
  const name = text.trim().toLowerCase();
  if (Object.hasOwn(PAPER_SIZES, name)) return PAPER_SIZES[name as keyof typeof PAPER_SIZES];
  const [, width, height] = (/^([\d.]+)\s*[x×]\s*([\d.]+)\s*(?:mm)?$/.exec(name) ?? []).map(Number);
  if (width > 0 && height > 0) return { width, height };
  const names = Object.keys(PAPER_SIZES).join(', ');
  throw new UsageError(`--paper ${text}: use one of ${names}, or millimetres such as 300x200.`);
}

/** On paper and in a DXF, a plan or an elevation is parallel unless a flag says otherwise. */
export function withParallelSides(flags: LinesFlags): LinesFlags {
  const isSide = SIDE_VIEWS.includes(flags.view ?? '') && flags.fov === undefined;
  return isSide ? { ...flags, projection: flags.projection ?? 'orthographic' } : flags;
}

export interface Framing {
  readonly view: View;
  /** Lengths on paper to those of the model, where there is paper, a parallel view and a unit. */
  readonly scale?: number;
  readonly warnings: readonly string[];
}

export function frame(scene: Scene, flags: LinesFlags, paper: Paper | undefined): Framing {
  const { size, cull, scale, units } = flags;
  const aspect = size.width / size.height;
  const warnings: string[] = [];
  const unit = millimetresPerUnit(scene, units);
  /** The height of the picture on paper, in units of the model. */
  const printed = paper && unit && printableArea(paper, aspect).height / unit;

  let options: CameraOptions = cameraOptions(flags);
  if (scale !== undefined) {
    if (!printed) throw new UsageError('--scale: the file does not say what its unit is. Add --units mm, cm, m or in.');
    if (flags.projection === 'perspective')
      throw new UsageError('--scale: a perspective has none. Use another --projection.');
    options = { ...options, projection: flags.projection ?? 'orthographic' };
    const fitted = (printed * fitCamera(scene, aspect, options).projection[5]) / 2;
    // A fitted view fills nine tenths of the picture.
    if (scale > fitted / 0.9) {
      warnings.push(
        `At ${asRatio(scale)} the model runs over the margins, and is cut off. It would fit at ${asRatio(fitted)}.`,
      );
    }
    options = { ...options, orthoHeight: printed / scale };
  }
  const camera = fitCamera(scene, aspect, options);
  const found = printed && !camera.projection[11] ? (printed * camera.projection[5]) / 2 : undefined;
  return { view: { ...size, camera, cull }, scale: scale ?? found, warnings };
}

function asRatio(scale: number): string {
  return scale < 1 ? `1:${Number((1 / scale).toPrecision(3))}` : `${Number(scale.toPrecision(3))}:1`;
}
