/** A polygon's corners, in pixels. */
export type Outline = readonly (readonly [x: number, y: number])[];
