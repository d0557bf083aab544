import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { useJob, type Job } from './use-job';

/** Asks a job for a file of what the rest of its input says. */
export interface Saving<Format> {
  readonly saving: { readonly format: Format } | undefined;
}

export interface Saved {
  readonly file?: File;
}

function download(file: File): void {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement('a'), { href, download: file.name }).click();
  URL.revokeObjectURL(href);
}

/** Like `useJob`. The worker makes each file, so that it is of the settings, whatever is on the screen meanwhile. */
export function useSavingJob<Input extends Saving<unknown>, Result extends Saved>(
  JobWorker: new () => Worker,
  input: Omit<Input, 'saving'> | undefined,
): Job<Result> & { save(format: NonNullable<Input['saving']>['format']): void } {
  const [saving, setSaving] = useState<Saving<unknown>['saving']>();
  const isWanted = useRef(false);
  const job = useJob<object, Result>(JobWorker, input && { ...input, saving });
  // A result that was withdrawn brings its old file back with it.
  const latest = useRef<File>(undefined);
  const file = (latest.current = job.result?.file ?? latest.current);

  useLayoutEffect(() => {
    if (job.status === 'cancelled' || job.status === 'failed') isWanted.current = false;
  }, [job.status]);
  useLayoutEffect(() => {
    if (!file) return;
    if (isWanted.current) download(file);
    isWanted.current = false;
    setSaving(undefined);
  }, [file]);

  return {
    ...job,
    save(format) {
      isWanted.current = true;
      setSaving({ format });
    },
  };
}
