import { expect, test } from 'vitest';
import { CUBE, file, soon, toNumber } from '../visit';

export default ({ isIsolated, open }) => {
  test('a flight leaves the tagged pixels alone, and counts them', async () => {
    const visit = await open('#/stencil');
    const words = async () => new Uint32Array(Uint8Array.from((await visit.picture()).data).buffer);
    const start = await words();
    await visit.click('Tint the tagged pixels');
    const isTagged = (await words()).map((pixel, i) => pixel !== start[i]);
    const tagged = isTagged.filter(Boolean).length;
    expect(tagged / start.length).toBeGreaterThan(0.3);
    const work = await visit.table('Work');
    expect(work['Pixels cleared'].map(toNumber)).toEqual([start.length - tagged, start.length, tagged]);
    expect(toNumber(work['Fragments written'][2])).toBeGreaterThan(tagged / 2);

    await visit.click('Tint the tagged pixels');
    await visit.labelled('Fly').click();
    await soon(async () => Number(await visit.labelled('Round the circuit').inputValue())).toBeGreaterThan(0.01);
    await visit.click('Pause');
    const later = await words();
    expect(later.filter((pixel, i) => isTagged[i] && pixel !== start[i])).toHaveLength(0);
    expect(later.filter((pixel, i) => pixel !== start[i]).length).toBeGreaterThan(10_000);

    await visit.click('Cockpit on');
    expect(await visit.figure('Writes saved')).toBe(0);
    expect((await words()).filter((pixel, i) => (pixel !== later[i]) !== Boolean(isTagged[i]))).toHaveLength(0);
  });

  test('a section caps a cube with a square of the right size, and its plane can be dragged', async () => {
    const visit = await open('#/stencil');
    await visit.openModel(file('cube.off', CUBE));
    await visit.follow('#/stencil?use=section&scene=file&camera=0,0,10,0,0,0&axis=z&cut=0.5');
    const { width, height, at } = await visit.picture();
    const side = height / (10 * Math.tan(Math.PI / 12));
    expect(Math.abs(Math.sqrt(await visit.figure('Pixels of caps')) - side)).toBeLessThan(1.5);
    const [red, green] = at(width >> 1, height >> 1);
    expect(red).toBeGreaterThan(2 * green);

    await visit.select('Cut across', 'x');
    await visit.drag(visit.page.getByRole('slider', { name: 'Section plane' }), side / 4, 0);
    expect(toNumber((await visit.labelled('Kept').innerText()).replace('x ≤ ', ''))).toBeCloseTo(0.5, 1);
    const cut = await visit.picture();
    expect([0.2, 0.4].map((share) => cut.at(Math.round(width / 2 + share * side), height >> 1)[3])).toEqual([255, 0]);
  });

  // Threads have no part in what follows.
  if (!isIsolated) return;

  test('the section’s handle goes only as far as the hand, its cap faces the eye, and its place has its digits', async () => {
    const visit = await open('#/step');
    const { page } = visit;
    await visit.openModel(
      file(
        'far.off',
        CUBE.replace(/^(-?1) (?=-?1 -?1$)/gm, (_, x) => `${Number(x) + 50_000} `),
      ),
    );
    const handle = page.getByRole('slider', { name: 'Section plane' });
    const cutAfterNudge = async (link) => {
      await visit.follow(`#/stencil?use=section&scene=file&cut=0.5&${link}`);
      const { x, y, width, height } = await handle.boundingBox();
      await page.mouse.move(x + 0.9 * width, y + height / 2);
      await page.mouse.down();
      await page.mouse.move(x + 0.9 * width + 3, y + height / 2);
      await page.mouse.up();
      await visit.settle();
      return Number(await handle.getAttribute('aria-valuenow'));
    };
    for (const link of ['axis=z&camera=50000.01,0,10,50000,0,0', 'axis=x&camera=50000,0,10,50000,0,0']) {
      expect([51, 52, 53]).toContain(await cutAfterNudge(link));
    }
    expect(await visit.labelled('Kept').innerText()).toMatch(/^x ≤ 50000\.0\d+$/);

    await visit.select('Up axis', 'z');
    await visit.select('Cut across', 'y');
    expect(await visit.figure('Pixels of caps')).toBeGreaterThan(5000);
  });

  test('a cockpit whose worker cannot be loaded says so, asks once, and can try again', async () => {
    const visit = await open('#/step', { reducedMotion: 'no-preference', expectsErrors: true });
    const { page } = visit;
    await page.route('**/cockpit.worker*', (route) => route.abort());
    await visit.goTo('Stencil');
    await soon(async () => Number(await visit.labelled('Round the circuit').inputValue())).toBeGreaterThan(0.02);
    expect(await page.getByRole('alert').innerText()).toContain('could not be loaded');
    expect(visit.requests.filter((path) => path.includes('cockpit.worker'))).toHaveLength(1);

    await page.unrouteAll();
    await visit.click('Pause');
    await page.getByRole('button', { name: 'Try again' }).click();
    await visit.settle();
    expect((await visit.picture()).covered).toBeGreaterThan(10_000);
  });
};
