// Puts the direct and the indirect light of one layer together, for four points.

import { Face } from './face';
import { addDirectLight } from './light-direct';
import { lookUpEnvironment } from './light-indirect';
import { Lighting } from './lighting';
import { Quad } from './quad';
import { Surface } from './surface';
import { add, all, atLeast, atMost, div, mix, mul, oneMinus, saturate, square, sub } from './vector';

/** Keeps the highlight of a perfect mirror within float32. */
const MIN_ALPHA_SQUARED: f32 = 1e-6;

const MIRROR_SHARPNESS: f32 = 2;

/** Fills in the quad's radiance. Returns the share of light that gets under the dielectric's reflection. */
export function lightLayer(lighting: Lighting, surface: Surface, quad: Quad): v128 {
  const roughness = quad.normal.w;
  const variance = surface.numbers(offsetof<Face>('normalVariance'));
  quad.nv = atMost(atLeast(quad.normal.dot(quad.toEye), all(1e-3)), all(1));
  quad.alphaSquared = atMost(atLeast(add(square(square(roughness)), variance), all(MIN_ALPHA_SQUARED)), all(1));
  addDirectLight(lighting, surface.position, quad);
  lookUpEnvironment(lighting, quad);

  // The probes know one wide lobe. A narrower one is more wholly blocked or open, and a rough one is shadowed as diffuse light is.
  const sky = quad.sky;
  const diffuseOcclusion = quad.diffuseOcclusion;
  const skyShare = diffuseOcclusion.w;
  const sharpness = atLeast(mul(oneMinus(roughness), all(MIRROR_SHARPNESS)), all(1));
  const open = saturate(add(mul(sub(quad.specularOcclusion.w, all(0.5)), sharpness), all(0.5)));
  const arriving = div(
    add(mul(sky.w, skyShare), add(quad.broadArriving, all(1e-9))),
    add(sky.w, add(quad.broadWhole, all(1e-9))),
  );
  const width = square(roughness);
  const reflectionShare = mix(open, arriving, width);
  const mirroredShare = mul(oneMinus(open), oneMinus(width));

  const albedos = quad.albedos;
  const f90 = quad.f0.w;
  const grazing = mul(f90, albedos.y);
  const missing = oneMinus(add(albedos.x, albedos.y));
  const underneath = sub(oneMinus(grazing), mul(quad.albedo.w, albedos.x));
  for (let channel = 0; channel < 3; channel++) {
    const bounced = diffuseOcclusion.row(channel);
    const ambient = atLeast(add(mul(sky.row(channel), skyShare), bounced), all(0));
    const nearby = add(mul(quad.specularOcclusion.row(channel), mirroredShare), mul(bounced, width));
    const reflected = atLeast(add(mul(quad.reflection.row(channel), reflectionShare), nearby), all(0));
    const f0 = quad.f0.row(channel);
    let specular = mul(add(mul(f0, albedos.x), grazing), reflected);
    if (quad.hasHighlights)
      specular = add(specular, add(mul(f0, quad.highlightF0.row(channel)), mul(f90, quad.highlightF90.row(channel))));
    // What one scattering loses goes back into the lobe: Turquin, "Practical multiple scattering compensation", 2019.
    specular = div(specular, oneMinus(mul(mix(f0, f90, all(1.0 / 21)), missing)));
    quad.radiance.setRow(
      channel,
      add(specular, mul(quad.albedo.row(channel), add(mul(underneath, ambient), quad.diffuse.row(channel)))),
    );
    sky.setRow(channel, ambient);
  }
  if (quad.hasSheen) addSheen(lighting, quad);
  return underneath;
}

/** By now the quad's sky is the ambient light that arrives. */
function addSheen(lighting: Lighting, quad: Quad): void {
  const sheen = quad.sheen;
  lighting.albedos.sampleFour(quad.nv, sheen.w, quad.albedos);
  const albedo = quad.albedos.z;
  const light = quad.highlightSheen;
  light.blend(light, all(1), quad.sky, albedo);
  light.multiply(sheen);
  quad.radiance.blend(quad.radiance, oneMinus(mul(sheen.greatest, albedo)), light, all(1));
}
