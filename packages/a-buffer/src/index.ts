export { fragmentLists, type ABufferOptions } from './a-buffer';
export type { FragmentLists, Resolved } from './lists';
export { aBuffer } from './method';
export type { Sample } from './samples';
