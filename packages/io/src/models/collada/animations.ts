import type { Track } from '@zb/geometry';
import { eachInSteps, type Steps } from '@zb/geometry/internal';
import type { SceneBuilder } from '../graph/builder';
import { BEFORE_STEP, keyBefore, type Span } from '../graph/clip';
import { addTo } from '../graph/multimap';
import { sortedInSteps } from '../graph/sort';
import { all, descendants, first, type Document, type Element } from './document';
import { productOf, type Step } from './transforms';

/** A node of the rig, and what of the file gives its transform or its morph weights. */
export type Driven = { readonly node: number } & ({ readonly steps: readonly Step[] } | { readonly source: Element });

interface Channel {
  readonly target: Element;
  /** The first of the target's numbers that it sets, and how many. */
  readonly at: number;
  readonly width: number;
  readonly times: Float64Array;
  readonly values: Float64Array;
  readonly interpolations: readonly string[];
  /** For each number of each key, a control point: its time and value, or in old files its value alone. */
  readonly tangents: readonly (Float64Array | undefined)[];
}

const MEMBERS = new Map(Object.entries({ X: 0, Y: 1, Z: 2, ANGLE: 3 }));
/** An id, the sids below it, and a member or one or two indices. */
const TARGET = /^([^/(]*)((?:\/[^/(]+?)*)(?:\.(X|Y|Z|ANGLE)|\((\d+)\)(?:\((\d+)\))?)?$/;

/** Without a library of clips, all the animations together make one. */
export function* addAnimations(document: Document, builder: SceneBuilder, driven: readonly Driven[]): Steps {
  const root = first(document.root, 'COLLADA');
  const clips = all(root, 'library_animation_clips').flatMap((library) => all(library, 'animation_clip'));
  const named = (clip: Element): Element[] =>
    all(clip, 'instance_animation').flatMap(({ attributes }) => document.find(attributes.url, 'animation') ?? []);
  let drivenBy: Map<Element, Driven[]> | undefined;
  for (const clip of clips.length > 0 ? clips : [undefined]) {
    const channels = new Map<Element, Channel[]>();
    yield;
    let keyed: Span = { start: Infinity, end: -Infinity };
    for (const animation of clip ? named(clip) : all(root, 'library_animations')) {
      for (const element of descendants(animation)) {
        yield;
        const channel = element.name === 'channel' ? yield* channelOf(document, element) : undefined;
        if (!channel) continue;
        builder.spend(channel.times.byteLength, `line ${element.line}`);
        addTo(channels, channel.target, channel);
        keyed = {
          start: Math.min(keyed.start, channel.times[0]),
          end: Math.max(keyed.end, channel.times[channel.times.length - 1]),
        };
      }
    }
    if (channels.size === 0) continue;
    const [start, end] = [clip?.attributes.start, clip?.attributes.end].map((text) => Number(text?.replace(',', '.')));
    const span = end > start ? { start, end } : keyed;
    drivenBy ??= yield* byTarget(driven);
    const moved = new Set<Driven>();
    for (const target of channels.keys()) {
      yield* eachInSteps(drivenBy.get(target) ?? [], (each) => moved.add(each));
      yield;
    }
    const tracks: Track[] = [];
    for (const each of yield* sortedInSteps([...moved], (a, b) => a.node - b.node)) {
      const keys = keysOf(targetsOf(each).flatMap((target) => channels.get(target) ?? []));
      const rest = builder.nodes[each.node].weights ?? [];
      const baking = builder.bake(each.node, keys, span, (time) =>
        'steps' in each
          ? {
              matrix: productOf(
                each.steps.map(({ element, values }) => ({
                  element,
                  values: valuesAt(values, channels.get(element), time),
                })),
              ),
            }
          : { weights: valuesAt(rest, channels.get(each.source), time) },
      );
      tracks.push(...(yield* baking));
    }
    builder.addAnimation(clip?.attributes.name ?? clip?.attributes.id ?? '', span, tracks);
  }
}

function targetsOf(driven: Driven): Element[] {
  return 'steps' in driven ? driven.steps.map(({ element }) => element) : [driven.source];
}

function* byTarget(driven: readonly Driven[]): Steps<Map<Element, Driven[]>> {
  const lists = new Map<Element, Driven[]>();
  yield* eachInSteps(driven, (each) => targetsOf(each).forEach((target) => addTo(lists, target, each)));
  return lists;
}

/** Gives nothing for one that moves what the file does not have. */
function* channelOf(document: Document, element: Element): Steps<Channel | undefined> {
  const [, id, path, member, row, column] = TARGET.exec(element.attributes.target?.slice(0, 1024) ?? '') ?? [];
  const target = path
    ?.split('/')
    .slice(1)
    .reduce(
      (holder, sid) => holder?.children.find(({ attributes }) => attributes.sid === sid),
      document.find(id, 'node', 'source'),
    );
  const sampler = document.find(element.attributes.source, 'sampler');
  const [input, output, ...handles] = ['INPUT', 'OUTPUT', 'IN_TANGENT', 'OUT_TANGENT'].map((name) =>
    document.input(sampler, name),
  );
  if (!target || !input || !output) return undefined;
  const [{ values: times }, { values }] = [yield* document.values(input), yield* document.values(output)];
  const width = values.length / times.length;
  if (!(Number.isInteger(width) && width > 0 && times.every(Number.isFinite))) return undefined;
  const tangents = [];
  for (const source of handles) tangents.push(source && (yield* document.values(source)).values);
  // Exporters give a matrix's column first, though the file holds it row by row.
  const at = MEMBERS.get(member) ?? (column === undefined ? Number(row ?? 0) : Number(row) + 4 * Number(column));
  return {
    target,
    at,
    width,
    times,
    values,
    tangents,
    interpolations: yield* document.names(document.input(sampler, 'INTERPOLATION')),
  };
}

function* keysOf(channels: readonly Channel[]): Generator<number> {
  for (const { times, interpolations } of channels) {
    for (let key = 0; key < times.length; key++) {
      if (key > 0 && interpolations[key - 1] === 'STEP') yield times[key] - BEFORE_STEP;
      yield times[key];
    }
  }
}

function valuesAt(rest: readonly number[], channels: readonly Channel[] = [], time: number): number[] {
  const values = [...rest];
  for (const channel of channels) {
    const key = keyBefore(channel.times, time);
    for (let k = 0; k < channel.width && channel.at + k < values.length; k++)
      values[channel.at + k] = valueAt(channel, key, k, time);
  }
  return values;
}

function valueAt(
  { times, values, width, interpolations, tangents: [into, outOf] }: Channel,
  key: number,
  k: number,
  time: number,
): number {
  const index = width * Math.max(key, 0) + k;
  if (key < 0 || key === times.length - 1 || interpolations[key] === 'STEP') return values[index];
  const [start, end, from, to] = [times[key], times[key + 1], values[index], values[index + width]];
  let t = (time - start) / (end - start);
  if (
    interpolations[key] !== 'BEZIER' ||
    !into ||
    !outOf ||
    into.length < values.length ||
    outOf.length !== into.length
  )
    return from + t * (to - from);
  if (into.length < 2 * values.length) return bezier(from, outOf[index], into[index + width], to, t);
  const [leaving, arriving] = [2 * index, 2 * (index + width)];
  // Time is a Bézier curve too, which bisection inverts.
  t = 0.5;
  for (let step = 0.25; step > 1e-7; step /= 2)
    t += bezier(start, outOf[leaving], into[arriving], end, t) < time ? step : -step;
  return time === start ? from : bezier(from, outOf[leaving + 1], into[arriving + 1], to, t);
}

function bezier(a: number, b: number, c: number, d: number, t: number): number {
  const s = 1 - t;
  return s * s * (s * a + 3 * t * b) + t * t * (3 * s * c + t * d);
}
