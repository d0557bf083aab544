// Finds the curves of each clip, and what they drive. Babylon would search all connections for each of them.

import { inPieces, type Steps } from '@zb/geometry/internal';
import {
  cleanFBXName,
  FBX_TIME_UNIT,
  getPropertyEntries,
  type FBXAnimationLayerData,
  type FBXCurveData,
  type FBXCurveNodeData,
  type FBXNode,
} from '@zb/vendor/fbx';
import type { Span } from '../graph/clip';
import { addTo } from '../graph/multimap';
import type { FbxObject } from './connections';
import { curveOf, takeCurveOf } from './curves';
import type { FbxFile } from './file';
import { child, kindOf, nameOf, numberAt, textAt } from './records';
import type { ShapeChannels } from './shapes';

type Layer = Pick<FBXAnimationLayerData, 'weight' | 'blend' | 'weightCurve'>;

const TRANSFORMS = ['T', 'R', 'S'];
const AXES = ['d|X', 'd|Y', 'd|Z'];
/** `BlendMode`. The other overrides the layers below, whatever its weight. */
const ADDITIVE = 0;
const PASSTHROUGH = 2;

export class Clip {
  readonly layers: Layer[] = [];
  /** By the model or the channel of blend shapes that they drive. */
  readonly drivers = new Map<number, FBXCurveNodeData[]>();
  /** Whether it sets anything, drawn or not. */
  isUsed = false;
  private first = Infinity;
  private last = -Infinity;

  constructor(
    readonly name: string,
    /** In the file's ticks. */
    private readonly stated: Partial<Span>,
  ) {}

  get span(): Span {
    const [start, end] = [this.stated.start ?? NaN, this.stated.end ?? NaN].map((ticks) => ticks / FBX_TIME_UNIT);
    if (end > start) return { start, end };
    return Number.isFinite(this.last - this.first) ? { start: this.first, end: this.last } : { start: 0, end: 0 };
  }

  /** To the last layer. Curves that drive nothing that is drawn still count towards its span. */
  *add(
    type: string,
    target: number | undefined,
    curves: FBXCurveData[],
    defaultValues?: FBXCurveNodeData['defaultValues'],
  ): Steps {
    if (curves.length === 0 && !defaultValues) return;
    this.isUsed = true;
    const layerIndex = this.layers.length - 1;
    if (target !== undefined)
      addTo(this.drivers, target, { type, targetModelId: target, curves, layerIndex, defaultValues });
    for (const { keys } of curves) {
      yield* inPieces(keys.length, (start, end) => {
        for (let i = start; i < end; i++) {
          if (keys[i].time < this.first) this.first = keys[i].time;
          if (keys[i].time > this.last) this.last = keys[i].time;
        }
      });
    }
  }
}

/** Of an `AnimationStack`. */
export function* stackClip(file: FbxFile, channels: ShapeChannels, stack: FbxObject): Steps<Clip> {
  const bounds = getPropertyEntries(stack.node);
  const stated = (pattern: RegExp): number | undefined =>
    bounds.findLast(({ name, values }) => pattern.test(name) && typeof values[0] === 'number')?.values[0] as number;
  const clip = new Clip(nameOf(stack.node), {
    start: stated(/^(Local|Reference)Start$/) ?? 0,
    end: stated(/^(Local|Reference)Stop$/),
  });
  for (const { id: layerId, node: layerNode } of file.connected(stack.id, 'AnimationLayer')) {
    const layer = layerOf(numbersOf(layerNode));
    clip.layers.push(layer);
    yield;
    for (const { id, node } of file.connected(layerId, 'AnimationCurveNode')) {
      const [type, curves, defaults] = [nameOf(node), yield* curvesBelow(file, id), numbersOf(node)];
      const owner = file.parents(id).find((parent) => parent.type === 'OP');
      if (owner?.parentId === layerId && owner.propertyName === 'Weight') layer.weightCurve = curves[0];
      else if (TRANSFORMS.includes(type)) {
        // With no curves, its values still blend with those of other layers.
        const [x = 0, y = 0, z = 0] = AXES.map((axis) => defaults.get(axis));
        const model = parentOf(file, id, 'OP', ({ name }) => name === 'Model');
        yield* clip.add(type, model, curves, AXES.some((axis) => defaults.has(axis)) ? [x, y, z] : undefined);
      } else yield* clip.add('DeformPercent', shapeChannelOf(file, channels, id, type), curves);
      yield;
    }
  }
  return clip;
}

