import type { Image } from '@zb/shading';

export type PassName =
  | 'prepare'
  | 'environment'
  | 'shadows'
  | 'sky'
  | 'bounce'
  | 'samples'
  | 'probes'
  | 'backdrop'
  | 'shading'
  | 'visibility'
  | 'maps';

export interface PassReport {
  readonly name: PassName;
  readonly milliseconds: number;
  /** What the pass made, if that can be shown. It is drawn when it is read, which must be before the callback returns. */
  readonly image?: Image;
}

export type RunPass = <Result>(
  name: PassName,
  work: () => Promise<Result>,
  preview?: (result: Result) => Image | undefined,
) => Promise<Result>;

export function passRunner(onPass: ((report: PassReport) => void) | undefined): RunPass {
  return async (name, work, preview) => {
    const start = performance.now();
    const result = await work();
    const milliseconds = performance.now() - start;
    onPass?.({
      name,
      milliseconds,
      get image() {
        return preview?.(result);
      },
    });
    return result;
  };
}
