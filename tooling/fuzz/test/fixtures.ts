// Small files that use as much of their formats as they can.

import { group, meshObject, model } from '../../../packages/io/test/3mf-builder';
import { Gltf } from '../../../packages/io/test/gltf-builder';
import { png } from '../../../packages/io/test/pictures';

export const IMAGE = png(3, 2, (x, y) => [80 * x, 200 * y, 3, 99 + 70 * x]);

export function fullGltf() {
  const gltf = new Gltf();
  const texture = {
    ...gltf.texture(IMAGE, { sampler: gltf.add('samplers', { wrapS: 33071 }) }),
    extensions: { KHR_texture_transform: { rotation: 1 } },
  };
  const extensions = {
    KHR_materials_transmission: { transmissionFactor: 1, transmissionTexture: texture },
    KHR_materials_pbrSpecularGlossiness: { specularGlossinessTexture: texture, specularFactor: [1, 1, 1] },
  };
  const material = gltf.add('materials', {
    alphaMode: 'MASK',
    normalTexture: texture,
    emissiveFactor: [1, 0, 0],
    extensions,
  });
  const [triples, quads] = [gltf.accessor(Array(9).fill(1)), gltf.accessor(Array(12).fill(1), 'VEC4')];
  const indices = { bufferView: gltf.view(Uint8Array.of(1)), componentType: 5121 };
  const NORMAL = gltf.accessor(Array(9).fill(1), 'VEC3', { sparse: { count: 1, indices, values: { bufferView: 1 } } });
  const attributes = {
    NORMAL,
    JOINTS_0: quads,
    WEIGHTS_0: quads,
    COLOR_0: quads,
    TEXCOORD_0: gltf.accessor([0, 0, 1, 0, 0, 1], 'VEC2'),
  };
  const instancing = { EXT_mesh_gpu_instancing: { attributes: { SCALE: triples } } };
  gltf.show(
    { attributes, material, mode: 5, targets: [{ POSITION: triples }] },
    { name: 'n', skin: 0, weights: [1], extensions: instancing },
  );
  gltf.add('nodes', { children: [0], camera: 0, rotation: [0, 0, 0, 1] });
  const cameras = [{ type: 'perspective', perspective: { yfov: 1, znear: 1 } }];
  Object.assign(gltf.json, {
    cameras,
    skins: [{ joints: [0, 1] }],
    scene: 0,
    scenes: [{ nodes: [1] }],
    extensionsRequired: ['A'],
  });
  return gltf;
}

/** The same, with a light, a variant and a clip that moves all of it. */
export function animatedGltf() {
  const gltf = fullGltf();
  gltf.json.extensions = {
    KHR_lights_punctual: { lights: [{ type: 'spot', range: 9, intensity: 2, spot: { outerConeAngle: 1 } }] },
    KHR_materials_variants: { variants: [{ name: 'v' }] },
  };
  gltf.json.nodes[1].extensions = { KHR_lights_punctual: { light: 0 }, KHR_node_visibility: { visible: true } };
  gltf.json.materials[0].extensions = {
    KHR_materials_sheen: { sheenColorFactor: [1, 0, 0] },
    KHR_materials_ior: { ior: 2 },
  };
  return gltf.animate([
    { node: 1, path: 'rotation', times: [0, 1], values: [0, 0, 0, 1, 0, 1, 0, 1] },
    { path: 'weights', times: [0, 1], values: [0, 0, 1, 0, 1, 0], interpolation: 'CUBICSPLINE' },
  ]);
}

/** Indexed, blended and textured, with nothing that hides it. */
export function plainGltf() {
  const gltf = new Gltf();
  const pbrMetallicRoughness = {
    baseColorTexture: gltf.texture(IMAGE),
    baseColorFactor: [1, 1, 1, 0.5],
    roughnessFactor: 1,
  };
  const material = gltf.add('materials', { alphaMode: 'BLEND', doubleSided: true, pbrMetallicRoughness });
  const attributes = { TEXCOORD_0: gltf.accessor([0, 0, 1, 0, 0, 1], 'VEC2') };
  gltf.show(
    { attributes, material, indices: gltf.accessor(Uint8Array.of(0, 1, 2), 'SCALAR') },
    { translation: [0, 0, 1] },
  );
  gltf.show({ mode: 2 }, { scale: [1, 2, 1], children: [0] });
  return gltf.show({ mode: 4 }, { matrix: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1] });
}

export const FULL_OBJ = `mtllib a.mtl
o part
v 0 0 0 1 0 0
v 2 0 0
v 2 2 0
v 1 0.5 0
v 0 2 1
vt 0 0
vt 1 0.5
vn 0 0 1
usemtl m
f 1/1/1 2/2/1 3/1/1 4/2/1 \\
 5/1/1
g marks
usemtl n
f -1//1 -2//1 -3//1
l 1 2 5
p 3
`;

export const MTL = `newmtl m
Kd 1 0 0
d 0.5
Ns 9
Ke 2
map_Kd -s 2 2 -o 1 t
map_d -imfchan r t
bump -bm 2 t
map_Pr -clamp on t
newmtl n
Tr 0.1
`;

export const FULL_OFF = `STCNOFF
3 3 0
0 0 0 0 0 1 1 0 0 1 0 0
1 0 0 0 0 1 0 1 0 1 1 0
0 1 0 0 0 1 0 0 1 1 0 1
3 0 1 2 255 0 0
2 0 1
1 2
`;

export const FULL_PLY = `ply
format ascii 1.0
comment TextureFile t
element vertex 3
${['x', 'y', 'z', 'nx', 'ny', 'nz'].map((name) => `property float ${name}`).join('\n')}
element face 1
property list uchar int vertex_indices
property list uchar float texcoord
${['red', 'green', 'blue'].map((name) => `property uchar ${name}`).join('\n')}
element tristrips 1
property list int int vertex_indices
element edge 1
property int vertex1
property int vertex2
end_header
0 0 0 0 0 1
1 0 0 0 0 1
0 1 0 0 0 1
3 0 1 2 6 0 0 1 0 0 1 255 0 0
5 0 1 2 -1 0
0 1
`;

export const XML = model(
  `<basematerials id="3"><base displaycolor="#102030"/></basematerials><texture2d id="4" path="t"/><texture2dgroup id="5" texid="4">
  <tex2coord u="0" v="1"/></texture2dgroup><multiproperties id="6" pids="3 5"><multi pindices="0 0"/></multiproperties>` +
    meshObject('id="2" pid="3" pindex="0"', ['', 'pid="6" p1="0"']) +
    group(1, ['objectid="2" transform="1 0 0 0 1 0 0 0 1 0 0 0"']),
);
