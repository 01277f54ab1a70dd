// The prefix and suffix scans of src/windows, on two stretches of the data at once: one a lane.
// Masks take the place of every branch, so gaps and unsorted data cost nothing.
import { middleOf, sumOfFour } from './reductions/lanes';

const SUM = 0;
const MEAN = 1;
const VARIANCE = 2;
const DEVIATION = 3;
const EXTREME = 4;
const POSITION = 5;
const MEDIAN = 6;

/** A suffix is up to three vectors: its count, then its sum or extreme, then its squares or the extreme's place. */
const SUFFIX_BYTES: usize = 48;

/** The distance in bytes from the first lane's data to the second's. */
let apart: usize = 0;
let suffixes: usize = 0;
let leastCount: f64 = 0;
/** The ddof of a variance, or the sign that turns a minimum into a maximum. */
let parameter: f64 = 0;

function loadLanes(at: usize, gap: usize): v128 {
  return v128.load64_lane(at + gap, v128.load64_zero(at), 1);
}

function unlessGap(term: v128, value: v128, gaps: bool): v128 {
  return gaps ? v128.and(term, f64x2.eq(value, value)) : term;
}

/** Stores NaN, which has every bit set, where the window has too few values. */
function storeLanes(at: usize, gap: usize, result: v128, count: v128, least: v128, gaps: bool): void {
  const masked = gaps ? v128.or(result, f64x2.lt(count, least)) : result;
  v128.store64_lane(at, masked, 0);
  v128.store64_lane(at + gap, masked, 1);
}

function sumBlock(block: usize, out: usize, bytes: usize, mean: bool, gaps: bool): void {
  const gap = apart;
  const one = f64x2.splat(1);
  const least = f64x2.splat(leastCount);
  const full = f64x2.splat(<f64>(bytes >> 3));
  let suffix = suffixes;
  let count = f64x2.splat(0);
  let sum = count;
  for (let at = block - 8; at > block - bytes; at -= 8) {
    const value = inline.always(loadLanes(at, gap));
    suffix += SUFFIX_BYTES;
    if (gaps) v128.store(suffix, (count = f64x2.add(count, v128.and(one, f64x2.eq(value, value)))));
    v128.store(suffix, (sum = f64x2.add(sum, inline.always(unlessGap(value, value, gaps)))), 16);
  }
  sum = count = f64x2.splat(0);
  for (let at = block; at < block + bytes; at += 8, out += 8, suffix -= SUFFIX_BYTES) {
    const value = inline.always(loadLanes(at, gap));
    if (gaps) count = f64x2.add(count, v128.and(one, f64x2.eq(value, value)));
    sum = f64x2.add(sum, inline.always(unlessGap(value, value, gaps)));
    const counted = gaps ? f64x2.add(count, v128.load(suffix)) : full;
    let total = f64x2.add(sum, v128.load(suffix, 16));
    if (mean) total = f64x2.div(total, counted);
    inline.always(storeLanes(out, gap, total, counted, least, gaps));
  }
}

/** The first number from `at` on in steps of `step`, within a block; NaN if there is none. */
function firstNumber(at: usize, step: isize, bytes: usize): f64 {
  for (; bytes > 8 && isNaN(load<f64>(at)); bytes -= 8) at += step;
  return load<f64>(at);
}

