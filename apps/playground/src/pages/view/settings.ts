import { choice, flag, number, numbers } from '../../link/fields';
import { OWN_MODEL } from '../../models/model';
import { stageFields } from '../../stage/use-stage';
import { keysOf } from '../../ui/controls';
import { FORMAT_LABELS, METHOD_LABELS } from '../../ui/words';

export const OUTPUTS = {
  color: 'Colour',
  depth: 'Depth',
  normals: 'Normals',
  ids: 'Ids',
  stencil: 'Stencil',
  overdraw: 'Overdraw',
};
export const SIZES = {
  fit: 'Fit the window',
  '320x180': '320 × 180',
  '1280x720': '1280 × 720',
  '1920x1080': '1920 × 1080',
};
export const CULLING = { auto: 'As the model says', none: 'None', back: 'Back faces', front: 'Front faces' };
export const EXPOSURE = { min: -4, max: 4 };

export const FIELDS = {
  ...stageFields('demo'),
  output: choice(keysOf(OUTPUTS), 'color'),
  method: choice(keysOf(METHOD_LABELS), 'zbuffer'),
  format: choice(keysOf(FORMAT_LABELS), 'float32-reversed'),
  cull: choice(keysOf(CULLING), 'auto'),
  size: choice(keysOf(SIZES), 'fit'),
  edges: flag(false),
  spot: numbers(2, 'two numbers'),
  environment: choice(['studio', 'none', OWN_MODEL], 'studio'),
  rotation: number(0, 360, 0),
  exposure: number(EXPOSURE.min, EXPOSURE.max, 0),
  shadows: flag(true),
  ground: flag(false),
  /** From 1. At 0, none plays. */
  animation: number(0, 1e6, 0),
  time: number(0, 1e6, 0),
};
