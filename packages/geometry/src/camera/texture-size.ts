/** A model that fits the picture shows about a texel for each pixel. The rest is for atlases, and for its near side. */
const TEXELS_PER_PIXEL = 8;
const ALWAYS_KEPT = 2048;

/** The longest side of a texture that these pictures can show, from a camera that is fitted to the whole model. */
export function fittedTextureSize(sizes: readonly { width: number; height: number }[]): number {
  return sizes.reduce(
    (most, { width, height }) => Math.max(most, TEXELS_PER_PIXEL * Math.max(width, height)),
    ALWAYS_KEPT,
  );
}
