// A window of a few rows is sooner read whole than put together from blocks.
import { present } from '../reductions/lanes';
import { better, isAsGood, spreadOf } from './pairs';
import { data, ddof, end, least, rowsInWindow, toResult } from './round';
import { ARGMAX, ARGMIN, DEVIATION, MEAN, MIN, VARIANCE } from './statistics';
import { combine, emptyTotal } from './totals';

export const LONGEST_SHORT_WINDOW: usize = 3;

/** Deviations are taken from the greatest value, so a large mean costs no digits. */
function spreadAround(anchor: v128, first: usize, last: usize, count: v128): v128 {
  let sum = f64x2.splat(0);
  let squares = sum;
  do {
    const values = v128.load(first);
    const deviation = v128.and(f64x2.sub(values, anchor), present(values));
    sum = f64x2.add(sum, deviation);
    squares = f64x2.add(squares, f64x2.mul(deviation, deviation));
  } while ((first += 8) <= last);
  return inline.always(spreadOf(sum, squares, count));
}

/** Writes the results of a round. `statistic` is a constant where this is inlined. */
export function readWhole(statistic: i32): void {
  const spreads = statistic === VARIANCE || statistic === DEVIATION;
  const greatest = statistic === ARGMAX || spreads;
  const totals = statistic < ARGMIN && !spreads;
  const reach = (rowsInWindow - 1) << 3;
  const shift = toResult;
  const stop = end;
  const one = f64x2.splat(1);
  const fewest = f64x2.splat(least);
  const degreesLost = f64x2.splat(ddof);
  let last = data;
  do {
    let result = totals ? inline.always(emptyTotal(statistic)) : f64x2.splat(greatest ? -Infinity : Infinity);
    let count = f64x2.splat(0);
    let back = count;
    let at = last - reach;
    do {
      const values = v128.load(at);
      const isValue = present(values);
      count = f64x2.add(count, v128.and(one, isValue));
      if (statistic >= ARGMIN)
        back = v128.andnot(f64x2.add(back, one), inline.always(isAsGood(values, result, greatest)));
      if (totals)
        result = inline.always(combine(statistic, result, statistic < MIN ? v128.and(values, isValue) : values));
      else result = inline.always(better(result, values, greatest));
    } while ((at += 8) <= last);
    if (statistic === MEAN) result = f64x2.div(result, count);
    if (statistic >= ARGMIN) result = back;
    if (spreads) {
      const spread = inline.always(spreadAround(result, last - reach, last, count));
      result = f64x2.div(spread, f64x2.mul(count, f64x2.sub(count, degreesLost)));
    }
    if (statistic === DEVIATION) result = f64x2.sqrt(result);
    v128.store(last + shift, v128.or(result, f64x2.lt(count, fewest)));
  } while ((last += 16) < stop);
}
