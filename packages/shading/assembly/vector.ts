// A vector is one colour or direction, or one number for each of four points, in float32. A single number fills all four lanes.

export function all(value: f32): v128 {
  return f32x4.splat(value);
}

export function first(v: v128): v128 {
  return v128.shuffle<f32>(v, v, 0, 0, 0, 0);
}

export function second(v: v128): v128 {
  return v128.shuffle<f32>(v, v, 1, 1, 1, 1);
}

export function third(v: v128): v128 {
  return v128.shuffle<f32>(v, v, 2, 2, 2, 2);
}

export function fourth(v: v128): v128 {
  return v128.shuffle<f32>(v, v, 3, 3, 3, 3);
}

export function scalar(v: v128): f32 {
  return f32x4.extract_lane(v, 0);
}

export function add(a: v128, b: v128): v128 {
  return f32x4.add(a, b);
}

export function sub(a: v128, b: v128): v128 {
  return f32x4.sub(a, b);
}

export function mul(a: v128, b: v128): v128 {
  return f32x4.mul(a, b);
}

export function div(a: v128, b: v128): v128 {
  return f32x4.div(a, b);
}

/** These give the limit for NaN. */
export function atLeast(value: v128, limit: v128): v128 {
  return f32x4.pmax(limit, value);
}

export function atMost(value: v128, limit: v128): v128 {
  return f32x4.pmin(limit, value);
}

export function saturate(value: v128): v128 {
  return atMost(atLeast(value, all(0)), all(1));
}

export function mix(a: v128, b: v128, share: v128): v128 {
  return add(a, mul(sub(b, a), share));
}

export function sumOfThree(v: v128): v128 {
  return add(add(first(v), second(v)), third(v));
}

export function sumOfFour(v: v128): v128 {
  const pairs = add(v, v128.shuffle<f32>(v, v, 2, 3, 0, 1));
  return add(pairs, v128.shuffle<f32>(pairs, pairs, 1, 0, 3, 2));
}

export function leastOfThree(v: v128): v128 {
  return atMost(atMost(first(v), second(v)), third(v));
}

export function greatestOfThree(v: v128): v128 {
  return atLeast(atLeast(first(v), second(v)), third(v));
}

/** The first three lanes of `shares` say how much to take of each. */
export function combine(a: v128, b: v128, c: v128, shares: v128): v128 {
  return add(add(mul(a, first(shares)), mul(b, second(shares))), mul(c, third(shares)));
}

export function dot(a: v128, b: v128): v128 {
  return sumOfThree(mul(a, b));
}

function rolled(v: v128): v128 {
  return v128.shuffle<f32>(v, v, 1, 2, 0, 3);
}

export function cross(a: v128, b: v128): v128 {
  return rolled(sub(mul(a, rolled(b)), mul(rolled(a), b)));
}

/** A vector of no length stays so. */
export function unit(v: v128): v128 {
  return div(v, atLeast(f32x4.sqrt(dot(v, v)), all(1e-30)));
}

/** For numbers from 0 to 2^22. Adding 2^23 leaves the nearest whole number in the low bits, faster than a conversion. */
export function toWhole(v: v128): v128 {
  return i32x4.sub(add(v, all(f32(1 << 23))), all(f32(1 << 23)));
}

/** Three floats, and 0. It reads four. */
export function loadThree(address: usize): v128 {
  return f32x4.replace_lane(v128.load(address), 3, 0);
}

export function root(v: v128): v128 {
  return f32x4.sqrt(v);
}

export function square(v: v128): v128 {
  return mul(v, v);
}

export function oneMinus(v: v128): v128 {
  return sub(all(1), v);
}

/** `a` where the mask is set, and otherwise `b`. */
export function choose(mask: v128, a: v128, b: v128): v128 {
  return v128.bitselect(a, b, mask);
}

/** The first three lanes of `v`, and the fourth of `last`. */
export function withFourth(v: v128, last: v128): v128 {
  return v128.shuffle<f32>(v, last, 0, 1, 2, 7);
}

/** `v` with its sign turned where `sign` is negative. */
export function timesSign(v: v128, sign: v128): v128 {
  return v128.xor(v, i32x4.shl(i32x4.shr_u(sign, 31), 31));
}

export function luminance(color: v128): v128 {
  return dot(color, f32x4(0.2126, 0.7152, 0.0722, 0));
}

export function reflect(toEye: v128, normal: v128): v128 {
  const along = dot(normal, toEye);
  return sub(mul(normal, add(along, along)), toEye);
}

/** Runs from 0 to 1 as `v` runs from `from` to `to`, with no corner. */
export function smoothstep(from: f32, to: f32, v: v128): v128 {
  const t = saturate(mul(sub(v, all(from)), all(1 / (to - from))));
  return mul(square(t), sub(all(3), add(t, t)));
}

/** In base 2, to within 3e-5. The compiler's own needs tables, and a kernel has no static data. */
export function logarithm(v: v128): v128 {
  const exponent = f32x4.convert_i32x4_s(i32x4.sub(i32x4.shr_u(v, 23), i32x4.splat(127)));
  const mantissa = v128.or(v128.and(v, i32x4.splat(0x7fffff)), all(1));
  const t = div(sub(mantissa, all(1)), add(mantissa, all(1)));
  const tt = square(t);
  const series = add(all(2.88539), mul(tt, add(all(0.961797), mul(tt, add(all(0.577078), mul(tt, all(0.45)))))));
  return add(exponent, mul(t, series));
}

/** To within 1e-4 of itself. */
export function exp2(v: v128): v128 {
  const bounded = atMost(atLeast(v, all(-100)), all(100));
  const whole = f32x4.nearest(bounded);
  const f = sub(bounded, whole);
  const tail = add(all(0.240227), mul(f, add(all(0.055504), mul(f, all(0.009618)))));
  const fraction = add(all(1), mul(f, add(all(0.693147), mul(f, tail))));
  return mul(fraction, i32x4.shl(toWhole(add(whole, all(127))), 23));
}

/** To within 1e-4. */
export function cosine(radians: v128): v128 {
  const turns = mul(radians, all(0.5 / Mathf.PI));
  // The sine of a quarter turn less the angle.
  const x = mul(sub(all(0.25), f32x4.abs(sub(turns, f32x4.nearest(turns)))), all(2 * Mathf.PI));
  const xx = square(x);
  return mul(x, add(all(0.999997), mul(xx, add(all(-0.166648), mul(xx, sub(all(0.008306), mul(xx, all(0.000184))))))));
}
