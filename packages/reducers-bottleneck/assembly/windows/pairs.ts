// The scans read two neighbouring rows as a vector, so each lane sees every other row. A window is then two such
// half windows: the one that ends at its own row, and the one that ends at the row before.
import { present } from '../reductions/lanes';

/** For each lane of `current`, the row before it. */
export function rowsBefore(previous: v128, current: v128): v128 {
  return v128.shuffle<f64>(previous, current, 1, 2);
}

export function unlessGap(term: v128, values: v128, gaps: bool): v128 {
  return gaps ? v128.and(term, present(values)) : term;
}

export function countIn(counts: v128, values: v128): v128 {
  return i64x2.sub(counts, present(values));
}

/** Two suffixes that count on from here add up to the bits of the double 2 ** 52, whose last bit is worth 1. */
export function suffixCountStart(): v128 {
  return i64x2(0x2198000000000000, 0x2198000000000000);
}

/** The number of values in two half windows, as doubles. */
export function countOfHalves(own: v128, other: v128): v128 {
  return f64x2.sub(i64x2.add(own, other), f64x2(0x10000000000000, 0x10000000000000));
}

/** Of two values the greater, or the lesser; `best` if `values` is NaN. */
export function better(best: v128, values: v128, greatest: bool): v128 {
  return greatest ? f64x2.pmax(best, values) : f64x2.pmin(best, values);
}

/** False for a gap. */
export function isAsGood(values: v128, best: v128, greatest: bool): v128 {
  return greatest ? f64x2.ge(values, best) : f64x2.le(values, best);
}

/** The variance of `count` values times the square of that count, from their deviations from any anchor. */
export function spreadOf(sum: v128, squares: v128, count: v128): v128 {
  return f64x2.pmax(f64x2.sub(f64x2.mul(count, squares), f64x2.mul(sum, sum)), f64x2.splat(0));
}
