/** The first two lanes of any type, as doubles. */
function doubles<T>(lanes: v128): v128 {
  if (sizeof<T>() === 8) return lanes;
  if (isFloat<T>()) return f64x2.promote_low_f32x4(lanes);
  if (sizeof<T>() === 4) return isSigned<T>() ? f64x2.convert_low_i32x4_s(lanes) : f64x2.convert_low_i32x4_u(lanes);
  if (sizeof<T>() === 2) return f64x2.convert_low_i32x4_s(v128.extend_low<T>(lanes));
  return f64x2.convert_low_i32x4_s(i32x4.extend_low_i16x8_s(v128.extend_low<T>(lanes)));
}

// Eight values as four pairs of doubles. An offset must be a constant to become part of the load instruction.

export function firstPair<T>(at: usize): v128 {
  return doubles<T>(sizeof<T>() === 8 ? v128.load(at) : v128.load64_zero(at));
}

export function secondPair<T>(at: usize): v128 {
  return doubles<T>(sizeof<T>() === 8 ? v128.load(at, 2 * sizeof<T>()) : v128.load64_zero(at, 2 * sizeof<T>()));
}

export function thirdPair<T>(at: usize): v128 {
  return doubles<T>(sizeof<T>() === 8 ? v128.load(at, 4 * sizeof<T>()) : v128.load64_zero(at, 4 * sizeof<T>()));
}

export function fourthPair<T>(at: usize): v128 {
  return doubles<T>(sizeof<T>() === 8 ? v128.load(at, 6 * sizeof<T>()) : v128.load64_zero(at, 6 * sizeof<T>()));
}

/** Writes values as doubles, and one more if their number is odd. */
export function widen<T>(at: usize, length: usize, into: usize): void {
  const end = into + (length << 3);
  for (; into + 64 <= end; into += 64, at += 8 * sizeof<T>()) {
    v128.store(into, firstPair<T>(at));
    v128.store(into, secondPair<T>(at), 16);
    v128.store(into, thirdPair<T>(at), 32);
    v128.store(into, fourthPair<T>(at), 48);
  }
  for (; into < end; into += 16, at += 2 * sizeof<T>()) v128.store(into, firstPair<T>(at));
}

/** All ones in each lane that is not NaN. As an integer that is -1, so subtracting it counts. */
export function present(values: v128): v128 {
  return f64x2.eq(values, values);
}

export function sumOfLanes(values: v128): f64 {
  return f64x2.extract_lane(values, 0) + f64x2.extract_lane(values, 1);
}

export function countOfLanes(counts: v128): i32 {
  return <i32>(i64x2.extract_lane(counts, 0) + i64x2.extract_lane(counts, 1));
}

export function sumOfFour(a: v128, b: v128, c: v128, d: v128): v128 {
  return f64x2.add(f64x2.add(a, b), f64x2.add(c, d));
}

export function countOfFour(a: v128, b: v128, c: v128, d: v128): v128 {
  return i64x2.add(i64x2.add(a, b), i64x2.add(c, d));
}

/** A double in the first lane and zero in the second. */
export function alone(value: f64): v128 {
  return f64x2.replace_lane(f64x2.splat(0), 0, value);
}

/** What rounding lost when `before` and `values` were added to give `after` (Knuth's two-sum). */
export function lostInSum(before: v128, values: v128, after: v128): v128 {
  const added = f64x2.sub(after, before);
  return f64x2.add(f64x2.sub(before, f64x2.sub(after, added)), f64x2.sub(values, added));
}

/** Adds to the running sum at `at`, and what rounding lost to the error after it. */
export function addExactly(at: usize, values: v128): void {
  const sum = v128.load(at);
  const next = f64x2.add(sum, values);
  v128.store(at, next);
  v128.store(at, f64x2.add(v128.load(at, 16), lostInSum(sum, values, next)), 16);
}

/** The value of a running sum of two lanes, rounded once. */
export function settle(at: usize): f64 {
  const first = load<f64>(at);
  const second = load<f64>(at, 8);
  const sum = first + second;
  const added = sum - first;
  const error = first - (sum - added) + (second - added) + sumOfLanes(v128.load(at, 16));
  return error === error ? sum + error : sum;
}

export function addTo(at: usize, amount: f64): void {
  store<f64>(at, load<f64>(at) + amount);
}

export function midpoint(low: f64, high: f64): f64 {
  return isFinite(low + high) ? 0.5 * (low + high) + 0 : 0.5 * low + 0.5 * high;
}

/** The median of the first `count` doubles of one lane of sorted vectors; NaN if they are fewer than `least`. */
export function middleOf(sorted: usize, count: f64, least: f64): f64 {
  if (count < least) return NaN;
  const size = <usize>count;
  const low = load<f64>(sorted + 16 * ((size - 1) >> 1));
  const high = load<f64>(sorted + 16 * (size >> 1));
  return inline.always(midpoint(low, high));
}
