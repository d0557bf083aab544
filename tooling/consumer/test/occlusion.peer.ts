import { fileURLToPath } from 'node:url';
import { chromiumPath } from '@zb/config/chromium';
import { chromium } from 'playwright-core';
import { build, preview } from 'vite';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';

const config = { root: fileURLToPath(new URL('../city', import.meta.url)), configFile: false, logLevel: 'error' };
let server;
let browser;

beforeAll(async () => {
  await build(config);
  server = await preview({ ...config, preview: { host: '127.0.0.1', port: 0 } });
  browser = await chromium.launch({ executablePath: chromiumPath() });
}, 120_000);

afterAll(() => Promise.all([browser?.close(), server?.close()]));

// Shadow maps and mirrors are drawn in full, so scenes that have them save less.
test.each([
  ['10,000 meshes', {}, 'drawCalls', 10],
  ['10,000 instances', { instanced: true }, 'triangles', 10],
  ['reversed depth', { reversed: true }, 'drawCalls', 10],
  ['an orthographic camera', { buildings: 2500, parallel: true }, 'drawCalls', 2],
  ['shadows and a mirror', { buildings: 900, shadows: true, mirror: true }, 'drawCalls', 2],
  [
    'instances, shadows and a mirror',
    { buildings: 900, instanced: true, shadows: true, mirror: true },
    'triangles',
    1.2,
  ],
  ['an outline, other layers and an overlay', { buildings: 900, overlays: true }, 'drawCalls', 1.5],
  ['WebGPURenderer', { buildings: 900, nodes: true, shadows: true }, 'drawCalls', 2],
  [
    'WebGPURenderer, instances and two views a frame',
    { buildings: 2500, nodes: true, instanced: true, twoViews: true },
    'triangles',
    10,
  ],
  [
    'WebGPURenderer, instances and shadows',
    { buildings: 900, nodes: true, instanced: true, shadows: true },
    'triangles',
    1.2,
  ],
])('the three.js city with %s looks the same for less work', async (_, options, work, saving) => {
  const page = await browser.newPage();
  onTestFinished(() => page.close());
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  await page.goto(server.resolvedUrls.local[0]);

  const steps = await page.evaluate(`compare(${JSON.stringify(options)})`);
  expect(errors).toEqual([]);
  for (const step of steps) {
    const [plain, culled] = step[work];
    expect(step.colors).toBeGreaterThan(10);
    expect(step.isReversed).toBe(Boolean(options.reversed));
    expect(step.same).toBe(1);
    expect(plain / culled).toBeGreaterThanOrEqual(saving);
  }
});
