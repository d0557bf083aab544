// What both TypeScript and the kernels read. They import this file, so it holds only constants.
//
// A `DepthBuffer`'s memory is its unit, its planes, and then whatever one command needs. A plane is stored in strips 8
// pixels wide, each from top to bottom, so a block's 64 pixels lie together.

/** Bits of a draw's flags. */
export const WRITES_DEPTH = 1;
export const TESTS_STENCIL = 2;
export const WRITES_STENCIL = 4;
export const WRITES_COLOR = 8;
export const QUEUES_FRAGMENTS = 16;
export const COUNTS_OVERDRAW = 32;
export const HAS_BIAS = 64;
/** Failing the stencil test, or the depth test, changes nothing, so blocks that are sure to fail it can be skipped. */
export const SKIPS_MASKED = 128;
export const SKIPS_HIDDEN = 256;
/** The depth test passes greater values rather than lesser ones. */
export const GREATER_PASSES = 512;
/** Without this, the depth has no effect on anything. */
export const USES_DEPTH = 1024;
/** The stencil needs more than `Face.nextSimply` does. */
export const INTRICATE_STENCIL = 2048;

/** A stamp whose fragments wait for a colour, in i32: four stored depths, its first pixel, a bit for each fragment, its triangle. */
export const QUEUED_DEPTHS = 0;
export const QUEUED_PIXEL = 16;
export const QUEUED_LANES = 20;
export const QUEUED_TRIANGLE = 24;
export const QUEUED_BYTES = 32;

/** The Z-buffer's largest tile, in samples across and rows. It is wide because memory takes whole rows fastest. */
export const TILE_WIDTH = 2048;
export const TILE_HEIGHT = 128;

/** A thread lists this many clusters at a time. */
export const LISTED_TOGETHER = 256;
