// A link is `#/PAGE?v=1&NAME=VALUE&…`. A setting at its default is left out, so changing a default, like renaming a
// setting, needs a new version and a way to read the old one.

import type { Fields, Settings } from './fields';

const VERSION = '1';

export function splitLink(hash: string): { path: string; query: string } {
  const [path, ...query] = hash.replace(/^#\/?/, '').split('?');
  return { path: path.replace(/\/$/, '').toLowerCase(), query: query.join('?') };
}

const joinLink = (path: string, query: URLSearchParams): string =>
  `#/${path}?${query.toString().replaceAll('%2C', ',')}`;

export function settingsIn(query: string): Map<string, string> {
  return new Map([...new URLSearchParams(query)].map(([name, text]) => [name.toLowerCase(), text.trim()]));
}

export function quoted(text: string): string {
  return `“${text.length > 40 ? `${text.slice(0, 40)}…` : text}”`;
}

/** Whatever cannot be used keeps its default, and is named in `problems`. */
export function readSettings<Of extends Fields>(
  fields: Of,
  query: string,
): { settings: Settings<Of>; problems: string[] } {
  const settings = Object.fromEntries(Object.entries(fields).map(([name, { fallback }]) => [name, fallback]));
  const problems = [];
  const given = settingsIn(query);
  const version = given.get('v') ?? VERSION;
  given.delete('v');
  if (version !== VERSION) {
    problems.push(`It is of version ${quoted(version)}, and this playground reads version ${VERSION}.`);
    given.clear();
  }
  for (const [name, text] of given) {
    const field = Object.hasOwn(fields, name) ? fields[name] : undefined;
    const value = field?.parse(text);
    if (!field) problems.push(`This page has no setting ${quoted(name)}.`);
    else if (value === undefined) problems.push(`${name} must be ${field.expected}, not ${quoted(text)}.`);
    else settings[name] = value;
  }
  return { settings: settings as Settings<Of>, problems };
}

/** A setting that is null or undefined is taken out. */
export function changeLink(link: string, changes: Readonly<Record<string, unknown>>): string {
  const { path, query } = splitLink(link);
  const given = new Map([['v', VERSION], ...settingsIn(query)]);
  for (const [name, value] of Object.entries(changes)) {
    if (value == null) given.delete(name);
    else given.set(name, `${value}`);
  }
  return joinLink(path, new URLSearchParams([...given]));
}

export function writeLink<Of extends Fields>(path: string, fields: Of, settings: Settings<Of>): string {
  const query = new URLSearchParams({ v: VERSION });
  for (const [name, value] of Object.entries(settings))
    if (value !== fields[name].fallback) query.set(name, `${value}`);
  return joinLink(path, query);
}
