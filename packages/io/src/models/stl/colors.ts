// Two conventions put five bits of each channel in a facet's spare 16. In that of Materialise's Magics, the title holds
// "COLOR=" and the colour of the whole, red is lowest, and a facet whose top bit is set has no colour of its own. In that
// of VisCAM and SolidView, blue is lowest, and only a facet whose top bit is set has a colour.

import type { Part } from '@zb/geometry';
import { copyInto, inPieces, type Steps } from '@zb/geometry/internal';
import { srgbToLinear, type Vec3 } from '@zb/math';
import { gather } from '../assemble';
import { DEFAULT_GREY } from '../attributes';
import { IndexList, TripleList } from '../lists';

const TOP_BIT = 0x8000;
const ALL_BITS = 0xffff;
const MARK = 'COLOR=';

/** Gives the linear colour that a facet's spare bits stand for, if any. */
export type Palette = (bits: number) => Vec3 | undefined;

/** With `isEven`, all facets have the same bits. Exporters that know no colours clear them all, or set them all. */
export function paletteOf(title: Uint8Array, isEven: boolean): Palette {
  const channel = (bits: number, shift: number): number => srgbToLinear(((bits >> shift) & 31) / 31);
  const at = String.fromCharCode(...title.subarray(0, -4)).indexOf(MARK);
  if (at < 0) {
    return (bits) =>
      bits & TOP_BIT && !(isEven && bits === ALL_BITS)
        ? [channel(bits, 10), channel(bits, 5), channel(bits, 0)]
        : undefined;
  }
  const rgba = title.subarray(at + MARK.length, at + MARK.length + 4);
  const [red, green, blue] = Array.from(rgba, (value) => srgbToLinear(value / 255));
  const isBlank = rgba.every((value) => value === 0) || rgba.every((value) => value === 0x20);
  const whole: Vec3 | undefined = isBlank ? undefined : [red, green, blue];
  return (bits) =>
    bits & TOP_BIT || (isEven && bits === 0) ? whole : [channel(bits, 0), channel(bits, 5), channel(bits, 10)];
}

/** Repeats a vertex where facets of different colours meet. It overwrites `indices`. */
export function* withFacetColors(
  positions: Float32Array,
  indices: Uint32Array,
  bitsOf: (facet: number) => number,
  palette: Palette,
): Steps<Part['mesh']> {
  const grey = srgbToLinear(DEFAULT_GREY);
  const known = Array.from({ length: ALL_BITS + 1 }, (): Vec3 | null | undefined => null);
  const [sources, sourceBits, colors] = [new IndexList(), new IndexList(), new TripleList()];
  /** For each position, 1 + its latest vertex. */
  const latest = new Uint32Array(positions.length / 3);
  let hasColor = false;
  yield* inPieces(indices.length, (start, end) => {
    for (let corner = start; corner < end; corner++) {
      const position = indices[corner];
      const bits = bitsOf(Math.floor(corner / 3));
      if (known[bits] === null) known[bits] = palette(bits);
      const color = known[bits];
      const key = color ? bits + 1 : 0;
      if (!latest[position] || sourceBits.get(latest[position] - 1) !== key) {
        hasColor ||= key > 0;
        sources.push(position);
        sourceBits.push(key);
        colors.push(color?.[0] ?? grey, color?.[1] ?? grey, color?.[2] ?? grey);
        latest[position] = sources.length;
      }
      indices[corner] = latest[position] - 1;
    }
  });
  return {
    positions: yield* gather(positions, sources.view(), new Float32Array(3 * sources.length)),
    colors: hasColor ? yield* copyInto(new Float32Array(3 * colors.count), colors.view()) : undefined,
    indices,
  };
}
