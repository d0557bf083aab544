import { library } from '@zb/config/tsup';
import { vendor } from '@zb/vendor/plugin';

export default library({ entry: ['src/index.ts', 'src/names.ts'], esbuildPlugins: [vendor()] });
