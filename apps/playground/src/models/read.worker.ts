import { serve } from '../jobs/serve';
import { readGivenFiles, type GivenFile, type Opened } from './read';

serve<{ files: readonly GivenFile[] }, Opened>(async ({ files }, { send }) => send(await readGivenFiles(files)));
