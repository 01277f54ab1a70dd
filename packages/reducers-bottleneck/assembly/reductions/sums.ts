import {
  addExactly,
  addTo,
  alone,
  countOfFour,
  countOfLanes,
  firstPair,
  secondPair,
  thirdPair,
  fourthPair,
  present,
  settle,
  sumOfFour,
  sumOfLanes,
} from './lanes';
import { COUNT, INTEGER_SUM, RUNNING_SQUARES, RUNNING_SUM, SQUARES, SUM } from './layout';

/** Values summed plainly, a few dozen to a lane, before the block's sum joins the compensated one. */
const BLOCK: usize = 512;
/** Sums of whole numbers start here, midway between 2^52 and 2^53. While they stay that high, they are exact. */
const BIAS: f64 = 6755399441055744;

export function clearSums(): void {
  const zero = f64x2.splat(0);
  v128.store(COUNT, zero);
  v128.store(SQUARES, zero);
  v128.store(RUNNING_SUM, zero);
  v128.store(RUNNING_SUM, zero, 16);
  v128.store(RUNNING_SQUARES, zero);
  v128.store(RUNNING_SQUARES, zero, 16);
  v128.store(INTEGER_SUM, zero);
}

export function countFloats<T>(at: usize, length: usize): i32 {
  const end = at + length * sizeof<T>();
  let counts = i32x4.splat(0);
  for (; at + 64 <= end; at += 64) {
    const a = v128.load(at);
    const b = v128.load(at, 16);
    const c = v128.load(at, 32);
    const d = v128.load(at, 48);
    const first = i32x4.add(v128.eq<T>(a, a), v128.eq<T>(b, b));
    counts = i32x4.sub(counts, i32x4.add(first, i32x4.add(v128.eq<T>(c, c), v128.eq<T>(d, d))));
  }
  let count = i32x4.extract_lane(counts, 0) + i32x4.extract_lane(counts, 2);
  if (sizeof<T>() === 4) count += i32x4.extract_lane(counts, 1) + i32x4.extract_lane(counts, 3);
  for (; at < end; at += sizeof<T>()) count += i32(load<T>(at) === load<T>(at));
  return count;
}

/**
 * Whether sums, all of whose bits are joined in `seen`, stayed from 0 up to 2^53. A pair of values that was
 * rounded when it was added would have taken its sum out of that range.
 */
function stayedExact(seen: v128): bool {
  return !v128.any_true(v128.andnot(seen, i64x2.splat(0x433fffffffffffff)));
}

function addUnbiased(first: v128, second: v128): void {
  addExactly(RUNNING_SUM, f64x2.sub(first, f64x2.splat(BIAS)));
  addExactly(RUNNING_SUM, f64x2.sub(second, f64x2.splat(BIAS)));
}

/** Adds whole blocks without looking for NaN, as long as that gives a sound sum, and returns where it stopped. */
function sumWhileClean<T>(at: usize, last: usize, whole: bool): usize {
  // The first block is short, so that little is lost on data that is full of gaps.
  for (let block: usize = 32; at < last; block = BLOCK) {
    const from = at;
    const stop = min(at + block * sizeof<T>(), last);
    let sums = f64x2.splat(whole ? BIAS : 0);
    let others = sums;
    let seen = sums;
    do {
      const a = firstPair<T>(at);
      const b = secondPair<T>(at);
      const c = thirdPair<T>(at);
      const d = fourthPair<T>(at);
      sums = f64x2.add(sums, whole ? f64x2.add(a, b) : sumOfFour(a, b, c, d));
      if (whole) others = f64x2.add(others, f64x2.add(c, d));
      if (whole) seen = v128.or(seen, v128.or(sums, others));
      at += 8 * sizeof<T>();
    } while (at < stop);
    if (whole ? !stayedExact(seen) : isNaN(sumOfLanes(sums))) return from;
    if (whole) addUnbiased(sums, others);
    else addExactly(RUNNING_SUM, sums);
  }
  return at;
}

