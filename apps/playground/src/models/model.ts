// The user's own model belongs to the app: every page that can shows it, standing the same way and from the same place.

import { signal } from '@preact/signals';
import type { EnvironmentMap, Scene } from '@zb/geometry';
import type { Lens, Up } from '../stage/shot';

/** Stands in a link for the user's own model. */
export const OWN_MODEL = 'file';

export interface OpenedModel {
  readonly name: string;
  /** The same whenever the same file is opened. */
  readonly id: string;
  readonly scene: Scene;
}

export interface OpenedEnvironment {
  readonly name: string;
  readonly map: EnvironmentMap;
}

/** Under the names of their settings. */
export interface Placement {
  readonly up: Up;
  readonly projection: Lens;
  readonly camera: readonly number[] | null;
}

export const UNPLACED: Placement = { up: 'auto', projection: 'perspective', camera: null };

export const openedModel = signal<OpenedModel | undefined>(undefined);
export const placement = signal(UNPLACED);
export const openedEnvironment = signal<OpenedEnvironment | undefined>(undefined);
