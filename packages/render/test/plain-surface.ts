// A surface in float64, the slow and obvious way: a ray meets the triangle in camera space, and everything else follows
// from where it does. It shares no code with the kernel.

import { FaceIndex, pixelRays } from '@zb/geometry';
import * as m from '@zb/math';
import { toLinear, toSrgb } from '../../shading/test/srgb';

const { add, cross, dot, normalize, scaleVector, subtract } = m;
const clamp = (value, low = 0, high = 1) => Math.min(Math.max(value, low), high);
const mix = (a, b, t) => a.map((value, i) => value + (b[i] - value) * t);
const times = (a, b) => a.map((value, i) => value * b[i]);

function bilinear({ width, height, texel }, u, v, { wrapU = 'clamp', wrapV = 'clamp' } = {}, nearest = false) {
  const wrap = (i, size, mode) => {
    const cycle = ((i % (2 * size)) + 2 * size) % (2 * size);
    return { clamp: clamp(i, 0, size - 1), repeat: cycle % size, mirror: Math.min(cycle, 2 * size - 1 - cycle) }[mode];
  };
  const at = (x, y) => texel(wrap(x, width, wrapU), wrap(y, height, wrapV));
  if (nearest) return at(Math.floor(u * width), Math.floor(v * height));
  const [x, y] = [u * width - 0.5, v * height - 0.5];
  const [left, top] = [Math.floor(x), Math.floor(y)];
  const row = (j) => mix(at(left, j), at(left + 1, j), x - left);
  return mix(row(top), row(top + 1), y - top);
}

/** Of what one texel of a smaller image covers. */
function boxMean(image, x, y, width, height) {
  const covered = (at, count, size) =>
    Array.from(
      { length: size },
      (_, i) => Math.max(Math.min((i + 1) / size, (at + 1) / count) - Math.max(i / size, at / count), 0) * count,
    );
  const [across, down] = [covered(x, width, image.width), covered(y, height, image.height)];
  const sum = [0, 0, 0, 0];
  down.forEach((high, row) =>
    across.forEach(
      (wide, column) => high * wide && image.texel(column, row).forEach((value, i) => (sum[i] += value * high * wide)),
    ),
  );
  return sum;
}

/** Each level holds bytes, as the image does. */
function pyramid({ width, height, data }, isSrgb) {
  const level = (width, height, data) => {
    const decode = (byte, i) => (isSrgb && i < 3 ? toLinear(byte) : byte / 255);
    return {
      width,
      height,
      texel: (x, y) => Array.from(data.slice(4 * (y * width + x), 4 * (y * width + x + 1)), decode),
    };
  };
  const levels = [level(width, height, data)];
  while (width > 1 || height > 1) {
    const finer = levels.at(-1);
    [width, height] = [Math.max(width >> 1, 1), Math.max(height >> 1, 1)];
    const texels = Array.from({ length: width * height }, (_, i) =>
      boxMean(finer, i % width, Math.floor(i / width), width, height),
    );
    const encode = (value, i) => Math.round(isSrgb && i < 3 ? toSrgb(value) : 255 * value);
    levels.push(
      level(
        width,
        height,
        texels.flatMap((texel) => texel.map(encode)),
      ),
    );
  }
  return levels;
}

