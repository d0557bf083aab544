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

/** gzip finds fewer repeats in base64 than in bytes, so WebAssembly is written with a character for each byte. */
const compressibleKernels = {
  name: 'compressible-kernels',
  generateBundle(_, files) {
    const escaped = { '\\': '\\\\', '"': '\\"', '\n': '\\n', '\r': '\\r' };
    for (const file of Object.values(files).filter(({ type, isEntry }) => type === 'chunk' && isEntry)) {
      file.code = file.code.replace(
        /["`](AGFzbQ[\w+/=]+)["`]/g,
        (_, base64) => ` btoa("${atob(base64).replace(/[\\"\n\r]/g, (mark) => escaped[mark])}")`,
      );
    }
  },
};

export default {
  plugins: [occtLicences],
  // The site then works from any folder of any host.
  base: './',
  worker: { format: 'es', plugins: () => [compressibleKernels] },
  // Otherwise the development server meets the workers' imports late, and reloads the page.
  optimizeDeps: { entries: ['index.html', 'src/**/*.worker.ts'] },
  server: { headers },
  preview: { headers },
};
