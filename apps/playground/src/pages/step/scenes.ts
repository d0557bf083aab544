/** The built-in scenes that every method can step through on every grid. */
export const STEPPED_SCENES = ['planes', 'cycle', 'piercing', 'coplanar', 'convex', 'concave', 'layers', 'z-fighting'];
