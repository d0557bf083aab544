import {
  cleanFBXName,
  extractPropertyTemplates,
  getChildren,
  getNodeArray,
  getPropertyEntries,
  isLegacyDocument,
  resolveConnections,
  upgradeLegacyDocument,
  type FBXDocument,
  type FBXNode,
  type FBXObjectMap,
  type FBXPropertyTemplateMap,
} from '@zb/vendor/fbx';

export interface FbxObject {
  readonly id: number;
  readonly node: FBXNode;
}

/** An FBX's objects and their connections. */
export class FbxFile {
  readonly document: FBXDocument;
  readonly objects: FBXObjectMap;
  readonly templates: FBXPropertyTemplateMap;
  /** Blender writes linear colours, and other programs those of the screen. */
  readonly srgb: boolean;
  private readonly settings?: FBXNode;

  constructor(parsed: FBXDocument) {
    this.document = isLegacyDocument(parsed) ? upgradeLegacyDocument(parsed) : parsed;
    this.objects = resolveConnections(this.document);
    this.templates = extractPropertyTemplates(this.document);
    const root = { name: '', properties: [], children: this.document.nodes };
    // Version 6 keeps its settings among the objects.
    this.settings = child(root, 'GlobalSettings') ?? child(child(root, 'Objects'), 'GlobalSettings');
    this.srgb = !/^Blender/.test(textIn(child(root, 'FBXHeaderExtension'), 'Creator') ?? '');
  }

  setting(name: string): number | undefined {
    return numberProperty(this.settings, name);
  }

  /** Those of a class, and perhaps of a subclass, that are connected to an object and not to a property of it. */
  children(id: number, name: string, kind?: string): FbxObject[] {
    return getChildren(this.objects, id, name).filter(
      ({ node, propertyName }) => !propertyName && (!kind || kindOf(node) === kind),
    );
  }
}

export function child(node: FBXNode | undefined, name: string): FBXNode | undefined {
  return node?.children.find((each) => each.name === name);
}

export function numbersIn(node: FBXNode | undefined, name: string): ArrayLike<number> | undefined {
  return getNodeArray(child(node, name)) ?? undefined;
}

export function textIn(node: FBXNode | undefined, name: string): string | undefined {
  const value = child(node, name)?.properties[0]?.value;
  return typeof value === 'string' ? value : undefined;
}

export function numberProperty(node: FBXNode | undefined, name: string): number | undefined {
  const value = getPropertyEntries(node).find((entry) => entry.name === name)?.values[0];
  return typeof value === 'number' ? value : undefined;
}

export function nameOf(node: FBXNode): string {
  return cleanFBXName(String(node.properties[1]?.value ?? ''));
}

export function kindOf(node: FBXNode): string {
  return String(node.properties[2]?.value ?? '');
}
