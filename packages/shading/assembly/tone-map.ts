import { Lanes } from './lanes';
import { add, all, atLeast, atMost, choose, div, mix, mul, oneMinus, saturate, square, sub } from './vector';

const F90: f32 = 0.04;
const SHOULDER: f32 = 0.8 - F90;
const DESATURATION: f32 = 0.15;

/**
 * Khronos's PBR Neutral, for four colours: it takes off the grey that every dielectric reflects, leaves colours true below
 * the shoulder, and eases highlights towards white above it.
 */
export function neutral(color: Lanes): void {
  const darkest = atMost(atMost(color.x, color.y), atMost(color.z, all(2 * F90)));
  const offset = sub(darkest, mul(square(darkest), all(0.25 / F90)));
  color.set(sub(color.x, offset), sub(color.y, offset), sub(color.z, offset));
  const peak = atLeast(atLeast(color.x, color.y), color.z);
  const isBright = f32x4.gt(peak, all(SHOULDER));
  if (!v128.any_true(isBright)) return;
  const eased = oneMinus(div(all((1 - SHOULDER) * (1 - SHOULDER)), add(peak, all(1 - 2 * SHOULDER))));
  const scale = div(eased, peak);
  const white = oneMinus(div(all(1), add(mul(sub(peak, eased), all(DESATURATION)), all(1))));
  color.x = choose(isBright, mix(mul(color.x, scale), eased, white), color.x);
  color.y = choose(isBright, mix(mul(color.y, scale), eased, white), color.y);
  color.z = choose(isBright, mix(mul(color.z, scale), eased, white), color.z);
}

export function clamp(color: Lanes): void {
  color.set(saturate(color.x), saturate(color.y), saturate(color.z));
}
