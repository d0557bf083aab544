// How much of an even environment each lobe reflects, by the cosine to the eye and the roughness.

import { ALBEDO_SIZE, MIN_SHEEN_ALPHA } from '../layout';

const SAMPLES = 1024;
const SHEEN_STEPS = 48;

/** A grid of vectors: what F0 multiplies, what F90 does, and the albedo of sheen. */
export function albedoTable(): Float32Array {
  return tabulated(tabulated(new Float32Array(4 * (ALBEDO_SIZE + 2) ** 2), 0, ggxAlbedo), 2, sheenAlbedo);
}

function tabulated(nodes: Float32Array, lane: number, albedo: (nv: number, alpha: number) => number[]): Float32Array {
  for (let row = 0; row <= ALBEDO_SIZE; row++) {
    for (let column = 0; column <= ALBEDO_SIZE; column++) {
      nodes.set(
        albedo(Math.max(column / ALBEDO_SIZE, 0.01), (row / ALBEDO_SIZE) ** 2),
        4 * (row * (ALBEDO_SIZE + 1) + column) + lane,
      );
    }
  }
  return nodes;
}

const TURNS = Float64Array.from({ length: 2 * SAMPLES }, (_, i) =>
  (i % 2 ? Math.sin : Math.cos)((i >> 1) * Math.PI * (3 - Math.sqrt(5))),
);

/** Samples the visible normals: Dupuy and Benyoub, "Sampling visible GGX normals with spherical caps", 2023. */
function ggxAlbedo(nv: number, alpha: number): number[] {
  const across = Math.sqrt(1 - nv * nv);
  const seen = Math.sqrt(nv * nv + alpha * alpha * across * across);
  let [sum, grazing] = [0, 0];
  for (let i = 0; i < SAMPLES; i++) {
    const z = (1 - (i + 0.5) / SAMPLES) * (1 + nv / seen) - nv / seen;
    const radius = Math.sqrt(1 - z * z);
    const hx = alpha * (radius * TURNS[2 * i] + (alpha * across) / seen);
    const hy = alpha * radius * TURNS[2 * i + 1];
    const hz = z + nv / seen;
    const size = Math.sqrt(hx * hx + hy * hy + hz * hz);
    const vh = (across * hx + nv * hz) / size;
    const nl = (2 * vh * hz) / size - nv;
    if (nl <= 0) continue;
    const weight = (nl * (nv + seen)) / (nl * seen + nv * Math.sqrt(nl * nl + alpha * alpha * (1 - nl * nl)));
    const rest = 1 - vh;
    sum += weight;
    grazing += weight * rest * rest * rest * rest * rest;
  }
  return [(sum - grazing) / SAMPLES, grazing / SAMPLES];
}

function sheenAlbedo(nv: number, roughAlpha: number): number[] {
  const inverse = 1 / Math.max(roughAlpha, MIN_SHEEN_ALPHA);
  let sum = 0;
  for (let ring = 0; ring < SHEEN_STEPS; ring++) {
    const nl = (ring + 0.5) / SHEEN_STEPS;
    for (let step = 0; step < SHEEN_STEPS; step++) {
      const vl = nl * nv + Math.sqrt((1 - nl * nl) * (1 - nv * nv)) * Math.cos((Math.PI * (step + 0.5)) / SHEEN_STEPS);
      const sineSquared = Math.max(1 - (nl + nv) ** 2 / (2 + 2 * vl), 0);
      sum += ((2 + inverse) * sineSquared ** (inverse / 2) * nl) / (4 * (nl + nv - nl * nv));
    }
  }
  return [Math.min(sum / SHEEN_STEPS ** 2, 1)];
}
