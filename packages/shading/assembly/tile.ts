// Paints a tile from what each sample sees, shading each distinct id of a pixel once.

import { TILE_HEIGHT, TILE_WIDTH } from '../src/layout';
import { Band } from './band';
import { groundLight } from './ground';
import { at, pairs, sizeOf } from './memory';
import { resolveRow, storeRadiance } from './resolve';
import { enqueue, shade } from './shade';
import { addFragments, weightOf } from './transparency';
import { add, all, mul } from './vector';
import { QUEUES, Sums, Workspace } from './workspace';

/** `left` and `top` count from the band's corner. */
export function paintTile(band: Band, workspace: Workspace, left: i32, top: i32): void {
  const width = band.camera.width;
  const columns = min(TILE_WIDTH, width - left);
  const rows = min(TILE_HEIGHT, band.rows - top);
  if (!band.radiance && !band.hasGround && isEmpty(band, top * width + left, columns, rows)) {
    for (let row = 0; row < rows; row++)
      fill(band.colors + usize((top + row) * width + left) * 4, columns, band.film.backgroundBytes);
    return;
  }

  workspace.tile++;
  const isCoarse =
    band.film.isCoarse && band.samples == 1 && !band.fragments && !band.mask && !band.film.wireWidth && !band.hasGround;
  // In squares of four pixels, which mostly see one face and lie between the same probes.
  for (let upper = 0; upper < rows; upper += 2) {
    for (let from = 0; from < columns; from += 2) {
      if (upper + 1 < rows && from + 1 < columns) {
        const sums = workspace.sums(upper * TILE_WIDTH + from);
        if (isCoarse) addCoarseSquare(band, workspace, sums, left + from, top + upper);
        if (isCoarse || addSquare(band, workspace, sums, left + from, top + upper)) continue;
      }
      for (let row = upper; row < min(upper + 2, rows); row++) {
        for (
          let column = from, pixel = (top + row) * width + left + from;
          column < min(from + 2, columns);
          column++, pixel++
        ) {
          addPixel(
            band,
            workspace,
            workspace.sums(row * TILE_WIDTH + column),
            left + column,
            band.top + top + row,
            pixel,
          );
        }
      }
    }
  }
  for (let i = 0; i < QUEUES; i++) if (workspace.queue(i).count) shade(band, workspace, workspace.queue(i), false);

  for (let row = 0; row < rows; row++) {
    const pixel = (top + row) * width + left;
    for (let column = 0; isCoarse && !(row & 1) && row + 1 < rows && column + 1 < columns; column += 2)
      spreadCoarseSquare(band, workspace.sums(row * TILE_WIDTH + column), pixel + column);
    for (let column = 0; band.mask && column < columns; column++) {
      if (!load<u8>(band.mask + pixel + column)) workspace.sums(row * TILE_WIDTH + column).clear(all(1));
    }
    const sums = workspace.sums(row * TILE_WIDTH);
    if (band.colors) resolveRow(band.film, workspace, sums, columns, band.colors + usize(pixel) * 4);
    if (band.radiance)
      storeRadiance(band.film, sums, columns, band.radiance + usize(top + row) * band.radianceRowBytes + left * 16);
  }
}

function isEmpty(band: Band, first: i32, columns: i32, rows: i32): bool {
  const fragments = band.fragments;
  for (let row = 0, pixel = first; row < rows; row++, pixel += band.camera.width) {
    if (fragments && fragments.holds(pixel, columns)) return false;
    let ids = all(0);
    const start = band.ids + usize(pixel) * band.samples * 4;
    for (let offset = 0; offset < columns * band.samples * 4; offset += 16)
      ids = v128.or(ids, v128.load(start + offset));
    if (v128.any_true(ids)) return false;
  }
  return true;
}

function fill(address: usize, count: i32, value: u32): void {
  let i = 0;
  for (; i + 4 <= count; i += 4) v128.store(address + i * 4, i32x4.splat(value));
  for (; i < count; i++) store<u32>(address + i * 4, value);
}

/** Of the 2×2 pixels that begin at `first`. */
function cornerOf(first: Sums, corner: i32): Sums {
  return at<Sums>(changetype<usize>(first), (corner & 1) + (corner >> 1) * TILE_WIDTH);
}

