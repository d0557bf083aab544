// Universal Scene Description: text and binary layers, and USDZ packages of them.

import type { Scene, Track } from '@zb/geometry';
import { eachInSteps, mapInSteps, runSteps, type Steps } from '@zb/geometry/internal';
import type { Mat4 } from '@zb/math';
import { quote, quotePath } from '../../quote';
import { SceneBuilder, type Placement } from '../graph/builder';
import type { Span } from '../graph/clip';
import { guarded } from '../graph/guard';
import { refuseImpostor } from '../impostors';
import type { SideFiles } from '../side-files';
import type { Source } from '../source';
import type { TextureLoader } from '../textures/loader';
import { Composer } from './compose';
import { Layers, timeCodesPerSecond, type Layer } from './layers';
import { UsdMeshes } from './meshes';
import { quatAt, secondsOf, type Keys, type Opinion, type Prim } from './prim';
import { Skeleton, type Animate } from './skeletons';
import { TransformOps, vectorAt } from './transforms';

const NOT_DRAWN = /Curves$|^(NurbsPatch|Volume|TetMesh)$|^ParticleField/;
/** Prims that hold nothing to draw. */
const NOT_PLACED = ['Material', 'Shader', 'NodeGraph', 'GeomSubset', 'SkelAnimation', 'BlendShape'];

export function readUsd(source: Source, textures: TextureLoader, files: SideFiles): Promise<Scene> {
  return guarded(source, 'USD', async () => {
    if (source.bytes[0] !== 0x50) refuseImpostor(source);
    const builder = new SceneBuilder(source);
    const layers = new Layers(builder);
    const layer = await layers.openModel(files);
    const root = await new Composer(builder, layers).compose(layer);
    await runSteps(new StageReader(builder, layer, root).read(), source.signal);
    const unit = Number(layer.root.fields.get('metersPerUnit') ?? 0.01);
    const up = layer.root.fields.get('upAxis') === 'Z' ? ([0, 0, 1] as const) : ([0, 1, 0] as const);
    return builder.finish(textures, { up, metresPerUnit: unit > 0 && unit < Infinity ? unit : undefined });
  });
}

type Role = 'prototype' | 'within a prototype';

/** What a prim is, wherever it is placed. */
interface Content {
  readonly isShown: boolean;
  readonly ops: TransformOps;
  readonly matrix: Mat4;
  readonly keys: Keys[];
  readonly pieces?: Placement['pieces'];
}

class StageReader {
  private readonly meshes: UsdMeshes;
  private readonly placed: (Placement & { readonly prim: Prim })[] = [];
  private readonly skeletons = new Map<Prim | undefined, Skeleton>();
  private readonly instanced = new Map<Prim, Content | undefined>();
  /** They wait until the span of all of them is known. */
  private readonly motions: Parameters<Animate>[] = [];

  constructor(
    private readonly builder: SceneBuilder,
    private readonly layer: Layer,
    private readonly root: Prim,
  ) {
    this.meshes = new UsdMeshes(builder);
  }

  *read(): Steps {
    for (const prim of this.root.children.values()) yield* this.visit(prim, undefined, 1);
    for (const skeleton of this.skeletons.values()) yield* skeleton.animate(this.animate);
    // A mesh may come before its skeleton.
    for (const { prim, ...placement } of this.placed)
      yield* this.builder.place({ ...placement, ...(yield* this.deformationOf(prim, placement.node)) });
    yield* this.addAnimation();
  }

  private readonly animate: Animate = (...motion) => {
    this.builder.spend(8 * motion[1].reduce((sum, { times }) => sum + times.length, 0), 'animations');
    if (motion[1].length > 0) this.motions.push(motion);
  };

  private *visit(prim: Prim, parent: number | undefined, depth: number, role?: Role): Steps {
    const { builder, instanced } = this;
    yield;
    if (!(prim.specifier === 0 || role === 'prototype')) return;
    const content = instanced.has(prim) ? instanced.get(prim) : yield* this.contentOf(prim);
    if (role) instanced.set(prim, content);
    if (!content) return;
    builder.source.limit('nesting', depth, 'prims');
    const { ops, matrix, keys, pieces, isShown } = content;
    const node = builder.addNode({ parent: ops.resets ? undefined : parent, matrix });
    this.animate(node, keys, (timeCode) => ({ matrix: ops.matrix(timeCode) }));

    if (prim.type === 'PointInstancer') return yield* this.visitInstances(prim, node, depth);
    if (prim.type === 'Skeleton') this.skeletons.set(prim, yield* new Skeleton(builder, prim).addJoints(node));
    if (pieces) builder.source.limit('instances', this.placed.push({ prim, name: prim.name, node, pieces }), 'prims');
    for (const child of isShown ? prim.children.values() : [])
      yield* this.visit(child, node, depth + 1, role && 'within a prototype');
  }

