import { builtInScene, fitCamera } from '@zb/geometry';
import { compareMethods, createMethod } from '@zb/hsr-compare';
import { expect, test } from 'vitest';
import { soon, toNumber } from '../visit';

export default ({ isIsolated, open }) => {
  test("Compare marks and counts the painter's wrong pixels, under a wipe and side by side", async () => {
    const visit = await open('#/compare');
    const [left, right] = [await visit.picture('Wrong on the left'), await visit.picture('Wrong on the right')];
    const scene = builtInScene('piercing');
    const view = { camera: fitCamera(scene, left.width / left.height), width: left.width, height: left.height };
    const [painter] = (await compareMethods(scene, view, [createMethod('painter')], { frames: 1, warmUpMs: 0 }))
      .methods;
    const scores = await visit.table('Scores');
    expect(painter.wrongPixels).toBeGreaterThan(1000);
    expect(scores['Wrong pixels'].map(toNumber)).toEqual([painter.wrongPixels, 0]);
    expect([left.covered, right.covered]).toEqual([painter.wrongPixels, 0]);
    expect(toNumber(scores.Writes[0])).toBe(painter.counters.writes);

    await visit.follow('#/compare?wipe=0.5');
    await visit.drag(visit.page.getByRole('slider', { name: 'Wipe' }), left.width / 4, 0);
    await visit.press('ArrowLeft');
    await soon(() => Number(visit.setting('wipe'))).toBeCloseTo(0.73);
    expect(await visit.page.locator('.duel .right').evaluate((side) => getComputedStyle(side).clipPath)).toContain(
      '73%',
    );

    await visit.page.getByRole('radio', { name: 'Side by side' }).check();
    await visit.select('Left', 'newell');
    expect((await visit.table('Scores'))['Wrong pixels']).toEqual(['0', '0']);
    expect((await visit.picture('The left method’s picture')).width).toBe(left.width >> 1);
  });

  test("WebGL's Z-buffer agrees with the ray caster but for edges, and is charted in a sweep", async () => {
    const visit = await open('#/compare?scene=concave&left=zbuffer&right=webgl');
    for (const scene of ['concave', 'piercing']) {
      await visit.select('Scene', scene);
      const { covered } = await visit.picture('The right method’s picture');
      expect(covered).toBeGreaterThan(50_000);
      expect(toNumber((await visit.table('Scores'))['Wrong pixels'][1])).toBeLessThan(0.005 * covered);
    }

    await visit.page.getByRole('radio', { name: 'Sweep' }).check();
    await visit.select('Vary', 'depth');
    await visit.page.getByRole('button', { name: 'Run the sweep' }).click();
    const growth = await visit.table('Growth');
    expect(Object.keys(growth)).toEqual(['Z-buffer, tuned', 'Z-buffer, WebGL 2']);
    expect(toNumber(growth['Z-buffer, tuned'][1])).toBeGreaterThan(0);
    const curvePixels = await visit.page.locator('.chart canvas').evaluate((canvas) => {
      const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
      return new Uint32Array(data.buffer).filter((pixel) => pixel === 0xff3c6aec).length;
    });
    expect(curvePixels).toBeGreaterThan(300);

    await visit.goTo('Step');
    await visit.goTo('Compare');
    expect(await visit.table('Growth')).toEqual(growth);
    expect((await visit.page.locator('.curve-name').allInnerTexts()).sort()).toEqual(Object.keys(growth).sort());
  });

  // Threads have no part in what follows.
  if (!isIsolated) return;

  test('WebGPU is offered where the browser has it, and agrees with the ray caster but for edges', async () => {
    const visit = await open('#/compare?scene=concave&left=zbuffer');
    await visit.select('Right', 'webgpu');
    const { covered } = await visit.picture('The right method’s picture');
    expect(covered).toBeGreaterThan(50_000);
    expect(toNumber((await visit.table('Scores'))['Wrong pixels'][1])).toBeLessThan(0.005 * covered);
    expect(await visit.page.getByText('runs WebGPU in software').count()).toBe(1);

    await visit.page.evaluate('delete Navigator.prototype.gpu');
    await visit.follow('#/compare?scene=planes');
    expect(await visit.labelled('Right').innerText()).not.toContain('WebGPU');
  });

  test('the wipe opens where it shows the wrong pixels', async () => {
    const visit = await open('#/compare?v=1&scene=cycle');
    const { width, height, covered, at } = await visit.picture('Wrong on the left');
    const wipe = Number(await visit.page.getByRole('slider', { name: 'Wipe' }).getAttribute('aria-valuenow')) / 100;
    let shown = 0;
    for (let y = 0; y < height; y++) for (let x = 0; x < wipe * width; x++) shown += at(x, y)[3] > 0;
    expect(covered).toBeGreaterThan(200);
    expect(shown / covered).toBeGreaterThan(0.85);
  });

  test.each([
    ['compare?scene=planes', 'duel', 'Wrong pixels'],
    ['lines?scene=planes', 'edges', 'Visible paths'],
  ])('after Cancel, %s shows nothing of the scene before', async (link, worker, caption) => {
    const visit = await open(`#/${link}`);
    const { page } = visit;
    const figures = async () => (await page.locator('aside').innerText()).split(caption)[1] ?? '';
    expect(await figures()).toMatch(/^\s*\d/);
    // The worker is kept busy, as by a heavy scene.
    await page
      .workers()
      .find((each) => each.url().includes(worker))
      .evaluate('void setTimeout(() => { for (;;); })');
    await visit.labelled('Scene').selectOption('cycle');
    await page.getByRole('button', { name: 'Cancel' }).click();
    await page.getByText('Cancelled.').waitFor();
    expect(await figures()).not.toMatch(/^\s*\d/);
    expect(await page.locator('.picture:visible').count()).toBe(0);
  });
};
