// What a second browser has to show: that each page's worker runs there, and gives the library's answers.

import { builtInScene } from '@zb/geometry';
import { render } from '@zb/render';
import { expect, test } from 'vitest';
import { CUBE, file } from './visit';

export default ({ open, isIsolated }) => {
  test('View draws the library’s picture, on several threads if it may', async () => {
    const visit = await open('#/view?v=1&scene=concave&size=320x180');
    const { color } = await render(builtInScene('concave'), { width: 320, height: 180 });
    const { data, covered } = await visit.picture();
    expect(covered).toBeGreaterThan(10_000);
    // A canvas rounds what is partly transparent, and engines round their sines differently.
    expect(color.data.filter((byte, i) => color.data[i | 3] === 255 && Math.abs(byte - data[i]) > 1).length).toBe(0);

    await visit.select('Size', '1280x720');
    expect((await visit.picture()).covered / covered).toBeCloseTo(16, -0.5);
    const processors = await visit.page.evaluate('navigator.hardwareConcurrency');
    expect((await visit.figure('Threads')) > 1).toBe(isIsolated && processors > 1);
  });

  if (!isIsolated) return;

  test('a model opens, and every page that takes one works on it', async () => {
    const visit = await open('#/step');
    await visit.openModel(file('cube.off', CUBE));
    expect(await visit.figure('Tests')).toBeGreaterThan(50);
    await visit.goTo('Compare');
    expect((await visit.table('Scores'))['Wrong pixels'][1]).toBe('0');
    await visit.goTo('Frame');
    expect(await visit.page.locator('.passes label').count()).toBeGreaterThan(5);
    await visit.goTo('Stencil');
    expect(await visit.figure('Pixels of caps')).toBeGreaterThan(5000);
    await visit.goTo('Lines');
    expect((await visit.page.locator('.visible-lines').getAttribute('d')).split('L')).toHaveLength(10);
    await visit.goTo('Precision');
    expect(await visit.figure('Wrong pixels')).toBeGreaterThan(5000);
  });
};
