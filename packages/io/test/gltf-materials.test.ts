import { TEXTURE_SLOTS } from '@zb/geometry/internal';
import { expect, it } from 'vitest';
import { encodeWebp, readModel } from '../src';
import { Gltf } from './gltf-builder';
import { KTX2, picture, png, swatch, texel } from './pictures';
import { resolverOf, toBytes } from './support';

const RED = swatch(255, 0, 0, 128);

function wearing(describe) {
  const gltf = new Gltf();
  return gltf.show({ material: gltf.add('materials', describe(gltf)) });
}

const materialOf = async (describe) => (await wearing(describe).instance()).material;

it("takes glTF's defaults, but no metal for a primitive with no material", async () => {
  const defaults = { color: [1, 1, 1], alpha: 1, metallic: 1, roughness: 1, doubleSided: false, alphaMode: 'opaque' };
  expect(await materialOf(() => ({}))).toMatchObject(defaults);
  expect((await new Gltf().show().instance()).material).toEqual({ color: [1, 1, 1], doubleSided: false });
});

it('reads every factor and map', async () => {
  const material = await materialOf((gltf) => {
    const [color, packed, normal, occlusion, emissive] = [1, 2, 3, 4, 5].map((red) =>
      gltf.texture(swatch(red, 0, 0, 255)),
    );
    return {
      pbrMetallicRoughness: {
        baseColorFactor: [0.1, 0.2, 0.3, 0.4],
        metallicFactor: 0.5,
        roughnessFactor: 0.25,
        baseColorTexture: color,
        metallicRoughnessTexture: packed,
      },
      normalTexture: { ...normal, scale: 2 },
      occlusionTexture: { ...occlusion, strength: 0.75, texCoord: 1 },
      emissiveTexture: emissive,
      emissiveFactor: [1, 0.5, 0],
      alphaMode: 'MASK',
      alphaCutoff: 0.3,
      doubleSided: true,
      extensions: { KHR_materials_emissive_strength: { emissiveStrength: 4 } },
    };
  });
  expect(material).toMatchObject({
    color: [0.1, 0.2, 0.3],
    alpha: 0.4,
    metallic: 0.5,
    roughness: 0.25,
    normalScale: 2,
  });
  expect(material).toMatchObject({ occlusionStrength: 0.75, occlusionMap: { uvSet: 1 }, emissive: [4, 2, 0] });
  expect(material).toMatchObject({ alphaMode: 'mask', alphaCutoff: 0.3, doubleSided: true, unlit: false });
  expect(TEXTURE_SLOTS.slice(0, 5).map((slot) => texel(material[slot].image)[0])).toEqual([1, 2, 3, 4, 5]);
});

it('reads samplers and texture transforms', async () => {
  const { colorMap, unlit } = await materialOf((gltf) => {
    const sampler = gltf.add('samplers', { wrapS: 33071, wrapT: 33648, magFilter: 9728 });
    const KHR_texture_transform = { offset: [0, 1], rotation: Math.PI / 2, scale: [2, 3], texCoord: 1 };
    const baseColorTexture = { ...gltf.texture(RED, { sampler }), extensions: { KHR_texture_transform } };
    return { pbrMetallicRoughness: { baseColorTexture }, extensions: { KHR_materials_unlit: {} } };
  });
  expect({ ...colorMap, unlit }).toMatchObject({
    wrapU: 'clamp',
    wrapV: 'mirror',
    pixelated: true,
    uvSet: 1,
    unlit: true,
  });
  // From the image's bottom-left corner, u runs up it and v to its right.
  expect(colorMap.transform).toEqual([0, -2, 3, 0, 0, 1].map((value) => expect.closeTo(value)));
});

