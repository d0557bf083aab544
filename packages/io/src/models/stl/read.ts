import { createScene, type Scene } from '@zb/geometry';
import { runSteps } from '@zb/geometry/internal';
import { Byte } from '../byte';
import { refuseImpostor } from '../impostors';
import type { Source } from '../source';
import { TextScanner } from '../text-scanner';
import { hasBinarySize, readBinaryStl, TITLE_BYTES } from './binary';
import { readTextStl } from './text';

/** How far past the title to look for a byte that text does not hold. */
const SAMPLE_BYTES = 256;

export function isStl(source: Source): boolean {
  if (hasBinarySize(source.bytes)) return source.bytes.length > TITLE_BYTES + 4;
  const text = new TextScanner(source);
  if (!(text.seekWord() && text.accept('solid'))) return false;
  text.skipLine();
  return text.seekWord() && (text.accept('facet') || text.accept('endsolid'));
}

export async function readStl(source: Source): Promise<Scene> {
  const text = new TextScanner(source);
  // A binary file's title is free, and often starts with "solid". Its size tells; failing that, what follows the title.
  const exact = hasBinarySize(source.bytes);
  if (!exact) refuseImpostor(source);
  const sample =
    text.bytes.length > TITLE_BYTES ? text.bytes.subarray(TITLE_BYTES, TITLE_BYTES + SAMPLE_BYTES) : text.bytes;
  const binary = exact || sample.some((byte) => byte < Byte.Tab);
  const parts = await runSteps(binary ? readBinaryStl(source) : readTextStl(text), source.signal);
  return createScene(parts, { up: [0, 0, 1] });
}
