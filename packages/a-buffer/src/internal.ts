// What only the other zb packages use. It may change in any release.

export { FragmentBuffer, type CollectOptions } from './tuned/fragment-buffer';
export type { ExtraFragments } from './tuned/job';
export type { SortedLists } from './tuned/workspaces';
