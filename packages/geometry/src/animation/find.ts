import { ZbError } from '../error';
import type { Scene } from '../scene/scene';
import type { Animation, Track } from './rig';

/** An animation's name, or its number from 1. */
export type AnimationChoice = string | number;

const WIDTHS: Partial<Record<Track['path'], number>> = { translation: 3, rotation: 4, scale: 3 };

/** Default: the first. Letter case counts only where it tells two apart. */
export function findAnimation({ animations = [], rig }: Scene, wanted: AnimationChoice = 1): Animation {
  if (!rig || animations.length === 0) throw new ZbError('invalid-option', 'The model has no animation.');
  const text = typeof wanted === 'string' ? wanted : undefined;
  const found =
    animations.find(({ name }) => name === text) ??
    animations.find(({ name }) => name.toLowerCase() === text?.toLowerCase()) ??
    animations[Number(wanted) - 1];
  if (!found) {
    const choices = animations.map(({ name }, i) => `${i + 1} (${JSON.stringify(name)})`).join(', ');
    throw new ZbError('invalid-option', `There is no animation ${JSON.stringify(wanted)}. Use one of: ${choices}.`);
  }
  found.tracks.forEach(({ node, path, times, values, interpolation }, i) => {
    const width = values.length / times.length / (interpolation === 'cubic' ? 3 : 1);
    if (rig.nodes[node] && Number.isInteger(width) && (path === 'weights' || width === WIDTHS[path])) return;
    const problem = `track ${i} must name a node of the rig, and have a value for each time`;
    throw new ZbError('invalid-scene', `Animation ${JSON.stringify(found.name)}: ${problem}.`);
  });
  return found;
}
