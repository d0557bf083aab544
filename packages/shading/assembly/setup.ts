// From a face id to all that is interpolated over the face.

import { Camera } from './camera';
import { derivedNormal } from './derived-normals';
import { COLORS, Face, NORMALS, POSITIONS, TANGENTS } from './face';
import { Placement, Point } from './placement';
import { Geometry } from './scene';
import { encodeSrgb } from './srgb';
import {
  add,
  all,
  atLeast,
  cross,
  div,
  dot,
  first,
  fourth,
  loadThree,
  mul,
  scalar,
  second,
  square,
  sub,
  third,
  unit,
} from './vector';

export function setUp(geometry: Geometry, camera: Camera, placement: Placement, face: Face, id: u32): void {
  const range = geometry.rangeOf(id);
  const batch = geometry.batch(range);
  placement.place(camera, geometry.transform(range));
  face.id = id;
  face.batch = batch;
  let index = id - geometry.firstId(range);
  let color = batch.color;
  if (batch.palette) {
    color = v128.load(batch.palette + (index % batch.paletteSize) * 16);
    index = 0;
  }

  for (let corner = 0; corner < 3; corner++) {
    // A line or point repeats its last vertex.
    const place = index * batch.corners + min(corner, batch.corners - 1);
    const vertex = batch.vertexAt(place);
    face.setVertex(corner, vertex);
    placement.project(camera, corner, batch.positions + vertex * 12);
    face.setCorner(POSITIONS, corner, placement.point(corner).position);

    let tint = batch.colors ? v128.load(batch.colors + vertex * 12) : all(1);
    tint = f32x4.replace_lane(tint, 3, batch.alphas ? load<f32>(batch.alphas + vertex * 4) : 1);
    face.setCorner(COLORS, corner, batch.hasSrgbGradients ? encodeSrgb(mul(color, tint)) : mul(color, tint));

    let normal = batch.normals ? loadThree(batch.normals + vertex * 12) : all(0);
    if (batch.derivedNormals && !v128.any_true(f32x4.abs(normal))) {
      normal = derivedNormal(batch.derivedNormals, u32(vertex), place);
    }
    face.setCorner(NORMALS, corner, unit(placement.normal(normal)));
  }

  const facing = f32(setWeights(camera, placement, face) * camera.sense);
  const side = setNormals(camera, placement, face, facing);
  face.isFront = facing * scalar(placement.handedness) > 0;
  face.unit = placement.unit;
  setCurvature(camera, face);
  if (batch.needsTangents) setTangents(placement, face, side);
}

/**
 * A corner's weight is the homogeneous line through the other two, which holds behind the eye as well: Olano and Greer,
 * "Triangle scan conversion using 2D homogeneous coordinates", 1997. Returns 1 if the corners run counter-clockwise.
 */
function setWeights(camera: Camera, placement: Placement, face: Face): f64 {
  const p = placement.point(0);
  const q = placement.point(1);
  const r = placement.point(2);
  face.anchorX = p.w > 0 ? f32(min(max(p.across / p.w, 0), f64(camera.width))) : 0;
  face.anchorY = p.w > 0 ? f32(min(max(p.down / p.w, 0), f64(camera.height))) : 0;
  for (let corner = 0; corner < 3; corner++) {
    const point = placement.point(corner);
    point.across -= face.anchorX * point.w;
    point.down -= face.anchorY * point.w;
  }
  const isLine = face.batch.corners == 2;
  if (isLine) {
    // Its third corner is infinitely far to one side, so that the weights change only along it.
    r.across = p.down * q.w - p.w * q.down;
    r.down = p.w * q.across - p.across * q.w;
    r.w = 0;
  }

  const a0 = q.down * r.w - q.w * r.down;
  const b0 = q.w * r.across - q.across * r.w;
  const c0 = q.across * r.down - q.down * r.across;
  const a1 = r.down * p.w - r.w * p.down;
  const b1 = r.w * p.across - r.across * p.w;
  const c1 = r.across * p.down - r.down * p.across;
  const a2 = isLine ? 0 : p.down * q.w - p.w * q.down;
  const b2 = isLine ? 0 : p.w * q.across - p.across * q.w;
  const c2 = isLine ? 0 : p.across * q.down - p.down * q.across;
  const clockwise: f64 = a0 * p.across + b0 * p.down + c0 * p.w < 0 ? -1 : 1;
  const scale = clockwise / (abs(a0) + abs(b0) + abs(c0) + abs(a1) + abs(b1) + abs(c1) + 1e-300);
  face.weightsAcross = narrow(a0, a1, a2, scale);
  face.weightsDown = narrow(b0, b1, b2, scale);
  face.weights = narrow(c0, c1, c2, scale);
  return -clockwise;
}

