import { library } from '@zb/config/tsup';

// Split for CommonJS too, so that both entries share the kernel.
export default library({ entry: ['src/index.ts', 'src/internal.ts'], splitting: true });
