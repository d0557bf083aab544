import { extname } from 'node:path';
import { modelName } from '../model';
import { fileIdentity } from '../same-file';
import { STOPPED, stopSignal } from '../stop';
import { printError, printJson, printProgress, printWarning } from '../terminal';
import type { RenderFlags } from './flags';
import { renderModel, setUp } from './job';
import { hasManyViews, planFiles, type Inputs } from './names';

const MAX_LISTED = 8;

export async function runRender(source: string, flags: RenderFlags): Promise<void> {
  const warnings: string[] = [];
  const warn = (text: string): void => {
    warnings.push(text);
    printWarning(text);
  };
  const setup = await setUp(flags);
  setup.warnings.forEach(warn);

  const many = hasManyViews(flags);
  const naming = { model: modelName(source) + extname(source) };
  const defaultName = (inputs: Inputs): string => {
    for (let stem = '{stem}'; ; stem += '-render') {
      const output = many ? `${stem}-{view}.png` : `${stem}.png`;
      const { views } = planFiles({ ...flags, output }, naming, setup.views.count);
      if (!views.some(([{ path }]) => inputs.has(fileIdentity(path)))) return output;
    }
  };
  // Finished views wait in temporary files, which a plain Ctrl-C would leave behind.
  const signal = many ? stopSignal() : undefined;
  const result = await renderModel(source, setup, { naming, defaultName, warn, signal }).catch((error: unknown) => {
    if (!signal?.aborted) throw error;
  });
  if (!result) {
    process.exitCode = STOPPED;
    return printError('Stopped. No file was written.');
  }

  const { written, views } = result;
  if (flags.json) {
    const cameras = flags.saveCameras === undefined ? {} : { cameras: planFiles(flags, naming, 0).cameras };
    return printJson({ method: setup.method.name, ...(many ? { views } : views[0]), ...cameras, warnings });
  }
  printProgress(
    written.length > MAX_LISTED
      ? `Wrote ${written.length} files, from ${written[0]} to ${written.at(-1)}`
      : `Wrote ${written.join(', ')}`,
  );
}
