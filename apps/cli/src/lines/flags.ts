import type { ModelFlags } from '../model';
import type { Unit } from '../units';
import type { ViewFlags } from '../view-flags';

export interface LinesFlags extends ModelFlags, ViewFlags {
  readonly output?: string;
  readonly hidden?: boolean;
  readonly crease?: number;
  readonly json?: boolean;

  readonly paper?: string;
  readonly landscape?: boolean;
  readonly margin?: number;
  readonly scale?: number;
  readonly units?: Unit;
  readonly pen?: number;
  readonly cutDashes?: boolean;

  readonly horizon?: boolean;
  readonly heightMesh?: boolean;
  readonly curves?: number;
  readonly relief?: number;
  readonly cell?: number;
}
