// From a pixel's sums to its colour over the background, four pixels at a time.

import { Film } from './band';
import { Lanes } from './lanes';
import { at, sizeOf } from './memory';
import { encodeFour } from './srgb';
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
  const tables = workspace.geometry.srgb;
  for (let column = 0; column < count; column += 4) {
    const sums = changetype<usize>(at<Sums>(changetype<usize>(row), column));
    color.load(sums + offsetof<Sums>('lit'), sizeOf<Sums>());
    color.scale(div(all(film.exposure), atLeast(color.w, all(1e-9))));
    if (film.isNeutral) neutral(color);
    clamp(color);
    color.scale(color.w);
    let rest = all(0);
    for (let i = 0; i < 4; i++) rest = v128.or(rest, v128.or(at<Sums>(sums, i).unlit, at<Sums>(sums, i).page));
    const alpha = v128.any_true(rest) ? addRest(film, sums, color, other) : all(1);

    const opacity = toWhole(mul(alpha, all(255)));
    const bytes = v128.or(
      v128.or(encodeFour(color.x, tables), i32x4.shl(encodeFour(color.y, tables), 8)),
      v128.or(i32x4.shl(encodeFour(color.z, tables), 16), i32x4.shl(opacity, 24)),
    );
    // The spare pixels of a short row may belong to another thread.
    const to = column + 4 <= count ? out + column * 4 : workspace.scratch;
    v128.store(to, choose(i32x4.eq(opacity, all(0)), i32x4.splat(film.backgroundBytes), bytes));
    for (let i = column; column + 4 > count && i < count; i++)
      store<u32>(out + i * 4, load<u32>(to + (i - column) * 4));
  }
}

/** Adds what is unlit, the wireframe and the background. Leaves the colour straight, and returns its alpha. */
function addRest(film: Film, sums: usize, color: Lanes, other: Lanes): v128 {
  other.load(sums + offsetof<Sums>('unlit'), sizeOf<Sums>());
  color.set(add(color.x, other.x), add(color.y, other.y), add(color.z, other.z));
  const wire = other.w;
  other.load(sums + offsetof<Sums>('page'), sizeOf<Sums>());
  const clear = atMost(atMost(other.x, other.y), other.z);
  if (film.wireWidth) drawWire(color, wire, oneMinus(clear));
  return layOnPage(film.background, color, other, clear);
}

function drawWire(color: Lanes, wire: v128, covered: v128): void {
  const isDark = f32x4.lt(color.dotAll(f32x4(0.2126, 0.7152, 0.0722, 0)), mul(covered, all(DARK_SURFACE)));
  const ink = mul(choose(isDark, all(PALE_WIRE), all(DARK_WIRE)), covered);
  const share = saturate(div(wire, covered));
  color.set(mix(color.x, ink, share), mix(color.y, ink, share), mix(color.z, ink, share));
}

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
