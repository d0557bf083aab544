import { builtInScene, fitCamera } from '@zb/geometry';
import { createMethod } from '@zb/hsr-compare';
import { expect, test } from 'vitest';
import { STEPPED_SCENES } from '../../src/pages/step/scenes';
import { soon } from '../visit';

async function record(method, name) {
  const scene = builtInScene(name);
  const steps = [];
  const solver = await createMethod(method, { format: 'float32' }).prepare(scene);
  const { visibility } = await solver.solve(
    { camera: fitCamera(scene, 1.5), width: 24, height: 16 },
    { trace: (step) => steps.push(step) },
  );
  return { steps, ids: [...visibility.ids], through: (test) => steps.findIndex(test) + 1 };
}

const facesOn = ({ page }) =>
  page.locator('.pixels rect').evaluateAll((cells) => cells.map((cell) => Number(cell.dataset.face)));
const litLine = ({ page }) => page.locator('.pseudo-code [aria-current]').innerText();

export default ({ open, isIsolated }) => {
  test("Step plays the Z-buffer's own trace, with its numbers and its line of code", async () => {
    const visit = await open('#/step');
    const { steps, ids, through } = await record('zbuffer-reference', 'planes');
    const taken = through((step) => step.passed && step.stored < 1);
    const { x, y, depth, stored } = steps[taken - 1];
    const numberThere = async () =>
      Number(
        await visit.page
          .locator('.board text')
          .nth(y * 24 + x)
          .textContent(),
      );
    await visit.fill('Step', taken);
    expect(await litLine(visit)).toContain('z < depth');
    expect(await numberThere()).toBeCloseTo(stored, 2);
    await visit.click('Step forward');
    expect(await litLine(visit)).toContain('depth[x, y] = z');
    expect(await numberThere()).toBeCloseTo(depth, 2);
    await visit.click('Step back');
    await soon(() => visit.setting('step')).toBe(`${taken}`);

    await visit.click('Back to the start');
    expect(new Set(await facesOn(visit))).toEqual(new Set([0]));
    await visit.select('Speed', '250');
    await visit.click('Play');
    await soon(() => visit.setting('step')).toBe(`${steps.length}`);
    expect(await facesOn(visit)).toEqual(ids);

    await visit.follow('#/step?v=1&scene=knot');
    expect(await visit.page.getByRole('alert').innerText()).toContain('at most 10,000');
  });

  // Threads have no part in what follows.
  if (!isIsolated) return;

  test('no lesson is ahead of its step, and both depth buffers count the same way', async () => {
    const visit = await open('#/step?v=1&method=scanline&step=60');
    const { page } = visit;
    const cellAt = async (x, y) => ({
      face: (await facesOn(visit))[y * 24 + x],
      depth: Number(await page.locator(`.board text[x="${x + 0.5}"][y="${y + 0.5}"]`).textContent()),
    });
    await visit.click('Step forward');
    const [x, y, id, z, buffer] = (await visit.narration()).match(/[\d.]*\d/g).map(Number);
    const before = await cellAt(x, y);
    expect(z).toBeLessThan(buffer);
    expect([before.face === id, before.depth]).toEqual([false, expect.closeTo(buffer, 1.7)]);
    await visit.click('Step forward');
    expect(await cellAt(x, y)).toEqual({ face: id, depth: expect.closeTo(z, 1.7) });
    const { through } = await record('zbuffer-reference', 'planes');
    await visit.follow(`#/step?v=1&step=${through((step) => step.id === id && step.x === x && step.y === y)}`);
    expect(await visit.narration()).toContain(`has z = ${z} `);

    await visit.follow('#/step?v=1&method=bsp&step=12');
    expect([new Set(await facesOn(visit)).size, await page.locator('.tree .on-color').count()]).toEqual([1, 0]);

    await visit.follow('#/step?v=1&scene=z-fighting&grid=16x12&step=166');
    const [nearer, stored] = (await visit.narration())
      .match(/z = (\S+) and the buffer (\S+), so it is nearer/)
      .slice(1);
    expect(Number(nearer)).toBeLessThan(Number(stored));

    const offered = await visit
      .labelled('Scene')
      .locator('option')
      .evaluateAll((all) => all.map(({ value }) => value));
    expect(offered.sort()).toEqual(STEPPED_SCENES.toSorted());
    await visit.select('Scene', 'cycle');
    await soon(() => [visit.setting('scene'), visit.setting('step')]).toEqual(['cycle', null]);
  });

  test("Step shows each method's structures, and ends on its picture", async () => {
    const visit = await open('#/step?scene=piercing');
    const count = (selector) => visit.page.locator(selector).count();
    const checks = {
      async scanline({ steps, through }) {
        const taken = through((step) => step.edges?.length > 0);
        await visit.fill('Step', taken);
        const rows = Object.entries(await visit.table('Active edges')).map(([name, cells]) => [name, Number(cells[2])]);
        expect(rows).toEqual(steps[taken - 1].edges.map(({ edge, x }) => [`e${edge}`, x]));
        const { y } = steps[taken - 1];
        const bucket = steps.filter((step) => step.kind === 'edge-table' && step.y === y);
        expect((await visit.table('Edge table'))[y]).toEqual([bucket.map(({ edge }) => `e${edge}`).join('')]);
      },
      async spanning({ steps, through }) {
        const taken = through((step) => step.flagged?.length === 2);
        await visit.fill('Step', taken);
        const wanted = steps[taken - 1].flagged.map((polygon) => `${steps[polygon].id} in`);
        expect((await visit.page.locator('.flags .in').allInnerTexts()).sort()).toEqual(wanted);
      },
      async painter({ steps, through }) {
        const taken = through((step) => step.kind === 'depth-sort');
        await visit.fill('Step', taken);
        expect(Object.values(await visit.table('Sorted list')).map(([id]) => Number(id))).toEqual(
          steps[taken - 1].list.map(({ id }) => id),
        );
      },
      async newell({ steps, through }) {
        const taken = through((step) => step.kind === 'newell-split');
        await visit.fill('Step', taken);
        const [{ polygon, pieces }, list] = [steps[taken - 1], await visit.table('Sorted list')];
        expect(list[`#${polygon}`]).toBeUndefined();
        expect(list[`#${pieces[0].polygon}`][3]).toBe(`from #${polygon}`);
      },
      async bsp({ steps }) {
        const nodes = steps.filter((step) => step.kind === 'bsp-node').length;
        expect([await count('.tree circle'), await count('.tree line')]).toEqual([nodes, nodes - 1]);
      },
      async warnock({ steps }) {
        expect(await count('.quadrant')).toBe(steps.filter((step) => step.kind === 'area').length - 1);
      },
      async abuffer({ steps, through }) {
        const listAt = ({ x, y }) => steps.filter((step) => step.kind === 'fragment' && step.x === x && step.y === y);
        const taken = through((step) => step.kind === 'fragments-resolved' && listAt(step).length === 2);
        await visit.fill('Step', taken);
        const step = steps[taken - 1];
        const [fragments, nearest] = (await visit.table('Fragment lists'))[`${step.x}, ${step.y}`];
        expect([fragments, nearest]).toEqual([
          listAt(step)
            .map(({ id }) => id)
            .join(''),
          `${step.fragments[0].id}`,
        ]);
      },
      backface: async () => expect(await visit.figure('Painted')).toBe(5),
      raycast: async () => expect(await visit.figure('Cast')).toBe(24 * 16),
    };
    for (const [method, check] of Object.entries(checks)) {
      const recording = await record(method, 'piercing');
      await visit.select('Method', method);
      await visit.fill('Step', recording.steps.length);
      expect(await facesOn(visit), method).toEqual(recording.ids);
      await check(recording);
    }
  });
};
