// From a pixel's sums to its colour over the background, four pixels at a time.

import { SRGB_ENCODED, SRGB_STEPS } from '../src/layout';
import { Film } from './band';
import { Lanes } from './lanes';
import { at, sizeOf } from './memory';
import { clamp, neutral } from './tone-map';
import {
  add,
  all,
  atLeast,
  atMost,
  choose,
  div,
  first,
  fourth,
  leastOfThree,
  mix,
  mul,
  oneMinus,
  saturate,
  second,
  sub,
  third,
  toWhole,
  withFourth,
} from './vector';
import { Sums, Workspace } from './workspace';

const DARK_WIRE: f32 = 0.012;
const PALE_WIRE: f32 = 0.2;
/** Below this luminance, the pale wire stands out more than the dark one. */
const DARK_SURFACE: f32 = 0.04;

/** One alpha cannot tint a page. So what coloured glass passes beyond its least channel is drawn as over a page this bright. */
const UNKNOWN_PAGE: f32 = 0.75;

export function resolveRow(film: Film, workspace: Workspace, row: Sums, count: i32, out: usize): void {
  const color = at<Lanes>(workspace.scratch, 0);
  const other = at<Lanes>(workspace.scratch, 1);
  const steps = at<Lanes>(workspace.scratch, 2);
  const tables = workspace.geometry.srgb;
  for (let column = 0; column < count; column += 4) {
    const sums = changetype<usize>(at<Sums>(changetype<usize>(row), column));
    color.load(sums + offsetof<Sums>('lit'), sizeOf<Sums>());
    color.scale(div(all(film.exposure), atLeast(color.w, all(1e-9))));
    if (film.isNeutral) neutral(color);
    clamp(color);
    color.scale(color.w);
    other.load(sums + offsetof<Sums>('unlit'), sizeOf<Sums>());
    color.set(add(color.x, other.x), add(color.y, other.y), add(color.z, other.z));
    const wire = other.w;

    other.load(sums + offsetof<Sums>('page'), sizeOf<Sums>());
    const clear = atMost(atMost(other.x, other.y), other.z);
    if (film.wireWidth) drawWire(color, wire, oneMinus(clear));
    let alpha = all(1);
    if (v128.any_true(v128.or(v128.or(other.x, other.y), other.z)))
      alpha = layOnPage(film.background, color, other, clear);

    const scale = all(f32(SRGB_STEPS));
    steps.set(
      toWhole(mul(saturate(color.x), scale)),
      toWhole(mul(saturate(color.y), scale)),
      toWhole(mul(saturate(color.z), scale)),
    );
    steps.w = toWhole(mul(alpha, all(255)));
    for (let i = 0; i < min(4, count - column); i++) {
      const lane = changetype<usize>(steps) + i * 4;
      const opacity = load<u32>(lane, 48);
      const red = u32(load<u8>(tables + load<u32>(lane), SRGB_ENCODED));
      const green = u32(load<u8>(tables + load<u32>(lane, 16), SRGB_ENCODED));
      const blue = u32(load<u8>(tables + load<u32>(lane, 32), SRGB_ENCODED));
      store<u32>(
        out + (column + i) * 4,
        opacity ? red | (green << 8) | (blue << 16) | (opacity << 24) : film.backgroundBytes,
      );
    }
  }
}

function drawWire(color: Lanes, wire: v128, covered: v128): void {
  const isDark = f32x4.lt(color.dotAll(f32x4(0.2126, 0.7152, 0.0722, 0)), mul(covered, all(DARK_SURFACE)));
  const ink = mul(choose(isDark, all(PALE_WIRE), all(DARK_WIRE)), covered);
  const share = saturate(div(wire, covered));
  color.set(mix(color.x, ink, share), mix(color.y, ink, share), mix(color.z, ink, share));
}

/** Leaves the colour straight, and returns its alpha. */
function layOnPage(background: v128, color: Lanes, page: Lanes, clear: v128): v128 {
  const guess = mul(oneMinus(fourth(background)), all(UNKNOWN_PAGE));
  color.x = add(color.x, add(mul(page.x, first(background)), mul(sub(page.x, clear), guess)));
  color.y = add(color.y, add(mul(page.y, second(background)), mul(sub(page.y, clear), guess)));
  color.z = add(color.z, add(mul(page.z, third(background)), mul(sub(page.z, clear), guess)));
  // A highlight on glass needs the alpha to carry it.
  const brightest = atLeast(atLeast(color.x, color.y), color.z);
  const alpha = saturate(atLeast(oneMinus(mul(clear, oneMinus(fourth(background)))), brightest));
  color.scale(div(all(1), atLeast(alpha, all(1e-9))));
  return alpha;
}

/** With no background. */
export function storeRadiance(film: Film, row: Sums, count: i32, out: usize): void {
  for (let column = 0; column < count; column++) {
    const sums = at<Sums>(changetype<usize>(row), column);
    v128.store(
      out + column * 16,
      withFourth(add(mul(sums.lit, all(film.exposure)), sums.unlit), saturate(oneMinus(leastOfThree(sums.page)))),
    );
  }
}