it('shares materials and images, and decodes just those that are asked for', async () => {
  const gltf = new Gltf();
  const [leaf, bark, bumps] = ['leaf.png', 'bark.png', 'bumps.png'].map((uri) => gltf.texture(uri));
  gltf.texture('unused.png');
  gltf.json.materials = [
    { alphaMode: 'MASK', pbrMetallicRoughness: { baseColorTexture: leaf }, normalTexture: bumps },
    { pbrMetallicRoughness: { baseColorTexture: bark }, normalTexture: bumps },
  ];
  for (const material of [0, 1, 0]) gltf.show({ material });
  for (const [textures, paths] of Object.entries({ all: 'leaf.png,bumps.png,bark.png', alpha: 'leaf.png', none: '' })) {
    const { resolve, asked } = resolverOf({ 'leaf.png': RED, 'bark.png': RED, 'bumps.png': RED });
    const [a, b, c] = (await gltf.read({ resolve, textures })).scene.instances.map(({ material }) => material);
    expect([asked.join(), a.alphaMode, b.alphaMode, 'image' in (a.colorMap ?? {})]).toEqual([
      paths,
      'mask',
      'opaque',
      paths !== '',
    ]);
    expect(c).toBe(a);
    expect(a.normalMap?.image).toBe(b.normalMap?.image);
  }
});

it('takes a WebP, and tells an image by its contents', async () => {
  const webp = await encodeWebp(picture(3, 2, () => [0, 0, 255, 77]));
  const { colorMap } = await materialOf((gltf) => {
    const source = gltf.add('images', { uri: `data:image/png;base64,${Buffer.from(webp).toString('base64')}` });
    const index = gltf.add('textures', { extensions: { EXT_texture_webp: { source } } });
    return { pbrMetallicRoughness: { baseColorTexture: { index } } };
  });
  expect([colorMap.image.width, texel(colorMap.image)[3]]).toEqual([3, 77]);
});

it.each([
  ['gone.png', '"gone.png": left out, because it was not found'],
  [KTX2, 'a damaged KTX2'],
  [RED.slice(0, 45), 'it is a damaged PNG'],
])('warns of a texture that cannot be had, and neither glows nor turns to metal (%#)', async (image, warning) => {
  const { scene, warnings } = await wearing((gltf) => {
    const texture = gltf.texture(image);
    return {
      emissiveFactor: [1, 1, 1],
      emissiveTexture: texture,
      pbrMetallicRoughness: { metallicRoughnessTexture: texture },
    };
  }).read();
  expect(warnings).toEqual([expect.stringContaining(warning)]);
  expect(scene.instances[0].material).toMatchObject({ emissive: [0, 0, 0], metallic: 0, emissiveMap: undefined });
});

it('warns of each extension that it does not draw, declared or not', async () => {
  const gltf = wearing(() => ({ extensions: { KHR_materials_dispersion: {}, KHR_materials_sheen: {} } }));
  gltf.json.extensionsUsed = ['A_b', 'C_d', 'KHR_xmp_json_ld'];
  gltf.json.extensionsRequired = ['A_b', 'KHR_mesh_quantization'];
  expect((await gltf.read()).warnings).toEqual([
    expect.stringContaining('"A_b" is not supported, so the model may look wrong'),
    expect.stringContaining('"C_d" is not supported, so the model is drawn without it'),
    expect.stringContaining('"KHR_materials_dispersion" is not supported'),
  ]);
});

it.each([
  [{ diffuseFactor: [0, 0, 0, 1], specularFactor: [1, 0.8, 0.3] }, 1, [1, 0.8, 0.3]],
  [{ diffuseFactor: [0.2, 0.4, 0.6, 1], specularFactor: [0.04, 0.04, 0.04] }, 0, [0.2, 0.4, 0.6]],
])('turns specular-glossiness into gold and plastic (%#)', async (factors, metallic, color) => {
  const KHR_materials_pbrSpecularGlossiness = { ...factors, glossinessFactor: 0.75 };
  expect(await materialOf(() => ({ extensions: { KHR_materials_pbrSpecularGlossiness } }))).toMatchObject({
    metallic: expect.closeTo(metallic),
    roughness: 0.25,
    color: color.map((value) => expect.closeTo(value)),
  });
});

