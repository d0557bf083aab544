// Normals that smoothing.ts derives. Most vertices have one for all their corners, so only creases pay for more.

/** For each vertex: x, y and z as i16, then 0. Or, on a crease: the u32 address of a list, and its length as the last u16. */
export const VERTEX_NORMAL_BYTES = 8;
export const LIST_LENGTH = 6;

/** An entry of a list: x, y and z as i16, and the u32 number of the corner that has this normal. */
export const CORNER_NORMAL_BYTES = 12;
export const CORNER = 8;

/** Of any length, and zero where there is none. */
export function derivedNormal(normals: usize, vertex: u32, corner: u32): v128 {
  let entry = normals + vertex * VERTEX_NORMAL_BYTES;
  if (load<u16>(entry, LIST_LENGTH)) {
    entry = load<usize>(entry);
    while (load<u32>(entry, CORNER) != corner) entry += CORNER_NORMAL_BYTES;
  }
  return f32x4.convert_i32x4_s(v128.load16x4_s(entry));
}