/** The suffixes are anchored on their last value and the prefixes on their first; `shift` reconciles the two. */
function varianceBlock(block: usize, out: usize, bytes: usize, root: bool, gaps: bool): void {
  const gap = apart;
  const zero = f64x2.splat(0);
  const one = f64x2.splat(1);
  const least = f64x2.splat(leastCount);
  const ddof = f64x2.splat(parameter);
  const full = f64x2.splat(<f64>(bytes >> 3));
  const divisor = f64x2.mul(full, f64x2.sub(full, ddof));
  const scale = f64x2.div(one, divisor);
  const first = f64x2(firstNumber(block, 8, bytes), firstNumber(block + gap, 8, bytes));
  // A number at the very start of the block is in every window, and can anchor both sides.
  const shifts = gaps && isNaN(load<f64>(block) + load<f64>(block + gap));
  const last = shifts ? f64x2(firstNumber(block - 8, -8, bytes), firstNumber(block + gap - 8, -8, bytes)) : first;
  let suffix = suffixes;
  let count = zero;
  let sum = zero;
  let squares = zero;
  for (let at = block - 8; at > block - bytes; at -= 8) {
    const value = inline.always(loadLanes(at, gap));
    const deviation = inline.always(unlessGap(f64x2.sub(value, last), value, gaps));
    suffix += SUFFIX_BYTES;
    if (gaps) v128.store(suffix, (count = f64x2.add(count, v128.and(one, f64x2.eq(value, value)))));
    v128.store(suffix, (sum = f64x2.add(sum, deviation)), 16);
    v128.store(suffix, (squares = f64x2.add(squares, f64x2.mul(deviation, deviation))), 32);
  }
  const between = f64x2.sub(last, first);
  squares = sum = count = zero;
  for (let at = block; at < block + bytes; at += 8, out += 8, suffix -= SUFFIX_BYTES) {
    const value = inline.always(loadLanes(at, gap));
    const deviation = inline.always(unlessGap(f64x2.sub(value, first), value, gaps));
    sum = f64x2.add(sum, deviation);
    squares = f64x2.add(squares, f64x2.mul(deviation, deviation));
    let counted = full;
    let earlierSum = v128.load(suffix, 16);
    let earlierSquares = v128.load(suffix, 32);
    if (gaps) {
      count = f64x2.add(count, v128.and(one, f64x2.eq(value, value)));
      counted = f64x2.add(count, v128.load(suffix));
    }
    if (gaps && shifts) {
      const earlier = v128.load(suffix);
      const shift = v128.and(between, f64x2.gt(f64x2.mul(earlier, count), zero));
      const shifted = f64x2.add(earlierSum, f64x2.mul(earlier, shift));
      earlierSquares = f64x2.add(earlierSquares, f64x2.mul(shift, f64x2.add(earlierSum, shifted)));
      earlierSum = shifted;
    }
    const total = f64x2.add(sum, earlierSum);
    let variance = f64x2.sub(f64x2.mul(counted, f64x2.add(squares, earlierSquares)), f64x2.mul(total, total));
    // A root and a division wait for the same unit of the processor.
    if (gaps) variance = f64x2.div(variance, f64x2.mul(counted, f64x2.sub(counted, ddof)));
    else variance = root ? f64x2.mul(variance, scale) : f64x2.div(variance, divisor);
    variance = f64x2.pmax(variance, zero);
    inline.always(storeLanes(out, gap, root ? f64x2.sqrt(variance) : variance, counted, least, gaps));
  }
}

/** `pmax(best, value)` keeps `best` when the value is NaN. */
function extremeBlock(block: usize, out: usize, bytes: usize, gaps: bool): void {
  const gap = apart;
  const one = f64x2.splat(1);
  const least = f64x2.splat(leastCount);
  const sign = f64x2.splat(parameter);
  let suffix = suffixes;
  let count = f64x2.splat(0);
  let best = f64x2.splat(-Infinity);
  v128.store(suffix, best, 16);
  for (let at = block - 8; at > block - bytes; at -= 8) {
    const value = f64x2.mul(inline.always(loadLanes(at, gap)), sign);
    suffix += SUFFIX_BYTES;
    if (gaps) v128.store(suffix, (count = f64x2.add(count, v128.and(one, f64x2.eq(value, value)))));
    v128.store(suffix, (best = f64x2.pmax(best, value)), 16);
  }
  count = f64x2.splat(0);
  best = f64x2.splat(-Infinity);
  for (let at = block; at < block + bytes; at += 8, out += 8, suffix -= SUFFIX_BYTES) {
    const value = f64x2.mul(inline.always(loadLanes(at, gap)), sign);
    if (gaps) count = f64x2.add(count, v128.and(one, f64x2.eq(value, value)));
    best = f64x2.pmax(best, value);
    const extreme = f64x2.mul(f64x2.pmax(best, v128.load(suffix, 16)), sign);
    inline.always(storeLanes(out, gap, extreme, gaps ? f64x2.add(count, v128.load(suffix)) : count, least, gaps));
  }
}

