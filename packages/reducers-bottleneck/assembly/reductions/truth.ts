/** All ones in each lane that is not zero and not NaN, or with `truth` false, that is zero. */
function matches<T>(values: v128, zero: v128, truth: bool): v128 {
  if (!truth) return v128.eq<T>(values, zero);
  if (isFloat<T>()) return v128.gt<T>(v128.abs<T>(values), zero);
  return values;
}

/** Whether some value is true, or with `truth` false, whether some value is false. NaN is neither. */
export function someIs<T>(at: usize, length: usize, truth: bool): bool {
  const end = at + length * sizeof<T>();
  const zero = i32x4.splat(0);
  for (; at + 64 <= end; at += 64) {
    const first = v128.or(matches<T>(v128.load(at), zero, truth), matches<T>(v128.load(at, 16), zero, truth));
    const second = v128.or(matches<T>(v128.load(at, 32), zero, truth), matches<T>(v128.load(at, 48), zero, truth));
    if (v128.any_true(v128.or(first, second))) return true;
  }
  for (; at < end; at += sizeof<T>()) if (truth ? abs(<f64>load<T>(at)) > 0 : load<T>(at) === 0) return true;
  return false;
}
