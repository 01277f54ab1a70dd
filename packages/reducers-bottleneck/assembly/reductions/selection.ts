import { addTo, firstPair, secondPair, thirdPair, fourthPair, present } from './lanes';
import { BELOW, COUNT, LOWER, SAMPLE, SORTED, UPPER } from './layout';
import { countFloats } from './sums';

/** This few are put in order outright. */
const FEW: i32 = 32;
/** Each round keeps about a third, so this many mean that the samples are being misled. */
const MOST_ROUNDS = 24;

/** The least double above `value`; above infinity, NaN, which no value reaches. */
export function nextUp(value: f64): f64 {
  const bits = reinterpret<i64>(value + 0);
  return reinterpret<f64>(bits < 0 ? bits - 1 : bits + 1);
}

/** The masks of two pairs as four 32-bit lanes. */
function packed(first: v128, second: v128): v128 {
  return i32x4.shuffle(first, second, 0, 2, 4, 6);
}

/** A 16-bit mask for each of eight values that is at least `bound`. */
function atLeast(a: v128, b: v128, c: v128, d: v128, bound: v128): v128 {
  return i16x8.narrow_i32x4_s(
    packed(f64x2.ge(a, bound), f64x2.ge(b, bound)),
    packed(f64x2.ge(c, bound), f64x2.ge(d, bound)),
  );
}

/**
 * Counts the values from `low` up to but not including `high`, and copies them to `into` as doubles unless
 * that is 0. Adds the number that are at least `low` to `BELOW`, negated.
 */
export function filter<T>(start: usize, length: usize, low: f64, high: f64, into: usize): i32 {
  const end = start + length * sizeof<T>();
  const last = start + (length & ~7) * sizeof<T>();
  const lows = f64x2.splat(low);
  const highs = f64x2.splat(high);
  let reached = 0;
  let kept = 0;
  let at = start;
  while (at < last) {
    // One bit a value, so that only the kept values cost more than their comparisons.
    const from = at;
    const stop = min(at + 64 * sizeof<T>(), last);
    let inside: u64 = 0;
    let shift: u64 = 0;
    do {
      const a = firstPair<T>(at);
      const b = secondPair<T>(at);
      const c = thirdPair<T>(at);
      const d = fourthPair<T>(at);
      const masks = inline.always(
        i8x16.bitmask(i8x16.narrow_i16x8_s(atLeast(a, b, c, d, lows), atLeast(a, b, c, d, highs))),
      );
      reached += popcnt(masks & 255);
      inside |= (<u64>(masks & ~(masks >> 8) & 255)) << shift;
      shift += 8;
      at += 8 * sizeof<T>();
    } while (at < stop);
    kept += <i32>popcnt(inside);
    if (!into) continue;
    for (; inside; inside &= inside - 1) {
      store<f64>(into, <f64>load<T>(from + <usize>ctz(inside) * sizeof<T>()));
      into += 8;
    }
  }
  for (; at < end; at += sizeof<T>()) {
    const value = <f64>load<T>(at);
    reached += i32(value >= low);
    if (!(value >= low) || value >= high) continue;
    kept++;
    if (!into) continue;
    store<f64>(into, value);
    into += 8;
  }
  addTo(BELOW, -(<f64>reached));
  return kept;
}

/** Puts each double at the place given by how many are smaller, which takes no branch. Ties leave NaN behind them. */
function placeByRank(values: usize, length: i32): void {
  const end = values + <usize>length * 8;
  const gaps = f64x2.splat(NaN);
  v128.store(end, gaps);
  v128.store(end, gaps, 16);
  for (let i = 0; i < length; i += 2) v128.store(SORTED + <usize>i * 8, gaps);
  for (let at = values; at < end; at += 32) {
    const first = v128.load(at);
    const second = v128.load(at, 16);
    let firstRanks = i64x2.splat(0);
    let secondRanks = firstRanks;
    for (let other = values; other < end; other += 16) {
      const a = v128.load64_splat(other);
      const b = v128.load64_splat(other, 8);
      firstRanks = i64x2.sub(firstRanks, i64x2.add(f64x2.lt(a, first), f64x2.lt(b, first)));
      secondRanks = i64x2.sub(secondRanks, i64x2.add(f64x2.lt(a, second), f64x2.lt(b, second)));
    }
    // The padding goes to a place past the end.
    const beyond = i64x2.splat(FEW + 2);
    firstRanks = v128.bitselect(firstRanks, beyond, present(first));
    secondRanks = v128.bitselect(secondRanks, beyond, present(second));
    v128.store64_lane(SORTED + <usize>i32x4.extract_lane(firstRanks, 0) * 8, first, 0);
    v128.store64_lane(SORTED + <usize>i32x4.extract_lane(firstRanks, 2) * 8, first, 1);
    v128.store64_lane(SORTED + <usize>i32x4.extract_lane(secondRanks, 0) * 8, second, 0);
    v128.store64_lane(SORTED + <usize>i32x4.extract_lane(secondRanks, 2) * 8, second, 1);
  }
}