  private *contentOf(prim: Prim): Steps<Content | undefined> {
    const { type } = prim;
    const isShown = prim.text('visibility') !== 'invisible' && !['guide', 'proxy'].includes(prim.text('purpose') ?? '');
    // A skeleton that is hidden still moves its meshes.
    if (!(isShown || type === 'Skeleton') || NOT_PLACED.includes(type)) return undefined;
    const ops = new TransformOps(prim);
    this.warnOfUnread(prim);
    return { isShown, ops, matrix: ops.matrix(), keys: ops.keys, pieces: yield* this.meshes.of(prim) };
  }

  private warnOfUnread(prim: Prim): void {
    const warn = (problem: string): void => this.builder.source.warn(() => `prim ${quotePath(prim.path)}`, problem);
    if (NOT_DRAWN.test(prim.type)) warn(`prims of the type ${quote(prim.type)} are left out`);
    if (prim.keys('points')[0]?.times.length > 1) warn('points that are animated keep their first sample');
    const has = ({ spec, layer }: Opinion): boolean =>
      spec.fields.has('clips') || ['relocates', 'layerRelocates'].some((field) => layer.root.fields.has(field));
    if (prim.opinions.some(has))
      warn('value clips and relocates are not applied, so the model may look wrong. Flatten it with usdcat');
  }

  private *visitInstances(instancer: Prim, parent: number, depth: number): Steps {
    const prototypes = yield* mapInSteps(instancer.targets('prototypes'), (path) => instancer.find(path));
    const [choices = [], positions, scales, ids] = ['protoIndices', 'positions', 'scales', 'ids']
      .map((name) => instancer.numbers(name))
      .map((values) => (values?.length ? values : undefined));
    const rotations = instancer.numbers('orientationsf') ?? instancer.numbers('orientations');
    const hidden = new Set<number>();
    yield* eachInSteps(instancer.numbers('invisibleIds') ?? [], (id) => hidden.add(id));
    for (let i = 0; i < choices.length; i++) {
      const prototype = prototypes[choices[i]];
      const node = this.builder.addNode({
        parent,
        translation: positions && vectorAt(positions, i),
        rotation: rotations && quatAt(rotations, i),
        scale: scales && vectorAt(scales, i),
      });
      if (prototype && !hidden.has(ids?.[i] ?? i)) yield* this.visit(prototype, node, depth + 1, 'prototype');
      else yield;
    }
  }

  private *deformationOf(mesh: Prim, holder: number): Steps<Partial<Placement>> {
    if (this.skeletons.size === 0) return {};
    const skeleton = this.skeletons.get(mesh.find(mesh.holderOf('skel:skeleton')?.targets('skel:skeleton')[0]));
    if (!skeleton || mesh.type !== 'Mesh') return {};
    const { shapes, keys, weightsAt } = yield* skeleton.morphOf(mesh);
    const skin = yield* skeleton.skinOf(mesh, holder);
    if (shapes.length === 0) return { skin };
    const node = this.builder.addNode({ parent: holder, weights: weightsAt() });
    this.animate(node, keys, (timeCode) => ({ weights: weightsAt(timeCode) }));
    return { skin, shapes, node };
  }

  /** A stage has one timeline, and so one clip. */
  private *addAnimation(): Steps {
    const rate = timeCodesPerSecond(this.layer);
    const span = yield* this.span(rate);
    const tracks: Track[] = [];
    for (const [node, keys, poseAt] of this.motions)
      tracks.push(...(yield* this.builder.bake(node, secondsOf(keys, rate), span, (time) => poseAt(time * rate))));
    this.builder.addAnimation('', span, tracks);
  }

  private *span(rate: number): Steps<Span> {
    const [first, last] = ['startTimeCode', 'endTimeCode'].map((name) => Number(this.layer.root.fields.get(name)));
    if (last > first) return { start: first / rate, end: last / rate };
    let [start, end] = [Infinity, -Infinity];
    for (const [, keys] of this.motions) {
      yield* eachInSteps(
        secondsOf(keys, rate),
        (time) => ([start, end] = [Math.min(start, time), Math.max(end, time)]),
      );
      yield;
    }
    return { start, end };
  }
}