/** Places count away from the border of the two blocks, from 1, so a later winner always has a greater one. */
function positionBlock(block: usize, out: usize, bytes: usize, gaps: bool): void {
  const gap = apart;
  const zero = f64x2.splat(0);
  const one = f64x2.splat(1);
  const least = f64x2.splat(leastCount);
  const sign = f64x2.splat(parameter);
  let suffix = suffixes;
  let count = zero;
  let place = zero;
  let winner = zero;
  let best = f64x2.splat(-Infinity);
  v128.store(suffix, best, 16);
  for (let at = block - 8; at > block - bytes; at -= 8) {
    const value = f64x2.mul(inline.always(loadLanes(at, gap)), sign);
    place = f64x2.add(place, one);
    // Until there has been a value, every row wins: the first value may be -Infinity.
    const wins = gaps ? v128.or(f64x2.gt(value, best), f64x2.eq(count, zero)) : f64x2.gt(value, best);
    winner = f64x2.pmax(winner, v128.and(place, wins));
    suffix += SUFFIX_BYTES;
    if (gaps) v128.store(suffix, (count = f64x2.add(count, v128.and(one, f64x2.eq(value, value)))));
    v128.store(suffix, (best = f64x2.pmax(best, value)), 16);
    v128.store(suffix, winner, 32);
  }
  winner = place = count = zero;
  best = f64x2.splat(-Infinity);
  for (let at = block; at < block + bytes; at += 8, out += 8, suffix -= SUFFIX_BYTES) {
    const value = f64x2.mul(inline.always(loadLanes(at, gap)), sign);
    const earlierBack = f64x2.add(place, v128.load(suffix, 32));
    place = f64x2.add(place, one);
    if (gaps) count = f64x2.add(count, v128.and(one, f64x2.eq(value, value)));
    winner = f64x2.pmax(winner, v128.and(place, f64x2.ge(value, best)));
    best = f64x2.pmax(best, value);
    let earlierWins = f64x2.gt(v128.load(suffix, 16), best);
    if (gaps) earlierWins = v128.or(earlierWins, f64x2.eq(count, zero));
    const back = v128.bitselect(earlierBack, f64x2.sub(place, winner), earlierWins);
    inline.always(storeLanes(out, gap, back, gaps ? f64x2.add(count, v128.load(suffix)) : count, least, gaps));
  }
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
function medianRows(data: usize, out: usize, bytes: usize): void {
  const gap = apart;
  const sorted = suffixes;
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

/** For short windows, counts the smaller and the equal values outright. The lanes are neighbouring rows here. */
function rankRows(data: usize, out: usize, bytes: usize): void {
  const one = f64x2.splat(1);
  const least = f64x2.splat(leastCount);
  let count = f64x2.splat(0);
  for (let at = data - bytes; at < data; at += 8) count = f64x2.add(count, f64x2.splat(<f64>!isNaN(load<f64>(at))));
  for (let at = data; at < data + 2 * apart; at += 16, out += 16) {
    const own = v128.load(at);
    const left = v128.load(at - bytes);
    const change = f64x2.sub(v128.and(one, f64x2.eq(own, own)), v128.and(one, f64x2.eq(left, left)));
    count = f64x2.add(
      f64x2.splat(f64x2.extract_lane(count, 1)),
      f64x2.add(change, f64x2(0, f64x2.extract_lane(change, 0))),
    );
    let smaller = i64x2.splat(0);
    let greater = smaller;
    for (let other = at - bytes + 8; other < at; other += 8) {
      const value = v128.load(other);
      smaller = i64x2.sub(smaller, f64x2.lt(value, own));
      greater = i64x2.sub(greater, f64x2.gt(value, own));
    }
    const lead = i64x2.sub(smaller, greater);
    const scaled = f64x2.div(
      f64x2.convert_low_i32x4_s(i32x4.shuffle(lead, lead, 0, 2, 0, 2)),
      f64x2.pmax(one, f64x2.sub(count, one)),
    );
    v128.store(out, v128.or(scaled, v128.or(f64x2.lt(count, least), f64x2.ne(own, own))));
  }
}

function hasGap(at: usize, end: usize): bool {
  for (; at < end; at += 64) {
    // A sum is NaN if any of its terms is. Opposite infinities, or a NaN past the end, only cost the slower loop.
    const sum = sumOfFour(v128.load(at), v128.load(at, 16), v128.load(at, 32), v128.load(at, 48));
    if (v128.any_true(f64x2.ne(sum, sum))) return true;
  }
  return false;
}

/** `gaps` is a constant where this is inlined, so that blocks without any need no masks and no counts. */
function scanBlocks(statistic: i32, data: usize, out: usize, bytes: usize, from: usize, to: usize, gaps: bool): void {
  for (let at = from; at < to; at += bytes) {
    if (statistic === SUM) inline.always(sumBlock(data + at, out + at, bytes, false, gaps));
    else if (statistic === MEAN) inline.always(sumBlock(data + at, out + at, bytes, true, gaps));
    else if (statistic === VARIANCE) inline.always(varianceBlock(data + at, out + at, bytes, false, gaps));
    else if (statistic === DEVIATION) inline.always(varianceBlock(data + at, out + at, bytes, true, gaps));
    else if (statistic === EXTREME) inline.always(extremeBlock(data + at, out + at, bytes, gaps));
    else inline.always(positionBlock(data + at, out + at, bytes, gaps));
  }
}

/** Writes the statistic of `2 * blocks` blocks of doubles from `data` to `out`. One more block lies before `data`. */
export function move(
  statistic: i32,
  data: usize,
  out: usize,
  work: usize,
  window: usize,
  blocks: usize,
  least: f64,
  extra: f64,
): void {
  const bytes = 8 * window;
  apart = blocks * bytes;
  suffixes = work;
  leastCount = least;
  parameter = extra;
  if (statistic === MEDIAN) return medianRows(data, out, bytes);
  if (statistic > POSITION) return rankRows(data, out, bytes);
  // The empty suffix.
  memory.fill(work, 0, SUFFIX_BYTES);
  const everywhere = least > <f64>window || hasGap(data, data + 2 * apart);
  const masked = everywhere ? apart : hasGap(data - bytes, data) ? bytes : 0;
  inline.always(scanBlocks(statistic, data, out, bytes, 0, masked, true));
  inline.always(scanBlocks(statistic, data, out, bytes, masked, apart, false));
}
