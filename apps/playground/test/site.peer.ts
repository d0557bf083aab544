// Builds the site once, and runs every file of `suites` on it in Chromium and a short pass in Firefox, each with and
// without cross-origin isolation.

import { execSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromiumPath } from '@zb/config/chromium';
import { chromium } from 'playwright-core';
// Later versions need a command, emulation.setMediaFeaturesOverride, that Firefox 153 ESR lacks.
import { firefox } from 'playwright-for-firefox';
import { build, preview } from 'vite';
import { afterAll, beforeAll, describe, expect, onTestFinished } from 'vitest';
import config from '../vite.config';
import shortPass from './short-pass';
import { Visit } from './visit';

const outDir = mkdtempSync(join(tmpdir(), 'zb-playground-'));
const site = {
  ...config,
  configFile: false,
  root: fileURLToPath(new URL('..', import.meta.url)),
  logLevel: 'error',
  build: { outDir },
};

beforeAll(() => build(site), 180_000);
afterAll(() => rmSync(outDir, { recursive: true }));

const BROWSERS = {
  Chromium: {
    launch: () =>
      chromium.launch({
        executablePath: chromiumPath(),
        args: ['--enable-unsafe-webgpu', '--use-webgpu-adapter=swiftshader'],
      }),
    suites: Object.values(import.meta.glob('./suites/*.ts', { eager: true, import: 'default' })),
  },
  Firefox: {
    // This channel drives a stock Firefox, over WebDriver BiDi.
    launch() {
      const executablePath = process.env.FIREFOX ?? execSync('command -v firefox-esr', { encoding: 'utf8' }).trim();
      return firefox.launch({ channel: 'moz-firefox', executablePath });
    },
    suites: [shortPass],
  },
};

describe.each(Object.keys(BROWSERS))('%s', (name) => {
  const { launch, suites } = BROWSERS[name];
  let browser;
  beforeAll(async () => void (browser = await launch()), 120_000);
  afterAll(() => browser?.close(), 60_000);
  describe.each([true, false])('isolated: %s', (isIsolated) =>
    runSuites(suites, (options) => browser.newPage(options), isIsolated),
  );
});

function runSuites(suites, newPage, isIsolated) {
  let server;
  beforeAll(async () => {
    server = await preview({
      ...site,
      preview: { host: '127.0.0.1', port: 0, headers: isIsolated ? config.preview.headers : {} },
    });
  });
  afterAll(() => server.close());

  /** Any console error, and any request that leaves the site, fails the test. */
  async function open(link, { expectsErrors, ...options } = {}) {
    const [address] = server.resolvedUrls.local;
    const page = await newPage({
      viewport: { width: 920, height: 560 },
      reducedMotion: 'reduce',
      ...options,
    });
    page.setDefaultTimeout(60_000);
    const visit = new Visit(page);
    const errors = [];
    page.on('pageerror', (error) => errors.push(error.message));
    page.on('console', (message) => message.type() === 'error' && !expectsErrors && errors.push(message.text()));
    page.on(
      'request',
      (request) => request.url().startsWith('blob:') || visit.requests.push(request.url().replace(address, '')),
    );
    onTestFinished(async () => {
      await page.close();
      expect([...errors, ...visit.requests.filter((path) => path.includes('://'))]).toEqual([]);
    });
    await page.goto(address + link);
    await visit.settle();
    return visit;
  }

  for (const suite of suites) suite({ open, isIsolated, outDir });
}
