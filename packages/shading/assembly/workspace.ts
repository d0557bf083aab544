import { TILE_HEIGHT, TILE_WIDTH } from '../src/layout';
import { Camera } from './camera';
import { Face, FACE_BYTES } from './face';
import { at, sizeOf } from './memory';
import { Occlusion, SCRATCH_BYTES } from './occlusion';
import { Placement } from './placement';
import { SurfacePoint } from './point';
import { Quad } from './quad';
import { Geometry } from './scene';
import { setUp } from './setup';
import { Surface } from './surface';
import { Passage } from './transmission';
import { all } from './vector';

/** About the faces that a tile meets. */
const CACHED_FACE_BITS = 9;

export const QUEUES = 4;

/** For each 4×4 pixels of a tile. */
export const MEMOS_IN_A_BLOCK = 4;
const MEMOS = ((TILE_WIDTH * TILE_HEIGHT) / 16) * MEMOS_IN_A_BLOCK;

/** What a pixel has gathered, in linear light. */
@unmanaged
export class Sums {
  /** What goes through the tone map, with the share of the pixel that it covers in the fourth lane. */
  lit: v128;
  /** What keeps its colour, with the share that the wireframe covers. */
  unlit: v128;
  /** How much of the background shows. */
  page: v128;

  @inline
  clear(page: v128): void {
    this.lit = this.unlit = all(0);
    this.page = page;
  }

  @inline
  copy(other: Sums): void {
    this.lit = other.lit;
    this.unlit = other.unlit;
    this.page = other.page;
  }
}

/** Occlusion that was measured between the probes, for the points around it. */
@unmanaged
export class Memo extends Occlusion {
  position: v128;
  normal: v128;
  tile: u32;
}

/** A thread's own memory, which starts as zeros. The parts follow the fields, in the order of their getters. */
@unmanaged
export class Workspace {
  geometry: Geometry;
  camera: Camera;
  serial: u32;
  /** Counts the tiles that this thread has begun. */
  tile: u32;

  static bytes(): i32 {
    return (changetype<i32>(changetype<Workspace>(0).slot(1 << CACHED_FACE_BITS)) + 63) & -64;
  }

  @inline
  get placement(): Placement {
    return changetype<Placement>(changetype<usize>(this) + sizeOf<Workspace>());
  }

  /** For points that are shaded at once. */
  @inline
  get single(): Surface {
    return changetype<Surface>(changetype<usize>(this.placement) + Placement.bytes());
  }

  /** For points that wait until there are four of one batch. */
  @inline
  queue(index: i32): Surface {
    return changetype<Surface>(changetype<usize>(this.single) + (index + 1) * Surface.bytes());
  }

  @inline
  get quad(): Quad {
    return changetype<Quad>(this.queue(QUEUES));
  }

  @inline
  get point(): SurfacePoint {
    return changetype<SurfacePoint>(changetype<usize>(this.quad) + Quad.bytes());
  }

  @inline
  get passage(): Passage {
    return changetype<Passage>(changetype<usize>(this.point) + sizeOf<SurfacePoint>());
  }

  @inline
  get occlusion(): Occlusion {
    return changetype<Occlusion>(changetype<usize>(this.passage) + sizeOf<Passage>());
  }

  /** An `Occlusion` for each of four points. */
  @inline
  get found(): usize {
    return changetype<usize>(this.occlusion) + sizeOf<Occlusion>();
  }

  @inline
  get scratch(): usize {
    return this.found + 4 * sizeOf<Occlusion>();
  }

  /** A vector for each of eight samples: how much light still gets from the next surface to the eye. */
  @inline
  get transmittances(): usize {
    return this.scratch + SCRATCH_BYTES;
  }

  @inline
  sums(pixel: i32): Sums {
    return at<Sums>(this.transmittances + 8 * 16, pixel);
  }

  @inline
  memo(index: i32): Memo {
    return at<Memo>(changetype<usize>(this.sums(TILE_WIDTH * TILE_HEIGHT)), index);
  }

  @inline
  private slot(index: u32): Face {
    return changetype<Face>(changetype<usize>(this.memo(MEMOS)) + index * FACE_BYTES);
  }

  /** Faces are set up for one camera. */
  use(geometry: Geometry, camera: Camera): void {
    this.geometry = geometry;
    this.camera = camera;
    if (this.serial == camera.serial) return;
    this.serial = camera.serial;
    this.placement.transform = 0;
    for (let i = 0; i < 1 << CACHED_FACE_BITS; i++) this.slot(i).id = 0;
  }

  @inline
  face(id: u32): Face {
    const index = (id * 0x9e3779b1) >>> (32 - CACHED_FACE_BITS);
    return this.slot(index).id == id ? this.slot(index) : this.setUpFrom(index, id);
  }

  /** A face that points are waiting on keeps its slot. */
  private setUpFrom(first: u32, id: u32): Face {
    let index = first;
    while (this.slot(index).pins && this.slot(index).id != id) index = (index + 1) & ((1 << CACHED_FACE_BITS) - 1);
    if (this.slot(index).id != id) setUp(this.geometry, this.camera, this.placement, this.slot(index), id);
    return this.slot(index);
  }
}
