// The kernel's entry points. Those that take a thread and a `Job` do one piece of it, and return whether they found one.

import { BLOCK_TILES, ROWS_IN_A_PIECE, SKY_AXES, SURFELS_IN_A_PIECE, TILE_HEIGHT, TILE_WIDTH } from '../src/layout';
import { Band, Fragments } from './band';
import { lightSurfel, spreadBounce, strewSurfels, Surfel } from './bounce';
import { Bounce, BOUNCE_BYTES } from './bounce-grid';
import { Camera } from './camera';
import { Grid, placeOf } from './grid';
import { Job } from './job';
import { Lighting } from './lighting';
import { at } from './memory';
import { Mipmap, MIPMAP_BYTES } from './mipmap';
import { Occluders } from './occluders';
import { Sphere } from './prefilter';
import { blurRow } from './probe-blur';
import { Probes } from './probes';
import { ShadowMap } from './shadow';
import { SkyMaps } from './sky-maps';
import { measureRoom } from './ssao';
import { paintTile } from './tile';
import { Backdrop } from './transmission';
import { firstSolid } from './transparency';
import { all, scalar, second } from './vector';
import { Workspace } from './workspace';

export function workspaceBytes(): usize {
  return Workspace.bytes();
}

export function mipmapBytes(): usize {
  return MIPMAP_BYTES;
}

export function skyGroupBytes(): usize {
  return SkyMaps.groupBytes();
}

export function bounceBytes(): usize {
  return BOUNCE_BYTES;
}

// Textures

export function setLevel(mipmap: Mipmap, level: i32, width: i32, height: i32, texels: usize): void {
  mipmap.setLevel(level, width, height, texels);
}

export function buildLevel(_thread: i32, job: Job, mipmap: Mipmap, level: i32, rows: i32): bool {
  const piece = job.claim();
  for (let row = piece * ROWS_IN_A_PIECE; piece >= 0 && row < min((piece + 1) * ROWS_IN_A_PIECE, rows); row++)
    mipmap.buildRow(level, row);
  return piece >= 0;
}

// The environment

export function resampleSphere(_thread: i32, job: Job, sphere: Sphere): bool {
  const row = job.claim();
  if (row >= 0) sphere.resampleRow(row);
  return row >= 0;
}

export function buildSphereTree(sphere: Sphere): void {
  sphere.build(0, 0, 0, 0);
}

export function blurSphere(_thread: i32, job: Job, sphere: Sphere, grid: Grid, alpha: f32): bool {
  const row = job.claim();
  if (row >= 0) sphere.blurRow(grid, alpha, row);
  return row >= 0;
}

// Shadows and ambient occlusion

export function convertShadowMap(_thread: i32, job: Job, map: ShadowMap, depths: usize, unit: f32): bool {
  const piece = job.claim();
  if (piece >= 0)
    map.convertRows(depths, unit, piece * ROWS_IN_A_PIECE, min((piece + 1) * ROWS_IN_A_PIECE, map.height));
  return piece >= 0;
}

export function gatherOccluders(thread: i32, job: Job, camera: Camera, occluders: Occluders): bool {
  return thread == 0 && occluders.gather(job.geometry, camera, job.workspace(0, camera).placement);
}

/** `scratch` has `scratchBytes` for each thread. */
export function drawSkyMap(
  thread: i32,
  job: Job,
  sky: SkyMaps,
  occluders: Occluders,
  scratch: usize,
  scratchBytes: i32,
): bool {
  const axis = job.claim();
  if (axis >= 0) sky.draw(axis, occluders, scratch + thread * scratchBytes);
  return axis >= 0;
}

export function placeSurfels(job: Job, occluders: Occluders, surfels: usize, pairs: i32): void {
  strewSurfels(job.geometry, occluders, surfels, pairs);
}

/** Gives the sky maps the environment as it is turned now. */
export function colorSky(lighting: Lighting, sky: SkyMaps): void {
  for (let axis = 0; axis < SKY_AXES; axis++) {
    const ahead = lighting.turned(sky.axis(axis));
    sky.setRadiance(axis, lighting.cones.sample(placeOf(ahead)), lighting.cones.sample(placeOf(f32x4.neg(ahead))));
  }
}

export function skyViewAtEye(sky: SkyMaps, camera: Camera): f32 {
  return f32x4.extract_lane(camera.eye, 3) ? sky.skyView(camera.eye) : 1;
}

export function skyViewOfProbes(probes: Probes): f32 {
  return probes.skyView();
}

