import { countIn, countOfHalves, rowsBefore, spreadOf, suffixCountStart, unlessGap } from './pairs';

// Deviations are taken from the first value of a block. It lies in every window that ends in the block, so a large
// mean costs no digits, and an outlier outside a window has no say in it.

/**
 * Where the block after this one starts, so that it starts with a value: blocks overlap where a gap is in the way.
 * Any three steps cover a block's length.
 */
export function nextAnchor(block: usize, bytes: usize, isAnchored: bool): usize {
  const end = block + bytes;
  const step: isize = isAnchored ? -8 : 8;
  for (let at = isAnchored ? end : block + 8; at > block && at <= end; at += step) if (!isNaN(load<f64>(at))) return at;
  return end;
}

/** After a whole block of gaps, only the value that started it can be left in a window. */
function anchorOf(block: usize, bytes: usize, gaps: bool): v128 {
  return v128.load64_splat(gaps && isNaN(load<f64>(block)) ? block - bytes : block);
}

/** One block of a variance or its root; see scan.ts. A suffix is its deviations, their squares and their count. */
export function varianceBlock(
  root: bool,
  gaps: bool,
  odd: bool,
  block: usize,
  next: usize,
  out: usize,
  bytes: usize,
  window: usize,
  ddof: f64,
  earlier: usize,
  later: usize,
): v128 {
  const entry: usize = gaps ? 48 : 32;
  const zero = f64x2.splat(0);
  const full = f64x2.splat(<f64>window);
  const fullDivisor = <f64>window * (<f64>window - ddof);
  const anchor = inline.always(anchorOf(block, bytes, gaps));
  const laterAnchor = inline.always(anchorOf(next, bytes, gaps));
  let sum = zero;
  let squares = zero;
  let prefixCount = zero;
  let suffixSum = zero;
  let suffixSquares = zero;
  let suffixCount = suffixCountStart();
  let previousSum = v128.load(earlier);
  let previousSquares = v128.load(earlier, 16);
  let previousCount = gaps ? v128.load(earlier, 32) : zero;
  later += (bytes >> 4) * entry;
  v128.store(later, zero);
  v128.store(later, zero, 16);
  if (gaps) v128.store(later, suffixCount, 32);
  const end = block + bytes;
  do {
    const last = v128.load((next -= 16));
    const lastDeviation = inline.always(unlessGap(f64x2.sub(last, laterAnchor), last, gaps));
    v128.store((later -= entry), (suffixSum = f64x2.add(suffixSum, lastDeviation)));
    v128.store(later, (suffixSquares = f64x2.add(suffixSquares, f64x2.mul(lastDeviation, lastDeviation))), 16);
    if (gaps) v128.store(later, (suffixCount = countIn(suffixCount, last)), 32);

    const values = v128.load(block);
    const deviation = inline.always(unlessGap(f64x2.sub(values, anchor), values, gaps));
    sum = f64x2.add(sum, deviation);
    squares = f64x2.add(squares, f64x2.mul(deviation, deviation));
    if (gaps) prefixCount = countIn(prefixCount, values);

    const halfSum = f64x2.add(sum, v128.load(earlier + entry));
    const halfSquares = f64x2.add(squares, v128.load(earlier + entry, 16));
    const halfCount = gaps ? i64x2.add(prefixCount, v128.load(earlier + entry, 32)) : zero;
    let ownSum = halfSum;
    let ownSquares = halfSquares;
    let ownCount = halfCount;
    if (odd) {
      ownSum = f64x2.add(sum, v128.load(earlier));
      ownSquares = f64x2.add(squares, v128.load(earlier, 16));
      if (gaps) ownCount = i64x2.add(prefixCount, v128.load(earlier, 32));
    }
    const total = f64x2.add(ownSum, rowsBefore(previousSum, halfSum));
    const totalSquares = f64x2.add(ownSquares, rowsBefore(previousSquares, halfSquares));
    const count = gaps ? countOfHalves(ownCount, rowsBefore(previousCount, halfCount)) : full;
    const spread = inline.always(spreadOf(total, totalSquares, count));
    const divisor = gaps ? f64x2.mul(count, f64x2.sub(count, f64x2.splat(ddof))) : f64x2.splat(fullDivisor);
    // A root and a division wait for the same unit of the processor.
    const variance = root && !gaps ? f64x2.mul(spread, f64x2.splat(1 / fullDivisor)) : f64x2.div(spread, divisor);
    v128.store(out, root ? f64x2.sqrt(variance) : variance);
    previousSum = halfSum;
    previousSquares = halfSquares;
    previousCount = halfCount;
    earlier += entry;
    out += 16;
  } while ((block += 16) < end);
  return gaps ? prefixCount : sum;
}
