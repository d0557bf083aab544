// Belcour and Barla, "A practical extension to microfacet theory for the modeling of varying iridescence", 2017, as
// KHR_materials_iridescence has it. A lane for each channel.

import { f0OfIor, schlick } from './brdf';
import {
  add,
  all,
  atLeast,
  atMost,
  combine,
  cosine,
  div,
  exp2,
  fourth,
  mix,
  mul,
  oneMinus,
  root,
  smoothstep,
  square,
  sub,
} from './vector';

/** How strongly the eye's red, green and blue respond to two paths of light that differ by so many nanometres. */
function sensitivity(difference: v128, shift: v128): v128 {
  // Gaussians fitted to the colour matching functions, transformed: X, Y, Z, and the second lobe of X.
  const phase = mul(difference, all(2 * Mathf.PI * 1e-9));
  const variance = f32x4(4.3278e9, 9.3046e9, 6.6121e9, 4.5282e9);
  const height = mul(f32x4(5.4856e-13, 4.4201e-13, 5.2481e-13, 9.747e-14), all(1 / 1.0685e-7));
  const wave = cosine(
    add(mul(f32x4(1.681e6, 1.7953e6, 2.2084e6, 2.2399e6), phase), v128.shuffle<f32>(shift, shift, 0, 1, 2, 0)),
  );
  const decay = exp2(mul(mul(square(phase), variance), all(-Mathf.LOG2E)));
  const lobes = mul(mul(height, root(mul(variance, all(2 * Mathf.PI)))), mul(wave, decay));
  return combine(
    f32x4(3.2404542, -0.969266, 0.0556434, 0),
    f32x4(-1.5371385, 1.8760108, -0.2040259, 0),
    f32x4(-0.4985314, 0.041556, 1.0572252, 0),
    add(lobes, mul(fourth(lobes), f32x4(1, 0, 0, 0))),
  );
}

/** The reflectance of a film over a base, at the angle whose cosine is `nv`. */
export function filmReflectance(baseF0: v128, filmIor: v128, thickness: v128, nv: v128): v128 {
  const ior = mix(all(1), filmIor, smoothstep(0, 0.03, thickness));
  const inside = root(atLeast(oneMinus(div(oneMinus(square(nv)), square(ior))), all(0)));
  const outer = mix(f0OfIor(ior, all(1)), all(1), schlick(nv));
  const amplitude = root(atMost(baseF0, all(0.9999)));
  const baseIor = div(add(all(1), amplitude), oneMinus(amplitude));
  const inner = mix(f0OfIor(baseIor, ior), all(1), schlick(inside));
  const difference = mul(mul(add(ior, ior), thickness), inside);
  const shift = add(all(Mathf.PI), v128.and(f32x4.lt(baseIor, ior), all(Mathf.PI)));

  const round = atMost(atLeast(mul(outer, inner), all(1e-5)), all(0.9999));
  const within = div(mul(square(oneMinus(outer)), inner), oneMinus(round));
  let sum = add(outer, within);
  let term = sub(within, oneMinus(outer));
  for (let order: f32 = 1; order <= 2; order++) {
    term = mul(term, root(round));
    sum = add(sum, mul(add(term, term), sensitivity(mul(difference, all(order)), mul(shift, all(order)))));
  }
  return atLeast(sum, all(0));
}
