import { eachInSteps, type Steps } from '@zb/geometry/internal';
import {
  extractPropertyTemplates,
  type FBXDocument,
  type FBXNode,
  type FBXObjectMap,
  type FBXPropertyTemplateMap,
} from '@zb/vendor/fbx';
import { addTo } from '../graph/multimap';
import { Connections, type Connection, type FbxObject } from './connections';
import { child, kindOf, numberProperty, record, textIn } from './records';
import { upgraded } from './version5';

const NO_PARENTS: FBXObjectMap['parentOf'] = new Map();

/** An FBX's objects and their connections. */
export class FbxFile {
  readonly connections = new Connections();
  readonly version: number;
  readonly root: FBXNode;
  readonly templates: FBXPropertyTemplateMap;
  /** Blender writes linear colours, and other programs those of the screen. */
  readonly srgb: boolean;
  private readonly settings?: FBXNode;
  private readonly classes = new Map<string, FbxObject[]>();

  private constructor(document: FBXDocument) {
    const root = (this.root = record('', [], document.nodes));
    this.version = document.version;
    this.templates = extractPropertyTemplates(document);
    // Version 6 keeps its settings among the objects.
    this.settings = child(root, 'GlobalSettings') ?? child(child(root, 'Objects'), 'GlobalSettings');
    this.srgb = !/^Blender/.test(textIn(child(root, 'FBXHeaderExtension'), 'Creator') ?? '');
  }

  static *of(parsed: FBXDocument): Steps<FbxFile> {
    const file = new FbxFile(yield* upgraded(parsed));
    const { root, connections, classes } = file;
    yield* connections.resolve(child(root, 'Objects')?.children ?? [], child(root, 'Connections')?.children ?? []);
    yield* eachInSteps(connections.objects, ([id, node]) => addTo(classes, node.name, { id, node }));
    return file;
  }

  setting(name: string): number | undefined {
    return numberProperty(this.settings, name);
  }

  /** The objects of a class. */
  all(name: string): readonly FbxObject[] {
    return this.classes.get(name) ?? [];
  }

  /** Those of a class that are connected to an object, or to a property of it. */
  connected(id: number, name: string): Connection[] {
    return this.connections.childrenOf.get(id)?.filter(({ node }) => node.name === name) ?? [];
  }

  /** Those of a class, and perhaps of a subclass, that are connected to an object and not to a property of it. */
  children(id: number, name: string, kind?: string): FbxObject[] {
    return this.connected(id, name).filter(
      ({ node, propertyName }) => !propertyName && (!kind || kindOf(node) === kind),
    );
  }

  parents(id: number): readonly Connection[] {
    return this.connections.parentsOf.get(id) ?? [];
  }

  /** The file as Babylon takes it. It searches all `connections` for parents, so it is shown those of one child. */
  view(childId = NaN): FBXObjectMap {
    const { objects, childrenOf } = this.connections;
    const connections = this.parents(childId).map(({ type, parentId }) => ({ type, childId, parentId }));
    return {
      objects,
      childrenOf,
      connections,
      parentOf: NO_PARENTS,
      objectEntries: [],
      connectionEntries: [],
      diagnostics: [],
    };
  }
}
