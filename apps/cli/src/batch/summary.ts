import { printJson, printProgress } from '../terminal';
import type { Survey } from './inputs';
import type { FailedRecord } from './task';

const MAX_LISTED = 10;

export interface Summary extends Pick<Survey, 'skipped'> {
  readonly models: number;
  readonly done: number;
  readonly upToDate: number;
  readonly left: number;
  readonly failures: readonly FailedRecord[];
  /** The path of their file. */
  readonly records: string;
}

export function printSummary(summary: Summary, seconds: number, json?: boolean): void {
  const { models, done, upToDate, left, failures, skipped, records } = summary;
  const failed = failures.length;
  const counts = [
    `${done} done, ${upToDate} up to date, ${failed} failed`,
    ...(skipped.length ? [`${skipped.length} skipped`] : []),
    ...(left ? [`${left} left`] : []),
  ];
  printProgress(
    `${models} ${models === 1 ? 'model' : 'models'} in ${duration(seconds)}: ${counts.join(', ')}. Records: ${records}`,
  );
  printNames(
    'Failed',
    failures.map(({ model }) => model),
  );
  printNames(
    'Skipped',
    skipped.map(({ path }) => path),
  );
  if (left) printProgress('Stopped. Run the same command to do the rest.');
  if (!json) return;
  const errors = failures.map(({ model, error }) => ({ model, ...error }));
  printJson({ models, done, upToDate, failed, left, failures: errors, skipped, records });
}

function printNames(label: string, names: readonly string[]): void {
  const rest = names.length > MAX_LISTED ? ` and ${names.length - MAX_LISTED} more` : '';
  if (names.length) printProgress(`${label}: ${names.slice(0, MAX_LISTED).join(', ')}${rest}`);
}

function duration(seconds: number): string {
  if (seconds < 100) return `${seconds.toFixed(seconds < 10 ? 1 : 0)} s`;
  return seconds < 6000 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}
