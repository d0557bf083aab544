export type { Confinement } from './confine';
export type { FileAccess } from './read-bytes';
export { readCameraFile, type CameraFiles, type ReadCameraFileOptions } from './read-cameras';
export { readEnvironmentFile } from './read-environment';
export { readHeightsFile, readImageFile, readModelFile, type ModelFile, type ReadModelFileOptions } from './read-files';
export { removeTemporaries } from './temporaries';
export { writeFiles, type OutputFile, type WriteFilesOptions } from './write-files';
