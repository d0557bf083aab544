import { entryKey } from '../zip';

/** Names in a package are URIs from its root, in any letter case. */
export function partKey(name: string): string {
  try {
    return entryKey(decodeURIComponent(name));
  } catch {
    return entryKey(name);
  }
}
