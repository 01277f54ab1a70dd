import { middleOf } from '../reductions/lanes';
import * as round from './round';

function loadLanes(at: usize, gap: usize): v128 {
  return v128.load64_lane(at + gap, v128.load64_zero(at), 1);
}

/** What stands in a place of a sorted window once `leaving` has gone. */
function closedUp(own: v128, next: v128, leaving: v128): v128 {
  return v128.bitselect(own, next, f64x2.lt(own, leaving));
}

/**
 * Takes `leaving` out of a sorted window of vectors and puts `entering` in, in one pass with no search.
 * Infinities lie past the end.
 */
function exchange(sorted: usize, end: usize, leaving: v128, entering: v128): void {
  let before = f64x2.splat(-Infinity);
  let own = v128.load(sorted);
  for (let at = sorted; at < end; at += 64) {
    const b = v128.load(at, 16);
    const c = v128.load(at, 32);
    const d = v128.load(at, 48);
    const first = closedUp(own, b, leaving);
    const second = closedUp(b, c, leaving);
    const third = closedUp(c, d, leaving);
    own = v128.load(at, 64);
    v128.store(at, f64x2.pmax(f64x2.pmin(first, entering), before));
    v128.store(at, f64x2.pmax(f64x2.pmin(second, entering), first), 16);
    v128.store(at, f64x2.pmax(f64x2.pmin(third, entering), second), 32);
    before = closedUp(d, own, leaving);
    v128.store(at, f64x2.pmax(f64x2.pmin(before, entering), third), 48);
  }
}

/** For short windows, keeping them sorted outright beats any heap. A gap stands in as an infinity, and is not counted. */
export function moveMedian(): void {
  const data = round.data;
  const out = data + round.toResult;
  const bytes = round.rowsInWindow << 3;
  const gap = ((round.end - data + 8) >> 4) << 3;
  const sorted = round.work;
  const leastCount = <f64>round.least;
  const end = sorted + 2 * bytes;
  const one = f64x2.splat(1);
  const infinity = f64x2.splat(Infinity);
  for (let at = sorted; at <= end + 48; at += 16) v128.store(at, infinity);
  let count = f64x2.splat(0);
  for (let at = data - bytes; at < data + gap; at += 8) {
    const entering = inline.always(loadLanes(at, gap));
    const leaving = at < data ? f64x2.splat(NaN) : inline.always(loadLanes(at - bytes, gap));
    count = f64x2.add(count, v128.and(one, f64x2.eq(entering, entering)));
    count = f64x2.sub(count, v128.and(one, f64x2.eq(leaving, leaving)));
    inline.always(exchange(sorted, end, f64x2.pmin(infinity, leaving), f64x2.pmin(infinity, entering)));
    if (at < data) continue;
    store<f64>(out + at - data, inline.always(middleOf(sorted, f64x2.extract_lane(count, 0), leastCount)));
    store<f64>(out + at - data + gap, inline.always(middleOf(sorted + 8, f64x2.extract_lane(count, 1), leastCount)));
  }
}
