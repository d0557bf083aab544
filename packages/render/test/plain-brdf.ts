// glTF's materials under one light, in float64, written from appendix B of the specification and from each extension.
// Albedos are integrated here from the lobes themselves. It shares no code or table with the kernel.

import { add, cross, dot, normalize, scaleVector } from '@zb/math';

const { PI, sqrt, cos, sin, exp, max, min } = Math;
const mix = (a, b, t) => a + (b - a) * t;
const fresnel = (f0, f90, cosine) => f0 + (f90 - f0) * (1 - cosine) ** 5;
const f0Between = (a, b) => ((a - b) / (a + b)) ** 2;

/** D times V. Directions are in the surface's own axes, with the normal as z. */
function specularLobe(v, l, alphaT, alphaB) {
  const h = normalize(add(v, l));
  const distribution = 1 / (PI * alphaT * alphaB * ((h[0] / alphaT) ** 2 + (h[1] / alphaB) ** 2 + h[2] ** 2) ** 2);
  const stretched = (w) => Math.hypot(alphaT * w[0], alphaB * w[1], w[2]);
  return (distribution * 0.5) / (l[2] * stretched(v) + v[2] * stretched(l));
}

function sheenLobe(v, l, alpha) {
  const sineSquared = 1 - normalize(add(v, l))[2] ** 2;
  return ((2 + 1 / alpha) * sineSquared ** (0.5 / alpha)) / (2 * PI) / (4 * (l[2] + v[2] - l[2] * v[2]));
}

/** Over half vectors, spaced as a lobe of this alpha is. */
function albedoOf(lobe, nv, alpha) {
  const [rings, spokes, v] = [32, 8, [sqrt(1 - nv * nv), 0, nv]];
  let sum = 0;
  for (let ring = 0; ring < rings; ring++) {
    const t = (ring + 0.5) / rings;
    const [slope, slopeStep] = [alpha * Math.tan((t * PI) / 2), (alpha * PI) / 2 / cos((t * PI) / 2) ** 2 / rings];
    for (let spoke = 0; spoke < spokes; spoke++) {
      const h = normalize([slope * cos((PI * (spoke + 0.5)) / spokes), slope * sin((PI * (spoke + 0.5)) / spokes), 1]);
      const l = add(scaleVector(h, 2 * dot(v, h)), scaleVector(v, -1));
      if (l[2] > 0) sum += lobe(v, l) * l[2] * 4 * dot(v, h) * h[2] ** 3 * slope * slopeStep * ((2 * PI) / spokes);
    }
  }
  return sum;
}

/** glTF lets a renderer put back the light that scatters more than once. This is the factor, for a mean reflectance. */
function compensation(nv, alpha, f0, f90) {
  return 1 / (1 - mix(f0, f90, 1 / 21) * (1 - albedoOf((v, l) => specularLobe(v, l, alpha, alpha), nv, alpha)));
}

const XYZ_TO_RGB = [
  [3.2404542, -1.5371385, -0.4985314],
  [-0.969266, 1.8760108, 0.041556],
  [0.0556434, -0.2040259, 1.0572252],
];

function sensitivity(nanometres, shifts) {
  const phase = 2 * PI * nanometres * 1e-9;
  const lobe = (height, place, variance, shift) =>
    (height * sqrt(2 * PI * variance) * cos(place * phase + shift) * exp(-variance * phase * phase)) / 1.0685e-7;
  const x = lobe(5.4856e-13, 1.681e6, 4.3278e9, shifts[0]) + lobe(9.747e-14, 2.2399e6, 4.5282e9, shifts[0]);
  const xyz = [x, lobe(4.4201e-13, 1.7953e6, 9.3046e9, shifts[1]), lobe(5.2481e-13, 2.2084e6, 6.6121e9, shifts[2])];
  return XYZ_TO_RGB.map((row) => dot(row, xyz));
}

