// The records that both TypeScript and the kernel read, as byte offsets. The kernel imports this file too, so it may
// hold nothing but constants.

/** A cluster is up to this many triangles that lie close together, with its own copy of their vertices. */
export const CLUSTER_TRIANGLES = 128;
export const CLUSTER_VERTICES = 3 * CLUSTER_TRIANGLES;

/** A projected vertex: x and y in subpixels (i32), depth (f32) and an outcode (i32). */
export const VERTEX_BYTES = 16;

/** Three f32 each: the corners of the box around the cluster. */
export const CLUSTER_MIN = 0;
export const CLUSTER_MAX = 12;
/** The address of three f32 for each vertex. */
export const CLUSTER_POSITIONS = 24;
export const CLUSTER_VERTEX_COUNT = 28;
/** The address of three u16 for each triangle: the byte offsets of its projected vertices. */
export const CLUSTER_CORNERS = 32;
/** The address of a u32 for each triangle: its place in the mesh. */
export const CLUSTER_NUMBERS = 36;
export const CLUSTER_TRIANGLE_COUNT = 40;
export const CLUSTER_BYTES = 44;

/** Sixteen f64. */
export const PLACEMENT_TO_SCREEN = 0;
/** Four f64. */
export const PLACEMENT_CLIP_PLANE = 128;
export const PLACEMENT_CULLED = 160;
export const PLACEMENT_FIRST_ID = 164;
export const PLACEMENT_CLUSTERS = 168;
export const PLACEMENT_CLUSTER_COUNT = 172;
export const PLACEMENT_BYTES = 176;

/** All f64: the transform, and which of the view's `VIEW_CULLED` applies. */
export const INSTANCE_TRANSFORM = 0;
export const INSTANCE_KIND = 128;
export const INSTANCE_BYTES = 136;

/** All f64, in world space. Which faces are culled is given for each of up to four kinds of instance. */
export const VIEW_TO_SCREEN = 0;
export const VIEW_CLIP_PLANE = 128;
export const VIEW_CULLED = 160;
export const VIEW_BYTES = 192;

/** While a mesh is cut into clusters, each triangle has an entry: its u32 Morton code, and its u32 number. */
export const ENTRY_BYTES = 8;

/** A code is sorted by three digits of this many bits. */
export const CODE_DIGIT_BITS = 11;
export const CODE_DIGITS = 3;

/** The most that a cluster's own arrays take: a number and three corners for each triangle, and a position for each corner. */
export const MAX_CLUSTER_DATA_BYTES = CLUSTER_TRIANGLES * (4 + 3 * 2 + 3 * 12) + 32;