/** Adds only the first pixel of each face in 2×2 pixels of one sample. */
function addCoarseSquare(band: Band, workspace: Workspace, sums: Sums, column: i32, row: i32): void {
  const rowBytes = band.camera.width * 4;
  const upper = band.ids + usize(row) * rowBytes + column * 4;
  const ids = pairs(upper, upper + rowBytes);
  for (let waiting = 15; waiting;) {
    const corner = ctz(waiting);
    const id = load<u32>(upper + (corner & 1) * 4 + (corner >> 1) * rowBytes);
    const target = cornerOf(sums, corner);
    waiting &= ~i32x4.bitmask(i32x4.eq(ids, i32x4.splat(id)));
    target.clear(id ? all(0) : all(1));
    if (!id) continue;
    const x = f32(column + (corner & 1)) + 0.5;
    enqueue(band, workspace, workspace.face(id), x, f32(band.top + row + (corner >> 1)) + 0.5, all(1), target);
  }
}

/** Copies those to the other pixels of their faces. */
function spreadCoarseSquare(band: Band, sums: Sums, pixel: i32): void {
  const rowBytes = band.camera.width * 4;
  const upper = band.ids + usize(pixel) * 4;
  const ids = pairs(upper, upper + rowBytes);
  for (let corner = 1; corner < 4; corner++) {
    const id = v128.load32_splat(upper + (corner & 1) * 4 + (corner >> 1) * rowBytes);
    cornerOf(sums, corner).copy(cornerOf(sums, ctz(i32x4.bitmask(i32x4.eq(ids, id)))));
  }
}

/** Adds 2×2 pixels at once, if all their samples see one face or none. `row` counts from the band's first. */
function addSquare(band: Band, workspace: Workspace, sums: Sums, column: i32, row: i32): bool {
  const width = band.camera.width;
  const pixel = row * width + column;
  const pixelBytes = band.samples * 4;
  const upper = band.ids + usize(pixel) * pixelBytes;
  const lower = upper + width * pixelBytes;
  const id = v128.load32_splat(upper);
  let differences = band.samples == 1 ? v128.xor(pairs(upper, lower), id) : all(0);
  for (let offset = 0; offset + 16 <= 2 * pixelBytes; offset += 16) {
    differences = v128.or(
      differences,
      v128.or(v128.xor(v128.load(upper + offset), id), v128.xor(v128.load(lower + offset), id)),
    );
  }
  const fragments = band.fragments;
  if (v128.any_true(differences) || (fragments && (fragments.holds(pixel, 2) || fragments.holds(pixel + width, 2))))
    return false;
  if (band.hasGround && !load<u32>(upper)) return false;

  const page = load<u32>(upper) ? all(0) : all(1);
  const next = sizeOf<Sums>();
  const first = changetype<usize>(sums);
  changetype<Sums>(first).clear(page);
  changetype<Sums>(first + next).clear(page);
  changetype<Sums>(first + TILE_WIDTH * next).clear(page);
  changetype<Sums>(first + (TILE_WIDTH + 1) * next).clear(page);
  if (!load<u32>(upper)) return true;
  const targets = i32x4.add(i32x4.splat(i32(first)), i32x4(0, next, TILE_WIDTH * next, (TILE_WIDTH + 1) * next));
  workspace.single.setSquare(workspace.face(load<u32>(upper)), f32(column), f32(band.top + row), targets);
  shade(band, workspace, workspace.single, false);
  return true;
}

/** The samples of a pixel that see a face. */
function samplesOf(ids: usize, count: i32, id: u32): i32 {
  const low = i32x4.bitmask(i32x4.eq(v128.load(ids), i32x4.splat(id)));
  return count == 8 ? low | (i32x4.bitmask(i32x4.eq(v128.load(ids, 16), i32x4.splat(id))) << 4) : low;
}

function addPixel(band: Band, workspace: Workspace, sums: Sums, column: i32, row: i32, pixel: i32): void {
  sums.clear(all(0));
  const count = band.samples;
  const fragments = band.fragments;
  let waiting = (1 << count) - 1;
  let isVeiled = false;
  if (fragments && fragments.holds(pixel, 1)) {
    waiting = addFragments(band, fragments, workspace, sums, column, row, pixel);
    isVeiled = true;
  }

  const ids = band.ids + usize(pixel) * count * 4;
  while (waiting) {
    const id = load<u32>(ids + ctz(waiting) * 4);
    const samples = samplesOf(ids, count, id) & waiting;
    waiting ^= samples;
    const weight = isVeiled ? weightOf(workspace, samples) : v128.load32_splat(band.centroids + samples * 16, 8);
    if (id) {
      enqueue(band, workspace, workspace.face(id), band.across(column, samples), band.down(row, samples), weight, sums);
    } else {
      sums.page = add(
        sums.page,
        band.hasGround ? mul(weight, groundLight(band, workspace, f32(column) + 0.5, f32(row) + 0.5)) : weight,
      );
    }
  }
}
