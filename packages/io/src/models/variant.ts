import { ZbError } from '@zb/geometry';
import { quote } from '../quote';
import type { Source } from './source';

/** Gives the place of `wanted` among a model's variants. Letter case counts only where it tells two apart. */
export function checkVariant(source: Source, wanted: string, names: readonly string[]): number {
  if (typeof wanted !== 'string') throw new ZbError('invalid-option', 'variant must be a name.');
  const index = names.includes(wanted)
    ? names.indexOf(wanted)
    : names.findIndex((name) => name.toLowerCase() === wanted.toLowerCase());
  if (index >= 0) return index;
  const known = names.length > 0 ? `Use one of: ${names.map((name) => quote(name)).join(', ')}` : 'The model has none';
  throw new ZbError('invalid-option', `${source.label}: there is no variant ${quote(wanted)}. ${known}.`);
}
