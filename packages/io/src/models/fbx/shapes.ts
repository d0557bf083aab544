// Blend shapes. A channel passes through its shapes in turn, each whole at its own percentage.

import { eachInSteps, type Steps } from '@zb/geometry/internal';
import { getPropertyEntries } from '@zb/vendor/fbx';
import type { BlendShape } from '../graph/deformer';
import { addTo } from '../graph/multimap';
import type { FbxObject } from './connections';
import type { FbxFile } from './file';
import { kindOf, nameOf, numbersIn } from './records';

export interface ShapeChannel {
  readonly id: number;
  /** As it was saved. */
  readonly percent: number;
  readonly shapes: readonly BlendShape[];
  /** 0, and then the percentage of each shape. */
  readonly stops: readonly number[];
}

export class ShapeChannels {
  private readonly byGeometry = new Map<number, ShapeChannel[]>();
  private readonly byName = new Map<string, number>();

  constructor(private readonly file: FbxFile) {}

  *find(): Steps<this> {
    const { file } = this;
    for (const { id, node } of file.all('Deformer')) {
      const geometry = kindOf(node) === 'BlendShape' ? file.parents(id).at(-1)?.parentId : undefined;
      if (geometry === undefined) continue;
      yield* eachInSteps(file.connected(id, 'Deformer'), (channel) => this.add(geometry, channel));
      yield;
    }
    return this;
  }

  of(geometry: number): readonly ShapeChannel[] {
    return this.byGeometry.get(geometry) ?? [];
  }

  /** Until version 7.2, a curve drives the property of a geometry that has a channel's name. */
  named(geometry: number | undefined, name: string | undefined): number | undefined {
    return this.byName.get(`${geometry} ${name}`);
  }

  private add(geometry: number, { id, node }: FbxObject): void {
    if (kindOf(node) !== 'BlendShapeChannel') return;
    if (this.named(geometry, nameOf(node)) === undefined) this.byName.set(`${geometry} ${nameOf(node)}`, id);
    const shapes = this.file.connected(id, 'Geometry').flatMap(({ node }) => {
      const [points, offsets] = [numbersIn(node, 'Indexes'), numbersIn(node, 'Vertices')];
      return kindOf(node) === 'Shape' && points && offsets ? { points, offsets } : [];
    });
    if (shapes.length === 0) return;
    const stated = numbersIn(node, 'FullWeights');
    const stops = stated?.length === shapes.length ? Array.from(stated) : [100];
    const order = stops.map((_, i) => i).sort((a, b) => stops[a] - stops[b]);
    const saved = getPropertyEntries(node).findLast(({ name }) => name === 'DeformPercent')?.values[0];
    addTo(this.byGeometry, geometry, {
      id,
      percent: (typeof saved === 'number' && saved) || numbersIn(node, 'DeformPercent')?.[0] || 0,
      shapes: order.map((i) => shapes[i]),
      stops: [0, ...order.map((i) => stops[i])],
    });
  }
}

export function shapeWeights({ shapes, stops }: ShapeChannel, percent: number): number[] {
  let next = 1;
  while (next < shapes.length && stops[next] < percent) next++;
  const share = (percent - stops[next - 1]) / (stops[next] - stops[next - 1] || 100);
  return shapes.map((_, i) => (i + 1 === next ? share : i + 2 === next ? 1 - share : 0));
}
