import { library } from '@zb/config/tsup';

// Split for CommonJS too, so that both entries have the same classes.
export default library({ entry: ['src/index.ts', 'src/internal.ts'], splitting: true });
