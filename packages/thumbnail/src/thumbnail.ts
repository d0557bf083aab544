import type { Device, TextureImage } from '@zb/geometry';
import { checkImageSize, checkSignal, fittedTextureSize, Stage, withOwnCamera } from '@zb/geometry/internal';
import { createAnimationEncoder, encodeJpeg, encodePng, encodeWebp, readModel, type AnimationEncoder } from '@zb/io';
import { createRendererAsync } from '@zb/render';
import { checkMotion, motionOf, type Motion } from './motion';
import { settingsOf, type Settings, type ThumbnailOptions } from './options';
import { withSharedDevice } from './shared-device';

export interface Thumbnail {
  readonly bytes: Uint8Array;
  /** Such as `image/png`. */
  readonly mediaType: string;
  /** One line for each kind of thing that was left out. */
  readonly warnings: string[];
}

/** Rejects with a `ZbError`, or with the signal's reason. It reads no file and no address that a model names. */
export async function thumbnail(model: Uint8Array | ArrayBuffer, options: ThumbnailOptions = {}): Promise<Thumbnail> {
  const settings = await settingsOf(options);
  const { format, width, height, limits, shading, signal } = settings;
  checkImageSize(width, height, limits);
  checkMotion(settings);
  const textures = settings.textures ?? (shading === 'clay' ? 'alpha' : 'all');
  const { scene, warnings } = await readModel(model instanceof ArrayBuffer ? new Uint8Array(model) : model, {
    ...settings,
    format: undefined,
    textures,
    maxTextureSize: settings.maxTextureSize ?? shownTextureSize(settings),
  });
  const motion = await motionOf(withOwnCamera(scene, settings.ownCamera), settings, warnings);
  const encoder = encoderFor(settings, motion);
  const drawOn = (device: Device): Promise<string[]> => draw(motion, { ...settings, device }, encoder);
  const more = await (settings.device ? drawOn(settings.device) : withSharedDevice(drawOn, signal));
  const bytes = await encoder.finish();
  await checkSignal(signal);
  return { bytes, mediaType: `image/${format}`, warnings: [...warnings, ...more] };
}

/** A camera that is not fitted to the whole model may come close enough to show every texel. */
function shownTextureSize(settings: Settings): number | undefined {
  const { camera, ownCamera, only, hide } = settings;
  const isFitted = (camera.eye ?? camera.target ?? camera.orthoHeight ?? ownCamera ?? only ?? hide) === undefined;
  return isFitted ? fittedTextureSize([settings]) : undefined;
}

/** Gives the frames' warnings. */
async function draw(
  { scene, clip, frames, cameraFor }: Motion,
  settings: Settings,
  encoder: AnimationEncoder,
): Promise<string[]> {
  const warnings = new Set<string>();
  // The floor stays put while the model moves.
  const ground = clip && settings.ground === true ? clip.ground : settings.ground;
  const stage = new Stage(scene, clip, (pose) => createRendererAsync(pose, settings));
  try {
    for (let frame = 0; frame < frames; frame++) {
      const { pose, renderer, transforms } = await stage.at(frame);
      const drawn = await renderer.render({
        ...settings,
        camera: await cameraFor(frame, pose),
        transforms,
        ground,
        outputs: ['color'],
      });
      for (const warning of drawn.warnings) warnings.add(warning);
      await encoder.add(drawn.color);
    }
  } finally {
    stage.dispose();
  }
  return [...warnings];
}

function encoderFor({ format, quality, signal }: Settings, { frames, fps }: Motion): AnimationEncoder {
  if (format === 'gif' || (format === 'webp' && frames > 1))
    return createAnimationEncoder(format, { fps, quality, signal });
  let picture: TextureImage;
  return {
    add: async (frame) => void (picture = frame),
    finish: () =>
      format === 'png'
        ? encodePng(picture)
        : { jpeg: encodeJpeg, webp: encodeWebp }[format](picture, { quality, signal }),
  };
}
