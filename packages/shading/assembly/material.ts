// From a material's factors and textures to what is lit at four points. Each part follows its extension of glTF.

import { f0OfIor, schlick } from './brdf';
import { COLORS, Face } from './face';
import { filmReflectance } from './iridescence';
import { Lanes } from './lanes';
import { Quad } from './quad';
import { Material } from './scene';
import { decodeSrgb } from './srgb';
import { Surface } from './surface';
import { Texture } from './texture';
import { add, all, atLeast, atMost, cosine, div, first, mix, mul, oneMinus, saturate, second, sub } from './vector';

/** A factor, times one channel of its texture if it has one. */
function mapped(surface: Surface, factor: f32, texture: Texture | null, channel: i32): v128 {
  return texture ? mul(all(factor), surface.data(texture).row(channel)) : all(factor);
}

/** A colour, times its sRGB texture if it has one. */
export function colored(surface: Surface, color: v128, texture: Texture | null, out: Lanes): Lanes {
  out.setAll(color);
  if (texture) out.multiply(surface.light(texture));
  return out;
}

export function baseColor(surface: Surface, out: Lanes): Lanes {
  const batch = surface.batch;
  if (batch.colors || batch.palette) surface.interpolate(COLORS, out);
  else out.setAll(batch.color);
  if (batch.hasSrgbGradients) out.set(decodeSrgb(out.x), decodeSrgb(out.y), decodeSrgb(out.z));
  const map = batch.material.colorMap;
  if (map) out.multiply(surface.light(map));
  out.set(saturate(out.x), saturate(out.y), saturate(out.z));
  return out;
}

/** Of the surface's points, which it then clears: 1 for an opaque material, and 0 or 1 for a cut-out. */
export function alphaOf(surface: Surface): v128 {
  const material = surface.batch.material;
  const map = material.colorMap;
  surface.locate();
  const alpha = saturate(mul(surface.interpolateFourth(COLORS), map ? surface.alpha(map) : all(1)));
  surface.clear();
  return material.blends ? alpha : v128.and(f32x4.ge(alpha, all(material.alphaCutoff)), all(1));
}

/** Fills in the base layer, and what the coat needs. Only `seenThrough` surfaces transmit; others keep that light as diffuse. */
export function describe(surface: Surface, seenThrough: bool, quad: Quad): void {
  const material = surface.batch.material;
  const color = baseColor(surface, quad.albedo);
  let roughness = all(material.roughness);
  let metallic = all(material.metallic);
  const factorMap = material.metallicRoughnessMap;
  if (factorMap) {
    const texel = surface.data(factorMap);
    roughness = mul(roughness, texel.y);
    metallic = mul(metallic, texel.z);
  }
  metallic = saturate(metallic);
  shadingNormal(surface, material.normalMap, material.normalScale, roughness, quad.normal);
  const occlusionMap = material.occlusionMap;
  if (occlusionMap) darken(quad, mix(all(1), surface.data(occlusionMap).x, saturate(all(material.occlusionStrength))));

  const f0 = quad.f0;
  if (material.isExtended) dielectricReflectance(surface, material, f0);
  else f0.setAll(f32x4(0.04, 0.04, 0.04, 1));
  color.w = f0.greatest;
  f0.blend(f0, oneMinus(metallic), color, metallic);
  f0.w = mix(f0.w, all(1), metallic);
  color.scale(oneMinus(metallic));
  quad.hasSheen = quad.hasAnisotropy = false;
  if (!material.isExtended) return;

  if (material.iridescence) addIridescence(surface, material, metallic, quad);
  if (v128.any_true(material.sheenColor)) addSheen(surface, material, quad);
  if (material.anisotropy && surface.batch.needsTangents) addAnisotropy(surface, material, quad);
  if (material.clearcoat) addCoat(surface, material, quad);
  if (material.transmission && seenThrough) addTransmission(surface, material, quad);
}

function shadingNormal(surface: Surface, map: Texture | null, scale: f32, roughness: v128, out: Lanes): void {
  if (map) surface.mapNormal(map, scale, out);
  else out.copy(surface.normal);
  out.w = saturate(roughness);
}

/** A map and the sky maps mostly see the same crevices, so only the darker counts. */
function darken(quad: Quad, share: v128): void {
  quad.diffuseOcclusion.scale(share);
  quad.diffuseOcclusion.w = atMost(quad.diffuseOcclusion.w, share);
  quad.specularOcclusion.scale(share);
  quad.specularOcclusion.w = atMost(quad.specularOcclusion.w, share);
}

