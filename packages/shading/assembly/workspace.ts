import { TILE_HEIGHT, TILE_WIDTH } from '../src/layout';
import { Camera } from './camera';
import { Face, FACE_BYTES } from './face';
import { Layers } from './material';
import { at, sizeOf } from './memory';
import { Occlusion, SCRATCH_BYTES } from './occlusion';
import { Placement } from './placement';
import { Quad } from './point';
import { Geometry } from './scene';
import { setUp } from './setup';
import { Surface } from './surface';
import { Passage } from './transmission';
import { all } from './vector';

/** About the faces that a tile meets. */
const CACHED_FACE_BITS = 9;

/** One for each 4×4 pixels of a tile, for each of four layers. */
const MEMOS = (TILE_WIDTH * TILE_HEIGHT) / 4;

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

  copy(other: Sums): void {
    this.lit = other.lit;
    this.unlit = other.unlit;
    this.page = other.page;
  }
}

/** Ambient occlusion that was measured between the probes, for the points around it. */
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

  @inline
  get surface(): Surface {
    return changetype<Surface>(changetype<usize>(this.placement) + Placement.bytes());
  }

  @inline
  get quad(): Quad {
    return changetype<Quad>(changetype<usize>(this.surface) + Surface.bytes());
  }

  @inline
  get layers(): Layers {
    return changetype<Layers>(changetype<usize>(this.quad) + Quad.bytes());
  }

  @inline
  get passage(): Passage {
    return changetype<Passage>(changetype<usize>(this.layers) + sizeOf<Layers>());
  }

  @inline
  get occlusion(): Occlusion {
    return changetype<Occlusion>(changetype<usize>(this.passage) + sizeOf<Passage>());
  }

  @inline
  get scratch(): usize {
    return changetype<usize>(this.occlusion) + sizeOf<Occlusion>();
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
    const face = this.slot((id * 0x9e3779b1) >>> (32 - CACHED_FACE_BITS));
    if (face.id != id) setUp(this.geometry, this.camera, this.placement, face, id);
    return face;
  }
}
