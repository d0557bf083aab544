import { JobRunner } from '../jobs/runner';
import { notify } from '../shell/notices';
import { openedEnvironment, openedModel } from './model';
import type { GivenFile, Opened } from './read';
import ReadWorker from './read.worker?worker';

export function refuse(reason: string): void {
  notify('model', { tone: 'error', title: 'The model could not be opened', lines: [reason] });
}

const reader = new JobRunner<{ files: readonly GivenFile[] }, Opened>(ReadWorker, ({ result, error, status }) => {
  if (status === 'working') return;
  reader.stop();
  if (!result) return refuse(error ?? '');
  const { model, environment, warnings: lines } = result;
  notify('model', lines.length ? { tone: 'note', title: `${model?.name} is open, with warnings`, lines } : undefined);
  if (model) openedModel.value = model;
  if (environment) openedEnvironment.value = environment;
});

export function openFiles(files: readonly GivenFile[]): void {
  if (!files.length) return;
  reader.stop();
  notify('model', { tone: 'note', title: 'Reading the model…', cancel: () => reader.stop() });
  reader.run({ files });
}
