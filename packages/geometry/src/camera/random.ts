const STREAMS = ['azimuth', 'elevation', 'distance', 'light'] as const;
export type RandomStream = (typeof STREAMS)[number];

/** From 0 to below 1. A hash, so that no view depends on another, and neighbouring seeds are unrelated. */
export function randomAt(seed: number, view: number, stream: RandomStream): number {
  let state = 0;
  for (const word of [seed >>> 0, Math.floor(seed / 2 ** 32), view, STREAMS.indexOf(stream)]) {
    state = avalanche((state ^ word) + 0x9e3779b9);
  }
  return state / 2 ** 32;
}

/** MurmurHash3's finalizer. */
function avalanche(word: number): number {
  word = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  word = Math.imul(word ^ (word >>> 13), 0xc2b2ae35);
  return (word ^ (word >>> 16)) >>> 0;
}
