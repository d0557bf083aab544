export type ZbErrorCode =
  /** A scene or mesh whose arrays do not fit together. */
  | 'invalid-scene'
  /** A scene with no triangle to draw. */
  | 'empty-scene'
  /** A camera, size or other option that cannot be used. */
  | 'invalid-option'
  /** A mask that does not fit its picture. */
  | 'invalid-mask'
  /** Input past a documented limit. */
  | 'limit-exceeded'
  /** A method that ran past the `Budget` that it was given. */
  | 'over-time-budget'
  | 'over-memory-budget'
  /** A file of a format that zb does not read or write. */
  | 'unknown-format'
  /** A file that breaks the rules of its format. */
  | 'malformed-file'
  /** A file that ends before its contents do. */
  | 'truncated-file'
  /** A file that cannot be opened or written. */
  | 'file-access'
  /** A value that the chosen output format cannot hold. */
  | 'out-of-range'
  /** An object used after `dispose()`. */
  | 'disposed'
  /** WebAssembly memory that cannot be had. */
  | 'out-of-memory'
  /** A worker thread that stopped, or could not start. */
  | 'worker-failed'
  /** No WebGPU to be had: no package, no browser support, or no adapter. */
  | 'no-gpu'
  /** A WebGPU device that was lost, or that failed in its work. */
  | 'gpu-lost'
  /** Arguments for which a function of `@zb/math` has no answer. */
  | 'singular-matrix'
  | 'zero-vector'
  | 'invalid-projection';

/** Branch on `code`, which is stable; the message is for people. */
export class ZbError extends Error {
  override readonly name: string = 'ZbError';

  constructor(
    readonly code: ZbErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export class MathError extends ZbError {
  override readonly name = 'MathError';
}