/** F0, with F90. */
function dielectricReflectance(surface: Surface, material: Material, out: Lanes): void {
  colored(surface, material.specularColor, material.specularColorMap, out).scale(f0OfIor(all(material.ior), all(1)));
  out.set(saturate(out.x), saturate(out.y), saturate(out.z));
  out.w = saturate(mapped(surface, material.specular, material.specularMap, 3));
  out.scale(out.w);
}

function addIridescence(surface: Surface, material: Material, metallic: v128, quad: Quad): void {
  const terms = quad.weights;
  const share = mapped(surface, 1, material.iridescenceThicknessMap, 1);
  const thickness = mix(all(material.iridescenceThicknessMinimum), all(material.iridescenceThicknessMaximum), share);
  const strength = v128.and(
    saturate(mapped(surface, material.iridescence, material.iridescenceMap, 0)),
    f32x4.gt(thickness, all(0)),
  );
  const nv = saturate(quad.normal.dot(quad.toEye));
  terms.set(thickness, nv, nv);
  // The film's colours come from all three channels at once, so here a lane is a channel.
  const film = quad.radiance;
  for (let lane = 0; lane < 4; lane++) {
    const given = terms.lane(lane);
    film.setLane(
      lane,
      filmReflectance(quad.f0.lane(lane), all(max<f32>(material.iridescenceIor, 1)), first(given), second(given)),
    );
  }
  // The F0 from which Schlick's curve passes through that reflectance at this angle.
  const rise = atMost(schlick(nv), all(0.999));
  for (let channel = 0; channel < 3; channel++)
    film.setRow(channel, saturate(div(sub(film.row(channel), mul(quad.f0.w, rise)), oneMinus(rise))));
  quad.f0.blend(quad.f0, oneMinus(strength), film, strength);
  quad.albedo.w = mix(quad.albedo.w, film.greatest, mul(strength, oneMinus(metallic)));
}

function addSheen(surface: Surface, material: Material, quad: Quad): void {
  colored(surface, saturate(material.sheenColor), material.sheenColorMap, quad.sheen);
  quad.sheen.w = saturate(mapped(surface, material.sheenRoughness, material.sheenRoughnessMap, 3));
  quad.hasSheen = true;
}

function addAnisotropy(surface: Surface, material: Material, quad: Quad): void {
  const map = material.anisotropyMap;
  const texel = map ? surface.data(map) : surface.texel;
  if (!map) texel.setAll(f32x4(1, 0.5, 1, 0));
  const x = sub(add(texel.x, texel.x), all(1));
  const y = sub(add(texel.y, texel.y), all(1));
  const along = cosine(all(material.anisotropyRotation));
  const across = cosine(all(material.anisotropyRotation - Mathf.PI / 2));
  const tangent = quad.tangent;
  tangent.w = saturate(mul(all(material.anisotropy), texel.z));
  surface.fromTangentSpace(sub(mul(x, along), mul(y, across)), add(mul(x, across), mul(y, along)), all(0), tangent);
  tangent.blend(tangent, all(1), quad.normal, f32x4.neg(quad.normal.dot(tangent)));
  tangent.normalize();
  quad.bitangent.cross(quad.normal, tangent);
  quad.hasAnisotropy = true;
}

function addCoat(surface: Surface, material: Material, quad: Quad): void {
  const roughness = mapped(surface, material.clearcoatRoughness, material.clearcoatRoughnessMap, 1);
  shadingNormal(surface, material.clearcoatNormalMap, material.clearcoatNormalScale, roughness, quad.coatNormal);
  const fresnel = mix(all(0.04), all(1), schlick(saturate(f32x4.abs(quad.coatNormal.dot(quad.toEye)))));
  quad.coat = mul(saturate(mapped(surface, material.clearcoat, material.clearcoatMap, 0)), fresnel);
}

function addTransmission(surface: Surface, material: Material, quad: Quad): void {
  const strength = saturate(mapped(surface, material.transmission, material.transmissionMap, 0));
  const transmitted = quad.transmitted;
  transmitted.copy(quad.albedo);
  transmitted.scale(strength);
  transmitted.w = atLeast(
    mul(mapped(surface, material.thickness, material.thicknessMap, 1), surface.numbers(offsetof<Face>('unit'))),
    all(0),
  );
  quad.albedo.scale(oneMinus(strength));
  quad.baseNormal.copy(quad.normal);
}
