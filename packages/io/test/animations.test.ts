import { GifReader } from 'omggif';
import { describe, expect, it } from 'vitest';
import { createAnimationEncoder, decodeImage } from '../src';
import { GifWriter } from '../src/animations/gif';
import { picture, texel } from './pictures';

async function encode(encoder, frames) {
  for (const frame of frames) await encoder.add(frame);
  return encoder.finish();
}

function framesOf(bytes) {
  const reader = new GifReader(bytes);
  return Array.from({ length: reader.numFrames() }, (_, i) => {
    const frame = picture(reader.width, reader.height, () => []);
    reader.decodeAndBlitFrameRGBA(i, frame.data);
    return { ...frame, ...reader.frameInfo(i), loops: reader.loopCount() };
  });
}

const gifOf = async (frames, options) => framesOf(await encode(createAnimationEncoder('gif', options), frames));

/** The top half stands still, and the bottom half changes its colours. */
const changing = (count) =>
  Array.from({ length: count }, (_, i) =>
    picture(64, 64, (x, y) => (y < 32 ? [4 * x, 8 * y, 90, 255] : [40 * i, 4 * x, 8 * (y - 32), 255])),
  );
const topOf = ({ data }) => data.subarray(0, data.length / 2).join();

describe('a GIF', () => {
  it('loops for ever, keeps time, and clears each frame for the next', async () => {
    const dots = [0, 1, 2].map((i) => picture(3, 1, (x) => (x === i ? [200, 10, 30, 255] : [0, 0, 0, 0])));
    const frames = await gifOf(dots, { fps: 30 });
    expect(frames.map(({ data }) => data)).toEqual(dots.map(({ data }) => data));
    expect(frames.map(({ delay, disposal, loops }) => [delay, disposal, loops].join())).toEqual([
      '3,2,0',
      '4,2,0',
      '3,2,0',
    ]);
  });

  it('does not change what stands still, and has the colours that come late', async () => {
    const given = changing(6);
    const frames = await gifOf(given);
    expect(new Set(frames.map(topOf)).size).toBe(1);
    const errors = frames[5].data.map((value, i) => Math.abs(value - given[5].data[i]));
    expect(errors.reduce((sum, error) => sum + error) / errors.length).toBeLessThan(7);
  });

  it('fixes its palette when it can hold no more frames, with room for new colours', async () => {
    const frames = framesOf(await encode(new GifWriter(64, 64, 25, undefined, 1), changing(7)));
    expect([frames.length, new Set(frames.map(topOf)).size]).toEqual([7, 1]);
    expect(texel(frames[6], 63, 63)[0]).toBeGreaterThan(200);
  });

  it('keeps a background exact among colours that are near it', async () => {
    const [frame] = await gifOf([
      picture(64, 64, (x, y) => (y < 16 ? [255, 255, 255, 255] : [192 + x, 192 + y, 250, 255])),
    ]);
    expect(new Set(frame.data.subarray(0, 4 * 64 * 16))).toEqual(new Set([255]));
  });

  it('dithers a see-through area, but not an outline', async () => {
    const alphaAt = (x) => (x < 10 ? 64 : [255, 160, 0, 96, 255][x - 10]);
    const [frame] = await gifOf([picture(15, 8, (x) => [0, 0, 0, alphaAt(x)])]);
    const shown = (x) => [0, 1, 2, 3, 4, 5, 6, 7].filter((y) => texel(frame, x, y)[3]).length;
    expect([shown(0) + shown(1) + shown(2) + shown(3), shown(11), shown(13)]).toEqual([8, 8, 0]);
  });

  it('leaves out what is faint, though that be all', async () => {
    expect((await gifOf([picture(2, 1, () => [0, 0, 0, 20])]))[0].data.join('')).toBe('00000000');
  });
});

it('makes a WebP of stills that keep time', async () => {
  const given = [77, 255, 0].map((alpha) => picture(5, 3, () => [0, 0, 255, alpha]));
  const file = Buffer.from(await encode(createAnimationEncoder('webp', { fps: 30 }), given));
  expect(file.readUInt32LE(4)).toBe(file.length - 8);
  const found = [];
  for (let at = 44; at < file.length; at += 8 + file.readUInt32LE(at + 4)) {
    const chunks = file.subarray(at + 24, at + 8 + file.readUInt32LE(at + 4));
    const still = Buffer.concat([file.subarray(0, 30), chunks]);
    still.writeUInt32LE(still.length - 8, 4);
    still[20] &= ~2;
    found.push(
      [file.toString('latin1', at, at + 4), file.readUIntLE(at + 20, 3), texel(await decodeImage(still))[3]].join(),
    );
  }
  expect(found).toEqual(['ANMF,33,77', 'ANMF,34,255', 'ANMF,33,0']);
});

it('refuses what would not play, and hears a signal', async () => {
  const dot = (width) => picture(width, 1, () => []);
  expect(() => createAnimationEncoder('gif', { fps: 60 })).toThrow('to 50 frames a second, not 60');
  expect(() => createAnimationEncoder('mp4')).toThrow('gif, webp');
  await expect(gifOf([])).rejects.toThrow('needs a frame');
  await expect(gifOf([dot(1), dot(2)])).rejects.toThrow('one size, not 1x1 and 2x1');
  await expect(gifOf([dot(70_000)])).rejects.toThrow('too large for a GIF');
  await expect(gifOf([dot(1)], { signal: AbortSignal.abort('stop') })).rejects.toBe('stop');
});
