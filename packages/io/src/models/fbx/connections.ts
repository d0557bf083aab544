// Gives every object of an FBX a number, and finds what is connected to it. Babylon's resolver cannot be stopped.

import { eachInSteps, type Steps } from '@zb/geometry/internal';
import { cleanFBXName, type FBXNode, type FBXProperty } from '@zb/vendor/fbx';
import { addTo } from '../graph/multimap';
import { record, textAt } from './records';

export interface FbxObject {
  readonly id: number;
  readonly node: FBXNode;
}

/** A child and its parent. */
export interface Connection extends FbxObject {
  readonly parentId: number;
  /** `OP` is to a property of the parent. */
  readonly type: 'OO' | 'OP';
  readonly propertyName?: string;
}

export class Connections {
  readonly objects = new Map<number, FBXNode>();
  readonly childrenOf = new Map<number, Connection[]>();
  readonly parentsOf = new Map<number, Connection[]>();
  /** For what the file does not number, or numbers past 2^53. */
  private readonly madeIds = new Map<string, number>();
  /** Before version 7, an object goes by `Class::name`, or else by its name alone. */
  private readonly byName = new Map<string, number>();
  private readonly byBareName = new Map<string, number>();
  /** By model. Before version 7, a model holds its own geometry. */
  private readonly geometries = new Map<number, number>();
  private readonly implied: (readonly [id: number, parentId: number])[] = [];

  *resolve(objects: readonly FBXNode[], connections: readonly FBXNode[]): Steps {
    yield* eachInSteps(objects, (node) => this.add(node));
    yield* eachInSteps(this.implied, ([id, parentId]) => this.connect(id, parentId, 'OO'));
    yield* eachInSteps(connections, (node) => this.read(node));
  }

  named(name: string): number | undefined {
    return this.byName.get(name) ?? this.byBareName.get(cleanFBXName(name));
  }

  private add(node: FBXNode): void {
    const id = this.numberOf(node.properties[0]);
    if (id === undefined) return this.addNamed(node);
    this.objects.set(id, node);
    if (node.name === 'Geometry' && textAt(node, 2) === 'Mesh') this.addShapes(node, id);
  }

  private addNamed(node: FBXNode): void {
    const [name, kind = ''] = [textAt(node, 0), textAt(node, 1)];
    if (name === undefined) return;
    const [id, bare] = [this.idFor(`object ${name}`), cleanFBXName(name)];
    this.objects.set(id, record(node.name, [id, bare, kind], node.children));
    this.byName.set(name, id);
    if (!this.byBareName.has(bare)) this.byBareName.set(bare, id);
    if (node.name !== 'Model' || kind !== 'Mesh') return;
    const geometry = this.imply(id, 'Geometry', bare, 'Mesh', node.children);
    this.geometries.set(id, geometry);
    this.addShapes(node, geometry);
  }

  /** Until version 7.2, blend shapes lie within their geometry. */
  private addShapes({ children }: FBXNode, geometry: number): void {
    let deformer: number | undefined;
    for (const shape of children) {
      if (shape.name !== 'Shape') continue;
      const name = cleanFBXName(textAt(shape, 0) ?? 'Shape');
      deformer ??= this.imply(geometry, 'Deformer', '', 'BlendShape');
      const channel = this.imply(deformer, 'Deformer', name, 'BlendShapeChannel');
      this.imply(channel, 'Geometry', name, 'Shape', shape.children);
    }
  }

  private imply(parentId: number, type: string, name: string, kind: string, children?: FBXNode[]): number {
    const id = this.idFor(`${kind} ${parentId} ${name}`);
    this.objects.set(id, record(type, [id, `${type}::${name}`, kind], children));
    this.implied.push([id, parentId]);
    return id;
  }

  private read(node: FBXNode): void {
    if (node.name !== 'C' && node.name !== 'Connect') return;
    const [type, ends] = [textAt(node, 0), node.properties];
    // `PO` names the parent and its property first.
    const isReversed = type === 'PO' && textAt(node, 2) !== undefined;
    if (type !== 'OO' && type !== 'OP' && !isReversed) return;
    const [id, parent] = [this.idOf(ends[isReversed ? 3 : 1]), this.idOf(ends[isReversed ? 1 : 2])];
    if (id === undefined || parent === undefined) return;
    const parentId = (this.objects.get(id)?.name === 'Deformer' && this.geometries.get(parent)) || parent;
    if (type === 'OO') this.connect(id, parentId, 'OO');
    else this.connect(id, parentId, 'OP', textAt(node, isReversed ? 2 : 3));
  }

  private connect(id: number, parentId: number, type: Connection['type'], propertyName?: string): void {
    const node = this.objects.get(id);
    if (!node) return;
    const connection = { id, node, parentId, type, propertyName };
    addTo(this.childrenOf, parentId, connection);
    addTo(this.parentsOf, id, connection);
  }

  private idOf(property: FBXProperty | undefined): number | undefined {
    const name = property?.value;
    if (typeof name !== 'string') return this.numberOf(property);
    return !this.byName.has(name) && cleanFBXName(name) === 'Scene' ? 0 : this.named(name);
  }

  private numberOf(property: FBXProperty | undefined): number | undefined {
    if (property?.raw !== undefined) return this.idFor(property.raw);
    return Number.isInteger(property?.value) ? (property?.value as number) : undefined;
  }

  /** A fraction, which no number of the file can be. */
  private idFor(key: string): number {
    const id = this.madeIds.get(key) ?? this.madeIds.size + 0.5;
    this.madeIds.set(key, id);
    return id;
  }
}
