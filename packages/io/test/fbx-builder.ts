import { zlibSync } from 'fflate';
import { join } from './support';

/** A record: its name, its properties, and its children. A bigint is an id. */
export const record = (name, properties = [], ...children) => ({ name, properties, children });

export function properties(values) {
  const entries = Object.entries(values).map(([name, value]) => record('P', [name, '', '', 'A', ...[value].flat()]));
  return record('Properties70', [], ...entries);
}

export function layer(kind, mapping, arrays, name = '') {
  const isIndexed = Object.keys(arrays).length > 1 || kind === 'Material';
  return record(
    `LayerElement${kind}`,
    [0],
    record('Name', [name]),
    record('MappingInformationType', [mapping]),
    record('ReferenceInformationType', [isIndexed ? 'IndexToDirect' : 'Direct']),
    ...Object.entries(arrays).map(([key, values]) =>
      record(key, [/Index|Materials/.test(key) ? Int32Array.from(values) : Float64Array.from(values)]),
    ),
  );
}

const SECOND = 46186158000;

/** Writes FBX by hand, in both of its encodings. */
export class Fbx {
  objects = [];
  connections = [];

  constructor(
    public settings = {},
    public creator = 'A test',
  ) {}

  add(type, name, kind, children, parent, property?) {
    const id = BigInt(100 + this.objects.length);
    this.objects.push(record(type, [id, { type, name }, kind], ...children));
    if (parent !== undefined) this.connect(id, parent, property);
    return id;
  }

  connect(child, parent, property?) {
    this.connections.push(record('C', property ? ['OP', child, parent, property] : ['OO', child, parent]));
  }

  model(name, values = {}, parent = 0n, kind = 'Mesh') {
    return this.add('Model', name, kind, [properties(values)], parent);
  }

  /** By default, the triangle of (0, 0, 0), (1, 0, 0) and (0, 1, 0). */
  geometry(model, layers = [], points = [0, 0, 0, 1, 0, 0, 0, 1, 0], faces = [[0, 1, 2]]) {
    const corners = faces.flatMap((face) => face.with(-1, ~face.at(-1)));
    const arrays = [
      record('Vertices', [Float64Array.from(points)]),
      record('PolygonVertexIndex', [Int32Array.from(corners)]),
    ];
    return this.add('Geometry', '', 'Mesh', [...arrays, ...layers], model);
  }

  material(model, values) {
    return this.add('Material', 'paint', '', [record('ShadingModel', ['phong']), properties(values)], model);
  }

  texture(material, slot, path, values = {}, content?) {
    const texture = this.add(
      'Texture',
      't',
      '',
      [record('RelativeFilename', [path]), properties(values)],
      material,
      slot,
    );
    if (content)
      this.add('Video', 'v', 'Clip', [record('RelativeFilename', [path]), record('Content', [content])], texture);
  }

  cluster(skin, bone, points, weights, transform) {
    const arrays = [
      record('Indexes', [Int32Array.from(points)]),
      record('Weights', [Float64Array.from(weights)]),
      record('Transform', [Float64Array.from(transform)]),
    ];
    this.connect(bone, this.add('Deformer', '', 'Cluster', arrays, skin));
  }

  /** Linear keys, each of a time in seconds and a value. */
  animate(name, target, [kind, property, channel], keys) {
    const stack = this.add('AnimationStack', name, '', [], undefined);
    const node = this.add('AnimationCurveNode', kind, '', [], this.add('AnimationLayer', 'base', '', [], stack));
    this.connect(node, target, property);
    const arrays = {
      KeyTime: BigInt64Array.from(keys, ([time]) => BigInt(time * SECOND)),
      KeyValueFloat: Float32Array.from(keys, ([, value]) => value),
      KeyAttrFlags: Int32Array.of(4),
      KeyAttrDataFloat: new Float32Array(4),
      KeyAttrRefCount: Int32Array.of(keys.length),
    };
    this.add(
      'AnimationCurve',
      '',
      '',
      Object.entries(arrays).map(([key, values]) => record(key, [values])),
      node,
      channel,
    );
  }

