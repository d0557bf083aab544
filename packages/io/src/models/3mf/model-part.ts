import { identity, type Mat4 } from '@zb/math';
import { quote } from '../../quote';
import { indexOutOfRange } from '../assemble';
import { IndexList, TripleList } from '../lists';
import type { Source } from '../source';
import type { ZipArchive } from '../zip';
import { PropertyGroups, type Property } from './properties';
import { XmlReader, type Attributes } from './xml';

const METRES = new Map(
  Object.entries({ micron: 1e-6, millimeter: 0.001, centimeter: 0.01, inch: 0.0254, foot: 0.3048, meter: 1 }),
);
const SUPPORTED_EXTENSION = /\/3dmanufacturing\/(core|material|production)\//;

/** A build item or a component. */
export interface Reference {
  /** Of the part that holds the object. */
  readonly path: string;
  readonly id: number;
  readonly transform: Mat4;
  readonly place: string;
}

export interface ObjectResource {
  readonly name?: string;
  readonly positions: TripleList;
  readonly corners: IndexList;
  /** The properties of its model part. */
  readonly palette: readonly (Property | undefined)[];
  /** For each corner, as far as the last that names one, its place in the palette. */
  properties?: IndexList;
  readonly components: Reference[];
  /** Whether it is of the type `other`, which is not built. */
  readonly isOther: boolean;
  /** The triangles that a slicer's brush touched, and what it left on each. */
  readonly painted: number[];
  readonly paints: string[];
}

/** What the parts of a package have held so far. Each takes far more memory than its compressed XML. */
export interface Tally {
  objects: number;
  references: number;
  triangles: number;
}

/** One `.model` file of a package. */
export class ModelPart {
  metresPerUnit = 0.001;
  readonly objects = new Map<number, ObjectResource>();
  readonly items: Reference[] = [];
  private readonly xml: XmlReader;
  private readonly groups: PropertyGroups;
  private object?: ObjectResource;
  /** Those of `object`, whose property its triangles take if they name none. */
  private defaults: Attributes = {};
  private isModel = false;

  constructor(
    private readonly source: Source,
    private readonly path: string,
    private readonly tally: Tally,
  ) {
    this.xml = new XmlReader(source, path);
    this.groups = new PropertyGroups(this.xml);
  }

  read(archive: ZipArchive): Promise<void> {
    return this.xml.read(
      archive,
      (name, attributes) => this.open(name, attributes),
      (name) => name === 'object' && (this.object = undefined),
    );
  }

  private open(name: string, attributes: Attributes): void {
    const { object } = this;
    if (!this.isModel) this.openModel(name, attributes);
    else if (!object) {
      if (name === 'object') this.openObject(attributes);
      else if (name === 'item') this.items.push(this.reference(attributes));
      else this.groups.open(name, attributes);
    } else if (name === 'triangle') this.addTriangle(object, attributes);
    else if (name === 'vertex') this.addVertex(object, attributes);
    else if (name === 'component') object.components.push(this.reference(attributes));
  }

  private openModel(name: string, attributes: Attributes): void {
    if (name !== 'model') this.xml.expected('"model"', 'the root element', name);
    this.isModel = true;
    const { unit = 'millimeter', requiredextensions = '' } = attributes;
    this.metresPerUnit =
      METRES.get(unit.trim().toLowerCase()) ?? this.xml.expected([...METRES.keys()].join(', '), 'unit', unit);
    for (const prefix of requiredextensions.split(/\s+/).filter(Boolean)) {
      const extension = attributes[`xmlns:${prefix}`] ?? prefix;
      if (SUPPORTED_EXTENSION.test(extension)) continue;
      const brief = quote(extension.replace(/^.*3dmanufacturing\//, ''));
      this.source.warn(() => this.xml.place, `the extension ${brief} is not supported, so the model may look wrong`);
    }
  }

  private openObject(attributes: Attributes): void {
    this.xml.limit('instances', ++this.tally.objects);
    const name = attributes.name || undefined;
    this.object = {
      name,
      positions: new TripleList(),
      corners: new IndexList(),
      palette: this.groups.entries,
      components: [],
      isOther: attributes.type === 'other',
      painted: [],
      paints: [],
    };
    this.objects.set(this.xml.index(attributes.id, 'id'), this.object);
    this.defaults = attributes;
  }

  private addVertex({ positions }: ObjectResource, attributes: Attributes): void {
    const { xml } = this;
    positions.push(
      xml.coordinate(attributes.x, 'x'),
      xml.coordinate(attributes.y, 'y'),
      xml.coordinate(attributes.z, 'z'),
    );
  }

  private addTriangle(object: ObjectResource, attributes: Attributes): void {
    const { v1, v2, v3, pid, p1, p2, p3 } = attributes;
    const paint = attributes.paint_color || attributes['slic3rpe:mmu_segmentation'];
    if (paint) {
      object.painted.push(object.corners.length / 3);
      object.paints.push(paint);
    }
    this.xml.limit('triangles', ++this.tally.triangles);
    const { defaults } = this;
    const group = pid ?? defaults.pid;
    if (group !== undefined) {
      const first = p1 ?? defaults.pindex ?? '0';
      (object.properties ??= new IndexList()).padTo(object.corners.length);
      for (const index of [first, p2 ?? first, p3 ?? first]) object.properties.push(this.property(group, index));
    }
    this.addCorner(object, v1, 'v1');
    this.addCorner(object, v2, 'v2');
    this.addCorner(object, v3, 'v3');
  }

  private addCorner({ corners, positions }: ObjectResource, text: string | undefined, what: string): void {
    const index = this.xml.index(text, what);
    if (index >= positions.count) this.xml.fail(indexOutOfRange(index, positions.count).replace('file', 'object'));
    corners.push(index);
  }

  private property(group: string, index: string): number {
    const property = this.groups.numberOf(Number(group), Number(index));
    if (!property) this.source.warn(() => this.xml.place, 'triangles whose colour the file lacks are drawn plain');
    return property;
  }

  private reference(attributes: Attributes): Reference {
    const { xml } = this;
    xml.limit('instances', ++this.tally.references);
    const transform = identity();
    if (attributes.transform !== undefined) {
      const values = xml.numbers(attributes.transform, 'transform');
      if (values.length !== 12) xml.expected('12 numbers', 'transform', attributes.transform);
      // 3MF multiplies row vectors, so its rows of three are our columns.
      values.forEach((value, i) => (transform[i + Math.floor(i / 3)] = value));
    }
    const path = Object.entries(attributes).find(([name]) => name.endsWith(':path'))?.[1] ?? this.path;
    return { path, id: xml.index(attributes.objectid, 'objectid'), transform, place: xml.place };
  }
}