/** Each flag is a constant where this is inlined, so its test costs nothing. */
function sumFloatsWith<T>(start: usize, length: usize, counted: bool, whole: bool): void {
  const end = start + length * sizeof<T>();
  const last = start + (length & ~7) * sizeof<T>();
  let at = inline.always(sumWhileClean<T>(start, last, whole));
  let counts = i64x2.splat((at - start) / (2 * sizeof<T>()));
  while (at < last) {
    const from = at;
    const stop = min(at + BLOCK * sizeof<T>(), last);
    let sums = f64x2.splat(whole ? BIAS : 0);
    let others = sums;
    let seen = sums;
    do {
      let a = firstPair<T>(at);
      let b = secondPair<T>(at);
      let c = thirdPair<T>(at);
      let d = fourthPair<T>(at);
      if (counted) counts = i64x2.sub(counts, countOfFour(present(a), present(b), present(c), present(d)));
      a = v128.and(a, present(a));
      b = v128.and(b, present(b));
      c = v128.and(c, present(c));
      d = v128.and(d, present(d));
      sums = f64x2.add(sums, whole ? f64x2.add(a, b) : sumOfFour(a, b, c, d));
      if (whole) others = f64x2.add(others, f64x2.add(c, d));
      if (whole) seen = v128.or(seen, v128.or(sums, others));
      at += 8 * sizeof<T>();
    } while (at < stop);
    if (!whole) addExactly(RUNNING_SUM, sums);
    else if (stayedExact(seen)) addUnbiased(sums, others);
    else {
      for (let again = from; again < stop; again += 2 * sizeof<T>()) {
        const values = firstPair<T>(again);
        addExactly(RUNNING_SUM, v128.and(values, present(values)));
      }
    }
  }
  let count = countOfLanes(counts);
  let rest: f64 = 0;
  for (; at < end; at += sizeof<T>()) {
    const value = <f64>load<T>(at);
    if (value !== value) continue;
    count++;
    if (whole) addExactly(RUNNING_SUM, alone(value));
    else rest += value;
  }
  addExactly(RUNNING_SUM, alone(rest));
  addTo(COUNT, counted ? <f64>count : NaN);
  store<f64>(SUM, settle(RUNNING_SUM));
}

export function sumFloats<T>(at: usize, length: usize, counted: bool, whole: bool): void {
  if (sizeof<T>() === 8 && whole) {
    if (counted) inline.always(sumFloatsWith<T>(at, length, true, true));
    else inline.always(sumFloatsWith<T>(at, length, false, true));
  } else if (counted) inline.always(sumFloatsWith<T>(at, length, true, false));
  else inline.always(sumFloatsWith<T>(at, length, false, false));
}

/** Four lanes of partial sums; for 32-bit values, of their upper halves. */
function widened<T>(a: v128, b: v128, ones: v128): v128 {
  if (sizeof<T>() === 4) return i32x4.add(v128.shr<T>(a, 16), v128.shr<T>(b, 16));
  if (sizeof<T>() === 2 && isSigned<T>()) return i32x4.add(i32x4.dot_i16x8_s(a, ones), i32x4.dot_i16x8_s(b, ones));
  if (sizeof<T>() === 2) return i32x4.add(v128.extadd_pairwise<T>(a), v128.extadd_pairwise<T>(b));
  return i32x4.dot_i16x8_s(i16x8.add(v128.extadd_pairwise<T>(a), v128.extadd_pairwise<T>(b)), ones);
}

function sumOfWords(words: v128): i32 {
  return (
    i32x4.extract_lane(words, 0) +
    i32x4.extract_lane(words, 1) +
    i32x4.extract_lane(words, 2) +
    i32x4.extract_lane(words, 3)
  );
}