function valueOfRank(rank: i32): f64 {
  let at = SORTED + <usize>rank * 8;
  while (isNaN(load<f64>(at))) at -= 8;
  return load<f64>(at);
}

/** Copies up to `size` evenly spread values that are not NaN to `SAMPLE`, and says how many. */
function takeSample(values: usize, length: i32, size: i32): i32 {
  const step = <usize>(length / size) * 8;
  let taken = 0;
  for (let i = 0, at = values + ((step >> 4) << 3); i < size; i++, at += step) {
    const value = load<f64>(at);
    store<f64>(SAMPLE + <usize>taken * 8, value);
    taken += i32(value === value);
  }
  return taken;
}

function leastAbove(values: usize, length: i32, floor: f64, least: f64): f64 {
  for (let i = 0; i < length; i++) {
    const value = load<f64>(values + <usize>i * 8);
    if (value > floor && value < least) least = value;
  }
  return least;
}

/**
 * Finds the double of `rank` among the `count` that are not NaN, and the one after it, as `LOWER` and `UPPER`.
 * Each round takes two bounds from a sample and keeps the side or the middle that holds the rank, in `work`
 * or `spare` by turns. It returns false if it gives up.
 */
export function selectRank(values: usize, length: i32, count: i32, rank: i32, work: usize, spare: usize): bool {
  let next = Infinity;
  for (let round = 0; round < MOST_ROUNDS; round++) {
    if (count <= FEW) {
      filter<f64>(values, length, -Infinity, NaN, SAMPLE);
      placeByRank(SAMPLE, count);
      store<f64>(LOWER, valueOfRank(rank));
      store<f64>(UPPER, rank + 1 < count ? valueOfRank(rank + 1) : next);
      return true;
    }
    const size = takeSample(values, length, length > 400 ? FEW : length > 100 ? 16 : 8);
    let kept = count;
    if (size < 4) filter<f64>(values, length, -Infinity, NaN, work);
    else {
      placeByRank(SAMPLE, size);
      const target = (rank * size) / count;
      const margin = (size >> 3) + 1;
      const low = valueOfRank(max(target - margin, 0));
      let high = valueOfRank(min(target + margin, size - 1));
      const tied = low === high;
      if (tied) high = nextUp(low);
      store<f64>(BELOW, count);
      kept = filter<f64>(values, length, low, high, tied ? 0 : work);
      const below = <i32>load<f64>(BELOW);
      if (rank < below) {
        kept = filter<f64>(values, length, -Infinity, low, work);
        next = low;
      } else if (rank >= below + kept) {
        rank -= below + kept;
        kept = filter<f64>(values, length, high, NaN, work);
      } else if (tied) {
        store<f64>(LOWER, low);
        store<f64>(UPPER, rank + 1 < below + kept ? low : leastAbove(values, length, low, next));
        return true;
      } else {
        rank -= below;
        next = high;
      }
    }
    values = work;
    work = spare;
    spare = values;
    length = count = kept;
  }
  return false;
}

/** `selectRank` at the share `q` of the way through the values, whose number goes to `COUNT`. */
export function selectShare(values: usize, length: i32, q: f64, work: usize, spare: usize): bool {
  const count = countFloats<f64>(values, length);
  store<f64>(COUNT, count);
  v128.store(LOWER, f64x2.splat(NaN));
  return count === 0 || selectRank(values, length, count, <i32>(<f64>(count - 1) * q), work, spare);
}
