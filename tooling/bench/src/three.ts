import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename, dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromiumPath } from '@zb/config/chromium';
import { chromium } from 'playwright-core';
import sirv from 'sirv';

export interface ThreeSettings {
  readonly size: number;
  readonly antialias: boolean;
  readonly isUnlit?: boolean;
  /** Loads those for Draco, meshopt and KTX2. */
  readonly decoders?: boolean;
  /** `animation` counts from 1. */
  readonly pose?: { readonly animation: number; readonly time: number };
  /** The path of an .hdr file. */
  readonly environment?: string;
  readonly camera: { readonly view: number[]; readonly projection: number[] };
}

export interface Three {
  show(model: string, settings: ThreeSettings): Promise<void>;
  timeFrame(): Promise<number>;
  samples(): Promise<number>;
  png(): Promise<Uint8Array>;
  close(): Promise<void>;
}

const serve = (folder: string | URL): ReturnType<typeof sirv> =>
  sirv(folder instanceof URL ? fileURLToPath(folder) : folder, { dev: true });

/** three.js in Chromium, with its files and the model's served on loopback. */
export async function startThree(): Promise<Three> {
  const folders: Record<string, ReturnType<typeof sirv>> = {
    page: serve(new URL('../three', import.meta.url)),
    three: serve(new URL('../node_modules/three', import.meta.url)),
  };
  const server = createServer((request, response) => {
    const [, folder, ...rest] = (request.url ?? '').split('/');
    request.url = `/${rest.join('/')}`;
    folders[folder](request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const browser = await chromium.launch({ executablePath: chromiumPath() });
  const page = await browser.newPage();
  return {
    async show(model, settings) {
      const served = (folder: string, path: string): string => {
        folders[folder] = serve(dirname(path));
        return `/${folder}/${encodeURIComponent(basename(path))}`;
      };
      const environment = settings.environment && served('environment', settings.environment);
      await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/page/`);
      await page.evaluate(`show(...${JSON.stringify([served('model', model), { ...settings, environment }])})`);
    },
    timeFrame: () => page.evaluate('timeFrame()'),
    samples: () => page.evaluate('samples()'),
    png: async () => Buffer.from(await page.evaluate<string>('png()'), 'base64'),
    async close() {
      await browser.close();
      server.close();
    },
  };
}
