import { basename } from 'node:path';
import { fitCamera, ZbError, type Scene, type View } from '@zb/geometry';
import {
  compareMethods,
  compareWith1974,
  formatTables,
  runSweep,
  type CompareOptions,
  type Comparison,
  type Estimates,
  type Progress,
  type Sweep,
} from '@zb/hsr-compare';
import type { Command } from 'commander';
import { addModel, loadModel } from '../model';
import { printJson, printProgress, printWarning } from '../terminal';
import { cameraOptions } from '../view-flags';
import { addCompareFlags, MEBIBYTE, type CompareFlags } from '../compare/flags';
import { adapterFor, chooseMethods, describeAdapter } from '../compare/methods';
import { checkReportPath, writeReport } from '../compare/report';

const STAGES: Record<Progress['stage'], string> = {
  prepare: 'Preparing',
  'warm-up': 'Warming up',
  frame: 'Timing frames',
  judge: 'Finding wrong pixels (--reference none skips this)',
};

export function define(command: Command): void {
  addModel(command);
  addCompareFlags(command).action(run);
}

async function run(source: string, flags: CompareFlags): Promise<void> {
  const chosen = chooseMethods(flags);
  if (flags.report !== undefined) await checkReportPath(flags.report, source);
  const model = await loadModel(source, flags);
  const view = viewOf(source, model.scene, flags);
  model.warnings.forEach(printWarning);
  const adapter = await adapterFor(flags);
  const methods = chosen.filter(({ name }) => adapter || name !== 'webgpu');

  const options: CompareOptions = {
    frames: flags.frames,
    reference: flags.reference,
    budget: { milliseconds: flags.timeBudget * 1000, bytes: flags.memoryBudget * MEBIBYTE },
    onProgress: progressPrinter(),
  };
  const comparison = await compareMethods(model.scene, view, methods, options);
  const warnings = warningsOf(comparison);
  warnings.forEach(printWarning);

  const sweeps: Sweep[] = [];
  let estimates: Estimates | undefined;
  for (const name of flags.sweep ?? []) {
    if (name === '1974') estimates = await compareWith1974(options);
    else sweeps.push(await runSweep(name, methods, options));
  }

  // The figures are printed first, so that a report that cannot be written does not lose them.
  const findings = { comparison, sweeps, estimates };
  if (flags.json) {
    const { triangles, depthComplexity, coveredPixels, budget } = comparison;
    const facts = {
      ...flags.size,
      triangles,
      depthComplexity,
      coveredPixels,
      budget,
      adapter,
      methods: comparison.methods,
    };
    printJson({ ...facts, sweeps, estimates: estimates ?? null, warnings: [...model.warnings, ...warnings] });
  } else {
    console.log(formatTables(findings));
    if (adapter) console.log(`\n${describeAdapter(adapter)}`);
  }
  if (flags.report === undefined) return;
  await writeReport(flags.report, basename(source), findings, adapter);
  printProgress(`Wrote ${flags.report}`);
}

function viewOf(source: string, scene: Scene, flags: CompareFlags): View {
  const { size, cull } = flags;
  if (!scene.instances.some(({ mesh }) => mesh.indices.length)) {
    throw new ZbError('empty-scene', `${source}: The model has no triangles to compare the methods on.`);
  }
  return { ...size, cull, camera: fitCamera(scene, size.width / size.height, cameraOptions(flags)) };
}

/** A line for each stage of the comparison, and for each point of a sweep. */
function progressPrinter(): (progress: Progress) => void {
  let last = '';
  return ({ stage, sweep }) => {
    const line = sweep ? `Sweep ${sweep.name}: point ${sweep.point} of ${sweep.points}` : STAGES[stage];
    if (line !== last) printProgress((last = line));
  };
}

function warningsOf({ scene, depthComplexity, methods }: Comparison): string[] {
  const remedies = { 'over-time': ' Raise --time-budget.', 'over-memory': ' Raise --memory-budget.', failed: '' };
  const warnings = methods.flatMap(({ name, status, message }) =>
    status === 'ok' ? [] : `${name} did not finish. ${message}${remedies[status]}`,
  );
  if (depthComplexity === 0) {
    warnings.push('The camera sees nothing. Check where it stands and looks, its near and far planes, and culling.');
  }
  if (scene.instances.some(({ mesh }) => mesh.lines?.length || mesh.points?.length)) {
    warnings.push('The model has points or lines; only its triangles are compared.');
  }
  if (scene.instances.some(({ material }) => (material?.alphaMode ?? 'opaque') !== 'opaque')) {
    warnings.push('The model has blended or cut-out materials; they are compared as if opaque.');
  }
  return warnings;
}