function narrow(x: f64, y: f64, z: f64, scale: f64): v128 {
  return f32x4(f32(x * scale), f32(y * scale), f32(z * scale), 0);
}

/** To a scale that float32 can square, whatever the size of the model. */
function edge(placement: Placement, to: Point): v128 {
  const from = placement.point(0);
  const q = placement.point(1);
  const size = abs(q.x - from.x) + abs(q.y - from.y) + abs(q.z - from.z) + 1e-300;
  return narrow(to.x - from.x, to.y - from.y, to.z - from.z, 1 / size);
}

/** Whichever side of a face is seen is lit, and a file's normals may point to either. Returns −1 if they were turned. */
function setNormals(camera: Camera, placement: Placement, face: Face, facing: f32): v128 {
  face.normal = mul(unit(cross(edge(placement, placement.point(1)), edge(placement, placement.point(2)))), all(facing));
  if (!(scalar(dot(face.normal, face.normal)) > 0.5)) face.normal = camera.backward;
  const leaning = scalar(
    dot(add(add(face.corner(NORMALS, 0), face.corner(NORMALS, 1)), face.corner(NORMALS, 2)), face.normal),
  );
  const side = all(leaning < 0 ? -1 : 1);
  for (let corner = 0; corner < 3; corner++) {
    const given = face.corner(NORMALS, corner);
    const normal = scalar(dot(given, given)) > 0.5 ? mul(given, side) : face.normal;
    face.setCorner(NORMALS, corner, normal);
  }
  return leaning == 0 ? mul(all(facing), placement.handedness) : side;
}

function setCurvature(camera: Camera, face: Face): void {
  const position = face.corner(POSITIONS, 0);
  const normal = face.corner(NORMALS, 0);
  const step = sub(face.corner(POSITIONS, 1), position);
  const otherStep = sub(face.corner(POSITIONS, 2), position);
  const turn = sub(face.corner(NORMALS, 1), normal);
  const otherTurn = sub(face.corner(NORMALS, 2), normal);
  const size = atLeast(dot(add(square(step), square(otherStep)), all(1)), all(1e-20));
  face.curvature = scalar(div(dot(add(mul(turn, step), mul(otherTurn, otherStep)), all(1)), size));
  // Kaplanyan et al., "Filtering distributions of normals for shading antialiasing", 2016.
  const turning = div(dot(add(square(turn), square(otherTurn)), all(1)), size);
  face.normalVariance = min<f32>(0.1 * scalar(mul(turning, square(camera.pixelSizeAt(position)))), 0.04);
}

/** The bitangent is normal × tangent × handedness. On the back of a face all three directions are turned round. */
function setTangents(placement: Placement, face: Face, side: v128): void {
  let tangent = all(0);
  const batch = face.batch;
  if (!batch.tangents) {
    const texture = batch.tangentTexture;
    const uvs = batch.uvsOf(texture ? texture.uvSet : 0);
    const origin = face.uv(uvs, 0);
    let steps = v128.shuffle<i64>(sub(face.uv(uvs, 1), origin), sub(face.uv(uvs, 2), origin), 0, 2);
    if (texture) steps = texture.directions(steps);
    const one = edge(placement, placement.point(1));
    const other = edge(placement, placement.point(2));
    const area = scalar(sub(mul(first(steps), fourth(steps)), mul(second(steps), third(steps))));
    const sense = all(area < 0 ? -1 : 1);
    const right = unit(mul(sub(mul(one, fourth(steps)), mul(other, second(steps))), sense));
    // v runs down the image.
    const up = mul(sub(mul(one, third(steps)), mul(other, first(steps))), sense);
    tangent = f32x4.replace_lane(right, 3, scalar(dot(cross(mul(face.normal, side), right), up)) < 0 ? -1 : 1);
  }
  for (let corner = 0; corner < 3; corner++) {
    if (batch.tangents) {
      const given = v128.load(batch.tangents + face.vertex(corner) * 16);
      tangent = f32x4.replace_lane(
        unit(placement.direction(given)),
        3,
        scalar(mul(fourth(given), placement.handedness)),
      );
    }
    face.setCorner(TANGENTS, corner, mul(tangent, side));
  }
}
