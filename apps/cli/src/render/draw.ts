// The work of `zb render`, on whichever thread does it.

import { extname } from 'node:path';
import { checkAdapter } from '../methods';
import { modelExtension, modelName } from '../model';
import { isTaken, keptWarning } from '../output/save';
import { fileIdentity } from '../same-file';
import type { RenderFlags } from './flags';
import { renderModel, setUp, type JobOptions, type JobResult } from './job';
import { cameraPaths, hasManyViews, planFiles, type Inputs, type ViewNames } from './names';

export interface Drawn extends Pick<JobResult, 'written' | 'views'> {
  readonly method: string;
  /** The files of `--save-cameras`. */
  readonly cameras: readonly string[];
}

export async function draw(
  source: string,
  flags: RenderFlags,
  { warn, save }: Pick<JobOptions, 'warn' | 'save'>,
): Promise<Drawn> {
  const setup = await setUp(flags);
  [...setup.warnings, ...(await checkAdapter(flags))].forEach((text) => warn(text));
  const naming = { model: modelName(source) + (modelExtension(source) ?? extname(source)) };

  async function defaultName(inputs: Inputs, views: ViewNames): Promise<string> {
    names: for (let stem = '{stem}'; ; stem += '-render') {
      const output = hasManyViews(flags) ? `${stem}-{view}.png` : `${stem}.png`;
      for (const [{ path }] of planFiles({ ...flags, output }, naming, views).views) {
        if (inputs.has(fileIdentity(path))) continue names;
        if (!(await isTaken(path))) continue;
        warn(keptWarning(path));
        continue names;
      }
      return output;
    }
  }

  const { written, views } = await renderModel(source, setup, { naming, defaultName, warn, save });
  return { written, views, method: setup.method.name, cameras: cameraPaths(flags, naming) };
}
