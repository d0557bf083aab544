import { readFileSync } from 'node:fs';
import { decode } from 'fast-png';
import { expect } from 'vitest';

export const soon = (read) => expect.poll(read, { timeout: 60_000 });

export const toNumber = (text) => parseFloat(text.replaceAll(',', '').replace('−', '-'));

export const file = (name, contents) => ({ name, mimeType: 'application/octet-stream', buffer: Buffer.from(contents) });

export const MARKUP = '<img/src=x/onerror=console.error(1)>';

export const CUBE = `OFF\n8 6 0\n${[0, 1, 2, 3, 4, 5, 6, 7].map((i) => [1, 2, 4].map((bit) => (i & bit ? 1 : -1)).join(' ')).join('\n')}
4 0 2 3 1\n4 4 5 7 6\n4 0 1 5 4\n4 2 6 7 3\n4 0 4 6 2\n4 1 3 7 5\n`;

/** A square that faces +Z, as OBJ lines. */
export function square(name, half, z) {
  const corners = [`${-half} ${-half}`, `${half} ${-half}`, `${half} ${half}`, `${-half} ${half}`];
  return `o ${name}\n${corners.map((corner) => `v ${corner} ${z}\n`).join('')}f -4 -3 -2 -1\n`;
}

/** A glTF file of one triangle that faces +Z, with whatever else is given. Accessor 1 is two times, and 2 two places. */
export function gltf(name, more) {
  const numbers = Float32Array.of(-1, -1, 0, 1, -1, 0, 0, 1, 0, 0, 2, -2, 0, 0, 2, 0, 0);
  const accessor = (at, count, type, min, max) => ({
    bufferView: 0,
    byteOffset: 4 * at,
    componentType: 5126,
    count,
    type,
    min,
    max,
  });
  const json = {
    asset: { version: '2.0' },
    buffers: [
      { byteLength: numbers.byteLength, uri: `data:;base64,${Buffer.from(numbers.buffer).toString('base64')}` },
    ],
    bufferViews: [{ buffer: 0, byteLength: numbers.byteLength }],
    accessors: [
      accessor(0, 3, 'VEC3', [-1, -1, 0], [1, 1, 0]),
      accessor(9, 2, 'SCALAR', [0], [2]),
      accessor(11, 2, 'VEC3'),
    ],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    nodes: [{ mesh: 0 }],
    ...more,
  };
  return file(name, JSON.stringify({ scenes: [{ nodes: json.nodes.map((_, i) => i) }], ...json }));
}

/** A page of the site, as its user sees it. */
export class Visit {
  requests = [];

  constructor(readonly page) {}

  /** Waits until the picture is that of the settings. */
  async settle() {
    await this.page.evaluate(
      () => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))),
    );
    await this.page.locator('.viewport[aria-busy=false], .sweep').waitFor();
  }

  labelled(label) {
    return this.page.getByLabel(label, { exact: true });
  }

  async select(label, value) {
    await this.labelled(label).selectOption(value);
    await this.settle();
  }

  async click(label) {
    await this.labelled(label).click();
    await this.settle();
  }

  async fill(label, value) {
    await this.labelled(label).fill(String(value));
    await this.settle();
  }

  async press(key) {
    await this.page.keyboard.press(key);
    await this.settle();
  }

  /** Drags from the middle of an element. */
  async drag(locator, right, down, button = 'left') {
    const { x, y, width, height } = await locator.boundingBox();
    await this.page.mouse.move(x + width / 2, y + height / 2);
    await this.page.mouse.down({ button });
    await this.page.mouse.move(x + width / 2 + right, y + height / 2 + down, { steps: 3 });
    await this.page.mouse.up({ button });
    await this.settle();
  }

  async upload(...files) {
    await this.page.locator('input[type=file]').setInputFiles(files);
  }

  async openModel(...files) {
    await this.upload(...files);
    await this.labelled('Scene').locator('option:checked', { hasText: files[0].name }).waitFor({ state: 'attached' });
    await this.settle();
  }

  /** Follows a link without loading the site again. */
  async follow(link) {
    await this.page.evaluate(
      (hash) =>
        new Promise((resolve) => {
          addEventListener('hashchange', () => setTimeout(resolve), { once: true });
          location.hash = hash;
        }),
      link,
    );
    await this.settle();
  }

  /** Goes to a page by the site's own links. */
  async goTo(title) {
    await this.page.getByRole('link', { name: title }).click();
    await soon(() => this.page.title()).toBe(`${title} · zb playground`);
    await this.settle();
  }

  /** The file that an action saves. */
  async saved(act) {
    const [download] = await Promise.all([this.page.waitForEvent('download'), act()]);
    return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
  }

  narration() {
    return this.page.locator('.narration').innerText();
  }

  setting(name) {
    return new URLSearchParams(this.page.url().split('?')[1]).get(name);
  }

  async figure(caption) {
    return toNumber(await this.labelled(caption).innerText());
  }

  /** The cells after the first, by the first. */
  async table(label) {
    const rows = await this.page
      .getByRole('table', { name: label, exact: true })
      .evaluate((table) => [...table.tBodies[0].rows].map((row) => [...row.cells].map((cell) => cell.textContent)));
    return Object.fromEntries(rows.map(([first, ...rest]) => [first, rest]));
  }

  /** What the screen shows of an element, as a number for each pixel: 0xRRGGBB. */
  async screenshot(label) {
    const { width, height, channels, data } = decode(await this.labelled(label).screenshot());
    const bytes = Buffer.from(data);
    const pixels = Uint32Array.from({ length: width * height }, (_, i) => bytes.readUIntBE(channels * i, 3));
    return { width, height, pixels };
  }

  /** Of the first canvas, or the one with this label. */
  async picture(label) {
    const canvas = label ? this.labelled(label) : this.page.locator('canvas.picture').first();
    const { width, height, base64 } = await canvas.evaluate((canvas) => {
      const { width, height } = canvas;
      return {
        width,
        height,
        base64: new Uint8Array(canvas.getContext('2d').getImageData(0, 0, width, height).data.buffer).toBase64(),
      };
    });
    const data = Buffer.from(base64, 'base64');
    const at = (x, y) => [...data.subarray(4 * (y * width + x)).subarray(0, 4)];
    const count = (test) => {
      let total = 0;
      for (let i = 0; i < data.length; i += 4) total += test(data[i], data[i + 1], data[i + 2], data[i + 3]);
      return total;
    };
    return { width, height, data, at, count, covered: count((_r, _g, _b, alpha) => alpha > 0) };
  }
}
