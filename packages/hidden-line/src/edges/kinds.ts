export const LINE_KINDS = [
  'silhouette',
  'crease',
  'boundary',
  'junction',
  'piercing',
  'section',
  'wire',
  'slice',
] as const;

/** Why a line is drawn. A `junction` is an edge of three faces or more, and a `wire` one of a mesh's own lines. */
export type LineKind = (typeof LINE_KINDS)[number];

// A line's label is its place in that list.
export const [SILHOUETTE, CREASE, BOUNDARY, JUNCTION, PIERCING, SECTION, WIRE, SLICE] = [0, 1, 2, 3, 4, 5, 6, 7];

/** Is added to the label of a line that owes its being to faces that the view culls. It is drawn only where hidden. */
export const OF_CULLED = 8;

export function isDrawn(label: number, isVisible: boolean, wantsHidden = false): boolean {
  return isVisible ? label < OF_CULLED : wantsHidden && label !== SLICE;
}