it('does so texel by texel under maps', async () => {
  const { colorMap, metallicRoughnessMap } = await materialOf((gltf) => {
    const diffuseTexture = gltf.texture(png(2, 1, (x) => (x ? [200, 100, 50, 9] : [0, 0, 0, 255])));
    const specularGlossinessTexture = gltf.texture(png(2, 1, (x) => (x ? [56, 56, 56, 55] : [255, 200, 100, 255])));
    return { extensions: { KHR_materials_pbrSpecularGlossiness: { diffuseTexture, specularGlossinessTexture } } };
  });
  expect([...colorMap.image.data]).toEqual([255, 200, 100, 255, 200, 100, 50, 9]);
  expect([0, 1].map((x) => texel(metallicRoughnessMap.image, x).slice(1, 3))).toEqual([
    [0, 255],
    [200, 0],
  ]);
});

it('keeps specular-glossiness gold gold under a diffuse map, and a map alone as it is', async () => {
  const under = (image, more) =>
    materialOf((gltf) => ({
      extensions: { KHR_materials_pbrSpecularGlossiness: { diffuseTexture: gltf.texture(image), ...more } },
    }));
  const gold = await under(swatch(0, 0, 0, 255), { specularFactor: [1, 0.5776, 0.1274] });
  expect([texel(gold.colorMap.image), texel(gold.metallicRoughnessMap.image)[2]]).toEqual([[255, 200, 100, 255], 255]);
  const painted = await under(RED);
  expect([texel(painted.colorMap.image), painted.metallic]).toEqual([[255, 0, 0, 128], 0]);
});

it("reads every field of the materials' extensions", async () => {
  const material = await materialOf((gltf) => {
    let red = 5;
    const map = () => gltf.texture(swatch(++red, 0, 0, 255));
    const extensions = {
      ior: { ior: 1.7 },
      specular: {
        specularFactor: 0.1,
        specularColorFactor: [2, 1, 0],
        specularTexture: map(),
        specularColorTexture: map(),
      },
      clearcoat: {
        clearcoatFactor: 0.2,
        clearcoatRoughnessFactor: 0.3,
        clearcoatTexture: map(),
        clearcoatRoughnessTexture: map(),
        clearcoatNormalTexture: { ...map(), scale: -2 },
      },
      sheen: {
        sheenColorFactor: [0, 0.5, 7],
        sheenRoughnessFactor: 0.4,
        sheenColorTexture: map(),
        sheenRoughnessTexture: map(),
      },
      transmission: { transmissionFactor: 0.5, transmissionTexture: map() },
      volume: { thicknessFactor: 3, attenuationColor: [1, 0, 0], attenuationDistance: 4, thicknessTexture: map() },
      iridescence: {
        iridescenceFactor: 0.6,
        iridescenceIor: 1.8,
        iridescenceThicknessMinimum: 50,
        iridescenceThicknessMaximum: 900,
        iridescenceTexture: map(),
        iridescenceThicknessTexture: map(),
      },
      anisotropy: { anisotropyStrength: 0.7, anisotropyRotation: -1, anisotropyTexture: map() },
    };
    const named = Object.entries(extensions).map(([name, json]) => [`KHR_materials_${name}`, json]);
    return { extensions: Object.fromEntries(named) };
  });
  expect(material).toMatchObject({ ior: 1.7, specular: 0.1, specularColor: [2, 1, 0], transmission: 0.5 });
  expect(material).toMatchObject({ clearcoat: 0.2, clearcoatRoughness: 0.3, clearcoatNormalScale: -2 });
  expect(material).toMatchObject({
    sheenColor: [0, 0.5, 1],
    sheenRoughness: 0.4,
    anisotropy: 0.7,
    anisotropyRotation: -1,
  });
  expect(material).toMatchObject({
    thickness: 3,
    attenuationColor: [1, 0, 0],
    attenuationDistance: 4,
    iridescence: 0.6,
  });
  expect(material).toMatchObject({
    iridescenceIor: 1.8,
    iridescenceThicknessMinimum: 50,
    iridescenceThicknessMaximum: 900,
  });
  const slots = TEXTURE_SLOTS.slice(5);
  expect(slots.map((slot) => texel(material[slot].image)[0])).toEqual(slots.map((_, i) => 6 + i));
});

