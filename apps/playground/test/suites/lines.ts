import { createScene, fitCamera, heightMesh, sampleHeights } from '@zb/geometry';
import { floatingHorizon, toSvg } from '@zb/hidden-line';
import { expect, test } from 'vitest';
import { CUBE, file, MARKUP, soon, square } from '../visit';

async function download(visit, format = 'SVG') {
  const { name, bytes } = await visit.saved(() => visit.labelled(`Download ${format}`).press('Enter'));
  return { name, text: bytes.toString() };
}

const dataOf = ({ page }, mark) => page.locator(`.sheet path.${mark}`).first().getAttribute('d');
const strokesOf = async (visit, mark) => (await dataOf(visit, mark)).split('L').length - 1;
const lengthOf = ({ page }, mark) => page.locator(`.sheet .${mark}`).evaluate((path) => path.getTotalLength());

export default ({ open, isIsolated }) => {
  test("Lines draws a cube's 9 visible and 3 hidden edges, and saves a model's names as text", async () => {
    const visit = await open('#/lines?method=horizon&curves=11');
    await visit.openModel(file('cube.off', CUBE));
    const edges = async () => [await strokesOf(visit, 'visible-lines'), await strokesOf(visit, 'hidden-lines')];
    expect(await edges()).toEqual([9, 0]);
    await visit.click('Hidden lines, dashed');
    expect(await edges()).toEqual([9, 3]);
    await visit.fill('Crease angle', 100);
    expect(await edges()).toEqual([6, 0]);
    const before = await dataOf(visit, 'visible-lines');
    await visit.page.locator('.surface').focus();
    await visit.press('ArrowLeft');
    expect(await dataOf(visit, 'visible-lines')).not.toBe(before);
    await soon(() => visit.page.url()).toMatch(/hidden=true&scene=file&camera=.*&crease=100/);

    await visit.openModel(file('<b>named.obj', square(MARKUP, 1, 0)));
    await visit.follow('#/lines?scene=file&camera=0,0,10,0,0,0');
    const { width, height, pixels } = await visit.screenshot('The drawing');
    const inked = [
      ...pixels
        .subarray((height >> 1) * width)
        .subarray(0, width)
        .entries(),
    ]
      .filter(([, color]) => color >> 16 < 170)
      .map(([x]) => Math.abs(x + 0.5 - width / 2));
    expect(inked.length).toBeGreaterThanOrEqual(2);
    for (const offset of inked) expect(Math.abs(offset - height / (20 * Math.tan(Math.PI / 12)))).toBeLessThan(2);

    const saved = await visit.page.evaluate(
      (text) => {
        const svg = new DOMParser().parseFromString(text, 'image/svg+xml').documentElement;
        const inside = [...svg.querySelectorAll('g *')].map((path) => [path.tagName, path.dataset.object]);
        return { width: svg.getAttribute('width'), inside };
      },
      (await download(visit)).text,
    );
    expect(saved).toEqual({ width: '297mm', inside: [['path', MARKUP]] });
    expect(await visit.page.locator('main img, main b').count()).toBe(0);
  });

  test("Lines plays the floating horizon's own trace, and saves its whole plot", async () => {
    const grid = sampleHeights({ columns: 81, rows: 81, x: [-1, 1], z: [-1, 1] }, (x, z) => 0.5 * (x * x - z * z));
    const scene = createScene([{ mesh: heightMesh(grid) }]);
    const view = { camera: fitCamera(scene, 960 / 540, { projection: 'orthographic' }), width: 960, height: 540 };
    const steps = [];
    const drawing = floatingHorizon(grid, view, { curves: 11, columns: 961, trace: (step) => steps.push(step) });
    const taken = steps.findIndex(({ kind }) => kind === 'horizon-crossing') + 1;
    const { at, horizon } = steps[taken - 1];

    const visit = await open(`#/lines?method=horizon&surface=saddle&curves=11&paper=none&step=${taken}`);
    const { page } = visit;
    expect(await page.locator('.narration').innerText()).toContain(`${horizon} horizon at x = ${at[0].toFixed(1)}`);
    expect(await page.locator('.pseudo-code [aria-current]').innerText()).toContain('crosses a horizon');
    expect(Number(await page.locator('.sheet circle').getAttribute('cy'))).toBeCloseTo(at[1]);
    const heights = new Map(
      (await dataOf(visit, horizon))
        .slice(1)
        .split('L')
        .map((point) => point.split(' ').map(Number)),
    );
    expect(Math.abs(heights.get(Math.round(at[0])) - at[1])).toBeLessThan(1);
    expect(await download(visit)).toEqual({ name: 'saddle.svg', text: toSvg(drawing) });

    await visit.click('Back to the start');
    expect(await lengthOf(visit, 'visible-lines')).toBe(0);
    await visit.fill('Step', steps.length - 40);
    await visit.click('Play');
    await soon(() => visit.setting('step')).toBe(`${steps.length}`);
    const spans = drawing.visible.flatMap(({ points }) =>
      points.slice(1).map(([x, y], i) => Math.hypot(x - points[i][0], y - points[i][1])),
    );
    expect((await lengthOf(visit, 'visible-lines')) / spans.reduce((sum, span) => sum + span)).toBeCloseTo(1, 2);
    expect(await visit.figure('Visible paths')).toBe(drawing.visible.length);
    expect(await page.locator('.sheet .marks').count()).toBe(0);

    for (const down of [-30, 70]) {
      await visit.drag(page.locator('.surface'), 40, down);
      expect(await visit.narration()).toBe('The plot is finished.');
    }
  });

  // Threads have no part in what follows.
  if (!isIsolated) return;

  test('Lines cuts, hatches and lays out a part, and saves it with cut dashes, as DXF and as PDF', async () => {
    const visit = await open('#/lines?scene=planes');
    await visit.openModel(file('cube.off', CUBE));
    expect(await dataOf(visit, 'hatching')).toBe('');
    await visit.select('Section across', 'z');
    const onCap = await strokesOf(visit, 'hatching');
    expect(onCap).toBeGreaterThan(10);
    await visit.click('Tone, as hatching');
    expect(await strokesOf(visit, 'hatching')).toBeGreaterThan(onCap + 10);

    await visit.follow('#/lines?scene=file&hidden=true');
    const dashed = (await download(visit)).text;
    await visit.click('Save each dash as a stroke');
    const cut = (await download(visit)).text;
    expect([dashed, cut].map((svg) => svg.includes('dasharray'))).toEqual([true, false]);
    expect(cut.split('<path').length).toBeGreaterThan(dashed.split('<path').length + 30);

    await visit.select('Layout', 'third');
    await soon(() => visit.page.getByAltText('The sheet').evaluate((image) => image.naturalWidth)).toBeGreaterThan(
      1000,
    );
    expect((await download(visit)).text).toMatch(/>FRONT<.*>TOP<.*>RIGHT<.*>cube</s);
    expect(await download(visit, 'DXF')).toEqual({
      name: 'cube.dxf',
      text: expect.stringMatching(/ENTITIES.*FRONT.*EOF/s),
    });
    expect(await download(visit, 'PDF')).toEqual({ name: 'cube.pdf', text: expect.stringMatching(/^%PDF-.*%%EOF/s) });
  });
};