/** Of a `Take`, as clips are before version 7. */
export function* takeClip(file: FbxFile, channels: ShapeChannels, take: FBXNode): Steps<Clip> {
  const span = [child(take, 'LocalTime'), child(take, 'ReferenceTime')].find((each) => numberAt(each, 1) !== undefined);
  const clip = new Clip(cleanFBXName(textAt(take, 0) ?? 'Take'), { start: numberAt(span, 0), end: numberAt(span, 1) });
  clip.layers.push(layerOf(new Map()));
  for (const model of take.children) {
    const id = model.name === 'Model' ? file.connections.named(textAt(model, 0) ?? '') : undefined;
    yield;
    if (id === undefined) continue;
    for (const [name, channel] of channelsIn(model)) {
      if (name === 'Transform') {
        for (const [type, part] of channelsIn(channel))
          if (TRANSFORMS.includes(type)) yield* clip.add(type, id, yield* curvesIn(file, part));
      } else {
        const target = channels.named(file.connected(id, 'Geometry')[0]?.id, name.replace(/ \(Shape\)$/, ''));
        yield* clip.add('DeformPercent', target, yield* curvesIn(file, channel));
      }
    }
  }
  return clip;
}

function numbersOf(node: FBXNode): Map<string, number> {
  const numbers = new Map<string, number>();
  for (const { name, values } of getPropertyEntries(node))
    if (typeof values[0] === 'number') numbers.set(name, values[0]);
  return numbers;
}

function layerOf(settings: ReadonlyMap<string, number>): Layer {
  const [weight, mode] = [settings.get('Weight') ?? 100, settings.get('BlendMode') ?? ADDITIVE];
  const blend = {
    additive: mode === ADDITIVE,
    blended: mode === ADDITIVE || mode === PASSTHROUGH,
    composeRotation: !settings.get('RotationAccumulationMode'),
    composeScale: !settings.get('ScaleAccumulationMode'),
    weight: weight > 99.999 ? 1 : Math.max(weight / 100, 0),
  };
  return { weight, blend };
}

function parentOf(file: FbxFile, id: number, how: string, isWanted: (node: FBXNode) => boolean): number | undefined {
  return file.parents(id).find(({ type, parentId }) => {
    const node = file.connections.objects.get(parentId);
    return type === how && node && isWanted(node);
  })?.parentId;
}

function shapeChannelOf(file: FbxFile, channels: ShapeChannels, id: number, type: string): number | undefined {
  for (const { parentId, propertyName } of file.parents(id)) {
    const named = propertyName ? channels.named(parentId, propertyName) : undefined;
    if (named !== undefined) return named;
  }
  if (type !== 'DeformPercent') return undefined;
  const isChannel = (node: FBXNode): boolean => kindOf(node) === 'BlendShapeChannel';
  return parentOf(file, id, 'OP', isChannel) ?? parentOf(file, id, 'OO', isChannel);
}

/** Some exporters do not name the axes, and then their order tells. */
function* curvesBelow(file: FbxFile, id: number): Steps<FBXCurveData[]> {
  const below = file.connected(id, 'AnimationCurve');
  const curves = [];
  for (const { node, type, propertyName = AXES[0] } of below)
    if (type === 'OP') curves.push(yield* curveOf(node, propertyName));
  if (!curves.some(Boolean))
    for (const [i, { node }] of below.slice(0, AXES.length).entries()) curves.push(yield* curveOf(node, AXES[i]));
  return curves.filter((curve) => curve !== undefined);
}

function channelsIn({ children }: FBXNode): [string, FBXNode][] {
  return children.filter(({ name }) => name === 'Channel').map((channel) => [textAt(channel, 0) ?? '', channel]);
}

/** A channel has keys of its own, or a channel for each axis. */
function* curvesIn(file: FbxFile, channel: FBXNode): Steps<FBXCurveData[]> {
  const curves = [];
  if (child(channel, 'Key') ?? child(channel, 'Default')) curves.push(yield* takeCurveOf(file, channel, AXES[0]));
  else for (const [axis, each] of channelsIn(channel)) curves.push(yield* takeCurveOf(file, each, `d|${axis || 'X'}`));
  return curves.filter((curve) => curve !== undefined).slice(0, AXES.length);
}
