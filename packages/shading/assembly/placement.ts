import { Camera } from './camera';
import { sizeOf } from './memory';
import { all, combine, cross, dot, mul, root, scalar } from './vector';

function entry(matrix: usize, row: i32, column: i32): f64 {
  return load<f64>(matrix + (column * 4 + row) * 8);
}

function rowTimes(matrix: usize, row: i32, x: f64, y: f64, z: f64, w: f64): f64 {
  return entry(matrix, row, 0) * x + entry(matrix, row, 1) * y + entry(matrix, row, 2) * z + entry(matrix, row, 3) * w;
}

/** A vertex in shading space, and in homogeneous pixels. Float64 keeps a model far from the origin exact. */
@unmanaged
export class Point {
  x: f64;
  y: f64;
  z: f64;
  across: f64;
  down: f64;
  w: f64;

  @inline
  get position(): v128 {
    return f32x4(f32(this.x), f32(this.y), f32(this.z), 1);
  }
}

/** How one instance stands in shading space. Its matrix and three points follow the fields. */
@unmanaged
export class Placement {
  /** The mesh's axes, divided by `scale`. */
  xAxis: v128;
  yAxis: v128;
  zAxis: v128;
  xCofactor: v128;
  yCofactor: v128;
  zCofactor: v128;
  /** −1 if the instance is mirrored, and otherwise 1. */
  handedness: v128;
  scale: f64;
  /** The length of one of the mesh's units, on average. */
  unit: f32;
  transform: usize;

  @inline
  static bytes(): i32 {
    return sizeOf<Placement>() + 16 * 8 + 3 * sizeOf<Point>();
  }

  @inline
  private get matrix(): usize {
    return changetype<usize>(this) + sizeOf<Placement>();
  }

  @inline
  point(corner: i32): Point {
    return changetype<Point>(this.matrix + 16 * 8 + corner * sizeOf<Point>());
  }

  place(camera: Camera, m: usize): void {
    if (this.transform == m) return;
    this.transform = m;
    let greatest: f64 = 1e-300;
    for (let i = 0; i < 16; i++) {
      const column = i >> 2;
      const value = rowTimes(
        camera.fromWorld,
        i & 3,
        entry(m, 0, column),
        entry(m, 1, column),
        entry(m, 2, column),
        entry(m, 3, column),
      );
      store<f64>(this.matrix + i * 8, value);
      if (column < 3) greatest = max(greatest, abs(value));
    }
    const x = (this.xAxis = this.axis(0, greatest));
    const y = (this.yAxis = this.axis(1, greatest));
    const z = (this.zAxis = this.axis(2, greatest));
    this.xCofactor = cross(y, z);
    this.yCofactor = cross(z, x);
    this.zCofactor = cross(x, y);
    this.scale = greatest;
    this.unit = (f32(greatest) * (scalar(root(dot(x, x))) + scalar(root(dot(y, y))) + scalar(root(dot(z, z))))) / 3;
    this.handedness = all(scalar(dot(x, cross(y, z))) < 0 ? -1 : 1);
  }

  private axis(column: i32, scale: f64): v128 {
    const m = this.matrix;
    return f32x4(
      f32(entry(m, 0, column) / scale),
      f32(entry(m, 1, column) / scale),
      f32(entry(m, 2, column) / scale),
      0,
    );
  }

  @inline
  project(camera: Camera, corner: i32, position: usize): void {
    const point = changetype<usize>(this.point(corner));
    const x = f64x2.splat(load<f32>(position));
    const y = f64x2.splat(load<f32>(position, 4));
    const z = f64x2.splat(load<f32>(position, 8));
    const xy = Placement.rowsTimes(this.matrix, x, y, z);
    const zw = Placement.rowsTimes(this.matrix + 16, x, y, z);
    const px = v128.shuffle<f64>(xy, xy, 0, 0);
    const py = v128.shuffle<f64>(xy, xy, 1, 1);
    const pz = v128.shuffle<f64>(zw, zw, 0, 0);
    v128.store(point, xy, offsetof<Point>('x'));
    v128.store64_lane(point, zw, 0, offsetof<Point>('z'));
    v128.store(point, Placement.rowsTimes(camera.toPixels, px, py, pz), offsetof<Point>('across'));
    v128.store64_lane(point, Placement.rowsTimes(camera.toPixels + 16, px, py, pz), 1, offsetof<Point>('w'));
  }

  /** Two rows of a matrix, times a point. */
  @inline
  private static rowsTimes(rows: usize, x: v128, y: v128, z: v128): v128 {
    const sum = f64x2.add(f64x2.mul(v128.load(rows), x), f64x2.mul(v128.load(rows, 32), y));
    return f64x2.add(f64x2.add(sum, f64x2.mul(v128.load(rows, 64), z)), v128.load(rows, 96));
  }

  @inline
  direction(v: v128): v128 {
    return combine(this.xAxis, this.yAxis, this.zAxis, v);
  }

  /** By the cofactors, which serve for a flattened mesh too. */
  @inline
  normal(v: v128): v128 {
    return mul(combine(this.xCofactor, this.yCofactor, this.zCofactor, v), this.handedness);
  }
}
