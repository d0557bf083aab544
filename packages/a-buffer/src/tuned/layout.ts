// The records that both TypeScript and the kernel read, as byte offsets. The kernel imports this file too, so it may
// hold nothing but constants. A field is an i32 or an address unless it says otherwise.

// The job: one call of `collect`.

/** Eight f64 each: the samples, in subpixels from a pixel's corner. A lone sample is repeated. */
export const JOB_SAMPLE_X = 0;
export const JOB_SAMPLE_Y = 64;
/** Sixteen f64. */
export const JOB_PROJECTION = 128;
/** Four f32: z along the camera axis is (a × reversed Z + b) / (c × reversed Z + d). */
export const JOB_DISTANCE_TERMS = 256;
/** The least x and y of any sample, then the greatest. */
export const JOB_SAMPLE_BOX = 272;
export const JOB_SAMPLES = 288;
export const JOB_WIDTH = 292;
/** The row at which the opaque depths, the mask and the extra fragments start. Each of those may be 0. */
export const JOB_TOP = 296;
export const JOB_OPAQUE_DEPTHS = 300;
export const JOB_MASK = 304;
/** The address of each row's first extra fragment. */
export const JOB_EXTRAS = 308;
export const JOB_PLACEMENTS = 312;
export const JOB_PLACEMENT_COUNT = 316;
export const JOB_CHUNK_COUNT = 320;
/** The rows whose triangles are set up. */
export const JOB_WINDOW_TOP = 324;
export const JOB_WINDOW_END = 328;
export const JOB_TRIANGLES = 332;
export const JOB_TRIANGLE_CAPACITY = 336;
export const JOB_BINS = 340;
export const JOB_SCRATCH = 344;
/** The rows that may be swept into one band. */
export const JOB_BAND_TOP = 348;
export const JOB_BAND_END = 352;
export const JOB_ROWS = 356;
export const JOB_STARTS = 360;
export const JOB_WORKSPACES = 364;
export const JOB_WORKSPACE_BYTES = 368;
export const JOB_THREADS = 372;
// Threads share these, through atomics.
export const JOB_NEXT_CHUNK = 384;
export const JOB_TRIANGLE_COUNT = 448;
export const JOB_NEXT_ROW = 512;
export const JOB_HAS_FAILED = 516;
export const JOB_BYTES = 576;

/** A chunk is this many of a mesh's triangles, in their own order. Its box is measured when it is first drawn. */
export const CHUNK_TRIANGLES = 128;
export const CHUNK_BYTES = 28;

// What follows the rasterizer's placement, whose clusters are chunks here.

/** An f32: how far rounding may have moved a position, for each unit of its greatest coordinate. */
export const MESH_ROUNDING = 0;
export const MESH_POSITIONS = 4;
export const MESH_INDICES = 8;
export const MESH_TRIANGLES = 12;
/** The chunks of all earlier placements. */
export const MESH_FIRST_CHUNK = 16;
export const MESH_BYTES = 32;

export const TRIANGLE_BYTES = 56;
/** A bin holds the triangles that start in some 2^level rows, and are no taller than that. */
export const BIN_LEVELS = 17;

export const EXTRA_COLUMN = 0;
export const EXTRA_ID = 4;
export const EXTRA_MASK = 8;
/** An f32. */
export const EXTRA_DEPTH = 12;
export const EXTRA_NEXT = 16;
export const EXTRA_BYTES = 20;

// What became of a row of the band.

export const ROW_OUTCOME = 0;
export const ROW_THREAD = 4;
/** Its fragments, among those of its thread. */
export const ROW_START = 8;
export const ROW_END = 12;
export const ROW_BYTES = 16;

export const NOT_SWEPT = 0;
export const SWEPT = 1;
export const NEEDS_MORE_SPANS = 2;
export const NEEDS_MORE_FRAGMENTS = 3;
export const ROW_OVER_LIMIT = 4;
export const PIXEL_OVER_LIMIT = 5;

/** Sorting one pixel cannot be interrupted. */
export const MAX_PIXEL_FRAGMENTS = 1 << 16;

/** A workspace starts with this much of the kernel's own, then the ids, depths and masks of its fragments. */
export const WORKSPACE_FRAGMENTS = 256;
export const FRAGMENT_BYTES = 9;
