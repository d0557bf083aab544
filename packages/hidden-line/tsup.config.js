import { library } from '@zb/config/tsup';
import { vendor } from '@zb/vendor/plugin';

export default library({ esbuildPlugins: [vendor()] });
