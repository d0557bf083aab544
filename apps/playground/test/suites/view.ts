import { readFileSync } from 'node:fs';
import { builtInScene } from '@zb/geometry';
import { render } from '@zb/render';
import { decode } from 'fast-png';
import { expect, test } from 'vitest';
import { file, gltf, soon, square } from '../visit';

// From 5 units away, the middle of the picture sees a small square at z = 4, and a large one behind it at z = 5.
const SQUARES = file('squares.obj', square('large', 1, 0) + square('small', 0.5, 1));
const FACING = '#/view?v=1&scene=file&size=320x180&camera=0,0,5,0,0,0';

export default ({ open, isIsolated }) => {
  test("View draws the library's picture, saves it, and uses threads where it may", async () => {
    const visit = await open('#/view?v=1&scene=concave&size=320x180');
    const { color } = await render(builtInScene('concave'), { width: 320, height: 180 });
    const shown = await visit.picture();
    // A canvas rounds the colour of a pixel that is partly transparent.
    const differences = (data) =>
      color.data.filter((byte, i) => (i % 4 === 3 || color.data[i | 3] === 255) && byte !== data[i]).length;
    expect(shown.covered).toBeGreaterThan(10_000);
    expect(differences(shown.data)).toBe(0);

    const [download] = await Promise.all([visit.page.waitForEvent('download'), visit.click('Save the picture')]);
    expect(download.suggestedFilename()).toBe('zb-color.png');
    expect(differences(decode(readFileSync(await download.path())).data)).toBe(0);

    await visit.select('Size', '1280x720');
    await visit.page.locator('.surface').focus();
    const processors = await visit.page.evaluate('navigator.hardwareConcurrency');
    const hasThreads = isIsolated && processors > 1;
    await soon(async () => (await visit.press('ArrowLeft'), visit.page.workers().length > 1)).toBe(hasThreads);
    expect((await visit.figure('Threads')) > 1).toBe(hasThreads);
    expect(await visit.page.getByText('not cross-origin isolated').count()).toBe(isIsolated ? 0 : 1);
  });

  test('View shows each output, and explains a pixel, as worked out by hand', async () => {
    const visit = await open('#/view?scene=planes&size=320x180');
    await visit.openModel(SQUARES);
    await visit.follow(FACING);
    const output = async (name) => {
      await visit.page.getByRole('radio', { name }).check();
      await visit.settle();
      const { at } = await visit.picture();
      expect(at(5, 5)).toEqual([0, 0, 0, 0]);
      return {
        small: at(170, 95),
        large: at(220, 95),
        scale: await visit.page.locator('.legend span').allInnerTexts(),
      };
    };
    expect(await output('Depth')).toEqual({ small: [253, 231, 37, 255], large: [68, 1, 84, 255], scale: ['4', '5'] });
    expect((await output('Normals')).small).toEqual([128, 128, 255, 255]);
    const ids = await output('Ids');
    expect(ids.small).not.toEqual(ids.large);
    for (const name of ['Stencil', 'Overdraw']) {
      expect(await output(name)).toEqual({ small: [250, 230, 90, 255], large: [62, 74, 168, 255], scale: ['1', '2'] });
    }

    await visit.select('Depth format', 'unorm16');
    await visit.page.locator('.surface').focus();
    await visit.press('Enter');
    await visit.fill('x', 170);
    await visit.press('Enter');
    // The planes lie 1% outside the scene's sphere, whose radius is 1.5 and whose centre is 4.5 away.
    const [near, far] = [4.5 - 1.515, 4.5 + 1.515];
    const stored = (z) => Math.round((65535 * (1 / near - 1 / z)) / (1 / near - 1 / far)).toLocaleString('en-US');
    const surfaces = () => visit.page.locator('.surfaces li').allTextContents();
    expect(await surfaces()).toEqual([
      expect.stringMatching(
        `^smallface [34]WonIt is the nearest.0x \\+ 0y \\+ 1z − 1 = 0z = 4, stored as ${stored(4)}$`,
      ),
      expect.stringMatching(
        `^largeface [12]LostIt lies 1 behind the winner.0x \\+ 0y \\+ 1z \\+ 0 = 0z = 5, stored as ${stored(5)}$`,
      ),
    ]);
    await visit.select('Culling', 'front');
    expect(await surfaces()).toEqual(Array(2).fill(expect.stringContaining('LostCulled as a front face')));
  });

  test('a method that takes for ever leaves the page alive, and can be cancelled', async () => {
    const visit = await open('#/view?scene=planes&method=bsp&size=320x180');
    // Triangles that all pierce each other make a BSP tree of cubic size.
    const vertices = Array.from(
      { length: 3 * 4000 },
      (_, i) => `v ${[1.1, 2.3, 3.7].map((k) => Math.sin(k * i * i)).join(' ')}\n`,
    );
    await visit.upload(
      file('tangle.obj', vertices.map((line, i) => (i % 3 === 2 ? `${line}f -3 -2 -1\n` : line)).join('')),
    );
    await visit.page.locator('.job-status').getByRole('button', { name: 'Cancel' }).click();
    await visit.page.getByText('Cancelled.').waitFor();
    await soon(() => visit.page.workers().length).toBe(0);
    await visit.select('Method', 'zbuffer');
    expect(await visit.figure('Triangles')).toBe(4000);
  });

  // Threads have no part in what follows.
  if (!isIsolated) return;

  test("a click explains a painter's mistake", async () => {
    const visit = await open('#/view?scene=piercing&method=painter&size=320x180');
    const surface = visit.page.locator('.surface');
    const { width, height } = await surface.boundingBox();
    await surface.click({ position: { x: 0.5 * width + 0.19 * height, y: 0.37 * height } });
    await visit.settle();
    expect(await visit.page.locator('.surfaces li').allTextContents()).toEqual([
      expect.stringMatching(/^triangle 1.*LostIt is nearer by .*, but this method hid it/),
      expect.stringMatching(/^wall.*WonIt is not the nearest/),
    ]);
  });

  test('every projection gives another picture, and a parallel one shows no perspective', async () => {
    const visit = await open('#/view?scene=concave&size=320x180&output=ids');
    const pictures = new Set();
    for (const option of await visit.labelled('Projection').locator('option').allInnerTexts()) {
      await visit.select('Projection', { label: option });
      const { data, covered } = await visit.picture();
      expect(covered).toBeGreaterThan(5000);
      pictures.add(data.toString('base64'));
    }
    expect(pictures.size).toBe(9);

    await visit.openModel(SQUARES);
    await visit.follow(`${FACING}&projection=orthographic&output=depth`);
    const { count, covered } = await visit.picture();
    expect(count((red) => red === 253) / covered).toBeCloseTo(1 / 4, 1.7);
  });

  test('the mouse, the keys and fingers move the camera, and the address brings the view back', async () => {
    const start = '#/view?v=1&scene=planes&camera=0,0,5,0,0,0&output=ids&size=320x180';
    const visit = await open(start, { hasTouch: true });
    const surface = visit.page.locator('.surface');
    const { x, y, width, height } = await surface.boundingBox();
    const unit = Math.round(height);
    const cameraIs = (...wanted) =>
      soon(() => visit.setting('camera')?.split(',').map(Number)).toEqual(
        wanted.map((value) => expect.closeTo(value, 1.5)),
      );

    await visit.drag(surface, unit / 2, 0);
    await cameraIs(-5, 0, 0, 0, 0, 0);
    const risen = 2 * 5 * Math.tan(Math.PI / 12) * 0.25;
    await visit.drag(surface, 0, unit / 4, 'right');
    await cameraIs(-5, risen, 0, 0, risen, 0);
    await visit.page.mouse.wheel(0, -200);
    await cameraIs(-5 / Math.exp(0.3), risen, 0, 0, risen, 0);

    await visit.follow(start);
    await surface.focus();
    for (let i = 0; i < 6; i++) await visit.page.keyboard.press('ArrowDown');
    await visit.press('+');
    const reach = (5 / 1.2) * Math.SQRT1_2;
    await cameraIs(0, reach, reach, 0, 0, 0);

    const touch = await visit.page.context().newCDPSession(visit.page);
    const fingers = (type, ...offsets) =>
      touch.send('Input.dispatchTouchEvent', {
        type,
        touchPoints: offsets.map((offset, id) => ({ id, x: x + width / 2 + offset, y: y + height / 2 })),
      });
    await fingers('touchStart', -80, 80);
    for (let apart = 78; apart >= 40; apart -= 2) await fingers('touchMove', -apart, apart);
    await fingers('touchEnd');
    await soon(() => Number(visit.setting('camera').split(',')[1])).toBeCloseTo(2 * reach, 1);

    await visit.settle();
    const again = await open(new URL(visit.page.url()).hash);
    expect((await again.picture()).data.equals((await visit.picture()).data)).toBe(true);
    await visit.press('0');
    await soon(() => visit.setting('camera')).toBe(null);
  });

  test('a blend is told as one, and a parallel view tells depths from the link’s eye', async () => {
    const visit = await open('#/view?scene=planes&size=320x180');
    const looks = file('looks.mtl', 'newmtl glass\nKd 1 0 0\nd 0.5\nnewmtl wall\nKd 0 0 1\n');
    const sheets = `mtllib looks.mtl\nusemtl glass\n${square('a', 1, 1)}usemtl wall\n${square('b', 1, 0)}${square('c', 1, -1)}`;
    await visit.openModel(file('sheets.obj', sheets), looks);
    await visit.follow('#/view?scene=file&size=320x180&projection=orthographic&camera=0,0,10,0,0,0&spot=0.02,0.05');
    expect(await visit.page.locator('.surfaces li').allTextContents()).toEqual([
      expect.stringMatching(/^a.*Blended.*50% of the colour.*z = 9,/),
      expect.stringMatching(/^b.*Blended.*50% of the colour.*z = 10,/),
      expect.stringMatching(/^c.*Lost.*z = 11,/),
    ]);

    await visit.labelled('Depth').check();
    const { name, bytes } = await visit.saved(() => visit.labelled('Save the values, for NumPy').click());
    expect([name, bytes.toString('latin1', 0, 128)]).toEqual(['zb-depth.npy', expect.stringContaining('(180, 320)')]);
    const depthAt = (pixel) => bytes.readFloatLE(bytes.length - 4 * (320 * 180 - pixel));
    expect([depthAt(0), depthAt(95 * 320 + 170)]).toEqual([0, expect.closeTo(9, 4)]);
  });

  test('typing and saving do not depend on when the worker answers', async () => {
    const visit = await open('#/view?scene=concave&size=1280x720&output=ids&spot=0,0');
    const { page } = visit;
    await visit.labelled('x').selectText();
    await page.keyboard.type('250');
    await visit.press('Tab');
    await page.keyboard.type('33');
    // An answer comes while y is half typed.
    await page.setViewportSize({ width: 940, height: 560 });
    await visit.labelled('Culling').evaluate((select) => {
      select.value = 'none';
      select.dispatchEvent(new Event('change'));
    });
    await visit.settle();
    await page.keyboard.type('0');
    await visit.press('Enter');
    expect([await visit.labelled('x').inputValue(), await visit.labelled('y').inputValue()]).toEqual(['250', '330']);

    await visit.click('Stop explaining');
    expect(await page.evaluate('document.activeElement.className')).toBe('surface');

    await visit.select('Size', '320x180');
    const { name, bytes } = await visit.saved(() =>
      page.evaluate(() => {
        document.querySelector('.segments input').click();
        document.querySelector('[aria-label="Save the picture"]').click();
      }),
    );
    await visit.settle();
    const [saved, shown] = [decode(bytes).data, (await visit.picture()).data];
    expect([name, shown.filter((byte, i) => shown[i | 3] === 255 && byte !== saved[i]).length]).toEqual([
      'zb-color.png',
      0,
    ]);
    expect(shown.filter((byte, i) => i % 4 === 3 && byte !== saved[i])).toHaveLength(0);
  });

  test('on a phone, a tap’s answer is announced on the picture', async () => {
    const visit = await open('#/view?scene=planes', { viewport: { width: 360, height: 640 }, hasTouch: true });
    const { page } = visit;
    await page.locator('.surface').tap();
    const cue = page.getByRole('button', { name: /surfaces here/ });
    expect((await cue.boundingBox()).y).toBeLessThan(600);
    await cue.tap();
    await soon(async () => (await page.locator('.surfaces li').first().boundingBox()).y).toBeLessThan(400);
  });

  test('View takes an environment, a ground and an animation', async () => {
    const visit = await open('#/view?scene=convex&size=320x180');
    const floating = await visit.picture();
    await visit.click('Ground, to catch them');
    expect((await visit.picture()).covered).toBeGreaterThan(1.05 * floating.covered);

    const green = Array(8).fill([0, 128, 0, 129]).flat();
    await visit.upload(
      file('green.hdr', [...Buffer.from('#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4\n'), ...green]),
    );
    await visit.page.waitForURL(/environment=file/);
    await visit.settle();
    const [red, lit] = (await visit.picture()).at(160, 90);
    expect(lit).toBeGreaterThan(red + 60);

    const slide = {
      name: 'Slide',
      channels: [{ sampler: 0, target: { node: 0, path: 'translation' } }],
      samplers: [{ input: 1, output: 2 }],
    };
    await visit.openModel(gltf('slide.gltf', { animations: [slide] }));
    await visit.follow('#/view?scene=file&size=320x180&output=ids&camera=0,0,10,0,0,0');
    // The triangle goes from x = −2 to 2 in two seconds, and a unit is 33.6 pixels.
    const places = async () => {
      const { at } = await visit.picture();
      return [-2, 0, 1].filter((x) => at(160 + Math.round(33.6 * x), 90)[3]);
    };
    await visit.select('Animation', { label: 'Slide' });
    expect(await places()).toEqual([-2]);
    await visit.labelled('Play').click();
    await soon(async () => Number(await visit.labelled('Time').inputValue())).toBeGreaterThan(0.1);
    await visit.click('Pause');
    await visit.fill('Time', 1.5);
    expect(await places()).toEqual([1]);
    await soon(() => visit.page.url()).toContain('animation=1&time=1.5');
  });
};
