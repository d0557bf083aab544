// What slicers keep beside the model: PrusaSlicer (its 3mf.cpp), and Bambu Studio and OrcaSlicer (their bbs_3mf.cpp).

import { eachInSteps, runSteps } from '@zb/geometry/internal';
import { decodeText } from '../../text';
import { isLocalFault, type Source } from '../source';
import type { ZipArchive } from '../zip';
import { parseColor, plainProperty, type Property } from './properties';
import { XmlReader, type Attributes } from './xml';

const OBJECT_FILES = ['Metadata/model_settings.config', 'Metadata/Slic3r_PE_model.config'];
const BAMBU_SETTINGS = 'Metadata/project_settings.config';
const PRUSA_SETTINGS = 'Metadata/Slic3r_PE.config';
/** Real ones take some tens of kilobytes. */
const MAX_SETTINGS_BYTES = 2 ** 24;

/** Modifiers, negative volumes, and support blockers and enforcers, by each slicer's words. */
const NOT_PRINTED = /^(1|negative|modifier|parametermodifier|support)/i;

/** An element of the list of objects: its attributes and its `metadata` together, and the elements within it. */
export interface Entry {
  readonly tag: string;
  readonly values: Map<string, string | undefined>;
  readonly children: Entry[];
}

export interface Project {
  /** By their ids in the root model. Their children are `volume`s of triangles, or `part`s, which are components. */
  readonly objects: ReadonlyMap<number, Entry>;
  /** Their children are the instances that stand on them. */
  readonly plates: readonly Entry[];
  readonly filaments: readonly (Property | undefined)[];
  /** PrusaSlicer's, as x and y of each corner of its outline. */
  readonly bed: readonly number[][];
}

/** Empty for a package that no slicer wrote. A file of settings that cannot be read costs a warning. */
export async function readProject(source: Source, archive: ZipArchive): Promise<Project> {
  const orWarn = async <Result>(
    name: string | undefined,
    read: (name: string) => Promise<Result>,
  ): Promise<Result | undefined> => {
    try {
      return name && archive.has(name) ? await read(name) : undefined;
    } catch (error) {
      if (!(isLocalFault(error) || error instanceof SyntaxError)) throw error;
      source.warn(() => `"${name}"`, "the slicer's settings are damaged, and are left out");
      return undefined;
    }
  };
  const textOf = async (name: string): Promise<string> =>
    (archive.sizeOf(name) ?? 0) > MAX_SETTINGS_BYTES
      ? source.fail('malformed-file', name, 'it is too long')
      : decodeText(await archive.read(name));

  const objectFile = OBJECT_FILES.find((name) => archive.has(name));
  const entries = (await orWarn(objectFile, (name) => readEntries(source, archive, name))) ?? [];
  const json: unknown = await orWarn(BAMBU_SETTINGS, async (name) => JSON.parse(await textOf(name))?.filament_colour);
  const ini = (await orWarn(PRUSA_SETTINGS, textOf)) ?? '';
  const list = (key: string, separator: string): string[] =>
    new RegExp(`^; ${key} = (.*)`, 'm').exec(ini)?.[1].replaceAll('"', '').split(separator) ?? [];
  // An extruder's own colour, if it has one, stands for that of its filament.
  const extruders = list('extruder_colour', ';');
  const colors = Array.isArray(json)
    ? json
    : list('filament_colour', ';').map((color, i) => extruders[i]?.trim() || color);
  const objects = new Map<number, Entry>();
  await runSteps(
    eachInSteps(entries, (entry) => entry.tag === 'object' && objects.set(Number(entry.values.get('id')), entry)),
    source.signal,
  );
  return {
    objects,
    plates: entries.filter(({ tag }) => tag === 'plate'),
    filaments: colors.map((text) => parseColor(String(text))).map((layer) => layer && plainProperty(layer)),
    bed: list('bed_shape', ',').map((corner) => corner.split('x').map(Number)),
  };
}

async function readEntries(source: Source, archive: ZipArchive, name: string): Promise<Entry[]> {
  const xml = new XmlReader(source, name);
  const root: Entry = { tag: 'config', values: new Map(), children: [] };
  const path = [root];
  let count = 0;
  const isEntry = (tag: string): boolean => ['object', 'volume', 'part', 'plate', 'model_instance'].includes(tag);
  const open = (tag: string, attributes: Attributes): void => {
    const parent = path[path.length - 1];
    if (tag === 'metadata') parent.values.set(attributes.key ?? '', attributes.value);
    if (!isEntry(tag)) return;
    xml.limit('instances', ++count);
    const entry = { tag, values: new Map(Object.entries(attributes)), children: [] };
    parent.children.push(entry);
    path.push(entry);
  };
  await xml.read(archive, open, (tag) => isEntry(tag) && path.pop());
  return root.children;
}

export function isPrinted({ values }: Entry): boolean {
  return !NOT_PRINTED.test(values.get('subtype') ?? values.get('volume_type') ?? values.get('modifier') ?? '');
}

/** From 1, or nothing where an entry takes its parent's. */
export function filamentOf(entry: Entry | undefined): number | undefined {
  return Number(entry?.values.get('extruder')) || undefined;
}
