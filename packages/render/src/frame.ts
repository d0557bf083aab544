// The passes of a frame, in order. One whose output nobody asked for does not run.

import { runSteps } from '@zb/geometry/internal';
import { Arena } from '@zb/runtime';
import { storeCamera, storeFilm, type Shot } from '@zb/shading/internal';
import { emptyWarning, isAllZero, isBlank } from './empty';
import { REFRACTS } from './opacity';
import {
  checkFrameOptions,
  DEFAULT_OUTPUTS,
  type FrameOptions,
  type OutputName,
  type Outputs,
  type Rendering,
} from './options';
import { backdropPass } from './passes/backdrop';
import { bouncePass } from './passes/bounce';
import { environmentPass } from './passes/environment';
import { MAP_NAMES, mapsPass } from './passes/maps';
import { probesPass } from './passes/probes';
import { bandsOf, samplesPass } from './passes/samples';
import { blankPicture, shadingPass, type Picture } from './passes/shading';
import { shadowsPass } from './passes/shadows';
import { skyPass } from './passes/sky';
import { visibilityPass } from './passes/visibility';
import type { Prepared } from './prepared';
import { prepareSubject, type LitSubject } from './subject';

export async function drawFrame<Name extends OutputName>(
  prepared: Prepared,
  options: FrameOptions<Name>,
): Promise<Rendering<Name>> {
  checkFrameOptions(options);
  const { outputs: wanted = DEFAULT_OUTPUTS, background }: FrameOptions = options;
  const wantsPicture = wanted.includes('color') || wanted.includes('radiance');
  const wantsMaps = wanted.some((name) => MAP_NAMES.includes(name));
  const arena = new Arena(prepared.device.heap);
  try {
    const subject = await prepareSubject(prepared, options, {
      picture: wantsPicture,
      normals: wanted.includes('normals'),
    });
    const { pose, view, stored, signal, warnings } = subject;
    const picture =
      wantsPicture && stored
        ? await drawPicture(arena, { ...subject, stored, space: await runSteps(pose.space(), signal) }, options)
        : {};
    const mayBeEmpty = await runSteps(isBlank(picture, background), signal);
    const visibility = wantsMaps || mayBeEmpty ? await visibilityPass(subject) : undefined;
    const maps = visibility && (await mapsPass(arena, subject, visibility, wanted));
    if (
      mayBeEmpty &&
      visibility &&
      (await runSteps(
        isAllZero(() => visibility.ids),
        signal,
      ))
    )
      warnings.push(await runSteps(emptyWarning(subject), signal));
    return { ...({ ...picture, ...maps } as Pick<Outputs, Name>), view, warnings };
  } finally {
    arena.free();
  }
}

async function drawPicture(arena: Arena, masked: LitSubject, options: FrameOptions): Promise<Picture> {
  // The mask comes last, so that it changes nothing of what it leaves.
  const subject = { ...masked, view: { ...masked.view, mask: undefined } };
  const { pose, view, stored, space, section } = subject;
  subject.prepared.light(pose);
  const { outputs = DEFAULT_OUTPUTS, samples = 4, shadows: quality = true, occlusion = true, ground = false } = options;
  const hasGround = ground !== false;
  const takesLight = stored.isLit || hasGround || (section !== undefined && options.shading !== 'unlit');
  const camera = storeCamera(arena, stored.kernel, view, space);
  const [firstBand, ...otherBands] = bandsOf(view, samples);
  const [picture, tally] = [blankPicture(view, outputs), { count: 0 }];

  const light = await environmentPass(subject, takesLight ? options : { environment: 'none' });
  const shadows =
    takesLight && quality ? await shadowsPass(subject, light.lights, quality === true ? {} : quality) : [];
  const sky = takesLight && occlusion ? await skyPass(subject, camera) : undefined;
  const lighting = await bouncePass(arena, subject, camera, light, { shadows, sky });
  let shot: Shot = { view: masked.view, camera, lighting, hasGround, film: storeFilm(arena, options) };
  const first = await samplesPass(subject, firstBand);
  if (lighting.isOccluded) shot = { ...shot, probes: await probesPass(arena, subject, shot, first) };
  if (pose.shows(REFRACTS)) shot = { ...shot, backdrop: await backdropPass(arena, subject, shot) };
  await shadingPass(subject, shot, first, picture, tally);
  for (const band of otherBands) await shadingPass(subject, shot, await samplesPass(subject, band), picture, tally);
  return picture;
}
