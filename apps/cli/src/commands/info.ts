import { summarizeScene } from '@zb/geometry';
import type { Command } from 'commander';
import { addModel, loadModel, type ModelFlags } from '../model';
import { printJson, printWarning } from '../terminal';

export function define(command: Command): void {
  addModel(command)
    .option('--json', 'accepted as in the other commands; the output is JSON anyway')
    .action(async (source: string, flags: ModelFlags) => {
      const { scene, warnings } = await loadModel(source, flags);
      warnings.forEach(printWarning);
      const cameras = scene.cameras?.length ? { cameras: scene.cameras.map(({ name }) => name) } : {};
      printJson({
        ...summarizeScene(scene),
        up: scene.up ?? [0, 1, 0],
        metresPerUnit: scene.metresPerUnit ?? null,
        animations: (scene.animations ?? []).map(({ name, seconds }) => ({ name, seconds })),
        ...cameras,
        ...(scene.variants && { variants: scene.variants }),
        warnings,
      });
    });
}
