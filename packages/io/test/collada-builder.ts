export function source(id, values, stride = 1) {
  const kind = typeof values[0] === 'string' ? 'Name' : 'float';
  return `<source id="${id}"><${kind}_array>${values.join(' ')}</${kind}_array>
    <technique_common><accessor stride="${stride}"/></technique_common></source>`;
}

export const input = (semantic, id, offset = 0, set = 0) =>
  `<input semantic="${semantic}" source="#${id}" offset="${offset}" set="${set}"/>`;

export const VERTEX = input('VERTEX', 'vertices');
export const TRIANGLE = `<triangles material="m">${VERTEX}${input('TEXCOORD', 'uv', 1)}<p>0 0 1 1 2 2</p></triangles>`;

export function geometry(primitives = TRIANGLE, points = [0, 0, 0, 1, 0, 0, 0, 1, 0], id = 'shape') {
  return `<library_geometries><geometry id="${id}"><mesh>
    ${source(`${id}-points`, points, 3)}${source('uv', [0, 0, 1, 0, 0, 1], 2)}
    <vertices id="vertices">${input('POSITION', `${id}-points`)}</vertices>
    ${primitives}
  </mesh></geometry></library_geometries>`;
}

export const BOUND =
  '<bind_material><technique_common><instance_material symbol="m" target="#paint"/></technique_common></bind_material>';
export const INSTANCE = `<instance_geometry url="#shape">${BOUND}</instance_geometry>`;

export function material(slots, image = 'maps/t%201.png') {
  return `<library_images><image id="image"><init_from>${image}</init_from></image></library_images>
    <library_materials><material id="paint"><instance_effect url="#effect"/></material></library_materials>
    <library_effects><effect id="effect"><profile_COMMON>
      <newparam sid="surface"><surface type="2D"><init_from>image</init_from></surface></newparam>
      <newparam sid="sampler"><sampler2D><source>surface</source><wrap_s>CLAMP</wrap_s></sampler2D></newparam>
      <technique><phong>${slots}</phong></technique>
    </profile_COMMON></effect></library_effects>`;
}

export function animation(target, times, values, interpolation = 'LINEAR', tangents = {}) {
  const sources = { INPUT: times, OUTPUT: values, INTERPOLATION: times.map(() => interpolation), ...tangents };
  return `<library_animations><animation id="motion">
    ${Object.entries(sources)
      .map(([name, list]) => source(name, list))
      .join('')}
    <sampler id="curve">${Object.keys(sources)
      .map((name) => input(name, name))
      .join('')}</sampler>
    <channel source="#curve" target="${target}"/>
  </animation></library_animations>`;
}

export function collada(libraries = geometry(), nodes = `<node id="a">${INSTANCE}</node>`, asset = '') {
  return `<?xml version="1.0" encoding="utf-8"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
  <asset>${asset}</asset>
  ${libraries}
  <library_visual_scenes><visual_scene id="scene">${nodes}</visual_scene></library_visual_scenes>
  <scene><instance_visual_scene url="#scene"/></scene>
</COLLADA>
`;
}

const SKIN = `<library_controllers><controller id="skin"><skin source="#shape">
  <bind_shape_matrix>1 0 0 5 0 1 0 0 0 0 1 0 0 0 0 1</bind_shape_matrix>
  ${source('joints', ['mast', 'top'])}${source('weights', [1])}
  ${source('unbind', [1, 0, 0, -5, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, -5, 0, 1, 0, -1, 0, 0, 1, 0, 0, 0, 0, 1], 16)}
  <joints>${input('JOINT', 'joints')}${input('INV_BIND_MATRIX', 'unbind')}</joints>
  <vertex_weights>${input('JOINT', 'joints')}${input('WEIGHT', 'weights', 1)}<vcount>1 1 1</vcount><v>0 0 0 0 1 0</v></vertex_weights>
</skin></controller></library_controllers>`;

/** A textured triangle, whose third corner follows a joint that rises by 2 in the clip's one second. */
export const FULL_COLLADA = collada(
  geometry() +
    SKIN +
    material('<diffuse><texture texture="sampler" texcoord="UV"/></diffuse>') +
    animation('Top/move.Y', [0, 1], [1, 3]),
  `<node name="sail"><instance_controller url="#skin"><skeleton>#Mast</skeleton>${BOUND}</instance_controller></node>
  <node id="Mast" sid="mast"><translate>5 0 0</translate><node id="Top" sid="top"><translate sid="move">0 1 0</translate></node></node>`,
  '<unit meter="0.0254"/><up_axis>Z_UP</up_axis>',
);
