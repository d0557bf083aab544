// COLLADA 1.4 and 1.5, as the Khronos Group specifies it.

import type { Scene } from '@zb/geometry';
import { eachInSteps, mapInSteps, runSteps, type Steps } from '@zb/geometry/internal';
import type { Vec3 } from '@zb/math';
import { SceneBuilder, type Paint } from '../graph/builder';
import { guarded } from '../graph/guard';
import { refuseImpostor } from '../impostors';
import type { Source } from '../source';
import type { TextureLoader } from '../textures/loader';
import { addAnimations, type Driven } from './animations';
import { controlledBy, morphOf, skinOf } from './controllers';
import { all, descendants, Document, first, type Element } from './document';
import { primitivesOf, type Primitive } from './geometry';
import { ColladaMaterials } from './materials';
import { productOf, stepsOf } from './transforms';

const UPS = new Map<string | undefined, Vec3>([
  ['X_UP', [1, 0, 0]],
  ['Z_UP', [0, 0, 1]],
]);

export function readCollada(source: Source, textures: TextureLoader): Promise<Scene> {
  return guarded(source, 'COLLADA', async () => {
    if (!source.bytes.subarray(0, 64).includes(0x3c)) refuseImpostor(source);
    const builder = new SceneBuilder(source);
    const document = new Document(builder);
    await runSteps(document.parse(), source.signal);
    await runSteps(new SceneReader(document, builder).read(), source.signal);
    const asset = first(document.root, 'COLLADA', 'asset');
    const unit = Number(first(asset, 'unit')?.attributes.meter?.replace(',', '.') ?? 1);
    const up = UPS.get(first(asset, 'up_axis')?.text.trim().toUpperCase()) ?? [0, 1, 0];
    return builder.finish(textures, { up, metresPerUnit: unit > 0 && unit < Infinity ? unit : undefined });
  });
}

interface Holder {
  readonly instance: Element;
  readonly name: string;
  readonly node: number;
}

class SceneReader {
  private readonly root?: Element;
  private readonly srgb: boolean;
  private readonly materials: ColladaMaterials;
  private readonly meshes = new Map<Element, Primitive[]>();
  /** Where each <node> first stands in the rig. */
  private readonly nodes = new Map<Element, number>();
  private readonly holders: Holder[] = [];
  private readonly driven: Driven[] = [];
  private readonly joints = new Map<Element, Map<string | undefined, Element>>();

  constructor(
    private readonly document: Document,
    private readonly builder: SceneBuilder,
  ) {
    this.root = first(document.root, 'COLLADA');
    const tool = first(this.root, 'asset', 'contributor', 'authoring_tool')?.text ?? '';
    // Blender writes linear colours, and other programs those of the screen.
    this.srgb = !/^\s*Blender/.test(tool);
    this.materials = new ColladaMaterials(document, this.srgb, /SketchUp/.test(tool));
  }

  *read(): Steps {
    const named = this.document.find(
      first(this.root, 'scene', 'instance_visual_scene')?.attributes.url,
      'visual_scene',
    );
    const scene = named ?? first(this.root, 'library_visual_scenes', 'visual_scene');
    if (!scene) return;
    for (const node of all(scene, 'node')) yield* this.visit(node, undefined, new Set());
    // A skin may come before its joints.
    for (const holder of this.holders) yield* this.place(holder, scene);
    yield* addAnimations(this.document, this.builder, this.driven);
  }

  private *visit(element: Element, parent: number | undefined, above: Set<Element>, parentName = ''): Steps {
    const { document, builder } = this;
    if (above.has(element)) document.fail(element, 'a node holds itself');
    document.source.limit('nesting', above.add(element).size, `line ${element.line}`);
    const steps = stepsOf(document, element);
    const node = builder.addNode({ parent, matrix: productOf(steps) });
    builder.spend(128 * element.children.length, `line ${element.line}`);
    if (!this.nodes.has(element)) this.nodes.set(element, node);
    this.driven.push({ node, steps });
    const name = element.attributes.name || element.attributes.id || parentName;
    yield;
    for (const child of element.children) {
      if (child.name === 'node') yield* this.visit(child, node, above, name);
      if (child.name === 'instance_node') yield* this.visit(document.follow(child, 'url', 'node'), node, above, name);
      if (child.name !== 'instance_geometry' && child.name !== 'instance_controller') continue;
      document.source.limit('instances', this.holders.push({ instance: child, name, node }), `line ${child.line}`);
    }
    above.delete(element);
  }

  private *place({ instance, name, node: holder }: Holder, scene: Element): Steps {
    const { document, builder } = this;
    const controlled = controlledBy(document, instance);
    const { geometry } = controlled;
    const primitives = this.meshes.get(geometry) ?? (yield* primitivesOf(document, builder, geometry, this.srgb));
    this.meshes.set(geometry, primitives);
    const morph = yield* morphOf(document, builder, controlled);
    const node = morph ? builder.addNode({ parent: holder, weights: morph.weights }) : holder;
    if (morph?.source) this.driven.push({ node, source: morph.source });
    const skeletons = [...all(instance, 'skeleton').flatMap(({ text }) => document.find(text, 'node') ?? []), scene];
    const skin = yield* skinOf(document, controlled, holder, (joint) => this.jointOf(joint, skeletons));
    const bindings = new Map<string | undefined, Element>();
    yield* eachInSteps(all(first(instance, 'bind_material', 'technique_common'), 'instance_material'), (each) =>
      bindings.set(each.attributes.symbol, each),
    );
    const pieces = yield* mapInSteps(primitives, (primitive) => this.painted(primitive, bindings));
    yield* builder.place({ name, node, pieces, skin, shapes: morph?.shapes });
  }

  private *jointOf(name: string, skeletons: readonly Element[]): Steps<number | undefined> {
    for (const skeleton of skeletons) {
      if (!this.joints.has(skeleton)) this.joints.set(skeleton, yield* nodesByName(skeleton));
      yield;
      const found = this.joints.get(skeleton)?.get(name);
      if (found) return this.nodes.get(found);
    }
    return undefined;
  }

  private painted(primitive: Primitive, bindings: ReadonlyMap<string | undefined, Element>): Primitive & Paint {
    const { symbol, sets } = primitive;
    const binding =
      bindings.get(symbol) ?? (bindings.size === 1 && symbol === undefined ? [...bindings.values()][0] : undefined);
    const surface = this.materials.of(this.document.find(binding?.attributes.target ?? symbol, 'material'));
    const inputs = all(binding, 'bind_vertex_input').map(({ attributes }) => attributes);
    const uvSets = new Map(
      inputs.map(({ semantic = '', input_set: set = '0' }) => [semantic, Math.max(sets.indexOf(set), 0)]),
    );
    return { ...primitive, surface, uvSets };
  }
}

/** A sid wins over an id, and that over a name. */
function* nodesByName(skeleton: Element): Steps<Map<string | undefined, Element>> {
  const nodes = skeleton.name === 'node' ? [skeleton] : [];
  yield* eachInSteps(descendants(skeleton), (each) => each.name === 'node' && nodes.push(each));
  const named = new Map<string | undefined, Element>();
  for (const key of ['sid', 'id', 'name'])
    yield* eachInSteps(nodes, (node) => named.has(node.attributes[key]) || named.set(node.attributes[key], node));
  return named;
}
