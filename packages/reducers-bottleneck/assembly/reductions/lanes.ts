/** Two values of any type as doubles. */
@inline
export function pair<T>(at: usize, index: usize): v128 {
  const from = at + index * 2 * sizeof<T>();
  if (sizeof<T>() === 8) return v128.load(from);
  if (isFloat<T>()) return f64x2.promote_low_f32x4(v128.load64_zero(from));
  if (sizeof<T>() === 4 && !isSigned<T>()) return f64x2.convert_low_i32x4_u(v128.load64_zero(from));
  if (sizeof<T>() === 4) return f64x2.convert_low_i32x4_s(v128.load64_zero(from));
  if (sizeof<T>() === 2) return f64x2.convert_low_i32x4_s(isSigned<T>() ? v128.load16x4_s(from) : v128.load16x4_u(from));
  return f64x2.convert_low_i32x4_s(i32x4.extend_low_i16x8_s(isSigned<T>() ? v128.load8x8_s(from) : v128.load8x8_u(from)));
}

/** All ones in each lane that is not NaN. As an integer that is -1, so subtracting it counts. */
@inline
export function present(values: v128): v128 {
  return f64x2.eq(values, values);
}

@inline
export function sumOfLanes(values: v128): f64 {
  return f64x2.extract_lane(values, 0) + f64x2.extract_lane(values, 1);
}

@inline
export function countOfLanes(counts: v128): i32 {
  return <i32>(i64x2.extract_lane(counts, 0) + i64x2.extract_lane(counts, 1));
}

@inline
export function sumOfFour(a: v128, b: v128, c: v128, d: v128): v128 {
  return f64x2.add(f64x2.add(a, b), f64x2.add(c, d));
}

@inline
export function countOfFour(a: v128, b: v128, c: v128, d: v128): v128 {
  return i64x2.add(i64x2.add(a, b), i64x2.add(c, d));
}

/** A double in the first lane and zero in the second. */
@inline
export function alone(value: f64): v128 {
  return f64x2.replace_lane(f64x2.splat(0), 0, value);
}

/** Adds to the sum at `sumAt`, and adds what rounding lost to `errorAt` (Knuth's two-sum). */
@inline
export function addExactly(sumAt: usize, errorAt: usize, values: v128): void {
  const sum = v128.load(sumAt);
  const next = f64x2.add(sum, values);
  const added = f64x2.sub(next, sum);
  const lost = f64x2.add(f64x2.sub(sum, f64x2.sub(next, added)), f64x2.sub(values, added));
  v128.store(sumAt, next);
  v128.store(errorAt, f64x2.add(v128.load(errorAt), lost));
}

/** The value of a running sum of two lanes, rounded once. */
@inline
export function settle(at: usize): f64 {
  const first = load<f64>(at);
  const second = load<f64>(at, 8);
  const sum = first + second;
  const added = sum - first;
  const error = first - (sum - added) + (second - added) + sumOfLanes(v128.load(at, 16));
  return error === error ? sum + error : sum;
}

@inline
export function addTo(at: usize, amount: f64): void {
  store<f64>(at, load<f64>(at) + amount);
}
