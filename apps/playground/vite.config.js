import { readFileSync } from 'node:fs';

/** Browsers share memory between threads only on a page that is served with these. */
const headers = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };

/** The reader of STEP is under the LGPL, so its licences go wherever its files do. */
const occtLicences = {
  name: 'occt-licences',
  generateBundle() {
    for (const name of ['license.occt.txt', 'license.occt-import-js.txt']) {
      const source = readFileSync(new URL(`node_modules/occt-import-js/dist/${name}`, import.meta.url));
      this.emitFile({ type: 'asset', fileName: `assets/${name}`, source });
    }
  },
};

export default {
  plugins: [occtLicences],
  // The site then works from any folder of any host.
  base: './',
  worker: { format: 'es' },
  // Otherwise the development server meets the workers' imports late, and reloads the page.
  optimizeDeps: { entries: ['index.html', 'src/**/*.worker.ts'] },
  server: { headers },
  preview: { headers },
};
