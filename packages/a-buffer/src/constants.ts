// What the reference and the kernel agree on. The kernel imports this file too, so it may hold nothing but constants.

export const MAX_SAMPLES = 8;
/** A single row may outgrow the pool, up to this. */
export const MAX_ROW_FRAGMENTS = 1 << 24;

// Rounding leaves each depth uncertain, by more than these shares of what was rounded.

/** Of the triangle's greatest reversed Z, for its corners and its plane in float32. */
export const PLANE_ROUNDING = 1.0 / 2097152.0;
/** Of the distance from the eye. */
export const DISTANCE_ROUNDING = 5e-7;
/** Of the triangle's greatest coordinate, for its float32 positions. */
export const POSITION_ROUNDING = 1.0 / 8388608.0;

/** In place of the infinite distance of a far plane that is not there. */
export const MAX_DISTANCE = 1e30;
