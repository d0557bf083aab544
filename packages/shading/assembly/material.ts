// From a material's factors and textures to what is lit at one place. Each part follows its extension of glTF.

import { f0OfIor, schlick } from './brdf';
import { COLORS } from './face';
import { filmReflectance } from './iridescence';
import { ShadingPoint } from './point';
import { Material } from './scene';
import { decodeSrgb } from './srgb';
import { Surface } from './surface';
import {
  add,
  all,
  atLeast,
  atMost,
  combine,
  cosine,
  div,
  dot,
  first,
  fourth,
  greatestOfThree,
  mix,
  mul,
  oneMinus,
  saturate,
  scalar,
  second,
  sub,
  third,
  unit,
  withFourth,
} from './vector';

export function baseColor(surface: Surface): v128 {
  let color = surface.face.interpolate(COLORS, surface.barycentrics);
  if (surface.face.batch.hasSrgbGradients) color = decodeSrgb(color);
  const map = surface.face.batch.material.colorMap;
  return saturate(map ? mul(color, surface.light(map)) : color);
}

/** 1 for an opaque material, and 0 or 1 for a cut-out. */
export function alphaOf(surface: Surface): f32 {
  const face = surface.face;
  const material = face.batch.material;
  if (!material.blends && !material.alphaCutoff) return 1;
  // As a difference, so that a face of one alpha has exactly that alpha, even when it is on a threshold.
  const base = face.corner(COLORS, 0);
  let color = add(
    base,
    combine(all(0), sub(face.corner(COLORS, 1), base), sub(face.corner(COLORS, 2), base), surface.barycentrics),
  );
  const map = material.colorMap;
  if (map) color = mul(color, surface.data(map));
  const alpha = scalar(saturate(fourth(color)));
  return material.blends ? alpha : f32(alpha >= material.alphaCutoff);
}

export function emission(surface: Surface, material: Material): v128 {
  const map = material.emissiveMap;
  return map ? mul(material.emissive, surface.light(map)) : material.emissive;
}

/** What a place has beside its `ShadingPoint`. */
@unmanaged
export class Layers {
  /** The share of the light from behind that passes, with the thickness of the volume in the fourth lane. */
  transmitted: v128;
  /** With the coat's roughness. */
  coatNormal: v128;
  /** The share of light that the coat reflects, and so keeps from the base. */
  coat: f32;
}

/** Fills in the base layer. Only `seenThrough` surfaces transmit; others keep that light as diffuse. */
export function describe(surface: Surface, toEye: v128, seenThrough: bool, point: ShadingPoint, layers: Layers): void {
  const material = surface.face.batch.material;
  const color = baseColor(surface);
  let roughness = all(material.roughness);
  let metallic = all(material.metallic);
  const factorMap = material.metallicRoughnessMap;
  if (factorMap) {
    const texel = surface.data(factorMap);
    roughness = mul(roughness, second(texel));
    metallic = mul(metallic, third(texel));
  }
  metallic = saturate(metallic);
  const normalMap = material.normalMap;
  const normal = normalMap ? surface.mappedNormal(normalMap, material.normalScale) : surface.normal;
  point.position = f32x4.replace_lane(surface.position, 3, surface.face.normalVariance);
  point.normal = withFourth(normal, saturate(roughness));
  point.sheen = point.tangent = all(0);

  const occlusionMap = material.occlusionMap;
  if (occlusionMap)
    darken(point, mix(all(1), first(surface.data(occlusionMap)), saturate(all(material.occlusionStrength))));

  const dielectric = material.isExtended ? dielectricReflectance(surface, material) : f32x4(0.04, 0.04, 0.04, 1);
  point.f0 = mix(dielectric, withFourth(color, all(1)), metallic);
  point.albedo = withFourth(mul(color, oneMinus(metallic)), greatestOfThree(dielectric));
  if (!material.isExtended) return;

  const nv = saturate(dot(normal, toEye));
  if (material.iridescence) addIridescence(surface, material, nv, metallic, point);
  addSheen(surface, material, point);
  if (material.anisotropy) addAnisotropy(surface, material, point);
  addCoat(surface, material, toEye, layers);
  layers.transmitted = all(0);
  if (material.transmission && seenThrough) addTransmission(surface, material, point, layers);
}

/** A map and the sky maps mostly see the same crevices, so only the darker counts. */
function darken(point: ShadingPoint, mapped: v128): void {
  point.diffuse = withFourth(mul(point.diffuse, mapped), atMost(point.diffuse, mapped));
  point.specular = withFourth(mul(point.specular, mapped), atMost(point.specular, mapped));
}

