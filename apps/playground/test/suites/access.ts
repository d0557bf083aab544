import axe from 'axe-core';
import { expect, test } from 'vitest';

const LINKS = [
  'view?scene=planes&spot=0,0&rubbish=1',
  'view?scene=planes&output=depth',
  'compare',
  'compare?layout=sweep',
  ...['zbuffer-reference', 'spanning', 'newell', 'bsp', 'warnock'].map((method) => `step?grid=16x12&method=${method}`),
  'frame?scene=planes',
  'frame?scene=planes&topic=shadow',
  'precision',
  'stencil',
  'stencil?use=section&scene=concave',
  'lines?scene=concave&section=z',
  'lines?method=horizon&curves=11',
  'city?buildings=900&buffer=true',
];

export default ({ open, isIsolated }) => {
  if (!isIsolated) return;

  test('axe-core finds nothing on any page, in either theme', { timeout: 300_000 }, async () => {
    const visit = await open('#/step');
    const { page } = visit;
    await page.evaluate(axe.source);
    const found = [];
    for (const link of LINKS) {
      await visit.follow(`#/${link}`);
      // Only colours differ between the themes.
      for (const [colorScheme, options] of [
        ['light', {}],
        ['dark', { runOnly: 'color-contrast' }],
      ]) {
        await page.emulateMedia({ colorScheme });
        const { violations, passes } = await page.evaluate((options) => window.axe.run(options), options);
        expect(passes).not.toHaveLength(0);
        found.push(...violations.map(({ id, nodes }) => `${link}, ${colorScheme}: ${id} at ${nodes[0].target}`));
      }
    }
    expect(found).toEqual([]);
  });
};