it.each(['OPAQUE', 'MASK', 'BLEND'])('leaves the alpha of %s glass as the file has it', async (alphaMode) => {
  const glass = await materialOf(() => ({
    alphaMode,
    alphaCutoff: 0.3,
    pbrMetallicRoughness: { baseColorFactor: [1, 0, 0, 0.8], metallicFactor: 0 },
    extensions: { KHR_materials_transmission: { transmissionFactor: 1 } },
  }));
  expect(glass).toMatchObject({ alphaMode: alphaMode.toLowerCase(), alphaCutoff: 0.3, alpha: 0.8, transmission: 1 });
});

it.each(['KHR_texture_basisu', 'EXT_texture_avif'])('takes the image of %s before the fallback', async (name) => {
  const { colorMap } = await materialOf((gltf) => {
    const source = gltf.add('images', { bufferView: gltf.view(swatch(9, 0, 0, 255)) });
    return { pbrMetallicRoughness: { baseColorTexture: gltf.texture(RED, { extensions: { [name]: { source } } }) } };
  });
  expect(texel(colorMap.image)[0]).toBe(9);
});

it('dresses a model in the variant that is asked for, and lists them for an unknown one', async () => {
  const gltf = new Gltf();
  gltf.json.materials = [0, 0.5, 1].map((roughnessFactor) => ({ pbrMetallicRoughness: { roughnessFactor } }));
  gltf.json.extensions = { KHR_materials_variants: { variants: [{ name: 'Beach' }, { name: 'Street' }] } };
  const mappings = [{ material: 2, variants: [1] }];
  gltf.show({ material: 0, extensions: { KHR_materials_variants: { mappings } } }).show({ material: 1 });
  const worn = async (variant) =>
    (await gltf.read({ variant })).scene.instances.map(({ material }) => material.roughness);
  expect([await worn(), await worn('Beach'), await worn('street')].join(' ')).toBe('0,0.5 0,0.5 1,0.5');
  expect((await gltf.read()).scene.variants).toEqual(['Beach', 'Street']);
  await expect(worn('Snow')).rejects.toThrow('a.glb: there is no variant "Snow". Use one of: "Beach", "Street".');
  await expect(readModel(toBytes('v 0 0 0'), { format: 'obj', variant: 'Snow' })).rejects.toThrow('The model has none');
});

it('places each light by its node, whatever its scale', async () => {
  const gltf = new Gltf().show();
  const lights = [
    { type: 'spot', color: [1, 0.5, 0], intensity: 20, range: 7, spot: { innerConeAngle: 0.25 } },
    { type: 'directional' },
    { type: 'area' },
  ];
  gltf.json.extensions = { KHR_lights_punctual: { lights } };
  const rotation = [-Math.SQRT1_2, 0, 0, Math.SQRT1_2];
  for (const light of [0, 1, 2]) {
    gltf.add('nodes', {
      translation: [1, 2, 3],
      rotation,
      scale: [5, 5, 5],
      extensions: { KHR_lights_punctual: { light } },
    });
  }
  const { scene, warnings } = await gltf.read();
  const placed = { position: [1, 2, 3], direction: [0, -1, 0].map((value) => expect.closeTo(value)) };
  expect(scene.lights).toEqual([
    {
      type: 'spot',
      color: [1, 0.5, 0],
      intensity: 20,
      range: 7,
      innerConeAngle: 0.25,
      outerConeAngle: Math.PI / 4,
      ...placed,
    },
    { type: 'directional', color: [1, 1, 1], intensity: 1, ...placed },
  ]);
  expect(warnings).toEqual([expect.stringContaining('lights[2]')]);
});