function thinFilm(baseF0, ior, thickness, cosine) {
  const inside = sqrt(1 - (1 - cosine ** 2) / ior ** 2);
  const r12 = fresnel(f0Between(ior, 1), 1, cosine);
  const baseIors = baseF0.map((f0) => (1 + sqrt(f0)) / (1 - sqrt(f0)));
  const waves = [1, 2].map((m) =>
    sensitivity(
      m * 2 * ior * thickness * inside,
      baseIors.map((other) => m * (other < ior ? 2 * PI : PI)),
    ),
  );
  return baseIors.map((other, i) => {
    const r23 = fresnel(f0Between(other, ior), 1, inside);
    const rs = ((1 - r12) ** 2 * r23) / (1 - r12 * r23);
    return max(
      waves.reduce((sum, wave, m) => sum + (rs - (1 - r12)) * sqrt(r12 * r23) ** (m + 1) * 2 * wave[i], r12 + rs),
      0,
    );
  });
}

/** The radiance under a light of unit irradiance. */
export function reflectance(surface, toLight) {
  const {
    color,
    roughness,
    metallic = 0,
    normal,
    toEye,
    ior = 1.5,
    specular = 1,
    specularColor = [1, 1, 1],
    transmission = 0,
  } = surface;
  const {
    clearcoat = 0,
    clearcoatRoughness = 0,
    sheenColor = [0, 0, 0],
    sheenRoughness = 0,
    anisotropy = 0,
    anisotropyRotation = 0,
    iridescence = 0,
  } = surface;
  const given = surface.tangent ?? normalize(cross(normal, [0.1, 0.7, 0.3]));
  const tangent = add(
    scaleVector(given, cos(anisotropyRotation)),
    scaleVector(cross(normal, given), sin(anisotropyRotation)),
  );
  const [v, l] = [toEye, toLight].map((w) => [dot(w, tangent), dot(w, cross(normal, tangent)), dot(w, normal)]);
  if (l[2] <= 0) return [0, 0, 0];
  const vh = dot(v, normalize(add(v, l)));
  v[2] = max(v[2], 1e-3);

  const alpha = roughness ** 2;
  const f90 = mix(specular, 1, metallic);
  const dielectricF0 = specularColor.map((tint) => min(f0Between(ior, 1) * tint, 1) * specular);
  let f0 = color.map((value, i) => mix(dielectricF0[i], value, metallic));
  let reflectedAbove = max(...dielectricF0);
  if (iridescence) {
    // As in the extension, the film is seen at the angle of the surface and not of each facet.
    const rise = (1 - v[2]) ** 5;
    const film = thinFilm(f0, surface.iridescenceIor, surface.iridescenceThicknessMaximum, v[2]).map((value) =>
      min(max((value - rise) / (1 - rise), 0), 1),
    );
    f0 = f0.map((value, i) => mix(value, film[i], iridescence));
    reflectedAbove = mix(reflectedAbove, max(...film), iridescence);
  }
  const lobe = specularLobe(v, l, mix(alpha, 1, anisotropy ** 2), alpha);
  const diffuse = ((1 - metallic) * (1 - transmission) * (1 - fresnel(reflectedAbove, f90, vh))) / PI;
  const sheenAlpha = sheenRoughness ** 2;
  const underSheen = sheenAlpha ? 1 - max(...sheenColor) * albedoOf((a, b) => sheenLobe(a, b, sheenAlpha), v[2], 1) : 1;
  const coatAlpha = clearcoatRoughness ** 2;
  const coat = clearcoat && specularLobe(v, l, coatAlpha, coatAlpha) * compensation(v[2], coatAlpha, 1, 1);

  return color.map((value, i) => {
    const core = value * diffuse + lobe * fresnel(f0[i], f90, vh) * compensation(v[2], alpha, f0[i], f90);
    const sheen = sheenAlpha ? sheenColor[i] * sheenLobe(v, l, sheenAlpha) : 0;
    return mix(core * underSheen + sheen, coat, clearcoat * fresnel(0.04, 1, v[2])) * l[2];
  });
}
