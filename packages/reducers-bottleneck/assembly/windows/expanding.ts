// Windows that reach back to the first row. Their totals go on from round to round, each lane over every other row.
import { lostInSum, present } from '../reductions/lanes';
import { rowsBefore } from './pairs';
import { data, ddof, end, least, toResult } from './round';

let counts = f64x2.splat(0);
let sums = f64x2.splat(0);
/** What rounding took from the sums, or for a variance, the squared deviations. */
let extras = f64x2.splat(0);
/** The first value, from which a variance takes its deviations. */
let anchor: f64 = NaN;

function startTotals(): void {
  counts = sums = extras = f64x2.splat(0);
  anchor = NaN;
}

/** For each lane of `current`, its total and that of the other lane up to the row before. */
function bothLanes(previous: v128, current: v128): v128 {
  return f64x2.add(current, rowsBefore(previous, current));
}

/** A sum, or with `divides` a mean. The totals may grow very long, so they are compensated. */
export function expandSum(isFirst: bool, divides: bool): void {
  if (isFirst) startTotals();
  const one = f64x2.splat(1);
  const fewest = f64x2.splat(least);
  const shift = toResult;
  const stop = end;
  let count = counts;
  let sum = sums;
  let lost = extras;
  let at = data;
  do {
    const values = v128.load(at);
    const terms = v128.and(values, present(values));
    const nextCount = f64x2.add(count, v128.and(one, present(values)));
    const nextSum = f64x2.add(sum, terms);
    const nextLost = f64x2.add(lost, lostInSum(sum, terms, nextSum));
    const counted = bothLanes(count, nextCount);
    // After an infinity the error is NaN.
    const error = bothLanes(lost, nextLost);
    const total = f64x2.add(bothLanes(sum, nextSum), v128.and(error, present(error)));
    v128.store(at + shift, v128.or(divides ? f64x2.div(total, counted) : total, f64x2.lt(counted, fewest)));
    count = nextCount;
    sum = nextSum;
    lost = nextLost;
  } while ((at += 16) < stop);
  counts = count;
  sums = sum;
  extras = lost;
}

/** A variance, or with `root` its root, by the update of Youngs and Cramer. */
export function expandVariance(isFirst: bool, root: bool): void {
  if (isFirst) startTotals();
  for (let at = data; at < end && isNaN(anchor); at += 8) anchor = load<f64>(at);
  const origin = f64x2.splat(anchor);
  const one = f64x2.splat(1);
  const fewest = f64x2.splat(least);
  const degreesLost = f64x2.splat(ddof);
  const shift = toResult;
  const stop = end;
  let count = counts;
  let sum = sums;
  let squares = extras;
  let at = data;
  do {
    const values = v128.load(at);
    const isValue = present(values);
    const deviation = v128.and(f64x2.sub(values, origin), isValue);
    const nextCount = f64x2.add(count, v128.and(one, isValue));
    const nextSum = f64x2.add(sum, deviation);
    const counted = bothLanes(count, nextCount);
    const total = bothLanes(sum, nextSum);
    const lead = v128.and(f64x2.sub(f64x2.mul(counted, deviation), total), isValue);
    const pairs = f64x2.pmax(f64x2.mul(counted, f64x2.sub(counted, one)), one);
    const nextSquares = f64x2.add(squares, f64x2.mul(f64x2.div(lead, pairs), lead));
    const variance = f64x2.div(bothLanes(squares, nextSquares), f64x2.sub(counted, degreesLost));
    v128.store(at + shift, v128.or(root ? f64x2.sqrt(variance) : variance, f64x2.lt(counted, fewest)));
    count = nextCount;
    sum = nextSum;
    squares = nextSquares;
  } while ((at += 16) < stop);
  counts = count;
  sums = sum;
  extras = squares;
}
