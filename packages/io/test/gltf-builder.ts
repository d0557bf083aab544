import { readModel } from '../src';
import { join, toBytes } from './support';

const COMPONENT_TYPES = {
  Int8Array: 5120,
  Uint8Array: 5121,
  Int16Array: 5122,
  Uint16Array: 5123,
  Uint32Array: 5125,
  Float32Array: 5126,
};

export const TRIANGLE = [0, 0, 0, 1, 0, 0, 0, 1, 0];

/** Writes glTF by hand, so that a test can also write what no exporter would. */
export class Gltf {
  json = {
    asset: { version: '2.0' },
    bufferViews: [],
    accessors: [],
    meshes: [],
    nodes: [],
    materials: [],
    textures: [],
    images: [],
  };
  binary = new Uint8Array();

  add(list, item) {
    return (this.json[list] ??= []).push(item) - 1;
  }

  view(data, more = {}) {
    const byteOffset = this.binary.length;
    const bytes = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
    this.binary = join(this.binary, bytes, new Uint8Array(-bytes.length & 3));
    return this.add('bufferViews', { buffer: 0, byteOffset, byteLength: bytes.length, ...more });
  }

  accessor(values, type = 'VEC3', more = {}) {
    const data = Array.isArray(values) ? Float32Array.from(values) : values;
    const count = data.length / ({ SCALAR: 1, MAT4: 16 }[type] ?? Number(type[3]));
    const componentType = COMPONENT_TYPES[data.constructor.name];
    return this.add('accessors', { bufferView: this.view(data), type, count, componentType, ...more });
  }

  /** A mesh of one primitive, which is a triangle unless it has its own POSITION. */
  mesh({ attributes = {}, ...primitive } = {}, more = {}) {
    const POSITION = attributes.POSITION ?? this.accessor(TRIANGLE);
    return this.add('meshes', { primitives: [{ attributes: { ...attributes, POSITION }, ...primitive }], ...more });
  }

  /** A node with such a mesh. */
  show(primitive = {}, node = {}) {
    this.add('nodes', { mesh: this.mesh(primitive), ...node });
    return this;
  }

  /** From an image's bytes, or its URI. */
  texture(image, more = {}) {
    const source = this.add('images', typeof image === 'string' ? { uri: image } : { bufferView: this.view(image) });
    return { index: this.add('textures', { source, ...more }) };
  }

  /** A clip, with a sampler for each channel. */
  animate(channels, name) {
    const samplers = channels.map(({ path, times, values, interpolation }) => ({
      input: this.accessor(times, 'SCALAR'),
      output: this.accessor(values, { rotation: 'VEC4', weights: 'SCALAR' }[path], {
        normalized: !Array.isArray(values),
      }),
      interpolation,
    }));
    const targets = channels.map(({ node = 0, path }, sampler) => ({ sampler, target: { node, path } }));
    this.add('animations', { name, samplers, channels: targets });
    return this;
  }

  text(uri) {
    return JSON.stringify({ buffers: [{ uri, byteLength: this.binary.length }], ...this.json }, null, 1);
  }

  glb() {
    const json = toBytes(this.text());
    const padded = join(json, ' '.repeat(-json.length & 3));
    const words = (...values) => new Uint8Array(Uint32Array.from(values).buffer);
    const total = 28 + padded.length + this.binary.length;
    return join(
      'glTF',
      words(2, total, padded.length),
      'JSON',
      padded,
      words(this.binary.length),
      'BIN\0',
      this.binary,
    );
  }

  read(options = {}) {
    return readModel(this.glb(), { name: 'a.glb', ...options });
  }

  async instance(options) {
    return (await this.read(options)).scene.instances[0];
  }
}
