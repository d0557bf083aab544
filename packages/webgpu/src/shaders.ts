/** Draws one sample of each pixel of a tile: the face id, and the bits of its reversed Z. */
export const DRAW = /* wgsl */ `
struct Tile {
  // From subpixels of the whole view to the tile's clip space, with the sample moved to the pixel's centre.
  scale: vec2f,
  offset: vec2f,
  size: vec2f,
}
@group(0) @binding(0) var<uniform> tile: Tile;

struct Vertex {
  @location(0) position: vec3f,
  @location(1) triangle: u32,
}

struct Placement {
  @location(2) x: vec4f,
  @location(3) y: vec4f,
  @location(4) z: vec4f,
  @location(5) w: vec4f,
  @location(6) clipPlane: vec4f,
  @location(7) origin: vec3f,
  @location(8) firstId: u32,
}

struct Fragment {
  @builtin(position) position: vec4f,
  @location(0) @interpolate(flat, first) id: u32,
  @location(1) unsnapped: vec4f,
  @location(2) clipDistance: f32,
}

@vertex fn project(vertex: Vertex, placement: Placement) -> Fragment {
  let relative = vec4f(vertex.position - placement.origin, 1);
  let screen = mat4x4f(placement.x, placement.y, placement.z, placement.w) * relative;
  let clip = vec4f(screen.xy * tile.scale + tile.offset * screen.w, screen.zw);
  return Fragment(clip, placement.firstId + vertex.triangle, clip, dot(placement.clipPlane, relative));
}

// Snapping may blow a sliver up to many times its area. Its plane then says little about the pixel's centre.
const MAX_SWELLING = 4.0;

// The rasterizer interpolates between snapped vertices, so it gives a point of the triangle a little to one side of
// the pixel's centre. Z and the clip distance over w are linear on the screen: a step along their gradients gets there.
fn atCentre(fragment: Fragment) -> vec2f {
  let point = vec4f(fragment.unsnapped.xyz, fragment.clipDistance) / fragment.unsnapped.w;
  let across = dpdx(point);
  let down = dpdy(point);
  let pixel = vec2f(2, -2) / tile.size;
  let miss = fragment.position.xy * pixel + vec2f(-1, 1) - point.xy;
  let area = across.x * down.y - across.y * down.x;
  let steps = vec2f(miss.x * down.y - miss.y * down.x, across.x * miss.y - across.y * miss.x) / area;
  let centre = point.zw + steps.x * across.zw + steps.y * down.zw;
  let isSound = MAX_SWELLING * area / (pixel.x * pixel.y) > 1 && centre.x > 0 && centre.x <= 1;
  return select(vec2f(fragment.position.z, fragment.clipDistance), centre, isSound);
}

@fragment fn whole(fragment: Fragment) -> @location(0) vec2u {
  return vec2u(fragment.id, bitcast<u32>(atCentre(fragment).x));
}

// An entry of its own, since a shader that can discard may turn off early Z.
@fragment fn clipped(fragment: Fragment) -> @location(0) vec2u {
  let centre = atCentre(fragment);
  if (centre.y > 0) { discard; }
  return vec2u(fragment.id, bitcast<u32>(centre.x));
}
`;

export const PACK_GROUP_SIZE = 64;

/** Each invocation packs two entries, which may share a word. */
export const ENTRIES_IN_A_GROUP = 2 * PACK_GROUP_SIZE;

/** Lays a tile's samples out as the caller gets them: all ids, then all metric depths if they are wanted. */
export const PACK = /* wgsl */ `
struct Packing {
  // Metric depth is (x + y Z) / (z + w Z).
  distance: vec4f,
  width: u32,
  samples: u32,
  entries: u32,
  idBytes: u32,
  // The word at which the depths start, or 0 for none.
  firstDepth: u32,
}
@group(0) @binding(0) var<uniform> packing: Packing;
@group(0) @binding(1) var layers: texture_2d_array<u32>;
@group(0) @binding(2) var<storage, read_write> words: array<u32>;

fn packDepthAndGetId(entry: u32) -> u32 {
  if (entry >= packing.entries) { return 0; }
  let pixel = entry / packing.samples;
  let sample = textureLoad(layers, vec2u(pixel % packing.width, pixel / packing.width), entry % packing.samples, 0);
  if (packing.firstDepth > 0) {
    let terms = packing.distance.xz + packing.distance.yw * bitcast<f32>(sample.y);
    words[packing.firstDepth + entry] = select(0, bitcast<u32>(terms.x / terms.y), sample.x > 0);
  }
  return sample.x;
}

@compute @workgroup_size(${PACK_GROUP_SIZE}) fn pack(@builtin(global_invocation_id) invocation: vec3u) {
  let pair = invocation.x;
  if (2 * pair >= packing.entries) { return; }
  let first = packDepthAndGetId(2 * pair);
  let second = packDepthAndGetId(2 * pair + 1);
  if (packing.idBytes == 2) {
    words[pair] = first | (second << 16);
  } else {
    words[2 * pair] = first;
    words[2 * pair + 1] = second;
  }
}
`;
