import type { VNode } from 'preact';
import { choice, flag, number, type Settings } from '../../link/fields';
import type { Update } from '../../link/use-settings';
import { AXES } from '../../stage/cut';
import { stageFields, type Stage } from '../../stage/use-stage';
import { keysOf } from '../../ui/controls';
import { playerFields } from '../../ui/player';
import type { Format } from './files';
import type { Plot } from './plot';
import { SURFACES } from './surfaces';

export const METHODS = { edges: 'Edges of a model', horizon: 'Floating horizon' };
export const CURVES = { '11': '11', '21': '21', '41': '41', '81': '81' };
export const PAPERS = { none: 'None, in pixels', a4: 'A4', a3: 'A3', letter: 'Letter' };
export const SECTIONS = { none: 'None', ...AXES };
export const SHEETS = { none: 'One view', third: 'Sheet, third angle', first: 'Sheet, first angle' };

export const FIELDS = {
  method: choice(keysOf(METHODS), 'edges'),
  hidden: flag(false),
  paper: choice(keysOf(PAPERS), 'a4'),
  ...stageFields('demo'),
  crease: number(0, 180, 30),
  surface: choice(keysOf(SURFACES), 'ripple'),
  curves: choice(keysOf(CURVES), '41'),
  ...playerFields('250'),
  sheet: choice(keysOf(SHEETS), 'none'),
  section: choice(keysOf(SECTIONS), 'none'),
  cut: number(0, 1, 0.5),
  flip: flag(false),
  hatch: flag(false),
  dashes: flag(false),
};

export interface MethodProps {
  readonly settings: Settings<typeof FIELDS>;
  readonly update: Update<Settings<typeof FIELDS>>;
  readonly stage: Stage;
}

/** What a way of drawing puts on the page. Only the chosen one does any work. */
export interface MethodParts {
  readonly title: string;
  readonly hint: string;
  readonly figure: VNode;
  readonly controls: VNode;
  readonly panels?: VNode;
  readonly plot: Plot | undefined;
  save(format: Format): void;
}
