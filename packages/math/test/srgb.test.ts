import { expect, test } from 'vitest';
import { linearToSrgb, srgbToLinear } from '../src';

test('half of the light is the sRGB byte 188, and every byte survives the way there and back', () => {
  expect(Math.round(255 * linearToSrgb(0.5))).toBe(188);
  expect(srgbToLinear(0.5)).toBeCloseTo(0.214041, 6);
  for (let byte = 0; byte < 256; byte++) expect(255 * linearToSrgb(srgbToLinear(byte / 255))).toBeCloseTo(byte, 9);
});