  records(version) {
    return [
      record('FBXHeaderExtension', [], record('FBXVersion', [version]), record('Creator', [this.creator])),
      record('GlobalSettings', [], properties(this.settings)),
      record('Objects', [], ...this.objects),
      record('Connections', [], ...this.connections),
    ];
  }

  text() {
    const spell = (value) =>
      value instanceof Uint8Array
        ? `, "${Buffer.from(value).toString('base64')}"`
        : ArrayBuffer.isView(value)
          ? `*${value.length} {\n a: ${value.join()}\n}`
          : value.type
            ? `"${value.type}::${value.name}"`
            : typeof value === 'string'
              ? `"${value}"`
              : String(value);
    const write = ({ name, properties, children }) =>
      `${name}: ${properties.map(spell).join(', ')}${children.length ? ` {\n${children.map(write).join('')}}` : ''}\n`;
    return `; FBX 7.4.0 project file\n${this.records(7400).map(write).join('')}`;
  }

  binary(version = 7400) {
    const Offsets =
      version >= 7500 ? (...values) => BigUint64Array.from(values, BigInt) : (...values) => Uint32Array.from(values);
    const empty = new Uint8Array(Offsets(0, 0, 0).byteLength + 1);
    const list = (records, at) =>
      join(
        ...records.map((each) => {
          const bytes = write(each, at);
          at += bytes.length;
          return bytes;
        }),
        empty,
      );
    const write = ({ name, properties, children }, at) => {
      const own = join(...properties.map(binaryProperty));
      const start = at + empty.length + name.length + own.length;
      const below = children.length ? list(children, start) : '';
      return join(
        raw(Offsets(start + below.length, properties.length, own.length)),
        Uint8Array.of(name.length),
        name,
        own,
        below,
      );
    };
    return join('Kaydara FBX Binary  \0\x1a\0', raw(Uint32Array.of(version)), list(this.records(version), 27));
  }
}

const raw = (array) => new Uint8Array(array.buffer);
const counted = (bytes) => join(raw(Uint32Array.of(bytes.length)), bytes);
const ARRAY_CODES = { Int32Array: 'i', Float32Array: 'f', Float64Array: 'd', BigInt64Array: 'l' };

function binaryProperty(value) {
  if (value instanceof Uint8Array) return join('R', counted(value));
  if (ArrayBuffer.isView(value)) {
    const isPacked = value.length > 4;
    return join(
      ARRAY_CODES[value.constructor.name],
      raw(Uint32Array.of(value.length, +isPacked)),
      counted(isPacked ? zlibSync(raw(value)) : raw(value)),
    );
  }
  if (typeof value === 'bigint') return join('L', raw(BigInt64Array.of(value)));
  if (typeof value === 'number')
    return Number.isInteger(value) ? join('I', raw(Int32Array.of(value))) : join('D', raw(Float64Array.of(value)));
  return join('S', counted(join(value.type ? `${value.name}\0\x01${value.type}` : value)));
}

/** A textured triangle, whose third corner follows a bone that rises by 2 in the clip's one second. */
export function fullFbx(image?) {
  const fbx = new Fbx({ UpAxis: 2, UnitScaleFactor: 2.54 });
  const model = fbx.model('sail', { 'Lcl Translation': [5, 0, 0] });
  const geometry = fbx.geometry(model, [
    layer('UV', 'ByPolygonVertex', { UV: [0, 0, 1, 0, 0, 1], UVIndex: [0, 1, 2] }),
    layer('Normal', 'AllSame', { Normals: [0, 0, 1] }),
  ]);
  fbx.texture(fbx.material(model, { DiffuseColor: [0.5, 0.5, 0.5] }), 'DiffuseColor', 'maps\\t.png', {}, image);
  const bone = fbx.model('bone', { 'Lcl Translation': [5, 1, 0] }, 0n, 'LimbNode');
  fbx.cluster(
    fbx.add('Deformer', '', 'Skin', [], geometry),
    bone,
    [2],
    [1],
    [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1],
  );
  fbx.animate(
    'hoist',
    bone,
    ['T', 'Lcl Translation', 'd|Y'],
    [
      [0, 1],
      [1, 3],
    ],
  );
  return fbx;
}
