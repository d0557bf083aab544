import { program } from '@zb/config/tsup';
import { vendor } from '@zb/vendor/plugin';

export default [
  // CommonJS, which Node starts sooner. It loads only the command that is named, and that as an ES module.
  { ...program(['src/main.ts']), format: ['cjs'], clean: false },
  {
    ...program(['src/commands/*.ts', 'src/batch/child.ts', 'src/batch/watchdog.ts', 'src/render/thread.ts']),
    esbuildOptions: (options) => void (options.entryNames = '[dir]-[name]'),
    esbuildPlugins: [vendor()],
    clean: ['!main.cjs'],
  },
];
