// A floor that is not seen, but for the shadow on it.

import { Band } from './band';
import { directRadiance, skyRadiance } from './occlusion';
import { findOcclusion } from './find-occlusion';
import {
  add,
  all,
  div,
  dot,
  fourth,
  luminance,
  mul,
  oneMinus,
  root,
  saturate,
  scalar,
  smoothstep,
  sub,
} from './vector';
import { Workspace } from './workspace';

/** A real floor would light the model, and the model the floor, so its darkest shadow is not black. */
const DEPTH: f32 = 0.85;

/** So much of the light may be lost unseen, or a faint grey would fill the picture. */
const HAZE: f32 = 0.03;

/** How much of the page a place in the picture keeps. */
export function groundLight(band: Band, workspace: Workspace, x: f32, y: f32): v128 {
  const face = workspace.face(workspace.geometry.groundId);
  if (!face.isFront || !face.contains(x, y)) return all(1);
  const point = workspace.point.place(face, x, y);
  const position = point.position;

  // It fades with distance, and towards the edges of the picture, which would otherwise cut it off.
  const normal = point.normal;
  const outwards = sub(position, mul(normal, dot(normal, position)));
  const camera = band.camera;
  const edge = min(
    min(x, f32(camera.width) - x) / f32(camera.width),
    min(y, f32(camera.height) - y) / f32(camera.height),
  );
  const strength = mul(oneMinus(smoothstep(0.6, 1.9, root(dot(outwards, outwards)))), smoothstep(0, 0.06, all(edge)));
  if (!scalar(strength)) return all(1);

  const lighting = band.lighting;
  const surface = workspace.single;
  surface.add(face, x, y);
  surface.place();
  findOcclusion(band, workspace, surface);
  surface.clear();
  const occlusion = workspace.occlusion;
  occlusion.diffuse = workspace.quad.diffuseOcclusion.lane(0);
  occlusion.shadows = workspace.quad.shadows.lane(0);
  const sky = skyRadiance(lighting, normal);
  const whole = luminance(add(sky, directRadiance(lighting, position, normal, null)));
  const arriving = luminance(
    add(mul(sky, fourth(occlusion.diffuse)), directRadiance(lighting, position, normal, occlusion)),
  );
  const lost = saturate(div(sub(mul(whole, all(1 - HAZE)), arriving), add(whole, all(1e-9))));
  return oneMinus(mul(lost, mul(strength, all(DEPTH))));
}
