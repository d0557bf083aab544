/** The bytes from one struct of an array to the next. */
export function sizeOf<Struct>(): i32 {
  return (i32(offsetof<Struct>()) + 15) & -16;
}

export function at<Struct>(array: usize, index: i32): Struct {
  return changetype<Struct>(array + usize(index) * sizeOf<Struct>());
}

/** The number at each of four addresses, which are `base` plus the lanes of `offsets`. */
export function gather(base: usize, offsets: v128): v128 {
  let lanes = v128.load32_zero(base + i32x4.extract_lane(offsets, 0));
  lanes = v128.load32_lane(base + i32x4.extract_lane(offsets, 1), lanes, 1);
  lanes = v128.load32_lane(base + i32x4.extract_lane(offsets, 2), lanes, 2);
  return v128.load32_lane(base + i32x4.extract_lane(offsets, 3), lanes, 3);
}

/** The two numbers at one address, and then the two at another. */
export function pairs(a: usize, b: usize): v128 {
  return v128.load64_lane(b, v128.load64_zero(a), 1);
}

/** The first of each pair, and the second of each. */
export function firsts(a: v128, b: v128): v128 {
  return v128.shuffle<f32>(a, b, 0, 2, 4, 6);
}

export function seconds(a: v128, b: v128): v128 {
  return v128.shuffle<f32>(a, b, 1, 3, 5, 7);
}
