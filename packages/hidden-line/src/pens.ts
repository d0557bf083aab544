import type { Scene } from '@zb/geometry';
import { linearToSrgb } from '@zb/math';
import type { Path, Pen } from './paths/path';

export const LAYER_RULES = ['part', 'color'] as const;
export type LayerRule = (typeof LAYER_RULES)[number];

/** For parts, in turn. They are dark enough to read on paper. */
const PART_COLORS = ['#000000', '#c1272d', '#0057b8', '#00843d', '#e07000', '#7b2d8e', '#008c95', '#7a4a1e'];

/** A paler line would not show on paper. */
const MAX_LUMINANCE = 0.25;

/** Sorts a scene's instances into groups, whose lines may be joined to each other: those of one object and one pen. */
export class Pens {
  /** For each instance. */
  readonly groups: number[];
  /** Undefined if there is only the one. */
  readonly pens?: Pen[];
  private readonly labels: Pick<Path, 'object' | 'pen'>[] = [];

  constructor({ objects, instances }: Scene, rule?: LayerRule) {
    const pens = new Map<string, Pen & { index: number }>();
    const groups = new Map<string, number>();
    this.groups = instances.map(({ object, material }) => {
      if (!rule) return object;
      const { color: own = [0, 0, 0] } = material ?? {};
      const name = rule === 'part' ? objects[object - 1].name : hexOf(own);
      const color = rule === 'part' ? PART_COLORS[pens.size % PART_COLORS.length] : hexOf(darkened(own));
      const pen = pens.get(name) ?? { name, color, index: pens.size };
      pens.set(name, pen);
      const key = `${object} ${pen.index}`;
      const group = groups.get(key) ?? this.labels.push({ object, pen: pen.index }) - 1;
      groups.set(key, group);
      return group;
    });
    if (rule) this.pens = Array.from(pens.values(), ({ name, color }) => ({ name, color }));
  }

  /** Parts paths whose `object` is a group by their pen, and gives each its true object. */
  byPen(paths: readonly Path[]): (readonly Path[])[] {
    if (!this.pens) return [paths];
    const lists = this.pens.map((): Path[] => []);
    for (const { points, object } of paths)
      lists[this.labels[object].pen ?? 0].push({ points, ...this.labels[object] });
    return lists;
  }
}

function darkened([red, green, blue]: readonly number[]): number[] {
  const factor = Math.min(1, MAX_LUMINANCE / (0.2126 * red + 0.7152 * green + 0.0722 * blue));
  return [red * factor, green * factor, blue * factor];
}

function hexOf(linear: readonly number[]): string {
  const bytes = linear.map((value) => Math.round(255 * linearToSrgb(Math.min(1, value))));
  return `#${bytes.map((byte) => byte.toString(16).padStart(2, '0')).join('')}`;
}
