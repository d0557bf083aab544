import { dirname, relative, resolve, sep } from 'node:path';
import type { PinholeCamera } from '@zb/geometry';
import { isParallel } from '@zb/geometry/internal';
import { writeCameras } from '@zb/io';
import type { OutputFile } from '@zb/io/node';
import { UsageError } from '../terminal';
import type { RenderFlags } from './flags';
import { pathsOf } from './names';
import type { ViewSurvey } from './views';
import type { Writing } from './writing';

/** What nerfstudio multiplies the values of a depth file by, unless it is told otherwise. */
const NERFSTUDIO_FACTOR = 0.001;

const scaleOf = ({ depth, depthScale }: RenderFlags): number => (depth && !/\.png$/i.test(depth) ? 1 : depthScale);

/** Refuses, before anything is drawn, what a camera file could not hold or would misdescribe. Returns warnings. */
export function checkSavedCameras(flags: RenderFlags, { file }: ViewSurvey): string[] {
  const { saveCameras, cameraFormat, depth, depthKind } = flags;
  const formats = [...(saveCameras === undefined ? [] : [cameraFormat]), ...(flags.bop ? (['bop'] as const) : [])];
  const cameras = file?.cameras.map((camera) => ({ ...camera, name: 'picture.png' }));
  for (const format of formats) {
    if (isParallel(flags)) {
      throw new UsageError(
        `${flags.bop ? '--bop' : '--save-cameras'}: ${format} cannot hold a parallel camera (${flags.projection ?? 'orthographic'}). ` +
          'Use --projection perspective, or take the matrices from --labels.',
      );
    }
    if (cameras) writeCameras(format, cameras);
  }
  if (saveCameras === undefined || depth === undefined || cameraFormat === 'colmap' || cameraFormat === 'blender')
    return [];
  if (depthKind === 'distance') {
    if (cameraFormat === 'bop') throw new UsageError('--depth-kind distance: the depth of a BOP scene is z.');
    return ['The depth of a nerfstudio dataset is z, so the saved cameras do not name the distance maps.'];
  }
  const factor = 1 / scaleOf(flags);
  return cameraFormat === 'bop' || factor === NERFSTUDIO_FACTOR
    ? []
    : [`To read this depth, nerfstudio needs --depth-unit-scale-factor ${factor}.`];
}

export function cameraFiles(cameras: readonly PinholeCamera[], writing: Writing): OutputFile[] {
  const { plan, flags, views, subject, metresPerUnit } = writing;
  const paths = pathsOf(plan.shared, 'saveCameras');
  // Without a picture, the first of the other outputs stands for the view.
  const firsts = plan.views.map((files) => pathsOf(files, 'output')[0] ?? pathsOf(files, 'bop')[0] ?? files[0]?.path);
  const pictures = firsts.filter(Boolean).map((path) => resolve(path));
  // COLMAP is told the folder of the images apart.
  const base = flags.cameraFormat === 'colmap' && pictures.length ? commonFolder(pictures) : dirname(paths[0]);
  const nameOf = (path: string): string => relative(base, path).replaceAll(sep, '/');
  // BOP finds a picture by its id, so where the pictures are numbered anew, the cameras are too.
  const isRenumbered =
    flags.cameraFormat === 'bop' && /(^|[\\/])\{view[:\d]*\}\.\w+$/.test(flags.output ?? flags.depth ?? '');
  const frames = cameras.map((camera, view) => {
    const [depth] = flags.depthKind === 'z' ? pathsOf(plan.views[view], 'depth') : [];
    const name = firsts[view] ? nameOf(firsts[view]) : (views.file?.cameras[view].name ?? String(view));
    return { ...camera, name, id: isRenumbered ? view : views.ids?.[view], depthName: depth && nameOf(depth) };
  });
  const { normalization } = subject;
  const files = writeCameras(flags.cameraFormat, frames, { metresPerUnit, depthScale: scaleOf(flags), normalization });
  return files.map(({ bytes }, index) => ({ path: paths[index], bytes }));
}

function commonFolder(paths: readonly string[]): string {
  let folder = dirname(paths[0]);
  while (folder !== dirname(folder) && !paths.every((path) => path.startsWith(folder + sep))) folder = dirname(folder);
  return folder;
}
