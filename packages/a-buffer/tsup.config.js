import { library } from '@zb/config/tsup';

export default library({ entry: ['src/index.ts', 'src/internal.ts'] });