export function lightSurfels(
  thread: i32,
  job: Job,
  camera: Camera,
  lighting: Lighting,
  surfels: usize,
  area: f32,
): bool {
  const piece = job.claim();
  const workspace = job.workspace(thread, camera);
  for (let i = 0; piece >= 0 && i < SURFELS_IN_A_PIECE; i++) {
    lightSurfel(
      lighting,
      at<Surfel>(surfels, piece * SURFELS_IN_A_PIECE + i),
      area,
      workspace.scratch,
      workspace.occlusion,
    );
  }
  return piece >= 0;
}

export function bounceLight(job: Job, camera: Camera, bounce: Bounce, surfels: usize, count: i32): void {
  spreadBounce(bounce, surfels, count, job.workspace(0, camera).scratch);
}

/** The id at a probe is at `ids`, plus so many bytes for each column and row. */
export function measureProbes(
  thread: i32,
  job: Job,
  band: Band,
  probes: Probes,
  ids: usize,
  columnBytes: i32,
  rowBytes: i32,
): bool {
  const row = job.claim();
  const workspace = job.workspace(thread, band.camera);
  for (let column = 0; row >= 0 && column < probes.columns; column++) {
    const id = load<u32>(ids + usize(row) * rowBytes + column * columnBytes);
    if (!id && !band.hasGround) continue;
    const face = workspace.face(id ? id : job.geometry.groundId);
    const place = probes.placeOf(column, row);
    const x = scalar(place);
    const y = scalar(second(place));
    if (face.batch.isUnlit || !(id || (face.isFront && face.contains(x, y)))) continue;
    probes.measure(band.lighting, band.camera, workspace.point.place(face, x, y), column, row, workspace.scratch);
  }
  return row >= 0;
}

export function blurProbes(
  thread: i32,
  job: Job,
  band: Band,
  probes: Probes,
  isAcross: bool,
  from: usize,
  to: usize,
): bool {
  const row = job.claim();
  const scratch = job.workspace(thread, band.camera).scratch;
  if (row >= 0) blurRow(probes, band.camera, band.lighting.broad, row, isAcross, from, to, scratch);
  return row >= 0;
}

export function measureSsao(_thread: i32, job: Job, camera: Camera, probes: Probes): bool {
  const row = job.claim();
  for (let column = 0; row >= 0 && column < probes.columns; column++) measureRoom(probes, camera, column, row);
  return row >= 0;
}

// Pictures and maps

export function paint(thread: i32, job: Job, band: Band): bool {
  const piece = job.claim();
  if (piece < 0) return false;
  const workspace = job.workspace(thread, band.camera);
  const blockWidth = BLOCK_TILES * TILE_WIDTH;
  const across = (band.camera.width + blockWidth - 1) / blockWidth;
  const from = (piece % across) * blockWidth;
  for (let left = from; left < min(from + blockWidth, band.camera.width); left += TILE_WIDTH) {
    paintTile(band, workspace, left, (piece / across) * TILE_HEIGHT);
  }
  return true;
}

export function dilateBackdrop(_thread: i32, job: Job, backdrop: Backdrop, depths: usize): bool {
  const row = job.claim();
  if (row >= 0) backdrop.dilateRow(depths, row);
  return row >= 0;
}

export function blurBackdrop(_thread: i32, job: Job, backdrop: Backdrop, level: i32): bool {
  const row = job.claim();
  if (row >= 0) backdrop.blurRow(level, row);
  return row >= 0;
}

/** Three f32 for each pixel of the rows from `top`. */
export function findNormals(thread: i32, job: Job, camera: Camera, top: i32, ids: usize, normals: usize): bool {
  const row = job.claim();
  const workspace = job.workspace(thread, camera);
  for (let column = 0, pixel = usize(row) * camera.width; row >= 0 && column < camera.width; column++, pixel++) {
    const id = load<u32>(ids + pixel * 4);
    const normal = id
      ? workspace.point.place(workspace.face(id), f32(column) + 0.5, f32(top + row) + 0.5).normal
      : all(0);
    v128.store64_lane(normals + pixel * 12, normal, 0);
    v128.store32_lane(normals + pixel * 12, normal, 2, 8);
  }
  return row >= 0;
}

/** An i32 for each pixel of the rows from `top`: the index of its first solid fragment, or −1. */
export function findSolid(
  thread: i32,
  job: Job,
  camera: Camera,
  fragments: Fragments,
  top: i32,
  solidFrom: f32,
  out: usize,
): bool {
  const row = job.claim();
  const workspace = job.workspace(thread, camera);
  for (let column = 0, pixel = row * camera.width; row >= 0 && column < camera.width; column++, pixel++) {
    store<i32>(out + pixel * 4, firstSolid(fragments, workspace, column, top + row, pixel, solidFrom));
  }
  return row >= 0;
}
