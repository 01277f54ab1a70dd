import { filter, nextUp } from './filter';
import { present } from './lanes';
import { BELOW, LOWER, SAMPLE, SORTED, UPPER } from './layout';

/** This few are put in order outright. */
const FEW: i32 = 32;
const LARGEST_SAMPLE: i32 = 64;
/** Each round keeps a third or less, so this many mean that the samples are being misled. */
const MOST_ROUNDS = 24;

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
    const beyond = i64x2.splat(LARGEST_SAMPLE + 2);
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

/** Puts up to `size` evenly spread values that are not NaN in order, and says how many. */
function takeSample<T>(values: usize, length: i32, size: i32): i32 {
  const step = <usize>(length / size);
  let taken = 0;
  for (let i = 0, at = values + (step >> 1) * sizeof<T>(); i < size; i++, at += step * sizeof<T>()) {
    const value = <f64>load<T>(at);
    store<f64>(SAMPLE + <usize>taken * 8, value);
    taken += i32(value >= -Infinity);
  }
  placeByRank(SAMPLE, taken);
  return taken;
}

function leastFrom<T>(values: usize, length: i32, floor: f64): f64 {
  let least = Infinity;
  for (let i = 0; i < length; i++) {
    const value = <f64>load<T>(values + <usize>i * sizeof<T>());
    least = min(least, select(value, Infinity, value >= floor));
  }
  return least;
}

/**
 * Finds the value of `rank` among the `count` that are not NaN, and the one after it, as `LOWER` and `UPPER`.
 * Each round picks two bounds and keeps the side or the middle that holds the rank, in `work` or `spare` by turns.
 * It returns false if it gives up.
 */
export function selectRank<T>(values: usize, length: i32, count: i32, rank: i32, work: usize, spare: usize): bool {
  // The value that follows those still kept, once the rank is the last of them.
  let next = Infinity;
  let low: f64 = 0;
  let high: f64 = 0;
  let narrow = false;
  for (let round = 0; round < MOST_ROUNDS; round++) {
    if (length <= FEW) {
      takeSample<T>(values, length, length);
      store<f64>(LOWER, valueOfRank(rank));
      store<f64>(UPPER, rank + 1 < count ? valueOfRank(rank + 1) : next);
      return true;
    }
    let tied = false;
    if (narrow) {
      // Values are about evenly spread across a narrow window, so the next one needs no sample.
      const step = (high - low) / <f64>count;
      const margin = 1.3 * sqrt(<f64>count) + <f64>(count >> 6);
      high = low + step * (<f64>rank + 1 + margin);
      low += step * (<f64>rank - margin);
    } else {
      const size = takeSample<T>(
        values,
        length,
        length > 4000 ? LARGEST_SAMPLE : length > 400 ? 32 : length > 64 ? 16 : 8,
      );
      const target = (rank * size) / count;
      const margin = min((size >> 3) + 1, 7);
      low = size < 4 || target < margin ? -Infinity : valueOfRank(target - margin);
      high = size < 4 || target + margin >= size ? NaN : valueOfRank(target + margin);
      // If the sample has little but one value there, counting its equals may settle the rank.
      if (size >= 4 && (valueOfRank(target) === high || (isNaN(high) && valueOfRank(target) === low))) {
        low = valueOfRank(target);
        high = nextUp(low);
        tied = true;
      } else if (size >= 4 && isNaN(high)) low = nextUp(low);
    }
    store<f64>(BELOW, count);
    let kept = filter<T>(values, length, low, high, tied ? 0 : work);
    const below = <i32>load<f64>(BELOW);
    const inside = rank >= below && rank < below + kept;
    const reach = rank < below ? below : inside ? below + kept : count;
    if (rank + 1 === reach && reach < count) next = leastFrom<T>(values, length, inside ? high : low);
    if (inside && tied) {
      store<f64>(LOWER, low);
      store<f64>(UPPER, rank + 1 < reach ? low : next);
      return true;
    }
    if (rank < below) kept = filter<T>(values, length, -Infinity, low, work);
    else if (!inside) kept = filter<T>(values, length, high, NaN, work);
    rank -= reach - kept;
    narrow = inside && 2 * kept < count && isFinite(high - low);
    values = work;
    work = spare;
    spare = values;
    length = count = kept;
  }
  return false;
}
