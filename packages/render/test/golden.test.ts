// Pictures that somebody has looked at. To draw them again, set ZB_UPDATE_GOLDENS=1, and look at each change.

import { readFile, writeFile } from 'node:fs/promises';
import * as geometry from '@zb/geometry';
import { decodeImage, encodePng } from '@zb/io';
import * as math from '@zb/math';
import { describe, expect, test } from 'vitest';
import { createDevice, render } from '../src';
import { goldenScenes } from './golden-scenes';

const device = createDevice({ threads: 1 });
const onBlack = (data, i) => (i % 4 === 3 ? data[i] : (data[i] * data[i | 3]) / 255);

describe.each(['unlit', 'smooth'])('%s', (shading) => {
  test.each(Object.entries(goldenScenes(geometry, math)))(
    '%s is as its golden picture',
    async (name, [scene, options]) => {
      const path = new URL(`golden/${name}-${shading}.png`, import.meta.url);
      const { color } = await render(scene, { width: 96, height: 96, shading, device, outputs: ['color'], ...options });
      if (process.env.ZB_UPDATE_GOLDENS) await writeFile(path, await encodePng(color));
      const { data } = await decodeImage(await readFile(path));
      const differences = Array.from(data, (_, i) => Math.abs(onBlack(data, i) - onBlack(color.data, i)));
      expect(differences.reduce((sum, each) => sum + each) / differences.length).toBeLessThan(0.25);
      expect(differences.filter((each) => each > 8).length / differences.length).toBeLessThan(0.005);
    },
  );
});
