import type { Track } from '@zb/geometry';
import type { Steps } from '@zb/geometry/internal';
import {
  evaluateCurve,
  evaluateLayeredChannel,
  extractAnimations,
  extractBlendShapes,
  type FBXAnimationStackData,
  type FBXBlendShapeChannelData,
  type FBXCurveNodeData,
} from '@zb/vendor/fbx';
import type { SceneBuilder } from '../graph/builder';
import { BEFORE_STEP } from '../graph/clip';
import { numbersIn, type FbxFile } from './file';
import { inheritsAsMatrix, SAVED, scaleOf, turningPose, type Channels, type Model } from './nodes';

/** The channels of a mesh's blend shapes, by the node that holds their weights. */
export type Morphs = ReadonlyMap<number, readonly FBXBlendShapeChannelData[]>;

/** Babylon misses a saved weight that is a record of the channel's, and not a property. */
export function blendShapesOf({ objects }: FbxFile): { geometryId: number; channels: FBXBlendShapeChannelData[] }[] {
  const saved = (id: number): number => numbersIn(objects.objects.get(id), 'DeformPercent')?.[0] || 0;
  return extractBlendShapes(objects).map(({ geometryId, channels }) => ({
    geometryId,
    channels: channels.map((channel) => ({ ...channel, deformPercent: channel.deformPercent || saved(channel.id) })),
  }));
}

/** A channel passes through its shapes in turn, each whole at its own percentage. */
export function shapeWeights({ shapes, fullWeights }: FBXBlendShapeChannelData, percent: number): number[] {
  const stops = [
    0,
    ...(fullWeights?.length === shapes.length ? fullWeights : shapes.map((_, i) => (100 * (i + 1)) / shapes.length)),
  ];
  let next = 1;
  while (next < shapes.length && stops[next] < percent) next++;
  const share = (percent - stops[next - 1]) / (stops[next] - stops[next - 1] || 100);
  return shapes.map((_, i) => (i + 1 === next ? share : i + 2 === next ? 1 - share : 0));
}

export function* addAnimations(
  file: FbxFile,
  builder: SceneBuilder,
  models: ReadonlyMap<number, Model>,
  morphs: Morphs,
): Steps {
  for (const stack of extractAnimations(file.objects, file.document, { rebaseKeyframes: false })) {
    const curves = new Map<number, FBXCurveNodeData[]>();
    for (const node of stack.curveNodes) {
      if (!curves.get(node.targetModelId)?.push(node)) curves.set(node.targetModelId, [node]);
    }
    const span = { start: stack.startTime, end: stack.stopTime };
    const tracks: Track[][] = [];
    for (const model of models.values()) {
      const drivers = [...(curves.get(model.id) ?? []), ...inheritedScales(model, curves)];
      if (drivers.length === 0) continue;
      const keys = keysOf(drivers);
      tracks.push(
        yield* builder.bake(model.turning, keys, span, (time) => turningPose(model, channelsAt(stack, curves, time))),
      );
      if (!drivers.some(({ type }) => type === 'S')) continue;
      tracks.push(
        yield* builder.bake(model.turning + 1, keys, span, (time) => ({
          scale: scaleOf(model, channelsAt(stack, curves, time)),
        })),
      );
    }
    for (const [node, channels] of morphs) {
      const drivers = channels.flatMap(({ id }) => curves.get(id) ?? []);
      const weightsAt = (time: number): number[] =>
        channels.flatMap((channel) =>
          shapeWeights(channel, evaluateCurve(curves.get(channel.id)?.[0].curves[0], time, channel.deformPercent)),
        );
      if (drivers.length > 0)
        tracks.push(yield* builder.bake(node, keysOf(drivers), span, (time) => ({ weights: weightsAt(time) })));
    }
    builder.addAnimation(stack.name, span, tracks.flat());
  }
}

function inheritedScales(model: Model, curves: ReadonlyMap<number, FBXCurveNodeData[]>): FBXCurveNodeData[] {
  const found = [];
  for (let above = inheritsAsMatrix(model) ? undefined : model.parent; above; above = above.scaledBy) {
    found.push(curves.get(above.id)?.filter(({ type }) => type === 'S') ?? []);
  }
  return found.flat();
}

function keysOf(drivers: readonly FBXCurveNodeData[]): Set<number> {
  const times = new Set<number>();
  for (const { keys } of drivers.flatMap(({ curves }) => curves)) {
    keys.forEach(({ time }, i) => {
      times.add(time);
      if (keys[i - 1]?.interpolation === 'constant') times.add(time - BEFORE_STEP);
    });
  }
  return times;
}

function channelsAt(
  { layers }: FBXAnimationStackData,
  curves: ReadonlyMap<number, FBXCurveNodeData[]>,
  time: number,
): Channels {
  return (model, channel) =>
    evaluateLayeredChannel(
      curves.get(model.id) ?? [],
      layers,
      channel,
      SAVED(model, channel),
      model.transform.rotationOrder,
      time,
    );
}
