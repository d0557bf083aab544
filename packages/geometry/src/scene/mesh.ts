export interface Mesh {
  /** x, y, z for each vertex. */
  readonly positions: Float32Array;
  /** Three vertices for each triangle, counter-clockwise as seen from the front. */
  readonly indices: Uint32Array;
  /** x, y, z for each vertex, of any length. Where one is zero, shading derives it from the triangles. */
  readonly normals?: Float32Array;
  /** Shade with each triangle's own normal, rather than with `normals` or smooth ones derived in their place. */
  readonly flat?: boolean;
  /** Linear red, green and blue, from 0 to 1, for each vertex. */
  readonly colors?: Float32Array;
  /** Whether the `colors` of a triangle's corners are interpolated in sRGB, as in 3MF, and not in linear light. */
  readonly srgbGradients?: boolean;
  /** The alpha of each vertex's colour. */
  readonly alphas?: Float32Array;
  /** Sets of texture coordinates, each with u and v for each vertex. */
  readonly uvs?: readonly Float32Array[];
  /** For a normal map: x, y, z and the handedness, 1 or −1, for each vertex. Without them they come from the `uvs`. */
  readonly tangents?: Float32Array;
  /** Two vertices for each line segment. */
  readonly lines?: Uint32Array;
  /** One vertex for each point. */
  readonly points?: Uint32Array;
}
