// The occlusion of four points: from the probes where they serve, and otherwise measured.

import { TILE_HEIGHT, TILE_WIDTH } from '../src/layout';
import { Band } from './band';
import { Lighting } from './lighting';
import { at, sizeOf } from './memory';
import { measureAmbient, Occlusion, shadowOf } from './occlusion';
import { SurfacePoint } from './point';
import { NO_PROBE } from './probes';
import { Quad } from './quad';
import { Surface } from './surface';
import { add, all, dot, fourth, mix, mul, reflect, scalar, sub } from './vector';
import { Memo, MEMOS_IN_A_BLOCK, Workspace } from './workspace';

/** In a room, the key lights come through the walls at this share of their strength, to show shape. */
const ROOM_KEY_LIGHT: f32 = 0.4;

/** With probes over three pixels apart, one value serves 2×2 pixels of a face. */
const MAX_SHARED_SCALE: f32 = 1.0 / 3;

export function findOcclusion(band: Band, workspace: Workspace, surface: Surface): void {
  const lighting = band.lighting;
  const probes = band.probes;
  const quad = workspace.quad;
  if (!probes) {
    quad.diffuseOcclusion.setAll(f32x4(0, 0, 0, 1));
    quad.specularOcclusion.setAll(f32x4(0, 0, 0, 1));
    quad.shadows.setAll(all(1));
    return;
  }

  const pixelSize = band.camera.pixelSize;
  quad.weights.x = add(surface.position.dotAll(pixelSize), fourth(pixelSize));
  // Four bits for each key light: the points whose shadow must be measured.
  let unknown = 0;
  const isClear = surface.batch.material.transmission > 0.5 && !surface.batch.material.transmissionMap;
  const isShared = surface.isSquare && scalar(probes.toLattice) < MAX_SHARED_SCALE;
  for (let lane = 0, count = isShared ? 1 : surface.count; lane < count; lane++) {
    const found = at<Occlusion>(workspace.found, lane);
    const offset: f32 = isShared ? 0.5 : 0;
    let lights = probes.interpolate(
      lighting,
      surface,
      lane,
      surface.across(lane) + offset,
      surface.down(lane) + offset,
      scalar(quad.weights.splat(0, lane)),
      found,
    );
    if (lights == NO_PROBE) {
      // Clear glass has no probes, and its sharp highlights would show the blocks of the memos.
      if (isClear) found.clear();
      else
        found.copy(
          recall(
            band,
            workspace,
            placed(workspace, surface, lane),
            i32(surface.across(lane)),
            i32(surface.down(lane)) - band.top,
          ),
        );
      lights = lighting.sharpShadows;
    }
    for (; lights; lights &= lights - 1) unknown |= (isShared ? 15 : 1 << lane) << (4 * ctz(lights));
  }
  const found = workspace.found;
  if (isShared) {
    quad.diffuseOcclusion.setAll(changetype<Occlusion>(found).diffuse);
    quad.specularOcclusion.setAll(changetype<Occlusion>(found).specular);
    quad.shadows.setAll(changetype<Occlusion>(found).shadows);
  } else {
    quad.diffuseOcclusion.load(found + offsetof<Occlusion>('diffuse'), sizeOf<Occlusion>());
    quad.specularOcclusion.load(found + offsetof<Occlusion>('specular'), sizeOf<Occlusion>());
    quad.shadows.load(found + offsetof<Occlusion>('shadows'), sizeOf<Occlusion>());
  }

  if (lighting.sharpShadows) measureSharpShadows(lighting, workspace, surface, unknown);
  for (let rest = lighting.unmapped; rest; rest &= rest - 1) quad.shadows.setRow(ctz(rest), quad.diffuseOcclusion.w);
  if (lighting.fill) fillRoom(lighting, quad);
}

function placed(workspace: Workspace, surface: Surface, lane: i32): SurfacePoint {
  return workspace.point.place(surface.face(lane), surface.across(lane), surface.down(lane));
}

function measureSharpShadows(lighting: Lighting, workspace: Workspace, surface: Surface, unknown: i32): void {
  const quad = workspace.quad;
  for (let rest = lighting.sharpShadows; rest; rest &= rest - 1) {
    const index = ctz(rest);
    const light = lighting.light(index);
    // The shadow of a wire can fall between the probes.
    const agrees = v128.xor(
      light.shadowMap.seemsBlocked(surface.position, surface.normal, quad.weights),
      f32x4.gt(quad.shadows.row(index), all(0.5)),
    );
    for (
      let lanes = (~i32x4.bitmask(agrees) | (unknown >> (4 * index))) & ((1 << surface.count) - 1);
      lanes;
      lanes &= lanes - 1
    ) {
      const point = placed(workspace, surface, ctz(lanes));
      store<f32>(
        changetype<usize>(quad.shadows) + index * 16 + ctz(lanes) * 4,
        shadowOf(light, point.rayOrigin, point.planeNormal),
      );
    }
  }
}

/** What varies slowly is measured once for the like points of 4×4 pixels. */
function recall(band: Band, workspace: Workspace, point: SurfacePoint, column: i32, row: i32): Memo {
  const block = ((row & (TILE_HEIGHT - 1)) >> 2) * (TILE_WIDTH / 4) + ((column & (TILE_WIDTH - 1)) >> 2);
  const pixelSize = scalar(band.camera.pixelSizeAt(point.position));
  let memo = workspace.memo(MEMOS_IN_A_BLOCK * block);
  for (let i = 0; i < MEMOS_IN_A_BLOCK; i++) {
    memo = workspace.memo(MEMOS_IN_A_BLOCK * block + i);
    if (memo.tile != workspace.tile) break;
    const step = abs(scalar(dot(sub(memo.position, point.position), point.normal)));
    if (scalar(dot(memo.normal, point.normal)) > 0.8 && step < 2 * pixelSize) return memo;
  }

  const lighting = band.lighting;
  const origin = point.rayOrigin;
  const normal = point.planeNormal;
  memo.tile = workspace.tile;
  memo.position = point.position;
  memo.normal = point.normal;
  memo.shadows = f32x4(1, 1, 1, 0.8);
  measureAmbient(
    lighting,
    origin,
    normal,
    reflect(band.camera.towardsEye(origin), point.normal),
    workspace.scratch,
    memo,
  );
  for (let light = 0; light < lighting.keyLightCount; light++) {
    if (lighting.light(light).isBroad)
      store<f32>(
        changetype<usize>(memo) + light * 4,
        shadowOf(lighting.light(light), origin, normal),
        offsetof<Memo>('shadows'),
      );
  }
  return memo;
}

function fillRoom(lighting: Lighting, quad: Quad): void {
  const share = mul(all(lighting.fill), quad.shadows.w);
  quad.diffuseOcclusion.w = mix(quad.diffuseOcclusion.w, all(1), share);
  quad.specularOcclusion.w = mix(quad.specularOcclusion.w, all(1), share);
  for (let light = 0; light < lighting.keyLightCount; light++) {
    quad.shadows.setRow(light, mix(quad.shadows.row(light), all(1), mul(share, all(ROOM_KEY_LIGHT))));
  }
}
