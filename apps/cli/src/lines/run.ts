import { extname } from 'node:path';
import type { Scene } from '@zb/geometry';
import { hiddenInstances, withoutHidden } from '@zb/geometry/internal';
import { toDxf, toPdf, toSvg, type Path } from '@zb/hidden-line';
import { loadModel, modelName } from '../model';
import { freeName, saveFiles } from '../output/save';
import { fileIdentity } from '../same-file';
import { printJson, printProgress, printWarning, UsageError } from '../terminal';
import { millimetresPerUnit } from '../units';
import { drawAsSheet, drawOneView, type Drawn, type Format } from './draw';
import type { LinesFlags } from './flags';
import { isHeightGrid, loadHeights } from './heights';

export async function runLines(source: string, flags: LinesFlags, isSizeGiven: boolean): Promise<void> {
  checkCompanions(flags);
  const output = flags.output ?? (await freeName(modelName(source), '-lines', '.svg'));
  const format = formatOf(output);
  const model = isHeightGrid(source, flags) ? await loadHeights(source, flags) : await loadModel(source, flags);
  if ([source, ...('files' in model ? model.files : [])].map(fileIdentity).includes(fileIdentity(output))) {
    throw new UsageError(`--output ${output}: the model uses that file. Choose another name.`);
  }
  const warnings: string[] = [];
  const warn = (text: string): void => {
    warnings.push(text);
    printWarning(text);
  };
  model.warnings.forEach(warn);
  const scene = withoutHidden(model.scene, hiddenInstances(model.scene, flags, warn));
  if (!scene.instances.some(({ mesh }) => mesh.indices.length || mesh.lines?.length)) {
    throw new Error(`${source}: The model has no triangles or lines to draw.`);
  }

  const title = flags.title ?? modelName(source);
  const grid = 'grid' in model && !flags.heightMesh ? model.grid : undefined;
  const drawn = flags.views
    ? await drawAsSheet(scene, flags, title)
    : drawOneView(scene, grid, flags, format, isSizeGiven);
  const { drawing, paper, scale } = drawn;
  [...drawn.warnings, ...(drawing.warnings ?? [])].forEach(warn);
  if (scene.instances.some(({ mesh }) => mesh.points?.length))
    warn('The model has points, which a line drawing leaves out.');
  if (!drawing.visible.length) {
    warn('The camera sees no line. Check where it stands and looks, its near and far planes, and culling.');
  }

  const derivedIn = flags.output === undefined ? '.' : undefined;
  await saveFiles([{ path: output, bytes: await encode(format, drawn, scene, flags, title, warn), derivedIn }]);

  if (!flags.json) return printProgress(`Wrote ${output}`);
  const layers = ['visible', 'hidden', 'section', 'hatch', 'slices'] as const;
  printJson({
    ...drawn.cameras,
    paper: paper ? { width: paper.width, height: paper.height } : null,
    scale: scale ?? null,
    ...Object.fromEntries(layers.map((layer) => [layer, countsOf(drawing[layer])])),
    caps: drawing.caps?.map(({ object, area }) => ({ name: scene.objects[object - 1].name, area })) ?? null,
    outputs: { lines: output },
    warnings,
  });
}

function checkCompanions({
  views,
  angle,
  dimensions,
  hatch,
  hatchSpacing,
  light,
  slices,
  sliceAxis,
}: LinesFlags): void {
  const needs = [
    ['--angle', angle, '--views', views],
    ['--no-dimensions', dimensions === false, '--views', views],
    ['--hatch-spacing', hatchSpacing, '--hatch', hatch],
    ['--light', light, '--hatch', hatch],
    ['--slice-axis', sliceAxis, '--slices', slices],
  ];
  for (const [flag, isGiven, companion, isThere] of needs) {
    if (isGiven && !isThere) throw new UsageError(`${flag} needs ${companion}.`);
  }
}

function formatOf(output: string): Format {
  const format = extname(`x${output}`).slice(1).toLowerCase();
  if (format === 'svg' || format === 'dxf' || format === 'pdf') return format;
  throw new UsageError(`--output ${output}: the name must end in .svg, .dxf or .pdf.`);
}

async function encode(
  format: Format,
  { drawing, paper }: Drawn,
  scene: Scene,
  flags: LinesFlags,
  title: string,
  onWarning: (text: string) => void,
): Promise<Uint8Array> {
  // A pen given for paper is in millimetres, which a drawing with none would take for pixels.
  const pen = paper || format === 'svg' ? flags.pen : flags.pen && (flags.pen * 1.5) / 0.35;
  const options = { paper, pen, cutDashes: flags.cutDashes, title };
  if (format === 'pdf') return toPdf(drawing, { ...options, onWarning });
  const unit = millimetresPerUnit(scene, flags.units);
  return new TextEncoder().encode(
    format === 'dxf'
      ? await toDxf(drawing, { ...options, metresPerUnit: unit && unit / 1000 })
      : toSvg(drawing, { ...options, objects: scene.objects }),
  );
}

function countsOf(paths: readonly Path[] | undefined): { paths: number; segments: number } | null {
  if (!paths) return null;
  return { paths: paths.length, segments: paths.reduce((sum, { points }) => sum + points.length - 1, 0) };
}
