import { expect, test } from 'vitest';

export default ({ isIsolated, open }) => {
  test('Precision makes z-fighting come and go', async () => {
    const visit = await open('#/precision');
    const posterPixels = async () => (await visit.picture()).count((red, _green, blue) => Math.abs(red - blue) > 40);
    const [fighting, wrong] = [await posterPixels(), await visit.figure('Wrong pixels')];
    expect(wrong).toBeGreaterThan(5000);
    // z² (1/near − 1/far) / 65535, at about 10 m, in millimetres.
    expect(await visit.figure('Step at the wall')).toBeCloseTo(15.2, 0);
    expect(Object.values(await visit.table('Formats')).map((cells) => cells[1])).toEqual([
      '3.96 MiB',
      ...Array(3).fill('7.91 MiB'),
    ]);

    await visit.fill('Far plane', 6);
    expect(await visit.figure('Wrong pixels')).toBeGreaterThan(5000);
    await visit.fill('Near plane', 0);
    expect(await visit.figure('Wrong pixels')).toBe(0);
    expect((await posterPixels()) / (fighting + wrong)).toBeCloseTo(1, 1);

    await visit.fill('Near plane', -4);
    await visit.page.getByRole('radio', { name: '24-bit' }).check();
    await visit.settle();
    expect(await visit.figure('Wrong pixels')).toBeGreaterThan(5000);
    await visit.page.getByRole('radio', { name: 'Reversed float' }).check();
    await visit.settle();
    expect(await visit.figure('Wrong pixels')).toBe(0);
  });

  // Threads have no part in what follows.
  if (!isIsolated) return;

  test('Precision explains its worst setting and its best', async () => {
    const visit = await open('#/precision?near=0.0001');
    const remarks = () => visit.page.getByRole('note').allInnerTexts();
    expect(await visit.labelled('Step at the wall').innerText()).toBe('∞');
    expect(await remarks()).toEqual([expect.stringContaining('the last value that this format has')]);
    await visit.fill('Near plane', 1);
    expect(await remarks()).toEqual([expect.stringContaining('the near plane cuts part of it away')]);
    await visit.fill('Near plane', 0);
    expect(await remarks()).toEqual([]);
  });
};