/** Returns a function from a triangle's id and a place in the picture to the material and its directions there, in camera space. */
export function plainSurface(scene, view) {
  const faces = new FaceIndex(scene);
  const rayThrough = pixelRays({ ...view, camera: { ...view.camera, view: m.identity() } });
  const pyramids = new Map();

  return (id, x, y) => {
    const { mesh, material, transform } = scene.instances[faces.instanceOf(id)];
    const first = 3 * (id - faces.firstIds[faces.instanceOf(id)]);
    const of = (array, size) =>
      [0, 1, 2].map((i) => [...array.subarray(size * mesh.indices[first + i]).slice(0, size)]);
    const toCamera = m.multiply(view.camera.view, transform);
    const [a, b, c] = of(mesh.positions, 3).map((point) => m.transformPoint(toCamera, point));
    const faceNormal = cross(subtract(b, a), subtract(c, a));

    const interpolate = (corners, atX = x, atY = y) => {
      const { origin, direction } = rayThrough(atX, atY);
      const point = add(
        origin,
        scaleVector(direction, dot(subtract(a, origin), faceNormal) / dot(direction, faceNormal)),
      );
      const share = (p, q) =>
        dot(cross(subtract(p, point), subtract(q, point)), faceNormal) / dot(faceNormal, faceNormal);
      return corners[0].map(
        (value, i) => value * share(b, c) + corners[1][i] * share(c, a) + corners[2][i] * share(a, b),
      );
    };
    const uvsOf = ({ uvSet = 0, transform: t = [1, 0, 0, 1, 0, 0] }) =>
      of(mesh.uvs[uvSet], 2).map(([u, v]) => [t[0] * u + t[2] * v + t[4], t[1] * u + t[3] * v + t[5]]);
    const sample = (texture, isSrgb, finer = 0.7) => {
      if (!texture) return [1, 1, 1, 1];
      if (!pyramids.has(texture)) pyramids.set(texture, pyramid(texture.image, isSrgb));
      const [levels, [u, v]] = [pyramids.get(texture), interpolate(uvsOf(texture))];
      const footprint = ([nextU, nextV]) =>
        Math.hypot((nextU - u) * levels[0].width, (nextV - v) * levels[0].height) / 1e-5;
      const texels = Math.max(
        footprint(interpolate(uvsOf(texture), x + 1e-5, y)),
        footprint(interpolate(uvsOf(texture), x, y + 1e-5)),
      );
      // Past the first level, zb takes a finer one, except for alpha.
      const detail = clamp(Math.log2(texels) - finer * clamp(Math.log2(texels) - 1), 0, levels.length - 1);
      const wraps = { wrapU: 'repeat', wrapV: 'repeat', ...texture };
      const [fine, coarse] = [Math.floor, Math.ceil].map((round) =>
        bilinear(levels[round(detail)], u, v, wraps, texture.pixelated && !detail),
      );
      return mix(fine, coarse, detail % 1);
    };

    const tint = [...interpolate(of(mesh.colors, 3)), ...interpolate(of(mesh.alphas, 1))];
    const texel = [...sample(material.colorMap, true).slice(0, 3), sample(material.colorMap, true, 0)[3]];
    const base = times(times([...material.color, material.alpha], tint), texel);

    const toEye = normalize(scaleVector(rayThrough(x, y).direction, -1));
    const normals = of(mesh.normals, 3).map((each) =>
      normalize(m.transformDirection(m.transpose(m.invert(toCamera)), each)),
    );
    let normal = normalize(interpolate(normals));
    const side = Math.sign(dot(normals.reduce(add), faceNormal) * dot(faceNormal, toEye));
    if (material.normalMap) {
      let right, up;
      if (mesh.tangents) {
        const tangents = of(mesh.tangents, 4);
        right = interpolate(tangents.map((each) => normalize(m.transformDirection(toCamera, each))));
        up = scaleVector(cross(normal, right), tangents[0][3] * m.determinant(toCamera));
      } else {
        const [[u0, v0], [u1, v1], [u2, v2]] = uvsOf(material.normalMap);
        const area = (u1 - u0) * (v2 - v0) - (u2 - u0) * (v1 - v0);
        const along = (s, t) => add(scaleVector(subtract(b, a), s / area), scaleVector(subtract(c, a), t / area));
        const flat = scaleVector(faceNormal, dot(normals.reduce(add), faceNormal));
        right = along(v2 - v0, v0 - v1);
        up = scaleVector(cross(normal, right), dot(cross(flat, right), along(u2 - u0, u0 - u1)));
      }
      const [tx, ty, tz] = sample(material.normalMap, false).map((value) => 2 * value - 1);
      const tangent = normalize(subtract(right, scaleVector(normal, dot(normal, right))));
      const lean = add(scaleVector(tangent, tx), scaleVector(normalize(up), ty));
      normal = normalize(add(scaleVector(lean, material.normalScale), scaleVector(normal, tz)));
    }
    const [, roughness, metallic] = times(
      [0, material.roughness, material.metallic],
      sample(material.metallicRoughnessMap, false),
    );
    const emissive = times(material.emissive, sample(material.emissiveMap, true));
    return {
      ...material,
      color: base.slice(0, 3),
      alpha: base[3],
      roughness,
      metallic,
      emissive,
      normal: scaleVector(normal, side),
      toEye,
    };
  };
}
