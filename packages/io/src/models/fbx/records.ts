import { cleanFBXName, getNodeArray, getPropertyEntries, type FBXNode } from '@zb/vendor/fbx';

export function record(name: string, values: readonly (string | number)[], children: FBXNode[] = []): FBXNode {
  const properties = values.map(
    (value) => ({ type: typeof value === 'string' ? 'string' : 'float64', value }) as const,
  );
  return { name, properties, children };
}

export function textAt(node: FBXNode | undefined, index: number): string | undefined {
  const value = node?.properties[index]?.value;
  return typeof value === 'string' ? value : undefined;
}

export function numberAt(node: FBXNode | undefined, index: number): number | undefined {
  const value = node?.properties[index]?.value;
  return typeof value === 'number' ? value : undefined;
}

export function child(node: FBXNode | undefined, name: string): FBXNode | undefined {
  return node?.children.find((each) => each.name === name);
}

export function numbersIn(node: FBXNode | undefined, name: string): ArrayLike<number> | undefined {
  return getNodeArray(child(node, name)) ?? undefined;
}

export function textIn(node: FBXNode | undefined, name: string): string | undefined {
  return textAt(child(node, name), 0);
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
