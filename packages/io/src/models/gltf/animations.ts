import type { GLTF } from '@gltf-transform/core';
import type { Animation, Track } from '@zb/geometry';
import { someInSteps, type Steps } from '@zb/geometry/internal';
import { quote } from '../../quote';
import { allFinite } from '../finite';
import { isLocalFault } from '../source';
import type { Accessors } from './accessors';
import { extensionOf, nameOf, type GltfFile } from './file';

const INTERPOLATIONS = { STEP: 'step', LINEAR: 'linear', CUBICSPLINE: 'cubic' } as const;
const WIDTHS = { translation: 3, rotation: 4, scale: 3, weights: 1 } as const;
const NODE_POINTER = /^\/nodes\/(\d+)\/(translation|rotation|scale|weights)$/;

/** A channel that cannot be played costs a warning, since the model can still be drawn. */
export function* readAnimations(file: GltfFile, accessors: Accessors): Steps<Animation[]> {
  const reader = new TrackReader(file, accessors);
  const animations = [];
  for (const [index, json] of file.list('animations').entries()) {
    const tracks = [];
    for (const [i, channel] of (Array.isArray(json.channels) ? json.channels : []).entries()) {
      const place = `animations[${index}].channels[${i}]`;
      try {
        const track = yield* reader.read(channel, json.samplers?.[channel?.sampler], place);
        if (track) tracks.push(track);
      } catch (error) {
        if (!isLocalFault(error)) throw error;
        const reason = error.message.slice(error.message.indexOf(`${place}: `) + place.length + 2, -1);
        file.source.warn(() => place, `left out, as is any other damaged channel: ${reason}`, 'damaged channel');
      }
      yield;
    }
    const seconds = tracks.reduce((most, { times }) => Math.max(most, times[times.length - 1]), 0);
    // Without the digits that float32 made up.
    animations.push({ name: nameOf(json) ?? `animation ${index + 1}`, seconds: +seconds.toPrecision(7), tracks });
  }
  return animations;
}

class TrackReader {
  /** Any number of channels may share their keys. */
  private readonly rising = new Set<Float32Array>();
  private readonly finite = new Set<Float32Array>();

  constructor(
    private readonly file: GltfFile,
    private readonly accessors: Accessors,
  ) {}

  *read(
    channel: GLTF.IAnimationChannel,
    sampler: GLTF.IAnimationSampler | undefined,
    place: string,
  ): Steps<Track | undefined> {
    const file: GltfFile = this.file;
    const target = this.targetOf(channel?.target ?? file.fail(place, 'it has no target'), place);
    if (!target) return undefined;
    const { node, path } = target;
    const { mesh } = file.item('nodes', node, place);
    if (!sampler) file.fail(place, 'it has no sampler');
    const kind = sampler.interpolation ?? 'LINEAR';
    if (!Object.hasOwn(INTERPOLATIONS, kind)) file.fail(place, `unknown interpolation ${quote(String(kind))}`);
    const interpolation = INTERPOLATIONS[kind];

    const times = yield* this.accessors.floats(sampler.input, 1, undefined, place);
    const values = yield* this.accessors.floats(sampler.output, WIDTHS[path], undefined, place);
    const width = values.length / times.length / (interpolation === 'cubic' ? 3 : 1);
    if (path === 'weights' ? !Number.isInteger(width) : width !== WIDTHS[path]) {
      file.fail(place, `its ${values.length / WIDTHS[path]} values do not fit its ${times.length} times`);
    }
    // Each pose makes a copy of one key.
    this.accessors.count(width * Float64Array.BYTES_PER_ELEMENT, place);
    for (const list of [times, values]) {
      if (!this.finite.has(list) && !(yield* allFinite(list))) file.fail(place, 'its keys must be finite');
      this.finite.add(list);
    }
    if (!this.rising.has(times) && (yield* someInSteps(times, (time, i) => i > 0 && time < times[i - 1])))
      file.fail(place, 'its times must rise');
    this.rising.add(times);
    return path === 'weights' && mesh === undefined ? undefined : { node, path, times, values, interpolation };
  }

  private targetOf(target: GLTF.IAnimationChannelTarget, place: string): Pick<Track, 'node' | 'path'> | undefined {
    const pointer = extensionOf<{ pointer?: unknown }>(target, 'KHR_animation_pointer')?.pointer;
    const [, pointed, property] = NODE_POINTER.exec(String(pointer)) ?? [];
    const [node, path] = pointed ? [Number(pointed), property] : [target.node, target.path];
    if (Object.hasOwn(WIDTHS, path)) return node === undefined ? undefined : { node, path: path as Track['path'] };
    const problem = `${quote(String(pointer ?? path))} stays still: only the transforms and weights of nodes are animated`;
    this.file.source.warn(() => place, problem, 'unknown channel');
    return undefined;
  }
}
