// The terms of glTF's materials, for four points at once. `alpha` is the roughness squared; `nv`, `nl` and `nh` are the
// cosines from the normal to the eye, to the light, and to the direction half way between them.

import { add, all, atLeast, div, exp2, logarithm, mul, oneMinus, root, square, sub } from './vector';

/** How far Fresnel reflectance has risen from F0 to F90. Schlick, 1994. */
export function schlick(cosine: v128): v128 {
  const grazing = oneMinus(cosine);
  return mul(square(square(grazing)), grazing);
}

export function f0OfIor(ior: v128, outside: v128): v128 {
  return square(div(sub(ior, outside), add(ior, outside)));
}

/** Trowbridge and Reitz, 1975; Walter et al., 2007. */
export function distributionGgx(nh: v128, alphaSquared: v128): v128 {
  const squared = square(nh);
  return div(
    alphaSquared,
    mul(all(Mathf.PI), square(add(mul(squared, alphaSquared), atLeast(oneMinus(squared), all(0))))),
  );
}

/** Height-correlated Smith. Heitz, 2014. */
export function visibilityGgx(nv: v128, nl: v128, alphaSquared: v128): v128 {
  const rest = oneMinus(alphaSquared);
  const seen = mul(nl, root(add(mul(square(nv), rest), alphaSquared)));
  return div(all(0.5), add(seen, mul(nv, root(add(mul(square(nl), rest), alphaSquared)))));
}

/** `th` and `bh` are the half vector along the tangent and the bitangent. Burley, 2012. */
export function distributionAnisotropic(th: v128, bh: v128, nh: v128, alphaT: v128, alphaB: v128): v128 {
  const stretched = add(add(square(div(th, alphaT)), square(div(bh, alphaB))), square(nh));
  return div(all(1 / Mathf.PI), mul(mul(alphaT, alphaB), square(stretched)));
}

/** One direction's part of the anisotropic Smith term, from its cosines to the tangent, the bitangent and the normal. */
export function stretchedLength(t: v128, b: v128, n: v128, alphaT: v128, alphaB: v128): v128 {
  return root(add(add(square(mul(t, alphaT)), square(mul(b, alphaB))), square(n)));
}

/** Sheen. Estevez and Kulla, 2017. */
export function distributionCharlie(nh: v128, alpha: v128): v128 {
  const inverse = div(all(1), alpha);
  const power = exp2(mul(mul(inverse, all(0.5)), logarithm(atLeast(oneMinus(square(nh)), all(1e-12)))));
  return mul(mul(add(all(2), inverse), power), all(0.5 / Mathf.PI));
}

/** Ashikhmin and Premoze, 2007. */
export function visibilitySheen(nv: v128, nl: v128): v128 {
  return div(all(0.25), sub(add(nl, nv), mul(nl, nv)));
}
