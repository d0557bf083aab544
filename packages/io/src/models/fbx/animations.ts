import type { Track } from '@zb/geometry';
import { eachInSteps, type Steps } from '@zb/geometry/internal';
import {
  evaluateCurve,
  evaluateLayeredChannel,
  type FBXAnimationLayerData,
  type FBXCurveNodeData,
} from '@zb/vendor/fbx';
import type { SceneBuilder } from '../graph/builder';
import { BEFORE_STEP } from '../graph/clip';
import { addTo } from '../graph/multimap';
import { sortedInSteps } from '../graph/sort';
import { stackClip, takeClip, type Clip } from './clips';
import type { FbxFile } from './file';
import { inheritsAsMatrix, SAVED, scaleOf, turningPose, type Channels, type Model } from './nodes';
import { child } from './records';
import { shapeWeights, type ShapeChannel, type ShapeChannels } from './shapes';

/** The channels of a mesh's blend shapes, by the node that holds their weights. */
export type Morphs = ReadonlyMap<number, readonly ShapeChannel[]>;

export function* addAnimations(
  file: FbxFile,
  builder: SceneBuilder,
  models: ReadonlyMap<number, Model>,
  channels: ShapeChannels,
  morphs: Morphs,
): Steps {
  const baker = new ClipBaker(builder, models, morphs);
  yield* baker.prepare();
  let hasStacks = false;
  for (const stack of file.all('AnimationStack')) {
    const clip = yield* stackClip(file, channels, stack);
    hasStacks ||= clip.isUsed;
    yield* baker.bake(clip);
  }
  for (const take of hasStacks ? [] : (child(file.root, 'Takes')?.children ?? []))
    if (take.name === 'Take') yield* baker.bake(yield* takeClip(file, channels, take));
}

/** Goes from a clip to what it drives, so that many clips of a large scene take no more time than their curves. */
class ClipBaker {
  /** The children whose own transforms take in a model's scale. */
  private readonly heirs = new Map<Model, Model[]>();
  /** By channel, the nodes that hold its weights. */
  private readonly holders = new Map<number, number[]>();

  constructor(
    private readonly builder: SceneBuilder,
    private readonly models: ReadonlyMap<number, Model>,
    private readonly morphs: Morphs,
  ) {}

  *prepare(): Steps {
    yield* eachInSteps(this.models.values(), (model) => {
      if (model.parent && !inheritsAsMatrix(model)) addTo(this.heirs, model.parent, model);
    });
    for (const [node, channels] of this.morphs) {
      for (const { id } of channels) addTo(this.holders, id, node);
      yield;
    }
  }

  *bake(clip: Clip): Steps {
    const [moved, scaled, morphed] = [new Set<Model>(), new Set<Model>(), new Set<number>()];
    yield* eachInSteps(clip.drivers, ([id, drivers]) => {
      const model = this.models.get(id);
      if (model) (drivers.some(({ type }) => type === 'S') ? scaled : moved).add(model);
      for (const node of this.holders.get(id) ?? []) morphed.add(node);
    });
    // The set grows as it is walked.
    for (const model of scaled) {
      moved.add(model);
      yield* eachInSteps(this.heirs.get(model) ?? [], (heir) => scaled.add(heir));
      yield;
    }
    const tracks: Track[] = [];
    for (const model of yield* sortedInSteps([...moved], (a, b) => a.turning - b.turning))
      tracks.push(...(yield* this.tracksOf(model, clip)));
    for (const node of yield* sortedInSteps([...morphed], (a, b) => a - b))
      tracks.push(...(yield* this.weightsOf(node, clip)));
    this.builder.addAnimation(clip.name, clip.span, tracks);
    yield;
  }

  private *tracksOf(model: Model, clip: Clip): Steps<Track[]> {
    const { builder } = this;
    const drivers = [...(clip.drivers.get(model.id) ?? []), ...inheritedScales(model, clip)];
    yield;
    if (drivers.length === 0) return [];
    const turning = yield* builder.bake(model.turning, keysOf(drivers), clip.span, (time) =>
      turningPose(model, channelsAt(clip, time)),
    );
    if (!drivers.some(({ type }) => type === 'S')) return turning;
    const scaling = yield* builder.bake(model.turning + 1, keysOf(drivers), clip.span, (time) => ({
      scale: scaleOf(model, channelsAt(clip, time)),
    }));
    return [...turning, ...scaling];
  }

  private weightsOf(node: number, { drivers, span }: Clip): Steps<Track[]> {
    const channels = this.morphs.get(node) ?? [];
    return this.builder.bake(node, keysOf(channels.flatMap(({ id }) => drivers.get(id) ?? [])), span, (time) => ({
      weights: channels.flatMap((channel) =>
        shapeWeights(channel, evaluateCurve(drivers.get(channel.id)?.[0].curves[0], time, channel.percent)),
      ),
    }));
  }
}

function inheritedScales(model: Model, { drivers }: Clip): FBXCurveNodeData[] {
  const found = [];
  for (let above = inheritsAsMatrix(model) ? undefined : model.parent; above; above = above.scaledBy) {
    found.push(drivers.get(above.id)?.filter(({ type }) => type === 'S') ?? []);
  }
  return found.flat();
}

function* keysOf(drivers: readonly FBXCurveNodeData[]): Generator<number> {
  for (const { keys } of drivers.flatMap(({ curves }) => curves)) {
    for (let i = 0; i < keys.length; i++) {
      if (i > 0 && keys[i - 1].interpolation === 'constant') yield keys[i].time - BEFORE_STEP;
      yield keys[i].time;
    }
  }
}

function channelsAt({ layers, drivers }: Clip, time: number): Channels {
  return (model, channel) =>
    evaluateLayeredChannel(
      drivers.get(model.id) ?? [],
      layers as FBXAnimationLayerData[],
      channel,
      SAVED(model, channel),
      model.transform.rotationOrder,
      time,
    );
}
