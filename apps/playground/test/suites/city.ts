import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CUBE, file, soon, toNumber } from '../visit';

/** Narrow, since without a GPU each pixel takes time; tall, so that the picture is not scrolled between screenshots. */
const SMALL = { viewport: { width: 400, height: 1000 } };

async function fatesOf(visit) {
  const rows = await visit.table('What became of the buildings');
  const [drawn, hidden, outside] = Object.values(rows).map(([number]) => toNumber(number));
  const map = await visit.picture('The map');
  const areaOf = (red, blue) =>
    map.count((r, _g, b, alpha) => (Math.abs(r - red) < 4 && Math.abs(b - blue) < 4 ? alpha / 255 : 0));
  return { drawn, hidden, outside, hiddenOnMap: areaOf(0x4a, 0xea) / areaOf(0xec, 0x3c) };
}

export default ({ open, isIsolated, outDir }) => {
  test('City shows the same picture with a tenth of the draw calls, and maps what was culled', async () => {
    const visit = await open('#/city?lap=0.3&look=10&exact=true&buildings=10000', SMALL);
    const scripts = visit.requests.filter((path) => path.endsWith('.js'));
    expect(scripts.some((path) => readFileSync(join(outDir, path), 'utf8').includes('THREE.'))).toBe(true);
    const [culled, on] = [await visit.screenshot('The city'), await fatesOf(visit)];
    // The ground takes a call too.
    expect(await visit.figure('Draw calls')).toBe(on.drawn + 1);
    expect(on.drawn + on.hidden + on.outside).toBe(10_000);
    expect(on.hiddenOnMap / (on.hidden / on.drawn)).toBeCloseTo(1, 0);
    expect(await visit.figure('Frame time')).toBeGreaterThan(await visit.figure('Of it, culling'));

    await visit.click('Culling');
    const [plain, off] = [await visit.screenshot('The city'), await fatesOf(visit)];
    expect(off).toEqual({ drawn: on.drawn + on.hidden, hidden: 0, outside: on.outside, hiddenOnMap: 0 });
    expect(await visit.figure('Draw calls')).toBe(off.drawn + 1);
    expect(off.drawn).toBeGreaterThan(10 * on.drawn);
    expect(new Set(plain.pixels).size).toBeGreaterThan(200);
    expect(plain.pixels.filter((pixel, i) => pixel !== culled.pixels[i]).length).toBe(0);
    await soon(() => visit.setting('culling')).toBe('false');
  });

  // Threads have no part in what follows.
  if (!isIsolated) return;

  test('City walks by itself and by the keys, and shows its depth buffer', async () => {
    const visit = await open('#/city?buffer=true', SMALL);
    await visit.click('900 buildings');
    const { width, height, at } = await visit.picture('The culler’s depth buffer');
    const [sky, farStreet, nearStreet] = [0, 0.65, 0.99].map((down) => at(width / 2, Math.floor(down * height))[0]);
    expect(sky).toBe(0);
    expect(farStreet).toBeGreaterThan(0);
    expect(nearStreet).toBeGreaterThan(farStreet);

    const ahead = await fatesOf(visit);
    expect(ahead.drawn + ahead.hidden + ahead.outside).toBe(900);
    await visit.page.locator('.surface').press('ArrowRight');
    await visit.press('ArrowUp');
    await soon(() => visit.page.url()).toContain('lap=0.0042&look=5');
    expect(await fatesOf(visit)).not.toEqual(ahead);

    await visit.labelled('Walk').click();
    await soon(async () => Number(await visit.labelled('Along the walk').inputValue())).toBeGreaterThan(0.005);
    await visit.click('Pause');
    await soon(() => Number(visit.setting('lap'))).toBeGreaterThan(0.005);
  });

  test('without WebGL, City says so, and a model still opens', async () => {
    const visit = await open('#/step', SMALL);
    await visit.page.evaluate(() => {
      const { getContext } = HTMLCanvasElement.prototype;
      HTMLCanvasElement.prototype.getContext = function (kind, options) {
        return kind.startsWith('webgl') ? null : getContext.call(this, kind, options);
      };
    });
    await visit.follow('#/city');
    expect(await visit.page.getByRole('alert').innerText()).toContain('needs WebGL 2');
    await visit.openModel(file('cube.off', CUBE));
    expect(await visit.figure('Triangles')).toBe(12);
  });
};
