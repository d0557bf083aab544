// Lights four points: first a lane for each point, where directions count, and then a lane for each channel.

import { Camera } from './camera';
import { addDirectLight } from './light-direct';
import { aimLookups, prefiltered } from './light-indirect';
import { Lighting } from './lighting';
import { sizeOf } from './memory';
import { Quad, ShadingPoint } from './point';
import {
  add,
  all,
  atLeast,
  atMost,
  div,
  first,
  fourth,
  greatestOfThree,
  mix,
  mul,
  oneMinus,
  saturate,
  second,
  square,
  sub,
  third,
  withFourth,
} from './vector';

/** Keeps the highlight of a perfect mirror within float32. */
const MIN_ALPHA_SQUARED: f32 = 1e-6;

const MIRROR_SHARPNESS: f32 = 2;

/** Adds each point's light to its sum, and empties the quad. */
export function lightQuad(lighting: Lighting, camera: Camera, quad: Quad): void {
  for (let i = quad.count; i < 4; i++)
    memory.copy(changetype<usize>(quad.point(i)), changetype<usize>(quad.point(0)), sizeOf<ShadingPoint>());
  const position = quad.gather(quad.position, offsetof<ShadingPoint>('position'));
  const normal = quad.gather(quad.normal, offsetof<ShadingPoint>('normal'));
  quad.toEye.towards(camera.eye, position);
  quad.nv = atMost(atLeast(normal.dot(quad.toEye), all(1e-3)), all(1));
  quad.alphaSquared = atMost(atLeast(add(square(square(normal.w)), position.w), all(MIN_ALPHA_SQUARED)), all(1));
  if (quad.hasSheen) quad.gather(quad.sheen, offsetof<ShadingPoint>('sheen'));
  if (quad.hasAnisotropy) quad.bitangent.cross(normal, quad.gather(quad.tangent, offsetof<ShadingPoint>('tangent')));

  addDirectLight(lighting, quad);
  aimLookups(lighting, quad);
  quad.diffuse.flip();
  if (quad.hasHighlights) {
    quad.highlightF0.flip();
    quad.highlightF90.flip();
  }
  if (quad.hasSheen) quad.highlightSheen.flip();

  for (let i = 0; i < quad.count; i++) {
    const point = quad.point(i);
    const light = mul(radianceOf(lighting, quad, i), point.weight);
    v128.store(point.sum, add(v128.load(point.sum), v128.shuffle<f32>(light, point.weight, 0, 1, 2, 7)));
  }
  quad.count = 0;
  quad.hasSheen = quad.hasAnisotropy = false;
}

function radianceOf(lighting: Lighting, quad: Quad, i: i32): v128 {
  const point = quad.point(i);
  const terms = quad.terms.row(i);
  const places = quad.places.row(i);
  const roughness = second(terms);

  const sky = lighting.irradiance.sample(v128.shuffle<i64>(places, places, 1, 1));
  const ambient = atLeast(add(mul(sky, fourth(point.diffuse)), point.diffuse), all(0));

  // The rougher a reflection, the more it is shadowed as diffuse light is.
  const arriving = add(mul(fourth(sky), fourth(point.diffuse)), add(third(terms), all(1e-9)));
  const diffuseOcclusion = v128.shuffle<f32>(
    point.diffuse,
    div(arriving, add(fourth(sky), add(fourth(terms), all(1e-9)))),
    0,
    1,
    2,
    4,
  );
  // The probes know one wide lobe. A narrower one is more wholly blocked, or more wholly open.
  const sharpness = atLeast(sub(all(MIRROR_SHARPNESS), mul(roughness, all(MIRROR_SHARPNESS))), all(1));
  const open = saturate(add(mul(sub(fourth(point.specular), all(0.5)), sharpness), all(0.5)));
  const occlusion = mix(withFourth(mul(point.specular, oneMinus(open)), open), diffuseOcclusion, square(roughness));
  const reflectedLight = atLeast(
    add(mul(prefiltered(lighting, places, roughness), fourth(occlusion)), occlusion),
    all(0),
  );

  const albedos = lighting.albedos.sample(terms);
  const f0 = point.f0;
  const f90 = fourth(f0);
  const grazing = mul(f90, second(albedos));
  const single = add(mul(f0, first(albedos)), grazing);
  // What one scattering loses goes back into the lobe: Turquin, "Practical multiple scattering compensation", 2019.
  const lost = mul(mix(f0, f90, all(1.0 / 21)), oneMinus(add(first(albedos), second(albedos))));
  let specular = mul(single, reflectedLight);
  if (quad.hasHighlights)
    specular = add(specular, add(mul(f0, quad.highlightF0.row(i)), mul(f90, quad.highlightF90.row(i))));
  // The diffuse layer gets what the dielectric above it has not reflected.
  const underneath = sub(oneMinus(grazing), mul(fourth(point.albedo), first(albedos)));
  const diffuse = mul(point.albedo, add(mul(underneath, ambient), quad.diffuse.row(i)));
  const radiance = add(div(specular, oneMinus(lost)), diffuse);
  if (!quad.hasSheen) return radiance;

  const sheenAlbedo = third(lighting.albedos.sample(v128.shuffle<f32>(terms, point.sheen, 0, 7, 0, 7)));
  const sheen = mul(point.sheen, add(mul(ambient, sheenAlbedo), quad.highlightSheen.row(i)));
  return add(mul(radiance, oneMinus(mul(greatestOfThree(point.sheen), sheenAlbedo))), sheen);
}
