import { joinBytes } from './rendering';

export interface PlyElement {
  readonly name: string;
  readonly count: number;
  /** Each is a type and a name. */
  readonly properties: readonly string[];
  /** Little-endian records. */
  readonly pieces: readonly Uint8Array[];
}

export const floats = (names: string): string[] => names.split(' ').map((name) => `float ${name}`);

export function encodePly(...elements: PlyElement[]): Uint8Array {
  const declared = elements.flatMap(({ name, count, properties }) => [
    `element ${name} ${count}`,
    ...properties.map((property) => `property ${property}`),
  ]);
  const header = ['ply', 'format binary_little_endian 1.0', ...declared, 'end_header', ''].join('\n');
  return joinBytes([header, ...elements.flatMap(({ pieces }) => pieces)]);
}
