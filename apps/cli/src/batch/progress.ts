import type { MultiBar, SingleBar } from 'cli-progress';
import { errorLine, printProgress } from '../terminal';
import type { ModelRecord } from './task';

/** A bar on a terminal, and a line for each model elsewhere. Failures and warnings get lines in both. */
export class Progress {
  private readonly bar?: SingleBar;
  private ended = 0;
  private failed = 0;

  static async start(total: number): Promise<Progress> {
    if (!total || !process.stderr.isTTY || process.env.TERM === 'dumb') return new Progress(total);
    const { MultiBar, Presets } = await import('cli-progress');
    const format = '{bar}  {value}/{total}{failures}  ETA {eta_formatted}';
    // `linewrap` cuts the line to fit, and leaves alone the terminal's modes, which a kill could not restore.
    const options = {
      format,
      barsize: 24,
      etaBuffer: 200,
      linewrap: true,
      clearOnComplete: true,
      gracefulExit: false,
      forceRedraw: true,
    };
    // Only a MultiBar can print lines above itself.
    return new Progress(total, new MultiBar(options, Presets.shades_classic));
  }

  private constructor(
    private readonly total: number,
    private readonly display?: MultiBar,
  ) {
    this.bar = display?.create(total, 0, { failures: '' });
  }

  add(record: ModelRecord): void {
    this.ended++;
    if (record.status === 'failed') this.failed++;
    if (this.bar) this.bar.update(this.ended, { failures: this.failed ? `  ${this.failed} failed` : '' });
    else printProgress(`[${this.ended}/${this.total}] ${record.status} ${record.model}`);
    if (record.status === 'done') record.warnings.forEach((text) => this.warn(`${record.model}: ${text}`));
    else this.tell(`${record.model}: ${record.error.message}`);
  }

  warn(text: string): void {
    this.tell(`warning: ${text}`);
  }

  close(): void {
    this.display?.update();
    this.display?.stop();
  }

  private tell(message: string): void {
    if (this.display) this.display.log(`${errorLine(message)}\n`);
    else console.error(errorLine(message));
  }
}
