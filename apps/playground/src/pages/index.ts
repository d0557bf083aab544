import {
  Box,
  Building2,
  Footprints,
  Layers,
  PenTool,
  Ruler,
  Scissors,
  SquareSplitHorizontal,
  type LucideIcon,
} from 'lucide-preact';
import type { ComponentType } from 'preact';

export interface PageEntry {
  /** Stands in links, so it must never change. */
  readonly path: string;
  readonly title: string;
  readonly Icon: LucideIcon;
  /** The settings under which it shows the user's model. Without them, it has a scene of its own. */
  readonly forModel?: Readonly<Record<string, string | null>>;
  readonly load: () => Promise<{ default: ComponentType }>;
}

/** The site opens on the first. */
export const PAGES: readonly PageEntry[] = [
  { path: 'view', title: 'View', Icon: Box, forModel: {}, load: () => import('./view/page') },
  {
    path: 'compare',
    title: 'Compare',
    Icon: SquareSplitHorizontal,
    forModel: {},
    load: () => import('./compare/page'),
  },
  { path: 'step', title: 'Step', Icon: Footprints, forModel: {}, load: () => import('./step/page') },
  { path: 'frame', title: 'Frame', Icon: Layers, forModel: {}, load: () => import('./frame/page') },
  { path: 'precision', title: 'Precision', Icon: Ruler, load: () => import('./precision/page') },
  {
    path: 'stencil',
    title: 'Stencil',
    Icon: Scissors,
    forModel: { use: 'section' },
    load: () => import('./stencil/page'),
  },
  { path: 'lines', title: 'Lines', Icon: PenTool, forModel: { method: null }, load: () => import('./lines/page') },
  { path: 'city', title: 'City', Icon: Building2, load: () => import('./city/page') },
];
