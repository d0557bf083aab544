import { access, constants, stat } from 'node:fs/promises';
import { cpus } from 'node:os';
import { dirname, resolve } from 'node:path';
import { createReport, type Findings } from '@zb/hsr-compare';
import type { Adapter } from '@zb/webgpu';
import { saveFiles } from '../output/save';
import { fileIdentity } from '../same-file';
import { UsageError } from '../terminal';
import { describeAdapter } from './methods';

/** Finds what would stop the report from being written before the measuring, which can take minutes. */
export async function checkReportPath(path: string, model: string): Promise<void> {
  if (!/\.html?$/i.test(path)) throw new UsageError(`--report ${path}: the name must end in .html.`);
  if (fileIdentity(path) === fileIdentity(model)) {
    throw new UsageError(`--report ${path}: that file is also the model. Choose another name.`);
  }
  const obstacle = await findObstacle(resolve(path), 'file');
  if (obstacle) throw new Error(`--report ${path}: ${obstacle}. Choose another place.`);
}

/** Missing folders are no obstacle, if the nearest one that exists can be written to. */
async function findObstacle(path: string, wanted: 'file' | 'folder'): Promise<string | undefined> {
  const stats = await stat(path).catch(() => undefined);
  if (!stats) return dirname(path) === path ? `${path} does not exist` : findObstacle(dirname(path), 'folder');
  if (stats.isDirectory() !== (wanted === 'folder')) return `${path} is not a ${wanted}`;
  return access(path, constants.W_OK).then(
    () => undefined,
    () => `${path} cannot be written to`,
  );
}

export async function writeReport(
  path: string,
  title: string,
  findings: Findings,
  adapter: Adapter | null,
): Promise<void> {
  const machine = [cpus()[0]?.model.trim(), `Node ${process.versions.node}`].filter(Boolean).join(', ');
  const note = `Measured with ${machine}${adapter ? `; ${describeAdapter(adapter)}` : ''}`;
  const page = await createReport(findings, { title, machine: note });
  await saveFiles([{ path, bytes: new TextEncoder().encode(page) }]);
}
