// What TypeScript and the kernel must agree on, beside the structs. The kernel imports this file, so it holds only constants.

/**
 * The tables are 256 f32 for colour bytes, 256 for alpha bytes, 256 i16 for colour bytes again, with `FULL_LIGHT` for
 * white, and then a byte for each step of linear light.
 */
export const SRGB_WHOLE = 2048;
export const SRGB_ENCODED = SRGB_WHOLE + 512;
export const FULL_LIGHT = 32767;
/** Fine enough that every byte survives the trip through linear light. */
export const SRGB_STEPS = 8192;

/** An environment is prefiltered for so many roughnesses, evenly from 0 to 1. */
export const ROUGHNESS_LEVELS = 8;

/** The table of albedos has so many spaces between nodes a side. */
export const ALBEDO_SIZE = 16;

/** The lights that are taken out of an environment. Their shadows share a vector. */
export const MAX_KEY_LIGHTS = 3;

/** The sky is tested in both directions along each of so many axes. A multiple of 4. */
export const SKY_AXES = 32;

/** A sky map's steps of height in a unit of shading space. */
export const SKY_HEIGHT_SCALE = 30000;

/** Four axes make a group, of so many `Lanes`. The one at this index has their maps' sizes. */
export const SKY_GROUP_LANES = 6;
export const SKY_SIZE_LANES = 3;

/** Bounced light is kept in a cube of so many cells a side. */
export const BOUNCE_CELLS = 12;

/** Taps of a shadow map, for the search for blockers and again for the filter. A multiple of 4. */
export const SHADOW_TAPS = 32;

/** Pixels are shaded in tiles of this size. */
export const TILE_WIDTH = 32;
export const TILE_HEIGHT = 16;

/** Below this, sheen is a spike at the horizon that no table or pixel resolves. */
export const MIN_SHEEN_ALPHA = 0.07;

/** Thin glass that is smoother than this shows what is behind it as it is. */
export const MIN_BLURRING_ROUGHNESS = 0.15;

/** What a thread takes at a time: tiles side by side, rows of a texture or a shadow map, or surfels. */
export const BLOCK_TILES = 4;
export const ROWS_IN_A_PIECE = 32;
export const SURFELS_IN_A_PIECE = 64;
