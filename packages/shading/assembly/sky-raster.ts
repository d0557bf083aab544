// Draws into a sky map. The Z-buffer would need a pass for each end of each axis, and an exactness that is not wanted here.

import {
  add,
  all,
  atLeast,
  atMost,
  choose,
  div,
  first,
  greatestOfThree,
  leastOfThree,
  mul,
  oneMinus,
  scalar,
  second,
  sub,
  third,
  toWhole,
} from './vector';

/** Triangles overlap by this much of themselves, which closes the cracks that rounding would leave. */
const OVERLAP: f32 = 1e-4;

/** Wider than this, a row is searched for where the triangle starts and ends. */
const NARROW = 8;

/** x and y are in texels, and z is the stored height. `width` is a multiple of 4. */
export function drawOccluder(map: usize, width: i32, a: v128, b: v128, c: v128): void {
  const from = f32x4.ceil(f32x4.pmin(f32x4.pmin(a, b), c));
  const to = f32x4.floor(f32x4.pmax(f32x4.pmax(a, b), c));
  if (i32x4.bitmask(f32x4.gt(from, to)) & 3) return;
  const ab = sub(b, a);
  const ac = sub(c, a);
  const area = sub(mul(first(ab), second(ac)), mul(second(ab), first(ac)));
  if (abs(scalar(area)) < 1e-6) return;

  // How the barycentrics of `b` and `c` change across and down.
  const perArea = div(all(1), area);
  const bAcross = mul(second(ac), perArea);
  const bDown = f32x4.neg(mul(first(ac), perArea));
  const cAcross = f32x4.neg(mul(second(ab), perArea));
  const cDown = mul(first(ab), perArea);
  const box = toWhole(v128.shuffle<i64>(from, to, 0, 2));
  const left = i32x4.extract_lane(box, 0);
  const right = i32x4.extract_lane(box, 2);
  let y = sub(second(from), second(a));
  for (let row = i32x4.extract_lane(box, 1); row <= i32x4.extract_lane(box, 3); row++, y = add(y, all(1))) {
    const bAtA = mul(bDown, y);
    const cAtA = mul(cDown, y);
    let start = left;
    let end = right;
    if (right - left > NARROW) {
      // A lane for each barycentric, which is zero where the row crosses an edge.
      const slopes = threeOf(bAcross, cAcross, f32x4.neg(add(bAcross, cAcross)));
      const crossings = sub(first(a), div(threeOf(bAtA, cAtA, oneMinus(add(bAtA, cAtA))), slopes));
      start = i32(
        scalar(
          atMost(
            greatestOfThree(choose(f32x4.gt(slopes, all(0)), atLeast(crossings, first(from)), first(from))),
            first(to),
          ),
        ),
      );
      end = i32(
        scalar(
          atLeast(
            leastOfThree(choose(f32x4.lt(slopes, all(0)), atMost(add(crossings, all(0.5)), first(to)), first(to))),
            first(from),
          ),
        ),
      );
    }

    for (let column = start & -4; column <= end; column += 4) {
      const x = sub(add(all(f32(column)), f32x4(0, 1, 2, 3)), first(a));
      const s = add(bAtA, mul(bAcross, x));
      const t = add(cAtA, mul(cAcross, x));
      const isInside = f32x4.ge(f32x4.pmin(f32x4.pmin(s, t), oneMinus(add(s, t))), all(-OVERLAP));
      const height = toWhole(add(third(a), add(mul(s, third(ab)), mul(t, third(ac)))));
      const both = v128.and(v128.or(height, i32x4.shl(v128.not(height), 16)), isInside);
      const address = map + (row * width + column) * 4;
      v128.store(address, i16x8.max_u(v128.load(address), both));
    }
  }
}

function threeOf(x: v128, y: v128, z: v128): v128 {
  return v128.shuffle<f32>(v128.shuffle<f32>(x, y, 0, 4, 0, 4), z, 0, 1, 4, 4);
}
