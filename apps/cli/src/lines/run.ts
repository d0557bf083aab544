import { depthRange } from '@zb/geometry';
import { drawLines, floatingHorizon, toSvg, type Path } from '@zb/hidden-line';
import type { LinesFlags } from './flags';
import { loadModel, modelName } from '../model';
import { freeName, saveFiles } from '../output/save';
import { fileIdentity } from '../same-file';
import { printJson, printProgress, printWarning, UsageError } from '../terminal';
import { isHeightGrid, loadHeights } from './heights';
import { frame, paperOf, sizeFor } from './sheet';

export async function runLines(source: string, given: LinesFlags, isSizeGiven: boolean): Promise<void> {
  const output = given.output ?? (await freeName(modelName(source), '-lines', '.svg'));
  if (!/\.svg$/i.test(output)) throw new UsageError(`--output ${output}: the name must end in .svg.`);
  const paper = paperOf(given);
  const flags = paper && !isSizeGiven ? { ...given, size: sizeFor(paper) } : given;

  const model = isHeightGrid(source, flags) ? await loadHeights(source, flags) : await loadModel(source, flags);
  const { scene } = model;
  if ([source, ...('files' in model ? model.files : [])].map(fileIdentity).includes(fileIdentity(output))) {
    throw new UsageError(`--output ${output}: the model uses that file. Choose another name.`);
  }
  model.warnings.forEach(printWarning);
  if (!scene.instances.some(({ mesh }) => mesh.indices.length || mesh.lines?.length)) {
    throw new Error(`${source}: The model has no triangles or lines to draw.`);
  }

  const { view, scale, warnings: framingWarnings } = frame(scene, flags, paper);
  const { hidden, crease, curves = 80, pen, cutDashes } = flags;
  const drawing =
    'grid' in model && !flags.heightMesh
      ? floatingHorizon(model.grid, view, { hidden, curves })
      : drawLines(scene, view, { hidden, crease });
  const warnings = [...framingWarnings];
  if (scene.instances.some(({ mesh }) => mesh.points?.length)) {
    warnings.push('The model has points, which a line drawing leaves out.');
  }
  if (!drawing.visible.length) {
    warnings.push('The camera sees no line. Check where it stands and looks, its near and far planes, and culling.');
  }
  warnings.forEach(printWarning);

  const svg = toSvg(drawing, { paper, pen, cutDashes, title: modelName(source), objects: scene.objects });
  const derivedIn = given.output === undefined ? '.' : undefined;
  await saveFiles([{ path: output, bytes: new TextEncoder().encode(svg), derivedIn }]);

  if (!flags.json) return printProgress(`Wrote ${output}`);
  const { projection } = view.camera;
  printJson({
    ...flags.size,
    camera: { view: Array.from(view.camera.view), projection: Array.from(projection), ...depthRange(projection) },
    paper: paper ? { width: paper.width, height: paper.height } : null,
    scale: scale ?? null,
    visible: countsOf(drawing.visible),
    hidden: drawing.hidden ? countsOf(drawing.hidden) : null,
    outputs: { lines: output },
    warnings: [...model.warnings, ...warnings],
  });
}

function countsOf(paths: readonly Path[]): { paths: number; segments: number } {
  return { paths: paths.length, segments: paths.reduce((sum, { points }) => sum + points.length - 1, 0) };
}
