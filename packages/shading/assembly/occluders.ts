// A coarse copy of the scene, so that the cost of the sky maps does not grow with its triangles. Vertices that share a
// cell of a grid become one: Rossignac and Borrel, "Multi-resolution 3D approximations", 1993.

import { Camera } from './camera';
import { Placement } from './placement';
import { Batch, Geometry } from './scene';
import {
  add,
  all,
  atLeast,
  atMost,
  combine,
  cross,
  dot,
  fourth,
  loadThree,
  mix,
  mul,
  root,
  scalar,
  sub,
  toWhole,
} from './vector';

/** So many triangles are taken in one call. */
const PIECE = 1 << 16;

@unmanaged
export class Occluder {
  a: i32;
  b: i32;
  c: i32;
  /** Of the face that it came from. */
  id: u32;
}

/** @shared */
@unmanaged
export class Occluders {
  /** What lies on its positive side is left out. */
  clipPlane: v128;
  /** Cells in a unit of shading space: at most 500. */
  density: f32;
  /** A byte for each instance, not 0 for those that block no light. */
  hidden: usize;
  /** Open addressing from a cell to its vertex: pairs of u32, zeroed. */
  table: usize;
  tableMask: u32;
  /** A vector each. */
  vertices: usize;
  vertexCount: i32;
  triangles: usize;
  triangleCount: i32;
  /** Of vertices, and of triangles. When either is reached, the work stops. */
  capacity: i32;
  area: f32;
  /** How far the work has come. */
  instance: i32;
  nextTriangle: u32;
  trianglesSeen: f64;

  @inline
  vertex(index: i32): v128 {
    return v128.load(this.vertices + index * 16);
  }

  /** Twice the area, times the normal. */
  @inline
  areaVector(triangle: Occluder): v128 {
    const a = this.vertex(triangle.a);
    return cross(sub(this.vertex(triangle.b), a), sub(this.vertex(triangle.c), a));
  }

  @inline
  private cellOf(position: v128): u32 {
    // No round coordinate should lie on a border, where rounding would decide.
    const cell = toWhole(atMost(atLeast(add(mul(position, all(this.density)), all(511.137)), all(0)), all(1023)));
    return (
      (i32x4.extract_lane(cell, 0) | (i32x4.extract_lane(cell, 1) << 10) | (i32x4.extract_lane(cell, 2) << 20)) + 1
    );
  }

  private vertexIn(cell: u32, position: v128): i32 {
    let slot = (cell * 0x9e3779b1) >>> 12;
    let entry = this.table + (slot & this.tableMask) * 8;
    while (load<u32>(entry) && load<u32>(entry) != cell) entry = this.table + (++slot & this.tableMask) * 8;
    if (!load<u32>(entry)) {
      store<u32>(entry, cell);
      store<i32>(entry, this.vertexCount, 4);
      v128.store(this.vertices + this.vertexCount++ * 16, position);
    }
    return load<i32>(entry, 4);
  }

  @inline
  private get isFull(): bool {
    return max(this.vertexCount + 6, this.triangleCount + 2) > this.capacity;
  }

  @inline
  private add(a: v128, b: v128, c: v128, id: u32): void {
    const cellA = this.cellOf(a);
    const cellB = this.cellOf(b);
    const cellC = this.cellOf(c);
    if (cellA == cellB || cellB == cellC || cellC == cellA) return;
    const triangle = changetype<Occluder>(this.triangles + this.triangleCount++ * offsetof<Occluder>());
    triangle.a = this.vertexIn(cellA, a);
    triangle.b = this.vertexIn(cellB, b);
    triangle.c = this.vertexIn(cellC, c);
    triangle.id = id;
    const twice = this.areaVector(triangle);
    this.area += 0.5 * scalar(root(dot(twice, twice)));
  }

  @inline
  private side(position: v128): f32 {
    return scalar(add(dot(this.clipPlane, position), fourth(this.clipPlane)));
  }

  private addClipped(a: v128, b: v128, c: v128, id: u32): void {
    const sideA = this.side(a);
    const sideB = this.side(b);
    const sideC = this.side(c);
    if (sideA > 0 && sideB > 0 && sideC > 0) return;
    if (sideA <= 0 && sideB <= 0 && sideC <= 0) return this.add(a, b, c, id);
    // Turned until `a` is alone on its side.
    if (sideB > 0 != sideC > 0) return this.addClipped(b, c, a, id);
    const ab = mix(a, b, all(sideA / (sideA - sideB)));
    const ac = mix(a, c, all(sideA / (sideA - sideC)));
    if (sideA <= 0) return this.add(a, ab, ac, id);
    this.add(ab, b, c, id);
    this.add(ab, c, ac, id);
  }

  private addTriangles(batch: Batch, placement: Placement, firstId: u32, end: u32): void {
    // About the first vertex, so that float32 serves for a mesh far from its own origin.
    const anchor = loadThree(batch.positions + batch.vertexAt(0) * 12);
    const origin = placement.point(0).position;
    const scale = all(f32(placement.scale));
    const x = mul(placement.xAxis, scale);
    const y = mul(placement.yAxis, scale);
    const z = mul(placement.zAxis, scale);
    const isClipped = v128.any_true(this.clipPlane);
    let i = this.nextTriangle;
    for (; i < end && !this.isFull; i++) {
      const a = add(origin, combine(x, y, z, sub(v128.load(batch.positions + batch.vertexAt(3 * i) * 12), anchor)));
      const b = add(origin, combine(x, y, z, sub(v128.load(batch.positions + batch.vertexAt(3 * i + 1) * 12), anchor)));
      const c = add(origin, combine(x, y, z, sub(v128.load(batch.positions + batch.vertexAt(3 * i + 2) * 12), anchor)));
      if (isClipped) this.addClipped(a, b, c, firstId + i);
      else this.add(a, b, c, firstId + i);
    }
    this.trianglesSeen += i - this.nextTriangle;
    this.nextTriangle = i;
  }

  /** Returns whether there is more to do. */
  gather(geometry: Geometry, camera: Camera, placement: Placement): bool {
    for (let work = 0; this.instance < geometry.instances && !this.isFull; work += 8) {
      if (work > PIECE) return true;
      const range = this.instance;
      const count: u32 = load<u8>(this.hidden + range) ? 0 : geometry.firstId(range + 1) - geometry.firstId(range);
      if (count) {
        const batch = geometry.batch(range);
        const end = min<u32>(count, this.nextTriangle + PIECE);
        work += end - this.nextTriangle;
        placement.place(camera, geometry.transform(range));
        placement.project(camera, 0, batch.positions + batch.vertexAt(0) * 12);
        this.addTriangles(batch, placement, geometry.firstId(range), end);
      }
      if (this.nextTriangle < count) continue;
      this.instance++;
      this.nextTriangle = 0;
    }
    return false;
  }
}
