import { decode } from 'fast-png';
import { expect, test } from 'vitest';
import { soon } from '../visit';

export default ({ open, isIsolated }) => {
  test('a bad link gives a message and a working page', async () => {
    const visit = await open('#/precision?v=99&format=unorm24');
    const alert = visit.page.getByRole('alert');
    expect(await alert.innerText()).toContain('version “99”');
    expect(await visit.figure('Wrong pixels')).toBeGreaterThan(1000);
    for (const [link, message] of [
      [
        '#/view?v=1&scene=planes&method=<b>magic&camera=1,2,3,1,2,3',
        /method must be one of .*“<b>magic”.*camera must be/s,
      ],
      ['#/nowhere%', /no page “nowhere%”/],
      ['#/view?v=1&scene=file', /cannot carry a file/],
    ]) {
      await visit.follow(link);
      expect(await alert.innerText()).toMatch(message);
      expect((await visit.picture()).covered).toBeGreaterThan(10_000);
    }
  });

  // Threads have no part in what follows.
  if (!isIsolated) return;

  test('every page fits a phone, and is reached by the keyboard, in the dark and in the light', async () => {
    const visit = await open('#/view?scene=planes', { viewport: { width: 360, height: 640 }, colorScheme: 'dark' });
    const { page } = visit;
    const titles = await page.locator('nav a').allInnerTexts();
    expect(titles.length).toBeGreaterThanOrEqual(7);
    expect(await page.locator('nav').evaluate((nav) => nav.scrollWidth - nav.clientWidth)).toBe(0);
    await page.keyboard.press('Tab');
    for (const title of titles) {
      await page.keyboard.press('Enter');
      await soon(() => page.title()).toBe(`${title} · zb playground`);
      await visit.settle();
      expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(360);
      expect((await page.locator('.viewport').boundingBox()).width).toBeGreaterThan(320);
      await page.keyboard.press('Tab');
    }
    expect(await page.locator('nav a').first().getAttribute('href')).toBe('#/view?v=1&scene=planes');

    const brightness = async () => decode(await page.screenshot({ clip: { x: 1, y: 1, width: 1, height: 1 } })).data[1];
    expect(await brightness()).toBeLessThan(50);
    for (const key of ['Tab', 'Tab', 'Enter']) await page.keyboard.press(key);
    expect(await brightness()).toBeGreaterThan(230);
  });

  test('the link can be copied, Escape closes a notice, and the theme outlasts a reload', async () => {
    const visit = await open('#/step', { colorScheme: 'light', permissions: ['clipboard-read', 'clipboard-write'] });
    const { page } = visit;
    await visit.labelled('Scene').selectOption('cycle');
    await visit.click('Copy the link');
    await page.getByText('The link is copied').waitFor();
    expect(await page.evaluate('navigator.clipboard.readText()')).toMatch(/^http.*#\/step\?v=1&scene=cycle$/);
    await visit.press('Escape');
    expect(await page.locator('.notice').count()).toBe(0);

    await visit.click('Switch between light and dark');
    await page.reload();
    await visit.settle();
    expect(await page.evaluate('getComputedStyle(document.documentElement).colorScheme')).toBe('dark');
  });
};
