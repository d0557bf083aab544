import { library } from '@zb/config/tsup';
import { vendor } from '@zb/vendor/plugin';

const entry = { index: 'src/index.ts', node: 'src/node/index.ts' };
const base = library();

export default library({
  // The other entries are reached through the `imports` of package.json.
  entry: {
    ...entry,
    'decode-worker': 'src/node/decode-worker.ts',
  },
  external: [/^node:/],
  esbuildPlugins: [vendor()],
  dts: { ...base.dts, entry },
});
