// The kernel of `DepthBuffer`: TypeScript sets the state, then calls `clear`, `draw` or `read`.

import { BLOCK, BLOCK_BITS, prepareScratch, STAMP, VERTEX_BYTES } from '@zb/rasterizer/assembly';
import { GREATER_PASSES, WRITES_DEPTH, WRITES_STENCIL } from '../../src/tuned/layout';
import { SUMMARY_BYTES } from './blocks';
import { clearBox } from './clear';
import { drawMesh, Mesh } from './draw';
import { Counting, General, Plain, serves, Stencilled } from './modes';
import { BLOCK_PIXELS, BLOCK_TABLES, CHUNK, CHUNK_CORNERS, CHUNK_NUMBERS, MESH, QUEUE, SCRATCH, Unit } from './unit';

/** Barriers are read four at a time. */
const SPARE_BARRIER_BYTES = 16;

export function unitBytes(blocks: i32): i32 {
  return BLOCK_TABLES + blocks * (SUMMARY_BYTES + 4 + 1) + SPARE_BARRIER_BYTES;
}

/** The unit and its planes must be all zeros. */
export function createUnit(
  unit: Unit,
  width: i32,
  height: i32,
  wordBytes: i32,
  levels: f32,
  packedBits: i32,
  standaloneBits: i32,
): void {
  const base = changetype<usize>(unit);
  unit.width = width;
  unit.height = height;
  unit.stripBlocks = (height + BLOCK - 1) >> BLOCK_BITS;
  unit.wordBytes = wordBytes;
  unit.levels = f32x4.splat(levels);
  unit.greatestStored = i32x4.splat(i32(levels));
  unit.packedBits = packedBits;
  unit.packedMask = i32x4.splat((1 << packedBits) - 1);
  unit.standaloneBits = standaloneBits;
  unit.rounder = f32x4.splat(f32(1 << 23));
  unit.roundersBits = i32x4.splat(1 << 23);
  unit.laneBits = i32x4(1, 2, 4, 8);
  unit.summaries = base + BLOCK_TABLES;
  unit.barriers = unit.summaries + blockCount(unit) * SUMMARY_BYTES;
  unit.changed = unit.barriers + blockCount(unit) * 4 + SPARE_BARRIER_BYTES;

  prepareScratch(base + SCRATCH);
  for (let i = 0; i < CHUNK; i++) store<i32>(base + i * 4, i, CHUNK_NUMBERS);
  for (let i = 0; i < 3 * CHUNK; i++) store<u16>(base + i * 2, i * VERTEX_BYTES, CHUNK_CORNERS);
}

function blockCount(unit: Unit): i32 {
  return ((unit.width + BLOCK - 1) >> BLOCK_BITS) * unit.stripBlocks;
}

export function setPlanes(unit: Unit, words: usize, stencils: usize, colors: usize, overdraws: usize): void {
  unit.words = words;
  unit.stencils = stencils;
  unit.colors = colors;
  unit.overdraws = overdraws;
}

/** `right` and `bottom` are one past the last pixel. */
export function setBox(unit: Unit, left: i32, top: i32, right: i32, bottom: i32): void {
  unit.box = i32x4(left, top, right - 1, bottom - 1);
}

export function setFace(
  unit: Unit,
  counterClockwise: bool,
  offset: i32,
  threshold: i32,
  readMask: i32,
  writeMask: i32,
  onFail: i32,
  onDepthFail: i32,
  onPass: i32,
): void {
  const face = unit.faceFor(counterClockwise);
  face.offset = i32x4.splat(offset);
  face.threshold = i32x4.splat(threshold);
  face.readMask = i32x4.splat(readMask);
  face.writeMask = i32x4.splat(writeMask);
  face.setOperations(onFail, onDepthFail, onPass);
}

export function setDepthState(unit: Unit, offset: i32, threshold: i32, constantBias: f64, slopeBias: f64): void {
  unit.depthOffset = i32x4.splat(offset);
  unit.depthThreshold = i32x4.splat(threshold);
  unit.constantBias = constantBias;
  unit.biasSteps = i32x4.splat(i32(min(max(constantBias, f64(-(1 << 24))), f64(1 << 24))));
  unit.slopeBias = slopeBias;
}

function setFlags(unit: Unit, flags: i32, color: i32): void {
  unit.flags = flags;
  unit.color = i32x4.splat(color);
  unit.depthWrite = flags & WRITES_DEPTH ? v128.not(unit.packedMask) : i32x4.splat(0);
  unit.keyFlip = i32x4.splat(flags & GREATER_PASSES ? 0 : -1);
}

export function clear(unit: Unit, flags: i32, depth: i32, stencil: i32, writeMask: i32, color: i32, mask: usize): void {
  setFlags(unit, flags, color);
  if (unit.wordBytes == 2) clearBox<u16>(unit, depth, stencil, writeMask, mask);
  else clearBox<u32>(unit, depth, stencil, writeMask, mask);
}

export function draw(
  unit: Unit,
  flags: i32,
  color: i32,
  placement: usize,
  positions: usize,
  vertexCount: i32,
  indices: usize,
  triangles: i32,
  vertices: usize,
): void {
  setFlags(unit, flags, color);
  unit.queueEnd = changetype<usize>(unit) + QUEUE;
  const mesh = changetype<Mesh>(changetype<usize>(unit) + MESH);
  mesh.placement = placement;
  mesh.positions = positions;
  mesh.vertexCount = vertexCount;
  mesh.indices = indices;
  mesh.triangles = triangles;
  mesh.vertices = vertices;

  if (unit.packedBits == 8 && flags == WRITES_STENCIL) drawMesh<u32, Counting>(unit, mesh);
  else if (unit.packedBits == 8 && serves<Stencilled>(flags)) drawMesh<u32, Stencilled>(unit, mesh);
  else if (unit.wordBytes == 2) drawWords<u16>(unit, mesh);
  else if (v128.any_true(unit.levels)) drawWords<u32>(unit, mesh);
  else drawWords<f32>(unit, mesh);
}

function drawWords<Word>(unit: Unit, mesh: Mesh): void {
  if (serves<Plain>(unit.flags)) drawMesh<Word, Plain>(unit, mesh);
  else drawMesh<Word, General>(unit, mesh);
}

/** Writes a u32 for each pixel, row after row, and up to three more. `plane` counts the arguments of `setPlanes` from 0. */
export function read(unit: Unit, plane: i32, top: i32, rows: i32, out: usize): void {
  for (let y = top; y < top + rows; y++, out += unit.width * 4) {
    for (let x = 0; x < unit.width; x += STAMP) {
      const pixel = unit.pixelAt(x, y);
      let values: v128;
      if (plane < 2) {
        values = unit.wordBytes == 2 ? unit.loadWords<u16>(pixel) : unit.loadWords<u32>(pixel);
        if (plane == 1) values = unit.loadStencils(pixel, values);
      } else {
        values = v128.load((plane == 2 ? unit.colors : unit.overdraws) + pixel * 4);
      }
      v128.store(out + x * 4, values);
    }
  }
}

export function tested(unit: Unit): f64 {
  return f64(unit.tested);
}

export function passed(unit: Unit): f64 {
  return f64(unit.passed);
}

export function resetCounters(unit: Unit): void {
  unit.tested = unit.passed = 0;
  if (unit.overdraws) memory.fill(unit.overdraws, 0, blockCount(unit) * BLOCK_PIXELS * 4);
}
