import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { summarizeScene } from '@zb/geometry';
import { encodeJpeg, encodePng, encodeWebp, readModel } from '@zb/io';
import { encode } from 'fast-png';
import { expect, test } from 'vitest';
import { tetrahedron } from '../../../../packages/io/test/step-builder';
import { uploads } from '../../../../packages/io/test/uploads';
import { CUBE, file, MARKUP, soon, square } from '../visit';

export default ({ isIsolated, open, outDir }) => {
  test('the first load is under 300 kB gzipped, and decoders come only for a dropped model that needs them', async () => {
    const visit = await open('');
    const paths = visit.requests.map((path) => path.split('#')[0] || 'index.html');
    expect(paths).toContainEqual(expect.stringContaining('draw.worker'));
    expect(paths.reduce((sum, path) => sum + gzipSync(readFileSync(join(outDir, path))).length, 0)).toBeLessThan(
      300_000,
    );
    expect(paths.filter((path) => /read|chart|other-methods/.test(path))).toEqual([]);
    expect(paths.filter((path) => readFileSync(join(outDir, path), 'utf8').includes('THREE.'))).toEqual([]);

    const files = [
      file('Skin.PNG', encode({ width: 1, height: 1, channels: 3, data: Uint8Array.of(0, 200, 0) })),
      file('sail.mtl', 'newmtl cloth\nKd 1 1 1\nmap_Kd C:\\textures\\skin.png\n'),
      file('sail.obj', 'mtllib sail.mtl\nusemtl cloth\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n'),
    ];
    const dataTransfer = await visit.page.evaluateHandle(
      (files) => {
        const transfer = new DataTransfer();
        for (const { name, bytes } of files) transfer.items.add(new File([Uint8Array.from(bytes)], name));
        return transfer;
      },
      files.map(({ name, buffer }) => ({ name, bytes: [...buffer] })),
    );
    await visit.page.dispatchEvent('main', 'dragenter', { dataTransfer });
    await visit.page.dispatchEvent('.drop-zone', 'drop', { dataTransfer });
    await visit.page.waitForURL(/scene=file/);
    await visit.settle();
    const { count, covered } = await visit.picture();
    expect(count((red, green, blue) => green > 100 && green > 1.5 * Math.max(red, blue))).toBeGreaterThan(
      0.95 * covered,
    );
    expect(await visit.figure('Triangles')).toBe(1);
    const isOtherCodec = (path) => /jpeg|webp|draco|occt/.test(path);
    expect(readdirSync(join(outDir, 'assets')).filter(isOtherCodec).length).toBeGreaterThan(3);
    expect(visit.requests.filter(isOtherCodec)).toEqual([]);
  });

  test('a bad file gets a message and keeps the last scene, and a name in a model stays text', async () => {
    const visit = await open('#/view?scene=planes&size=320x180');
    await visit.openModel(file('named.obj', square(MARKUP, 1, 0)));
    await visit.page.locator('.surface').click();
    expect(await visit.page.locator('.surfaces bdi').innerText()).toBe(MARKUP);

    const before = await visit.picture();
    for (const [bad, message] of [
      [file('broken.obj', 'v 0 0 0\nf 1 2 3\n'), /broken\.obj.*line 2/],
      [file('empty.stl', ''), /empty\.stl.*is empty/],
      [file('cut.glb', 'glTF\x02\0\0\0'), /cut\.glb/],
      [file('<b>notes.txt', 'Dear diary'), /<b>notes\.txt.*unknown model format/],
    ]) {
      await visit.upload(bad);
      await visit.page.getByRole('alert').filter({ hasText: message }).waitFor();
    }
    await visit.page.getByLabel('Dismiss').click();
    await visit.select('Method', 'zbuffer-reference');
    expect((await visit.picture()).data.equals(before.data)).toBe(true);
    expect(await visit.page.locator('main img, .notices b').count()).toBe(0);

    await visit.follow('#/step?scene=file');
    expect(await visit.page.locator('.chip').first().getAttribute('title')).toBe(MARKUP);
  });

  // Threads have no part in what follows.
  if (!isIsolated) return;

  test('a model, its up axis and its camera go from page to page, and Back gives a new model none of them', async () => {
    const visit = await open('#/view?scene=planes&output=ids');
    const { page } = visit;
    const shown = () => visit.labelled('Scene').locator('option:checked').innerText();
    // A post along Z.
    await visit.openModel(file('post.off', CUBE.replace(/^(-?1 -?1 -?)1$/gm, '$18')));
    const rowsOfPost = async () => {
      const { width, height, at } = await visit.picture();
      return Array.from({ length: height }, (_, y) => at(width >> 1, y)[3]).filter(Boolean).length / height;
    };
    expect(await rowsOfPost()).toBeLessThan(0.4);
    await visit.select('Up axis', 'z');
    expect(await rowsOfPost()).toBeGreaterThan(0.8);
    await visit.drag(page.locator('.surface'), 50, 20);
    await soon(() => visit.setting('camera')).not.toBe(null);
    const camera = visit.setting('camera');

    for (const title of ['Compare', 'Step', 'Stencil', 'Lines']) {
      await visit.goTo(title);
      expect([await shown(), visit.setting('up'), visit.setting('camera')], title).toEqual(['post.off', 'z', camera]);
      expect(await page.getByRole('alert').count()).toBe(0);
    }

    await visit.openModel(file('cube.off', CUBE));
    await page.goBack();
    await soon(() => page.title()).toContain('Stencil');
    await visit.settle();
    await soon(() => [visit.setting('up'), visit.setting('camera')]).toEqual([null, null]);
    expect(await shown()).toBe('cube.off');
    await visit.goTo('View');
    expect([await shown(), visit.setting('output'), visit.setting('camera')]).toEqual(['cube.off', 'ids', null]);
  });

  test('each reader that loads on demand opens its format as it does in Node', { timeout: 300_000 }, async () => {
    const image = { width: 2, height: 2, data: new Uint8ClampedArray(16).fill(255) };
    const [png, jpeg, webp] = await Promise.all([encodePng, encodeJpeg, encodeWebp].map((encoder) => encoder(image)));
    const visit = await open('#/view?scene=planes&size=320x180&output=ids');
    for (const [name, contents] of Object.entries({
      ...(await uploads({ png, jpeg, webp })),
      'a.STEP': tetrahedron(),
    })) {
      const given = file(name, contents);
      const { scene, warnings } = await readModel(given.buffer, { name });
      await visit.openModel(given);
      expect(await visit.figure('Triangles'), name).toBe(summarizeScene(scene).triangles);
      expect(await visit.page.locator('.notice p').allInnerTexts()).toEqual(warnings);
    }
  });

  test('a link to a model waits for it, and then shows it as the link does', async () => {
    const visit = await open('#/view?v=1&scene=file&camera=0,0,9,0,0,0&output=depth&size=320x180');
    expect(await visit.page.getByRole('alert').innerText()).toContain('Open the same model');
    await visit.drag(visit.page.locator('.surface'), 50, -40);
    await visit.openModel(file('cube.off', CUBE));
    expect(await visit.page.getByRole('alert').count()).toBe(0);
    expect(visit.setting('camera')).toBe('0,0,9,0,0,0');
    expect(await visit.page.locator('.legend span').first().innerText()).toMatch(/^(8|7\.9999)/);
  });
};
