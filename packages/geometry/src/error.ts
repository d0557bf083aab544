import { ZbError, type ZbErrorCode } from '@zb/math';

export { ZbError, type ZbErrorCode };

/** Throws unless `value` is one of `choices`, for callers that the type checker does not reach. */
export function checkChoice(what: string, value: string, choices: readonly string[]): void {
  if (!choices.includes(value)) {
    throw new ZbError('invalid-option', `Unknown ${what} ${JSON.stringify(value)}. Use one of: ${choices.join(', ')}.`);
  }
}

/** Throws unless `value` is an object, for the same callers. */
export function checkObject(what: string, value: unknown): void {
  if (typeof value === 'object' && value !== null) return;
  throw new ZbError('invalid-option', `${what} must be an object, not ${value === null ? 'null' : typeof value}.`);
}
