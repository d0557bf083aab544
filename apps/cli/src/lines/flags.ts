import type { SheetOptions } from '@zb/hidden-line';
import type { ModelFlags } from '../model';
import type { PartFlags } from '../part-flags';
import type { Unit } from '../units';
import type { ViewFlags } from '../view-flags';

type LibraryFlag =
  | 'hidden'
  | 'crease'
  | 'section'
  | 'arcs'
  | 'title'
  | 'views'
  | 'angle'
  | 'dimensions'
  | 'hatch'
  | 'light'
  | 'slices'
  | 'sliceAxis'
  | 'layers';

export interface LinesFlags extends ModelFlags, ViewFlags, PartFlags, Pick<SheetOptions, LibraryFlag> {
  readonly output?: string;
  readonly json?: boolean;

  readonly paper?: string;
  readonly landscape?: boolean;
  readonly margin?: number;
  readonly scale?: number;
  readonly units?: Unit;
  readonly pen?: number;
  readonly cutDashes?: boolean;
  readonly hatchSpacing?: number;

  readonly horizon?: boolean;
  readonly heightMesh?: boolean;
  readonly curves?: number;
  readonly relief?: number;
  readonly cell?: number;
}
