import type { VNode } from 'preact';
import { choice, flag, number, type Settings } from '../../link/fields';
import type { Update } from '../../link/use-settings';
import { stageFields, type Stage } from '../../stage/use-stage';
import { keysOf } from '../../ui/controls';
import { PASSES } from './passes';

export const TOPICS = { passes: 'All the passes', shadow: 'A shadow map' };
export const MAP_SIZES = Object.fromEntries([64, 128, 256, 512, 1024, 2048].map((side) => [side, `${side} × ${side}`]));
export const AZIMUTH = { min: -180, max: 180 };
export const ELEVATION = { min: 5, max: 90 };
export const BIAS = { min: 0, max: 30 };

export const FIELDS = {
  topic: choice(keysOf(TOPICS), 'passes'),
  ...stageFields('demo'),
  pass: choice(keysOf(PASSES), 'shading'),
  azimuth: number(AZIMUTH.min, AZIMUTH.max, -45),
  elevation: number(ELEVATION.min, ELEVATION.max, 40),
  size: choice(Object.keys(MAP_SIZES), '256'),
  bias: number(BIAS.min, BIAS.max, 2.5),
  filter: flag(false),
};

export interface TopicProps {
  readonly settings: Settings<typeof FIELDS>;
  readonly update: Update<Settings<typeof FIELDS>>;
  readonly stage: Stage;
}

/** What a topic puts on the page. Only the chosen one does any work. */
export interface Topic {
  readonly title: string;
  readonly hint: string;
  readonly figure: VNode;
  readonly controls?: VNode;
  readonly panel: VNode;
}
