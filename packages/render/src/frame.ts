// The passes of a frame, in order. One whose output nobody asked for does not run.

import type { Visibility } from '@zb/geometry';
import { Arena } from '@zb/runtime';
import { bounceLight, lightingOf, storeCamera, storeFilm, storeLighting, type Shot } from '@zb/shading/internal';
import { emptyWarning, isBlank } from './empty';
import { REFRACTS, SOLID_IN_MAPS } from './opacity';
import {
  checkFrameOptions,
  DEFAULT_OUTPUTS,
  type FrameOptions,
  type OutputName,
  type Outputs,
  type Rendering,
} from './options';
import { drawBackdrop } from './passes/backdrop';
import { makeMaps, MAP_NAMES } from './passes/maps';
import { blankPicture, paintBand, type Picture } from './passes/picture';
import { placeProbes } from './passes/probes';
import { bandsOf, sampleBand } from './passes/samples';
import { castShadows } from './passes/shadows';
import { blockSky } from './passes/sky';
import { solveVisibility } from './passes/visibility';
import type { Prepared } from './prepared';
import { subjectOf, type LitSubject } from './subject';

/** A picture of so many pixels repays the workers, which can start while the scene is being prepared. */
const LARGE_PICTURE = 2 ** 19;

export async function drawFrame<Name extends OutputName>(
  prepared: Prepared,
  options: FrameOptions<Name>,
): Promise<Rendering<Name>> {
  checkFrameOptions(options);
  const { outputs: wanted = DEFAULT_OUTPUTS, width = 1024, height = 1024 }: FrameOptions = options;
  const needs = {
    picture: wanted.includes('color') || wanted.includes('radiance'),
    normals: wanted.includes('normals'),
  };
  if (needs.picture && width * height > LARGE_PICTURE) prepared.device.startWorkers();
  const warnings: string[] = [];
  const warn = (message: string): void => void warnings.push(message);
  const arena = new Arena(prepared.device.heap);
  try {
    const subject = await subjectOf(prepared, options, needs, warn);
    const { view, stored, signal } = subject;
    const solver = await prepared.solver(signal);

    const picture =
      needs.picture && stored
        ? await drawPicture(arena, { ...subject, stored, view: { ...view, mask: undefined } }, view.mask, options, warn)
        : {};
    const isPictureBlank = isBlank(picture, options.background);
    let visibility: Visibility | undefined;
    if (isPictureBlank || wanted.some((name) => MAP_NAMES.includes(name))) {
      visibility = await solveVisibility(subject, solver, view, { solidFrom: SOLID_IN_MAPS });
    }
    const maps = visibility && (await makeMaps(arena, subject, visibility, wanted));

    if (isPictureBlank && visibility && !visibility.ids.some(Boolean)) warn(emptyWarning(subject));
    return { ...({ ...picture, ...maps } as Pick<Outputs, Name>), view, warnings };
  } finally {
    arena.free();
  }
}

/** The mask comes last, so that it changes nothing of what it leaves. */
async function drawPicture(
  arena: Arena,
  subject: LitSubject,
  mask: Uint8Array | undefined,
  options: FrameOptions,
  warn: (message: string) => void,
): Promise<Picture> {
  const { pose, view, stored, signal } = subject;
  const {
    outputs = DEFAULT_OUTPUTS,
    samples = 4,
    shadows: castsShadows = true,
    occlusion = true,
    ground = false,
  } = options;
  const hasGround = ground !== false;
  const takesLight = stored.isLit || hasGround || (subject.section !== undefined && options.shading !== 'unlit');
  const camera = storeCamera(arena, stored.kernel, view, pose.space);

  const light = await lightingOf(stored, pose.scene, view, takesLight ? options : { environment: 'none' }, signal);
  const shadows = takesLight && castsShadows ? await castShadows(subject, light.lights, warn) : [];
  const sky = takesLight && occlusion ? await blockSky(subject, camera) : undefined;
  const lighting = storeLighting(arena, stored, pose.space, light, { shadows, sky });
  await bounceLight(arena, stored, pose.space, camera, lighting, signal);

  const [first, ...rest] = bandsOf(view, samples);
  const bandArena = new Arena(arena.heap);
  try {
    const sampled = await sampleBand(bandArena, subject, first);
    let shot: Shot = { view: { ...view, mask }, camera, lighting, hasGround, film: storeFilm(arena, options) };
    if (lighting.isOccluded) shot = { ...shot, probes: await placeProbes(arena, subject, shot, sampled) };
    if (pose.shows(REFRACTS)) shot = { ...shot, backdrop: await drawBackdrop(arena, subject, shot) };

    const picture = blankPicture(view, outputs);
    const tally = { count: 0 };
    await paintBand(subject, shot, sampled, picture, tally);
    for (const band of rest) {
      bandArena.free();
      await paintBand(subject, shot, await sampleBand(bandArena, subject, band), picture, tally);
    }
    return picture;
  } finally {
    bandArena.free();
  }
}