/** F0, with F90 in the fourth lane. */
function dielectricReflectance(surface: Surface, material: Material): v128 {
  const colorMap = material.specularColorMap;
  const strengthMap = material.specularMap;
  const color = colorMap ? mul(material.specularColor, surface.light(colorMap)) : material.specularColor;
  const strength = mul(all(material.specular), strengthMap ? fourth(surface.data(strengthMap)) : all(1));
  return mul(withFourth(saturate(mul(f0OfIor(all(material.ior), all(1)), color)), all(1)), saturate(strength));
}

function addIridescence(surface: Surface, material: Material, nv: v128, metallic: v128, point: ShadingPoint): void {
  const strengthMap = material.iridescenceMap;
  const thicknessMap = material.iridescenceThicknessMap;
  const strength = saturate(mul(all(material.iridescence), strengthMap ? first(surface.data(strengthMap)) : all(1)));
  const share = thicknessMap ? second(surface.data(thicknessMap)) : all(1);
  const thickness = mix(all(material.iridescenceThicknessMinimum), all(material.iridescenceThicknessMaximum), share);
  if (!(scalar(thickness) > 0)) return;
  const film = filmReflectance(point.f0, all(max<f32>(material.iridescenceIor, 1)), thickness, nv);
  // The F0 from which Schlick's curve passes through that reflectance at this angle.
  const rise = atMost(schlick(nv), all(0.999));
  const f0 = saturate(div(sub(film, mul(fourth(point.f0), rise)), oneMinus(rise)));
  point.f0 = withFourth(mix(point.f0, f0, strength), point.f0);
  point.albedo = withFourth(point.albedo, mix(point.albedo, greatestOfThree(f0), mul(strength, oneMinus(metallic))));
}

function addSheen(surface: Surface, material: Material, point: ShadingPoint): void {
  const colorMap = material.sheenColorMap;
  const roughnessMap = material.sheenRoughnessMap;
  const color = colorMap ? mul(material.sheenColor, surface.light(colorMap)) : material.sheenColor;
  point.sheen = saturate(
    withFourth(color, mul(all(material.sheenRoughness), roughnessMap ? surface.data(roughnessMap) : all(1))),
  );
}

function addAnisotropy(surface: Surface, material: Material, point: ShadingPoint): void {
  if (!surface.face.batch.needsTangents) return;
  const map = material.anisotropyMap;
  const texel = map ? surface.data(map) : f32x4(1, 0.5, 1, 0);
  const given = sub(add(texel, texel), all(1));
  // (cos, sin) for the texel's x, and (−sin, cos) for its y.
  const turned = cosine(sub(all(material.anisotropyRotation), f32x4(0, Mathf.PI / 2, -Mathf.PI / 2, 0)));
  const direction = add(mul(turned, first(given)), mul(v128.shuffle<f32>(turned, turned, 2, 3, 2, 3), second(given)));
  const tangent = surface.fromTangentSpace(mul(direction, f32x4(1, 1, 0, 0)));
  const normal = point.normal;
  point.tangent = withFourth(
    unit(sub(tangent, mul(normal, dot(normal, tangent)))),
    saturate(mul(all(material.anisotropy), third(texel))),
  );
}

function addCoat(surface: Surface, material: Material, toEye: v128, layers: Layers): void {
  layers.coat = 0;
  if (!material.clearcoat) return;
  const strengthMap = material.clearcoatMap;
  const roughnessMap = material.clearcoatRoughnessMap;
  const normalMap = material.clearcoatNormalMap;
  const strength = mul(all(material.clearcoat), strengthMap ? first(surface.data(strengthMap)) : all(1));
  const roughness = mul(all(material.clearcoatRoughness), roughnessMap ? second(surface.data(roughnessMap)) : all(1));
  const normal = normalMap ? surface.mappedNormal(normalMap, material.clearcoatNormalScale) : surface.normal;
  layers.coatNormal = withFourth(normal, saturate(roughness));
  layers.coat = scalar(
    mul(saturate(strength), mix(all(0.04), all(1), schlick(saturate(f32x4.abs(dot(normal, toEye)))))),
  );
}

function addTransmission(surface: Surface, material: Material, point: ShadingPoint, layers: Layers): void {
  const strengthMap = material.transmissionMap;
  const thicknessMap = material.thicknessMap;
  const strength = saturate(mul(all(material.transmission), strengthMap ? first(surface.data(strengthMap)) : all(1)));
  const thickness = mul(
    all(material.thickness * surface.face.unit),
    thicknessMap ? second(surface.data(thicknessMap)) : all(1),
  );
  layers.transmitted = withFourth(mul(point.albedo, strength), atLeast(thickness, all(0)));
  point.albedo = withFourth(mul(point.albedo, oneMinus(strength)), point.albedo);
}
