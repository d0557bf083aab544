import type { Scene } from '@zb/geometry';
import { runSteps, type Steps } from '@zb/geometry/internal';
import { Byte } from '../byte';
import { refuseImpostor } from '../impostors';
import { sceneOfParts } from '../objects';
import type { Source } from '../source';
import { TextScanner } from '../text-scanner';
import { hasBinarySize, readBinaryStl, TITLE_BYTES } from './binary';
import { readTextStl } from './text';

/** How far past the title to look for a byte that text does not hold. */
const SAMPLE_BYTES = 256;

export function isStl(source: Source): boolean {
  if (hasBinarySize(source.bytes)) return source.bytes.subarray(TITLE_BYTES, TITLE_BYTES + 4).some(Boolean);
  const text = TextScanner.ofStart(source);
  if (!(text.seekWord() && text.accept('solid'))) return false;
  text.skipLine();
  return text.seekWord() && ['facet', 'color', 'endsolid'].some((keyword) => text.accept(keyword));
}

export async function readStl(source: Source): Promise<Scene> {
  const text = await runSteps(textOf(source), source.signal);
  const parts = await runSteps(text ? readTextStl(text) : readBinaryStl(source), source.signal);
  return sceneOfParts(source, parts, { up: [0, 0, 1] });
}

/** A binary file's title is free, and often starts with "solid". Its size tells; failing that, what follows the title. */
function* textOf(source: Source): Steps<TextScanner | undefined> {
  if (hasBinarySize(source.bytes)) return undefined;
  refuseImpostor(source);
  const text = yield* TextScanner.open(source);
  const sample = text.bytes.subarray(text.bytes.length > TITLE_BYTES ? TITLE_BYTES : 0, TITLE_BYTES + SAMPLE_BYTES);
  // The scanner drops trailing NULs, which in so short a file are more likely the high bytes of a count.
  const endsInCount = text.bytes.length < TITLE_BYTES + 4 && source.bytes.at(-1) === 0;
  return endsInCount || sample.some((byte) => byte < Byte.Tab) ? undefined : text;
}