export function sumIntegers<T>(at: usize, length: usize): void {
  const end = at + length * sizeof<T>();
  const last = end - ((end - at) & 63);
  // Made from a variable, or the engine would build the constant again at every use.
  const ones = i16x8.splat(i16(length > 0));
  let sum = load<i64>(INTEGER_SUM);
  while (at < last) {
    // At most 16,384 values of 16 bits, whose sum fits 32 bits.
    const stop = min(at + 16384 * sizeof<T>(), last);
    let partial = i32x4.splat(0);
    let wrapped = partial;
    do {
      const a = v128.load(at);
      const b = v128.load(at, 16);
      const c = v128.load(at, 32);
      const d = v128.load(at, 48);
      partial = i32x4.add(partial, i32x4.add(widened<T>(a, b, ones), widened<T>(c, d, ones)));
      if (sizeof<T>() === 4) wrapped = i32x4.add(wrapped, i32x4.add(i32x4.add(a, b), i32x4.add(c, d)));
      at += 64;
    } while (at < stop);
    const block = sumOfWords(partial);
    // The sum of the lower halves is what the wrapped sum has beyond the upper ones.
    sum += sizeof<T>() === 4 ? ((<i64>block) << 16) + <i64>(sumOfWords(wrapped) - (block << 16)) : <i64>block;
  }
  for (; at < end; at += sizeof<T>()) sum += <i64>load<T>(at);
  store<i64>(INTEGER_SUM, sum);
  addTo(COUNT, <f64>length);
  store<f64>(SUM, <f64>sum);
}

/**
 * Adds up the deviations and their squares in whole blocks, and returns where it stopped. Unless NaN is `masked`, it
 * stops at the first block with one. Without `centred` it adds just the squares of the values.
 */
function squareBlocks<T>(at: usize, last: usize, centre: f64, centred: bool, masked: bool): usize {
  const start = at;
  const centres = f64x2.splat(centre);
  let counts = i64x2.splat(0);
  let sum = f64x2.splat(0);
  // The first block is short, so that little is lost on data that is full of gaps.
  for (let block: usize = masked ? BLOCK : 32; at < last; block = BLOCK) {
    const from = at;
    const stop = min(at + block * sizeof<T>(), last);
    let sums = f64x2.splat(0);
    let squares = sums;
    do {
      let a = firstPair<T>(at);
      let b = secondPair<T>(at);
      let c = thirdPair<T>(at);
      let d = fourthPair<T>(at);
      if (centred) {
        a = f64x2.sub(a, centres);
        b = f64x2.sub(b, centres);
        c = f64x2.sub(c, centres);
        d = f64x2.sub(d, centres);
        if (masked) {
          counts = i64x2.sub(counts, countOfFour(present(a), present(b), present(c), present(d)));
          a = v128.and(a, present(a));
          b = v128.and(b, present(b));
          c = v128.and(c, present(c));
          d = v128.and(d, present(d));
        }
        sums = f64x2.add(sums, sumOfFour(a, b, c, d));
      }
      squares = f64x2.add(squares, sumOfFour(f64x2.mul(a, a), f64x2.mul(b, b), f64x2.mul(c, c), f64x2.mul(d, d)));
      at += 8 * sizeof<T>();
    } while (at < stop);
    if (centred && !masked && isFloat<T>() && isNaN(sumOfLanes(squares))) {
      at = from;
      break;
    }
    sum = f64x2.add(sum, sums);
    addExactly(RUNNING_SQUARES, squares);
  }
  addTo(COUNT, masked ? <f64>countOfLanes(counts) : <f64>((at - start) / sizeof<T>()));
  addTo(SUM, sumOfLanes(sum));
  return at;
}

/** With `centred`, the sums of the deviations and their squares, NaN aside; else of the squares, NaN included. */
export function sumSquares<T>(start: usize, length: usize, centre: f64, centred: bool): void {
  const end = start + length * sizeof<T>();
  const last = start + (length & ~7) * sizeof<T>();
  let at = inline.always(squareBlocks<T>(start, last, centre, centred, false));
  if (isFloat<T>() && centred && at < last) at = inline.always(squareBlocks<T>(at, last, centre, true, true));
  let count = 0;
  let sum: f64 = 0;
  let rest: f64 = 0;
  for (; at < end; at += sizeof<T>()) {
    const deviation = <f64>load<T>(at) - centre;
    if (centred && deviation !== deviation) continue;
    count++;
    sum += deviation;
    rest += deviation * deviation;
  }
  addExactly(RUNNING_SQUARES, alone(rest));
  addTo(COUNT, <f64>count);
  addTo(SUM, sum);
  store<f64>(SQUARES, settle(RUNNING_SQUARES));
}
