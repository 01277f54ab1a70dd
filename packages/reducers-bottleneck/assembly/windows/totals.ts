import { better, countIn, countOfHalves, rowsBefore, suffixCountStart, unlessGap } from './pairs';
import { MAX, MEAN, MIN } from './statistics';

export function emptyTotal(statistic: i32): v128 {
  return f64x2.splat(statistic === MAX ? -Infinity : statistic === MIN ? Infinity : 0);
}

export function combine(statistic: i32, total: v128, values: v128): v128 {
  return statistic < MIN ? f64x2.add(total, values) : inline.always(better(total, values, statistic === MAX));
}

/** One block of a sum, mean, minimum or maximum; see scan.ts. A suffix is its total, then for a mean its count. */
export function totalBlock(
  statistic: i32,
  gaps: bool,
  odd: bool,
  block: usize,
  out: usize,
  bytes: usize,
  window: usize,
  earlier: usize,
  later: usize,
): v128 {
  const masks = gaps && statistic < MIN;
  const counts = gaps && statistic === MEAN;
  const entry: usize = counts ? 32 : 16;
  const full = f64x2.splat(<f64>window);
  let prefix = inline.always(emptyTotal(statistic));
  let suffix = prefix;
  let prefixCount = i64x2.splat(0);
  let suffixCount = suffixCountStart();
  let previous = v128.load(earlier);
  let previousCount = counts ? v128.load(earlier, 16) : prefixCount;
  later += (bytes >> 4) * entry;
  v128.store(later, suffix);
  if (counts) v128.store(later, suffixCount, 16);
  let at = block;
  let back = block + bytes;
  do {
    const last = v128.load((back -= 16));
    suffix = inline.always(combine(statistic, suffix, inline.always(unlessGap(last, last, masks))));
    v128.store((later -= entry), suffix);
    if (counts) v128.store(later, (suffixCount = countIn(suffixCount, last)), 16);

    const values = v128.load(at);
    prefix = inline.always(combine(statistic, prefix, inline.always(unlessGap(values, values, masks))));
    if (gaps) prefixCount = countIn(prefixCount, values);

    const half = inline.always(combine(statistic, prefix, v128.load((earlier += entry))));
    const halfCount = counts ? i64x2.add(prefixCount, v128.load(earlier, 16)) : prefixCount;
    let own = half;
    let ownCount = halfCount;
    if (odd) {
      own = inline.always(combine(statistic, prefix, v128.load(earlier - entry)));
      if (counts) ownCount = i64x2.add(prefixCount, v128.load(earlier - entry, 16));
    }
    const total = inline.always(combine(statistic, own, rowsBefore(previous, half)));
    const count = counts ? countOfHalves(ownCount, rowsBefore(previousCount, halfCount)) : full;
    v128.store(out, statistic === MEAN ? f64x2.div(total, count) : total);
    previous = half;
    previousCount = halfCount;
    at += 16;
    out += 16;
  } while (back > block);
  return gaps ? prefixCount : prefix;
}
