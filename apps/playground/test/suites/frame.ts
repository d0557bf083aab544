import { expect, test } from 'vitest';
import { file, square, toNumber } from '../visit';

export default ({ open, isIsolated }) => {
  if (!isIsolated) return;

  test('Frame lists the renderer’s passes, each with its time, and shows what one made', async () => {
    const visit = await open('#/frame?scene=concave');
    const { page } = visit;
    const rows = await page.locator('.passes label').evaluateAll((all) => all.map((row) => row.innerText.split('\n')));
    const titles = rows.map(([title]) => title);
    const wanted = ['Prepare', 'Shadow map', 'Samples', 'Shading', 'Visibility', 'Maps'];
    expect(titles.filter((title) => wanted.includes(title))).toEqual(wanted);
    const total = toNumber(await page.getByText(/in all$/).innerText());
    expect(rows.reduce((sum, [, time]) => sum + toNumber(time), 0) / total).toBeCloseTo(1, 1);

    const picture = await visit.picture();
    await page.getByRole('radio', { name: /^Visibility/ }).check();
    const ids = await visit.picture('What the pass made');
    expect([ids.width, ids.data.equals(picture.data)]).toEqual([picture.width, false]);
  });

  test('a shadow moves with its light, gets acne from too little bias, and comes loose with too much', async () => {
    const visit = await open('#/step');
    // A wall stands along Z on a floor, and is seen from above.
    const wall = 'v 0 0 -1\nv 0 0 1\nv 0 1 1\nv 0 1 -1\nf -4 -3 -2 -1\n';
    await visit.openModel(
      file('wall.obj', square('floor', 2, 0).replace(/^v (\S+) (\S+) 0/gm, (_, x, y) => `v ${x} 0 ${-y}`) + wall),
    );
    await visit.follow(
      '#/frame?topic=shadow&scene=file&projection=orthographic&camera=0,9,0.01,0,0,0&azimuth=-90&elevation=45&size=128',
    );
    const lightAt = async (...places) => {
      const { width, height, at } = await visit.picture();
      const unit = height / (18 * Math.tan(Math.PI / 12));
      return places.map((x) => at(Math.round(width / 2 + x * unit), height >> 1)[1]);
    };
    const [lit, foot, shade, beyond] = await lightAt(-0.5, 0.12, 0.6, 1.4);
    expect([foot, shade].map((light) => light < 0.7 * lit)).toEqual([true, true]);
    expect(beyond / lit).toBeCloseTo(1, 1);
    const map = await visit.picture('The shadow map');
    expect(Math.max(map.width, map.height)).toBe(128);

    await visit.fill('Bias', 8);
    expect((await lightAt(0.12, 0.6)).map((light) => light < 0.7 * lit)).toEqual([false, true]);
    const acne = async () => {
      const floor = await lightAt(...Array.from({ length: 80 }, (_, i) => -0.4 - i / 80));
      return floor.filter((light) => light < 0.8 * lit).length / floor.length;
    };
    expect(await acne()).toBe(0);
    await visit.fill('Bias', 0);
    expect(Math.abs((await acne()) - 0.5)).toBeLessThan(0.3);
    await visit.click('Filter it, as View does');
    expect(await acne()).toBe(0);

    await visit.fill('Light, around', 90);
    expect((await lightAt(-0.6, 0.6)).map((light) => light < 0.7 * lit)).toEqual([true, false]);
  });
};
